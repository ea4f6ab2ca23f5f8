"""The computed claims of attribute_families.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal, require

from .comparison import Comparison


class WhichStoresMore(Comparison):
    values: int
    continuous: int
    binary: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(values=rng.randint(5, 14), continuous=rng.randint(2, 4), binary=rng.randint(2, 5))

    @cached_property
    def categorical(self) -> Expr:
        return eb.family_parameters("categorical", self.values)

    @cached_property
    def others(self) -> Expr:
        return self.continuous * eb.family_parameters("gaussian") + self.binary * eb.family_parameters("bernoulli")

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.categorical, self.others


class MixedFactors(Comparison):
    densities: tuple[Rational, ...]
    rates: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            densities=(decimal(rng, "0.02", "0.09"), decimal(rng, "0.01", "0.04")),
            rates=(decimal(rng, "0.1", "0.4", step="0.1"), decimal(rng, "0.4", "0.8", step="0.1")),
        )

    def check(self) -> None:
        require(self.densities[0] > self.densities[1], "both attributes favour one class")
        super().check()

    @cached_property
    def products(self) -> tuple[Expr, ...]:
        return tuple(eb.likelihood(factors) for factors in zip(self.densities, self.rates, strict=True))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.products[0], self.products[1]


class RepeatedWord(Comparison):
    repeats: int
    goal: int
    vote: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(repeats=rng.randint(2, 4), goal=rng.randint(2, 3), vote=rng.choice([5, 6, 10, 12, 20, 30]))

    @cached_property
    def sport(self) -> Expr:
        return eb.likelihood([self.goal] * self.repeats)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.sport, self.vote


class UnequalBins(Comparison):
    counts: tuple[int, ...]
    widths: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            counts=(rng.randrange(10, 31, 5), rng.randrange(35, 71, 5)),
            widths=(rng.choice([5, 10]), rng.choice([15, 20, 25, 30])),
        )

    @cached_property
    def heights(self) -> tuple[Expr, ...]:
        return tuple(eb.histogram_density(n, 100, width) for n, width in zip(self.counts, self.widths, strict=True))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.heights[0], self.heights[1]
