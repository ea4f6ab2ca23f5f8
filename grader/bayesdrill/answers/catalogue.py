"""Every kind of answer, and judging by a kind's name."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, get_args

from bayesdrill.answers.choices import Label, Order, SetOf
from bayesdrill.answers.factorisation import Factorisation
from bayesdrill.answers.formula import Formula
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.limits import MOST_DESCRIPTION_CHARACTERS
from bayesdrill.answers.lists import ListOf
from bayesdrill.answers.quad import Quad
from bayesdrill.answers.quantities import Count, LogScore, Probability, Real
from bayesdrill.answers.unjudged import Essay, Function
from bayesdrill.answers.verdicts import TOLERANCE, Judgement
from bayesdrill.basics.errors import suggest
from bayesdrill.basics.language import LANGUAGES, Lang

# A new kind is added here. Lists come first, since their descriptions hold those of their entries.
AnyKind = (
    ListOf
    | Probability
    | Real
    | Count
    | LogScore
    | Formula
    | Label
    | SetOf
    | Order
    | Factorisation
    | Quad
    | Essay
    | Function
)
KINDS: dict[str, type[Kind]] = {kind.name: kind for kind in get_args(AnyKind)}


@lru_cache(maxsize=1024)
def kind_described(text: str) -> Kind | None:
    """The inverse of `Kind.describe`, in either language. Options come back as the words that the student sees."""
    if len(text) > MOST_DESCRIPTION_CHARACTERS:
        return None
    text = " ".join(text.split())
    try:
        return next(filter(None, (kind.described(text) for kind in KINDS.values())), None)
    except (TypeError, ValueError):  # a line that was edited into nonsense
        return None


@lru_cache(maxsize=256)
def _kind_named(name: str, options: tuple[str, ...], symbols: tuple[str, ...], unit: str, entry: str) -> Kind:
    if name not in KINDS:
        raise ValueError(f"There is no kind of answer called {name!r}.{suggest(name, KINDS)}")
    settings: dict[str, Any] = {"options": options, "symbols": symbols, "variables": symbols or options, "unit": unit}
    if KINDS[name] is ListOf:
        settings["entry"] = _kind_named(entry or ("label" if options else "real"), options, symbols, unit, "")
    return KINDS[name](**{field: settings[field] for field in KINDS[name].__struct_fields__ if field in settings})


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
    return kind.compare(kind.read(typed, lang), expected if is_plain_number else kind.coerce(expected), lang, tolerance)
