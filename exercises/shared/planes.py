"""Two Gaussian classes in the plane, for the stories of planes.en.j2 and planes.pt.j2.

Both features are deviations from a reference, so small numbers of either sign suit every story.
"""

from collections.abc import Iterable
from math import log
from random import Random

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import require

PLANE_STORIES = ("factory", "clinic", "satellite")

Point = tuple[int, int]
Covariance = tuple[Point, Point]


def covariances(determinants: Iterable[int]) -> list[Covariance]:
    """The small whole-number matrices that have these determinants and a correlation of 0.4 to 0.85, either way."""
    wanted, sizes = set(determinants), range(1, 7)
    return [
        ((a, b), (b, c))
        for a in sizes
        for c in sizes
        for b in range(-5, 6)
        if a * c - b * b in wanted and 16 * a * c <= 100 * b * b <= 72 * a * c
    ]


def draw_point(rng: Random, reach: int) -> Point:
    return rng.randint(-reach, reach), rng.randint(-reach, reach)


def draw_means(rng: Random) -> tuple[Point, Point]:
    """The second class is the usual one, near the origin. The first differs from it in both features."""
    usual = draw_point(rng, 1)
    return (usual[0] + rng.randint(2, 3), usual[1] + rng.choice((-3, -2, -1, 1, 2, 3))), usual


def require_no_cancelling(bias: Expr, base: int | None = None) -> None:
    """A small sum of logarithms would be missed by one who rounds each to three digits."""
    require(abs(eb.approximate(bias)) > 0.7 / (log(base) if base else 1), "the terms of the bias nearly cancel")
