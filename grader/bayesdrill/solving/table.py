"""Naive Bayes on a user's table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang, Phrase, fold
from bayesdrill.basics.spreadsheets import TableStream
from bayesdrill.solving.data import Data, heading, open_table
from bayesdrill.solving.names import once_each, pairs, resolve_value
from bayesdrill.solving.quantities import Reading, readings
from bayesdrill.solving.solution import Solution
from bayesdrill.solving.verdicts import Verdict

_MOST_NUMERIC_CATEGORIES = 20
_SAMPLED_VALUES = 200
_SMALL_CODES = frozenset(map(str, range(11)))

_TITLE = Phrase("Naive Bayes on a table", "Naive Bayes em uma tabela")
_CONTINUOUS = Phrase(
    "{column} looks continuous: it holds {count} different numbers. Add --gaussian {column!r} to fit a Gaussian, "
    "or --categorical {column!r} to count each number as a category.",
    "{column} parece contínua: tem {count} números diferentes. Use --gaussian {column!r} para ajustar uma gaussiana, "
    "ou --categorical {column!r} para contar cada número como uma categoria.",
)
_DECLARE = Phrase(
    " If it is a value that no row happens to have, add --value {pair!r}.",
    " Se for um valor que nenhuma linha tem, use --value {pair!r}.",
)
_NO_SPREAD = Phrase(
    "{column} needs two different values in the class {label!r} to fit a Gaussian. "
    "Add rows, or leave it out of the query.",
    "{column} precisa de dois valores distintos na classe {label!r} para ajustar uma gaussiana. "
    "Acrescente linhas ou tire-a da consulta.",
)
_NEVER_FILLED = Phrase(
    "{column} is missing in every row of the class {label!r}. Smooth with --alpha 1, or leave it out of the query.",
    "{column} está ausente em todas as linhas da classe {label!r}. Suavize com --alpha 1 ou tire-a da consulta.",
)


class TableProblem(Struct, frozen=True):
    """The options of `solve table`, as typed."""

    target: str
    query: Sequence[str]
    gaussian: Sequence[str] = ()
    categorical: Sequence[str] = ()
    values: Sequence[str] = ()
    alpha: str = "0"
    m: str = "0"
    p: str = "uniform"
    prior_alpha: str = "0"
    variance: eb.Divisor = "sample"


class _Feature(Struct, frozen=True, kw_only=True):
    """A column of the query, and what the options say of it."""

    name: str
    asked: str
    is_gaussian: bool
    is_categorical: bool
    declared_values: list[str]


def solve_table(path: Path, problem: TableProblem, reading: Reading) -> Solution:
    asked_columns = [name for name, _ in pairs(problem.query, reading.lang)]
    table = open_table(path, [problem.target, *asked_columns])
    target = heading(table, problem.target)
    features = _features(table, target, problem, reading.lang)
    data = Data.of_columns(table, [target, *(feature.name for feature in features)], reading)
    data.require(target)

    columns: dict[str, Sequence[Any]] = {target: data.classes(target)}
    query, values = {}, {}
    for feature in features:
        name = feature.name
        if feature.is_gaussian:
            columns[name] = data.numbers(name)
            query[name] = reading.number(feature.asked, name)
        else:
            columns[name] = data.labels(name, meant=[feature.asked, *feature.declared_values])
            values[name] = _categories(feature, columns[name], reading.lang)
            query[name] = _asked_category(feature, values[name], reading.lang)

    model = eb.NaiveBayes.fit(
        zip(*columns.values(), strict=True),
        target,
        columns=list(columns),
        gaussian=[feature.name for feature in features if feature.is_gaussian],
        variance=problem.variance,
        values=values,
        **_smoothing(problem, reading),
    )
    _refuse_what_cannot_be_estimated(model, reading)
    working = model.explain(query)
    verdict = Verdict.from_working(working)
    unused = [name for name in table.header.cells if name and name not in columns]
    return Solution(
        kind="table",
        title=_TITLE,
        working={
            "model": model,
            "query": query,
            "working": working,
            "verdict": verdict,
            "unused": unused,
            "exact": _exact,
        },
        results={**verdict.results, "priors": working.priors, "factors": working.factors},
        notes=data.notes,
        no_answer=verdict.no_answer,
    )


def _features(table: TableStream, target: str, problem: TableProblem, lang: Lang) -> list[_Feature]:
    asked = once_each([(heading(table, name), value) for name, value in pairs(problem.query, lang)], lang)
    gaussian = {heading(table, name) for name in problem.gaussian}
    categorical = {heading(table, name) for name in problem.categorical}
    declared = {name: list(values) for name, values in table.sheet.declared_values.items()}
    for name, value in pairs(problem.values, lang):
        declared.setdefault(heading(table, name), []).append(value)
    if target in asked or target in gaussian:
        raise UserError(f"{target!r} is the target, so it cannot also be a feature")
    if both := gaussian & categorical:
        raise UserError(f"{both.pop()!r} cannot be both Gaussian and categorical")
    return [
        _Feature(
            name=name,
            asked=value,
            is_gaussian=name in gaussian,
            is_categorical=name in categorical or name in table.sheet.declared_values,
            declared_values=declared.get(name, []),
        )
        for name, value in asked.items()
    ]


def _categories(feature: _Feature, labels: Sequence[str | None], lang: Lang) -> list[str]:
    """The values that the rows have, and then those that were only declared."""
    seen = list(dict.fromkeys(filter(None, labels)))
    if not feature.is_categorical and _looks_continuous(seen, rows=len(labels)):
        raise UserError(_CONTINUOUS(lang, column=feature.name, count=len(seen)))
    folded = set(map(fold, seen))
    unseen = [value for value in dict.fromkeys(feature.declared_values) if fold(value) not in folded]
    return seen + unseen


def _asked_category(feature: _Feature, categories: list[str], lang: Lang) -> str:
    try:
        return resolve_value(feature.asked, categories, feature.name, lang)
    except UserError as error:
        raise UserError(error.message + _DECLARE(lang, pair=f"{feature.name}={feature.asked}")) from None


def _exact(values: Sequence[eb.Number]) -> list[Any]:
    return list(map(eb.exact, values))


def _smoothing(problem: TableProblem, reading: Reading) -> dict[str, Any]:
    """The arguments of `NaiveBayes.fit` that smooth."""
    alpha = reading.amount(problem.alpha, "--alpha")
    m = reading.amount(problem.m, "--m")
    prior_alpha = reading.amount(problem.prior_alpha, "--prior-alpha")
    if alpha and m:
        raise UserError("give --alpha or --m, not both")
    if problem.p != "uniform" and not m:
        raise UserError("--p belongs to the m-estimate, so it needs --m")
    p: str | Expr = problem.p
    if problem.p not in ("uniform", "prior"):
        p = reading.amount(problem.p, "--p")
        if eb.compare(p, 1) > 0:
            raise UserError("--p is 'uniform', 'prior' or a probability")
    return {"alpha": alpha, "m": m, "p": p, "prior_alpha": prior_alpha}


def _looks_continuous(values: Sequence[str], rows: int) -> bool:
    """Numbers that are many, or that seldom repeat and are not small codes."""
    many = len(values) > _MOST_NUMERIC_CATEGORIES
    scattered = len(values) > max(3, rows / 2) and not _SMALL_CODES.issuperset(values)
    if not many and not scattered:
        return False
    sample = values[:_SAMPLED_VALUES]
    numbers = [value for value in sample if readings(value)]
    return len(numbers) >= 0.8 * len(sample)


def _refuse_what_cannot_be_estimated(model: eb.NaiveBayes, reading: Reading) -> None:
    smoothed = model.smoothing.alpha or model.smoothing.m
    for label, rows in model.class_counts.items():
        for column, by_class in model.moments.items():
            if not by_class[label].count or not by_class[label].squared_deviations:
                raise UserError(_NO_SPREAD(reading.lang, column=column, label=label))
        for column, counts in model.counts.items():
            if counts[None, label] == rows and not smoothed:
                raise UserError(_NEVER_FILLED(reading.lang, column=column, label=label))
