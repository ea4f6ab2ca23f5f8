"""The computed claims of linear_boundaries.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Claim, decimal

from .comparison import Comparison


class HeavierWord(Comparison):
    first: tuple[Rational, ...]
    second: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            first=(decimal(rng, "0.6", "0.9", step="0.1"), decimal(rng, "0.2", "0.5", step="0.1")),
            second=(decimal(rng, "0.04", "0.2", step="0.02"), decimal(rng, "0.01", "0.03")),
        )

    @cached_property
    def ratios(self) -> tuple[Expr, ...]:
        return tuple(eb.likelihood_ratio(eb.odds(p), eb.odds(q)) for p, q in (self.first, self.second))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.ratios[0], self.ratios[1]


class SignOfTheBias(Comparison):
    prior: Rational
    positive: tuple[Rational, ...]
    negative: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            prior=decimal(rng, "0.6", "0.9", step="0.05"),
            positive=tuple(decimal(rng, "0.4", "0.7", step="0.1") for _ in range(2)),
            negative=tuple(decimal(rng, "0.1", "0.3", step="0.1") for _ in range(2)),
        )

    @cached_property
    def bias(self) -> Expr:
        return eb.bernoulli_bias(self.prior, self.positive, self.negative)

    @cached_property
    def scores(self) -> tuple[Expr, ...]:
        return eb.score(self.prior, [1 - p for p in self.positive]), eb.score(
            1 - self.prior, [1 - q for q in self.negative]
        )

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.scores[0], self.scores[1]


class BeyondTheMean(Comparison):
    gap: int
    common_variance: int
    against: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            gap=rng.randint(2, 6), common_variance=rng.choice([2, 4, 6, 9]), against=rng.choice([3, 4, 5, 9, 19])
        )

    @cached_property
    def cut(self) -> Expr:
        weights = eb.linear_weights([self.gap], [0], [[self.common_variance]])
        return eb.crossing(weights[0], eb.linear_bias(weights, [self.gap], [0], eb.share(1, self.against)))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.cut, self.gap


class StraightOrCurved(Claim):
    first: tuple[int, ...]
    second: tuple[int, ...]
    centre: tuple[int, ...]
    prior: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        across, up = rng.sample(range(1, 7), 2)
        return cls(
            first=(across, up),
            second=rng.choice([(across, up), (across, up), (up, across), (2 * across, 2 * up)]),
            centre=(rng.randint(1, 5), rng.randint(1, 5)),
            prior=decimal(rng, "0.1", "0.9", step="0.1"),
        )

    @cached_property
    def model(self) -> eb.GaussianClasses:
        covariances = {"A": ((self.first[0], 0), (0, self.first[1])), "B": ((self.second[0], 0), (0, self.second[1]))}
        return eb.GaussianClasses({"A": self.prior, "B": 1 - self.prior}, {"A": (0, 0), "B": self.centre}, covariances)

    def holds(self) -> bool:
        return self.model.boundary("A", "B").is_linear
