"""The computed claims of gaussian.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal, require

from .comparison import Comparison


class NarrowOrWide(Comparison):
    centre: int
    narrow: int
    wide: int
    offset: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            centre=rng.randrange(20, 81, 10),
            narrow=rng.randint(2, 4),
            wide=rng.randint(6, 12),
            offset=rng.randint(2, 8),
        )

    @cached_property
    def densities(self) -> tuple[Expr, ...]:
        return tuple(eb.normal_density(self.offset, 0, spread**2) for spread in (self.narrow, self.wide))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.densities[0], self.densities[1]


class PeakAboveOne(Comparison):
    spread: Rational
    centre: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(spread=decimal(rng, "0.1", "0.7", step="0.05"), centre=rng.randint(5, 30))

    @cached_property
    def peak(self) -> Expr:
        return eb.normal_density(self.centre, self.centre, self.spread**2)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.peak, 1


class NearerButRarer(Comparison):
    spread: int
    gap: int
    x: int
    against: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            spread=rng.randint(3, 6),
            gap=rng.choice([8, 10, 12]),
            x=rng.randint(7, 12),
            against=rng.choice([3, 4, 5, 9, 19]),
        )

    def check(self) -> None:
        require(self.gap < 2 * self.x <= 2 * self.gap, "the value is not nearer to the rare class")
        super().check()

    @cached_property
    def favour(self) -> Expr:
        return eb.likelihood_ratio(*(eb.normal_density(self.x, centre, self.spread**2) for centre in (self.gap, 0)))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.favour, self.against


class TwoScales(Comparison):
    spreads: tuple[int, ...]
    to_a: tuple[int, ...]
    to_b: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            spreads=(rng.randint(1, 3), rng.randrange(10, 41, 10)),
            to_a=(rng.randint(1, 3), rng.randrange(30, 71, 10)),
            to_b=(rng.randint(3, 6), rng.randrange(10, 21, 10)),
        )

    @cached_property
    def distances(self) -> tuple[Expr, ...]:
        covariance = ((self.spreads[0] ** 2, 0), (0, self.spreads[1] ** 2))
        return tuple(eb.mahalanobis_squared(gaps, (0, 0), covariance) for gaps in (self.to_a, self.to_b))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.distances[1], self.distances[0]
