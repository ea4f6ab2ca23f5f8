"""Naive Bayes on a user's table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.solving.data import Data
from bayesdrill.solving.names import matching, once_each, pairs, resolve_value
from bayesdrill.solving.quantities import Reading, readings
from bayesdrill.solving.solution import Solution
from bayesdrill.solving.verdicts import Verdict

_MOST_NUMERIC_CATEGORIES = 20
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


def solve_table(path: Path, problem: TableProblem, reading: Reading) -> Solution:
    lang, asked = reading.lang, pairs(problem.query, reading.lang)
    data = Data(path, [problem.target, *(name for name, _ in asked)], reading)
    target = data.name(problem.target)
    typed = once_each(((data.name(name), value) for name, value in asked), lang)
    gaussian, categorical = ({data.name(name) for name in names} for names in (problem.gaussian, problem.categorical))
    declared = [(data.name(name), value) for name, value in pairs(problem.values, lang)]
    if target in {*typed, *gaussian}:
        raise UserError(f"{target!r} is the target, so it cannot also be a feature")
    if both := gaussian & categorical:
        raise UserError(f"{both.pop()!r} cannot be both Gaussian and categorical")

    data.require(target)
    columns: dict[str, Sequence[Any]] = {target: data.classes(target)}
    query, values = {}, {}
    for name, value in typed.items():
        if name in gaussian:
            columns[name], query[name] = data.numbers(name), reading.number(value, name)
            continue
        extra = [level for column, level in declared if column == name]
        columns[name] = data.labels(name, meant=[value, *extra])
        seen = dict.fromkeys(filter(None, columns[name]))
        if name not in categorical and _looks_continuous(list(seen), len(columns[name])):
            raise UserError(_CONTINUOUS(lang, column=name, count=len(seen)))
        values[name] = [*seen, *dict.fromkeys(level for level in extra if matching(level, seen) is None)]
        try:
            query[name] = resolve_value(value, values[name], name, lang)
        except UserError as error:
            raise UserError(error.message + _DECLARE(lang, pair=f"{name}={value}")) from None

    model = eb.NaiveBayes.fit(
        zip(*columns.values(), strict=True),
        target,
        columns=list(columns),
        gaussian=[name for name in query if name in gaussian],
        variance=problem.variance,
        values=values,
        **_smoothing(problem, reading),
    )
    _refuse_what_cannot_be_estimated(model, reading)
    working = model.explain(query)
    verdict = Verdict.from_working(working)
    unused = [name for name in data.table.header.cells if name and name not in columns]
    return Solution(
        "table",
        _TITLE,
        {"model": model, "query": query, "working": working, "verdict": verdict, "unused": unused, "exact": _exact},
        {**verdict.results, "priors": working.priors, "factors": working.factors},
        data.notes,
        verdict.no_answer,
    )


def _exact(values: Sequence[eb.Number]) -> list[Any]:
    return list(map(eb.exact, values))


def _smoothing(problem: TableProblem, reading: Reading) -> dict[str, Any]:
    typed = {"alpha": problem.alpha, "m": problem.m, "prior_alpha": problem.prior_alpha}
    amounts = {name: reading.amount(text, f"--{name.replace('_', '-')}") for name, text in typed.items()}
    if amounts["alpha"] and amounts["m"]:
        raise UserError("give --alpha or --m, not both")
    if problem.p != "uniform" and not amounts["m"]:
        raise UserError("--p belongs to the m-estimate, so it needs --m")
    if problem.p in ("uniform", "prior"):
        return {**amounts, "p": problem.p}
    if (p := reading.amount(problem.p, "--p")) > 1:
        raise UserError("--p is 'uniform', 'prior' or a probability")
    return {**amounts, "p": p}


def _looks_continuous(values: Sequence[str], rows: int) -> bool:
    """Numbers that are many, or that seldom repeat and are not small codes."""
    many = len(values) > _MOST_NUMERIC_CATEGORIES
    scattered = len(values) > max(3, rows / 2) and not _SMALL_CODES.issuperset(values)
    sample = values[:200]
    return (many or scattered) and sum(bool(readings(value)) for value in sample) >= 0.8 * len(sample)


def _refuse_what_cannot_be_estimated(model: eb.NaiveBayes, reading: Reading) -> None:
    smoothed = model.smoothing.alpha or model.smoothing.m
    for label, rows in model.class_counts.items():
        for column, by_class in model.moments.items():
            if not by_class[label].count or not by_class[label].squared_deviations:
                raise UserError(_NO_SPREAD(reading.lang, column=column, label=label))
        for column, counts in model.counts.items():
            if counts[None, label] == rows and not smoothed:
                raise UserError(_NEVER_FILLED(reading.lang, column=column, label=label))
