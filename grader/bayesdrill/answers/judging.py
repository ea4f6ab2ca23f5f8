"""Judging one typed answer, by its kind or by its kind's name."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import msgspec

from bayesdrill.answers.kind import Kind
from bayesdrill.answers.registry import KINDS
from bayesdrill.answers.verdicts import TOLERANCE, Judgement
from bayesdrill.basics.errors import suggest
from bayesdrill.basics.language import LANGUAGES, Lang


@lru_cache(maxsize=256)
def _kind_named(name: str, options: tuple[str, ...], symbols: tuple[str, ...], unit: str, entry: str) -> Kind:
    if name not in KINDS:
        raise ValueError(f"There is no kind of answer called {name!r}.{suggest(name, KINDS)}")
    settings: dict[str, Any] = {"options": options, "symbols": symbols, "variables": symbols or options, "unit": unit}
    fields = [field.name for field in msgspec.structs.fields(KINDS[name])]
    if "entry" in fields:
        settings["entry"] = _kind_named(entry or ("label" if options else "real"), options, symbols, unit, entry="")
    return KINDS[name](**{field: settings[field] for field in fields if field in settings})


def judge(
    typed: str,
    expected: Any,
    *,
    kind: str | Kind,
    lang: Lang = "en",
    options: Iterable[str] = (),
    symbols: Iterable[Any] = (),
    unit: str = "",
    entry: str = "",
    tolerance: Fraction = TOLERANCE,
) -> Judgement:
    """Judge one typed answer against its key.

    `kind` is a Kind, or a name completed by `options` (label, set, order), `symbols` (formula, factorisation),
    `unit`, and `entry` (the kind of a list's entries).

    >>> judge("0,43", Fraction(3, 7), kind="probability", lang="pt").verdict.value
    'right'
    """
    if lang not in LANGUAGES:
        raise ValueError(f"There is no language {lang!r}.{suggest(lang, LANGUAGES)}")
    if isinstance(kind, str):
        names = tuple(map(str, symbols))
        if kind == "formula" and not names:
            names = tuple(sorted(map(str, getattr(expected, "free_symbols", ()))))
        kind = _kind_named(kind, tuple(options), names, unit, entry)
    if not isinstance(tolerance, Fraction):
        tolerance = Fraction(str(tolerance))
    is_plain_number = kind.numeric and type(expected) in (int, Fraction)  # judged without loading sympy
    key = expected if is_plain_number else kind.coerce(expected)
    return kind.compare(kind.read(typed, lang), key, lang, tolerance)
