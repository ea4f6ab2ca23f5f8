"""Points rounded for print, so that the parts add up to their total as they are shown."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import NamedTuple, TypeVar

Name = TypeVar("Name")
_CENTS = 100


def as_printed(points: Mapping[Name, Fraction], total: Fraction | None = None) -> dict[Name, Fraction]:
    """Each to two places. Those nearest to the next hundredth go up, until they reach the total as it is printed.

    >>> [float(each) for each in as_printed(dict.fromkeys("abc", Fraction(1, 3))).values()]
    [0.34, 0.33, 0.33]
    """
    return dict(zip(points, _apportioned(tuple(points.values()), total), strict=True))


class OutOf(NamedTuple):
    earned: Fraction
    most: Fraction


def scores_as_printed(scores: Mapping[Name, OutOf], earned: Fraction | None = None) -> dict[Name, OutOf]:
    """The same for both columns, where the first adds up to `earned`. Full marks show the same number twice."""
    shown = as_printed({name: score.earned for name, score in scores.items()}, earned)
    full = {name: shown[name] for name, score in scores.items() if score.earned == score.most}
    others = {name: score.most for name, score in scores.items() if name not in full}
    left = round(sum((score.most for score in scores.values()), Fraction(0)), 2) - sum(full.values())
    most = full | as_printed(others, left)
    return {name: OutOf(earned=shown[name], most=most[name]) for name in scores}


@lru_cache(maxsize=1024)
def _apportioned(points: tuple[Fraction, ...], total: Fraction | None) -> tuple[Fraction, ...]:
    exact = [each * _CENTS for each in points]
    cents = [floor(each) for each in exact]
    missing = round(sum(exact) if total is None else total * _CENTS) - sum(cents)
    step = 1 if missing > 0 else -1
    for _ in range(abs(missing) if cents else 0):
        furthest = max(range(len(cents)), key=lambda place: step * (exact[place] - cents[place]))
        cents[furthest] += step
    return tuple(Fraction(each, _CENTS) for each in cents)
