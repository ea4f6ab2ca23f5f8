"""The computed claims of dimensionality.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal

from .comparison import Comparison


class CellsAndPoints(Comparison):
    bins: int
    attributes: int
    points: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            bins=rng.randint(3, 8),
            attributes=rng.randint(4, 8),
            points=rng.choice([2000, 5000, 10_000, 20_000, 50_000, 100_000]),
        )

    @cached_property
    def cells(self) -> Expr:
        return eb.histogram_cells(self.bins, self.attributes)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.cells, self.points


class FinerOrWider(Comparison):
    bins: int
    attributes: int
    extra: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(bins=rng.randint(3, 10), attributes=rng.randint(3, 10), extra=rng.randint(2, 3))

    @cached_property
    def finer(self) -> Expr:
        return eb.histogram_cells(2 * self.bins, self.attributes) / eb.histogram_cells(self.bins, self.attributes)

    @cached_property
    def wider(self) -> Expr:
        return eb.histogram_cells(self.bins, self.extra)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.finer, self.wider


class ExtremeSomewhere(Comparison):
    tests: int
    tail: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(tests=rng.randint(5, 30), tail=decimal(rng, "0.01", "0.08"))

    @cached_property
    def ordinary(self) -> Expr:
        return eb.likelihood([1 - self.tail] * self.tests)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return 1 - self.ordinary, self.ordinary


class Neighbourhood(Comparison):
    dimensions: int
    side: Rational
    points: int
    wanted: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            dimensions=rng.randint(4, 14),
            side=decimal(rng, "0.3", "0.7", step="0.1"),
            points=rng.choice([1000, 2000, 5000, 10_000]),
            wanted=rng.choice([5, 10, 20]),
        )

    @cached_property
    def expected(self) -> Expr:
        return eb.points_per_cell(self.points, eb.histogram_cells(1 / self.side, self.dimensions))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.expected, self.wanted
