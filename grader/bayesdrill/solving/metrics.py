"""The metrics of a user's predictions."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase, fold
from bayesdrill.basics.listing import listed
from bayesdrill.basics.spreadsheets import TableStream
from bayesdrill.solving.data import Data, first_heading, heading, open_table
from bayesdrill.solving.names import matching, resolve_value
from bayesdrill.solving.quantities import Quantity, Reading
from bayesdrill.solving.scores import judge_scores
from bayesdrill.solving.solution import Note, Solution

T = TypeVar("T")

_MOST_HEADINGS_LISTED = 20
_METRICS: tuple[eb.Metric, ...] = ("precision", "recall", "f1")

_TRUTH_NAMES = ("truth", "actual", "label", "y_true", "real", "verdade", "rótulo", "outcome", "classe", "class")
_PREDICTION_NAMES = ("prediction", "predicted", "y_pred", "previsão", "previsto", "predição")
_SCORE_NAMES = ("probability", "score", "y_score", "probabilidade", "escore")
_COUNT_NAMES = ("count", "contagem")
_USUAL_POSITIVES = ("1", "true", "yes", "positive", "pos", "sim", "verdadeiro", "positivo", "+")

_TITLE = Phrase("Metrics of a classifier", "Métricas de um classificador")
_NOT_PROBABILITIES = Phrase(
    "Some scores lie outside [0, 1], so they have no log loss, Brier score or reliability.",
    "Há escores fora de [0, 1]; por isso, não há perda logarítmica, escore de Brier nem confiabilidade.",
)
_NEVER_TRUE = Phrase(
    "{label} is predicted, but is never the true class.", "{label} é previsto, mas nunca é a classe real."
)


class MetricsProblem(Struct, frozen=True):
    """The options of `solve metrics`, as typed. The first four name columns."""

    truth: str | None = None
    prediction: str | None = None
    score: str | None = None
    count: str | None = None
    positive: str | None = None
    cut: str | None = None
    bins: int = 10


class _Columns(Struct, frozen=True, kw_only=True):
    """The headings of the columns that are used."""

    truth: str
    prediction: str | None
    score: str | None
    count: str | None


def solve_metrics(path: Path, problem: MetricsProblem, reading: Reading) -> Solution:
    table = open_table(path, [problem.truth] if problem.truth else _TRUTH_NAMES)
    columns = _find_columns(table, problem)
    data = _read_columns(table, columns, reading)
    truths = data.classes(columns.truth)
    counts = _counts(data, columns.count) if columns.count else [1] * len(truths)
    classes = list(dict.fromkeys(truths))
    if problem.positive:
        positive: str | None = resolve_value(problem.positive, classes, columns.truth, reading.lang)
    else:
        positive = _usual_positive(classes)

    results: dict[str, Any] = {"positive": positive}
    working: dict[str, Any] = {"results": results, "cases": sum(counts), "cut": None}
    predictions = None
    if columns.prediction and problem.cut is None:
        predictions = _predictions(data, columns.prediction, classes)
    if columns.score:
        if positive is None or len(classes) < 2:
            raise UserError(f"scores need two classes or more, and --positive to name one of: {', '.join(classes)}")
        scores = data.filled_numbers(columns.score)
        outcomes = [truth == positive for truth in truths]
        judged = judge_scores(+_tally(zip(scores, outcomes, strict=True), counts), problem.bins)
        results |= judged.results
        working |= judged.working
        if not judged.are_probabilities:
            data.notes.append(Note(_NOT_PROBABILITIES))
        half_will_do = predictions is None and judged.are_probabilities and len(classes) == 2
        if problem.cut is not None or half_will_do:
            working["cut"] = reading.number(problem.cut or "1/2", "--cut")
            predictions = _predictions_at(working["cut"], scores, positive, classes)
    if predictions:
        confusion = _tally(zip(truths, predictions, strict=True), counts)
        working["matrix"] = eb.ConfusionMatrix.from_counts(confusion, [positive] if positive else [])
        results |= _judge_classes(working["matrix"])
    return Solution(kind="metrics", title=_TITLE, working=working, results=results, notes=data.notes)


def _find_columns(table: TableStream, problem: MetricsProblem) -> _Columns:
    def find(typed: str | None, usual_names: Sequence[str]) -> str | None:
        return heading(table, typed) if typed else first_heading(table, usual_names)

    truth = find(problem.truth, _TRUTH_NAMES)
    prediction = find(problem.prediction, _PREDICTION_NAMES)
    score = find(problem.score, _SCORE_NAMES)
    count = find(problem.count, _COUNT_NAMES)
    if not truth or not (prediction or score):
        headings = listed(table.header.cells, _MOST_HEADINGS_LISTED)
        message = f"name the columns with --truth, and --prediction or --score. This table has: {headings}"
        raise UserError(message, table.path)
    if problem.cut is not None and not score:
        raise UserError("--cut needs a column of scores", table.path)
    return _Columns(truth=truth, prediction=prediction, score=score, count=count)


def _read_columns(table: TableStream, columns: _Columns, reading: Reading) -> Data:
    """The rows that have their truth, prediction and score."""
    required = list(filter(None, [columns.truth, columns.prediction, columns.score]))
    data = Data.of_columns(table, [*required, columns.count] if columns.count else required, reading)
    for column in required:
        data.require(column)
    return data


def _counts(data: Data, column: str) -> list[int]:
    numbers = data.filled_numbers(column, counts=True)
    for cell, number in zip(data.cells(column), numbers, strict=True):
        if number < 0 or number != int(number):
            raise data.error(f"{cell!r} is not a count", column, cell)
    if not any(numbers):
        raise UserError("every count is 0", data.table.path)
    return list(map(int, numbers))


def _tally(rows: Iterable[T], counts: Sequence[int]) -> Counter[T]:
    tally: Counter[T] = Counter()
    for row, count in zip(rows, counts, strict=True):
        tally[row] += count
    return tally


def _usual_positive(classes: Sequence[str]) -> str | None:
    """Of two classes, the one whose name says that it is the positive one."""
    if len(classes) != 2:
        return None
    return next((label for label in classes if fold(label) in _USUAL_POSITIVES), None)


def _predictions(data: Data, column: str, classes: Sequence[str]) -> list[str]:
    """The predicted classes, spelt as the true ones are."""
    labels = data.classes(column)
    spelling = {label: label for label in labels}
    if not data.reading.exact_names:
        spelling = {label: matching(label, classes) or label for label in spelling}
    predicted = set(spelling.values())
    if len(classes) > 1 and predicted.isdisjoint(classes):
        raise UserError(f"no value of {column!r} is a true class. If it holds scores, use --score.", data.table.path)
    for label in sorted(predicted.difference(classes)):
        data.notes.append(Note(_NEVER_TRUE, {"label": label}))
    return [spelling[label] for label in labels]


def _predictions_at(cut: Expr, scores: Sequence[Quantity], positive: str, classes: Sequence[str]) -> list[str]:
    """The positive class from the cut up, and the other one below it."""
    if len(classes) != 2:
        raise UserError("--cut is for two classes")
    (negative,) = set(classes) - {positive}
    predictions = []
    for score in scores:
        above, below = score.as_integer_ratio()  # whole numbers compare far more quickly than sympy's do
        predictions.append(positive if above * cut.q >= cut.p * below else negative)
    return predictions


def _judge_classes(matrix: eb.ConfusionMatrix) -> dict[str, Any]:
    confusion, by_class = {}, {}
    for label in matrix.classes:
        confusion[label] = {predicted: matrix.counts[label, predicted] for predicted in matrix.classes}
        read_metric = partial(getattr, matrix.outcomes(label))
        by_class[label] = {name: _if_defined(read_metric, name) for name in (*_METRICS, "false_positive_rate")}
    return {
        "confusion": confusion,
        "accuracy": matrix.accuracy,
        "baseline": matrix.baseline,
        "classes": by_class,
        "macro": {name: _if_defined(matrix.macro, name) for name in _METRICS},
        "micro": {name: matrix.micro(name) for name in _METRICS},
    }


def _if_defined(compute: Callable[[T], Expr], metric: T) -> Expr | None:
    """A metric's value, or None where it is 0/0."""
    try:
        return compute(metric)
    except eb.Undefined:
        return None
