"""A formula is asked for as its value at a point. A list of formulas to choose from would give other parts away."""

from collections.abc import Mapping
from functools import lru_cache
from random import Random
from typing import Any

from sympy import Rational, Symbol

from bayesdrill.answers.numerals import as_fraction
from bayesdrill.answers.precision import LARGE_COUNT

Point = tuple[tuple[str, Any], ...]

_TRIES = 20
_APART = 0.15  # more than rounding and the widest tolerance can bridge


def telling_point(symbols: tuple[str, ...], key: Any, mistakes: Mapping[str, Any], rng: Random) -> Point | None:
    """Values for the symbols at which the formula is easy to work out and no mistake agrees with it."""
    count = len(symbols)
    wholes, shares = _candidates(count)
    # A formula that is negative at whole numbers is likely meant for probabilities.
    for values, signed in ((wholes, False), (shares, False), (wholes, True), (shares, True)):
        for _ in range(_TRIES):
            point = tuple(zip(symbols, rng.sample(values, count), strict=True))
            if _tells(key, tuple(mistakes.values()), point, signed):
                return point
    return None


@lru_cache(maxsize=4096)
def value_at(formula: Any, point: Point) -> Any:
    """None where it has no real value."""
    value = formula.xreplace({Symbol(name, positive=True): number for name, number in point})
    try:
        as_fraction(value)
    except ValueError:
        return None
    return value


@lru_cache
def _candidates(symbols: int) -> tuple[list[Any], list[Any]]:
    wholes = [Rational(whole) for whole in range(3, 7 + symbols)]
    return wholes, [Rational(whole, 100) for whole in range(5, 50 + 5 * symbols, 5)]


@lru_cache(maxsize=4096)
def _tells(key: Any, mistakes: tuple[Any, ...], point: Point, signed: bool) -> bool:
    if (value := value_at(key, point)) is None:
        return False
    size = as_fraction(value)
    if abs(size) >= LARGE_COUNT or (size <= 0 and not signed):
        return False
    margin = 0 if value.is_Integer else _APART * abs(size)
    others = (value_at(mistake, point) for mistake in mistakes)
    return all(other is None or abs(as_fraction(other) - size) > margin for other in others)
