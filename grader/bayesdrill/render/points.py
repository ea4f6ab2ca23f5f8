"""Points rounded for print, so that the parts add up to their total as they are shown."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import TypeVar

Name = TypeVar("Name")
_CENTS = 100


def as_printed(points: Mapping[Name, Fraction], total: Fraction | None = None) -> dict[Name, Fraction]:
    """Each to two places. Those nearest to the next hundredth go up, until they reach the total as it is printed.

    >>> [float(each) for each in as_printed(dict.fromkeys("abc", Fraction(1, 3))).values()]
    [0.34, 0.33, 0.33]
    """
    return dict(zip(points, _apportioned(tuple(points.values()), total), strict=True))


@lru_cache(maxsize=1024)
def _apportioned(points: tuple[Fraction, ...], total: Fraction | None) -> tuple[Fraction, ...]:
    exact = [each * _CENTS for each in points]
    cents = [floor(each) for each in exact]
    missing = round(sum(exact) if total is None else total * _CENTS) - sum(cents)
    cut_most_first = sorted(range(len(cents)), key=lambda place: cents[place] - exact[place])
    for place in cut_most_first[: max(missing, 0)]:
        cents[place] += exact[place] > cents[place]
    return tuple(Fraction(each, _CENTS) for each in cents)
