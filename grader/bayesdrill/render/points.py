"""Points rounded for print, so that the parts add up to their total as they are shown."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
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
    """Each out of the points that its sheet prints. Full marks show that number twice, and none show 0.

    The others take up the rounding, as far as they can, so that all add up to `earned`.
    """
    most = as_printed({name: score.most for name, score in scores.items()})
    shown = {name: most[name] if score.earned == score.most else Fraction(0) for name, score in scores.items()}
    partial = {name: score.earned for name, score in scores.items() if score.earned not in (0, score.most)}
    if partial:
        total = round(sum((score.earned for score in scores.values()), Fraction(0)), 2) if earned is None else earned
        lowest = Fraction(sum(floor(each * _CENTS) for each in partial.values()), _CENTS)
        highest = Fraction(sum(ceil(each * _CENTS) for each in partial.values()), _CENTS)
        shown |= as_printed(partial, min(max(total - sum(shown.values()), lowest), highest))
    return {name: OutOf(earned=min(shown[name], most[name]), most=most[name]) for name in scores}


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
