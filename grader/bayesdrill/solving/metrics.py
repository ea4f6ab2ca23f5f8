"""The metrics of a user's predictions."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from math import fsum, log
from pathlib import Path
from typing import Any

from msgspec import Struct
from sympy import Expr, S

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase, fold
from bayesdrill.solving.data import Data
from bayesdrill.solving.names import matching, resolve_value
from bayesdrill.solving.quantities import Quantity, Reading
from bayesdrill.solving.solution import Note, Solution, rounded

MOST_ROC_POINTS = 40
_MOST_EXACT_LOGS = 100
_MOST_GROUPS_SHOWN = 6
_METRICS: tuple[eb.Metric, ...] = ("precision", "recall", "f1")

_USUAL_NAMES = {
    "truth": ("truth", "actual", "label", "y_true", "real", "verdade", "rótulo", "outcome", "classe", "class"),
    "prediction": ("prediction", "predicted", "y_pred", "previsão", "previsto", "predição"),
    "score": ("probability", "score", "y_score", "probabilidade", "escore"),
    "count": ("count", "contagem"),
}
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


def solve_metrics(path: Path, problem: MetricsProblem, reading: Reading) -> Solution:
    data = Data(path, [problem.truth] if problem.truth else _USUAL_NAMES["truth"], reading)
    truth, prediction, score, count = (
        data.name(typed) if (typed := getattr(problem, role)) else data.first_of(names)
        for role, names in _USUAL_NAMES.items()
    )
    if not truth or not (prediction or score):
        columns = ", ".join(data.table.header.cells)
        raise UserError(f"name the columns with --truth, and --prediction or --score. This table has: {columns}", path)
    if problem.cut is not None and not score:
        raise UserError("--cut needs a column of scores", path)
    for column in filter(None, (truth, prediction, score)):
        data.require(column)
    truths = data.classes(truth)
    counts = _counts(data, count) if count else [1] * len(truths)
    classes = list(dict.fromkeys(truths))
    positive = resolve_value(problem.positive, classes, truth, reading.lang) if problem.positive else _usual(classes)

    results: dict[str, Any] = {"positive": positive}
    context: dict[str, Any] = {"cut": None}
    predictions = _predictions(data, prediction, classes) if prediction and problem.cut is None else None
    if score:
        if positive is None or len(classes) < 2:
            raise UserError(f"scores need two classes or more, and --positive to name one of: {', '.join(classes)}")
        scores = data.filled_numbers(score)
        cases: Counter[tuple[Quantity, bool]] = Counter()
        for value, label, number in zip(scores, truths, counts, strict=True):
            cases[value, label == positive] += number
        found, shown = _judge_scores(+cases, problem.bins, data.notes)
        results, context = results | found, context | shown
        if predictions is None and len(classes) == 2 and (problem.cut is not None or "brier" in found):
            cut = context["cut"] = reading.number(problem.cut or "1/2", "--cut")
            above, below, negative = cut.p, cut.q, classes[classes[0] == positive]
            ratios = (value.as_integer_ratio() for value in scores)
            predictions = [positive if top * below >= above * bottom else negative for top, bottom in ratios]
        elif problem.cut is not None:
            raise UserError("--cut is for two classes")
    if predictions:
        tally: Counter[tuple[str, str]] = Counter()
        for pair, number in zip(zip(truths, predictions, strict=True), counts, strict=True):
            tally[pair] += number
        matrix = context["matrix"] = eb.ConfusionMatrix.from_counts(tally, [positive] if positive else [])
        results |= _judge_classes(matrix)
    return Solution("metrics", _TITLE, {**context, "results": results, "cases": sum(counts)}, results, data.notes)


def _counts(data: Data, column: str) -> list[int]:
    numbers = data.filled_numbers(column, counts=True)
    for cell, number in zip(data.cells(column), numbers, strict=True):
        if number < 0 or number != int(number):
            raise data.error(f"{cell!r} is not a count", column, cell)
    if not any(numbers):
        raise UserError("every count is 0", data.table.path)
    return list(map(int, numbers))


def _usual(classes: Sequence[str]) -> str | None:
    """Of two classes, the one whose name says that it is the positive one."""
    return next((label for label in classes if len(classes) == 2 and fold(label) in _USUAL_POSITIVES), None)


def _predictions(data: Data, column: str, classes: Sequence[str]) -> list[str]:
    labels = data.classes(column)
    same = {label: label if data.reading.exact_names else matching(label, classes) or label for label in set(labels)}
    if set(classes).isdisjoint(same.values()) and len(classes) > 1:
        raise UserError(f"no value of {column!r} is a true class. If it holds scores, use --score.", data.table.path)
    data.notes += [Note(_NEVER_TRUE, {"label": label}) for label in sorted(set(same.values()) - set(classes))]
    return [same[label] for label in labels]


def _defined(compute: Callable[[], Expr]) -> Expr | None:
    try:
        return compute()
    except eb.Undefined:
        return None


def _judge_classes(matrix: eb.ConfusionMatrix) -> dict[str, Any]:
    outcomes = {label: matrix.outcomes(label) for label in matrix.classes}
    return {
        "confusion": {truth: {guess: matrix.counts[truth, guess] for guess in outcomes} for truth in outcomes},
        "accuracy": matrix.accuracy,
        "baseline": matrix.baseline,
        "classes": {
            label: {name: _defined(partial(getattr, four, name)) for name in (*_METRICS, "false_positive_rate")}
            for label, four in outcomes.items()
        },
        "macro": {name: _defined(partial(matrix.macro, name)) for name in _METRICS},
        "micro": {name: matrix.micro(name) for name in _METRICS},
    }


def _judge_scores(
    cases: Counter[tuple[Quantity, bool]], bins: int, notes: list[Note]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The results, and what else the page shows."""
    scores, outcomes, counts = [score for score, _ in cases], [outcome for _, outcome in cases], list(cases.values())
    positives = sum(count for (_, outcome), count in cases.items() if outcome)
    ordered, pairs = eb.ordered_pairs(scores, outcomes, counts)
    if not pairs:
        raise UserError("scores need both positive and negative cases")
    # Rounding each score down to one of a few cuts keeps those cuts' points of the curve exact.
    distinct = sorted(set(scores))
    cuts = distinct[:: -(-len(distinct) // MOST_ROC_POINTS)]
    curve = eb.roc_curve([cuts[bisect_right(cuts, score) - 1] for score in scores], outcomes, counts)
    if len(cuts) < len(distinct):
        curve = tuple(eb.RocPoint(fpr.evalf(), tpr.evalf(), cut) for fpr, tpr, cut in curve)
    results = {"auc": eb.ratio(ordered, pairs)}
    shown = {"curve": curve, "ordered": ordered, "positives": positives, "negatives": pairs // positives}
    if distinct[0] < 0 or distinct[-1] > 1:
        notes.append(Note(_NOT_PROBABILITIES))
        return results, shown
    points = eb.reliability(scores, outcomes, counts, bins)
    few = len(cases) <= _MOST_GROUPS_SHOWN
    given = [eb.exact(score) if outcome else 1 - eb.exact(score) for score, outcome in cases] if few else []
    results |= {
        "log_loss": eb.log_loss(scores, outcomes, counts) if len(cases) <= _MOST_EXACT_LOGS else _long_log_loss(cases),
        "brier": eb.brier_score(scores, outcomes, counts),
        "calibration_error": eb.calibration_error([point.gap for point in points], [point.count for point in points]),
    }
    return results, {**shown, "bins": points, "given": given, "counts": counts}


def _long_log_loss(cases: Counter[tuple[Quantity, bool]]) -> Expr:
    """In floats, since a sum of thousands of different logarithms has no exact form of any use."""
    given = [(score if outcome else 1 - score, count) for (score, outcome), count in cases.items()]
    if not all(p for p, _ in given):
        return S.Infinity
    ratios = ((p.as_integer_ratio(), count) for p, count in given)
    return rounded(fsum(count * (log(below) - log(above)) for (above, below), count in ratios) / cases.total())
