"""Helpers for `draw` and `check`: tidy random numbers, and ways to refuse a draw."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import pairwise
from random import Random
from typing import TypeVar

from sympy import Expr, Rational

from bayesdrill.answers.numerals import as_fraction

T = TypeVar("T")
NEAR_TIE = Fraction(1, 10)
_exactly = cache(Fraction)


class Redraw(ValueError):
    """This draw would be unfair. The message says why, for `verify` to count."""


def require(condition: object, reason: str) -> None:
    """Refuse the draw unless `condition` holds."""
    if not condition:
        raise Redraw(reason)


def require_apart(first: Expr, second: Expr, margin: Fraction = NEAR_TIE) -> None:
    """Refuse the draw when a decision hangs on two numbers that rounding could swap."""
    a, b = as_fraction(first), as_fraction(second)
    require(abs(a - b) > margin * max(abs(a), abs(b)), "a decision is a near tie")


def largest(values: Mapping[T, Expr]) -> T:
    """The one key with the largest value. A tie refuses the draw, and earns no follow-through."""
    exact = {key: as_fraction(value) for key, value in values.items()}
    highest = max(exact.values())
    winners = [key for key, value in exact.items() if value == highest]
    require(len(winners) == 1, "a decision is a tie")
    return winners[0]


def smallest(values: Mapping[T, Expr]) -> T:
    """The one key with the smallest value, as `largest`."""
    return largest({key: -value for key, value in values.items()})


def decimal(rng: Random, low: str, high: str, step: str = "0.01") -> Rational:
    """An exact multiple of `step` from `low` to `high`, as in `decimal(rng, "0.6", "0.95", step="0.05")`."""
    unit = _exactly(step)
    multiple = rng.randint(*_multiples_between(low, high, step))
    return Rational(multiple * unit.numerator, unit.denominator)


@cache
def _multiples_between(low: str, high: str, step: str) -> tuple[int, int]:
    """The least and the most steps that fall in the range."""
    return math.ceil(Fraction(low) / Fraction(step)), math.floor(Fraction(high) / Fraction(step))


def split(rng: Random, total: int, size: int, least: int = 1) -> tuple[int, ...]:
    """`size` whole numbers of at least `least` that add up to `total`."""
    spare = total - size * (least - 1)
    cuts = [0, *sorted(rng.sample(range(1, spare), size - 1)), spare]
    return tuple(after - before + least - 1 for before, after in pairwise(cuts))


def distribution(rng: Random, size: int, step: str = "0.05") -> tuple[Rational, ...]:
    """`size` positive multiples of `step` that add up to 1."""
    slots = int(1 / _exactly(step))
    return tuple(Rational(share, slots) for share in split(rng, slots, size))
