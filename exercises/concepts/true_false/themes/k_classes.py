"""The computed claims of k_classes.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal, distribution, require

from .comparison import Comparison


class WhichSupplier(Comparison):
    shares: tuple[Rational, ...]
    faults: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            shares=distribution(rng, 3, step="0.1"), faults=tuple(decimal(rng, "0.01", "0.09") for _ in range(3))
        )

    def check(self) -> None:
        require(
            self.shares[0] > max(self.shares[1:]) and self.faults[0] < max(self.faults[1:]),
            "prior and likelihood agree",
        )
        super().check()

    @cached_property
    def scores(self) -> tuple[Expr, ...]:
        return tuple(eb.class_scores(self.shares, self.faults))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.scores[0], max(self.scores[1:])


class UpOrDown(Comparison):
    priors: tuple[Rational, ...]
    rates: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            priors=distribution(rng, 3, step="0.1"),
            rates=tuple(Rational(tenths, 10) for tenths in sorted(rng.sample(range(1, 10), 3))),
        )

    @cached_property
    def overall(self) -> Expr:
        return eb.total_probability(self.priors, self.rates)

    @cached_property
    def revised(self) -> Expr:
        return eb.bayes_rule(self.priors, self.rates)[1]

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.revised, self.priors[1]


class RuledOut(Comparison):
    chances: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(chances=distribution(rng, 4))

    def check(self) -> None:
        require(max(self.chances[1:3]) < self.chances[0] < Rational(1, 2), "the first class does not lead narrowly")
        super().check()

    @cached_property
    def revised(self) -> Expr:
        return eb.bayes_rule(self.chances, (1, 1, 1, 0))[0]

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.revised, 1 - self.revised


class ManyRivals(Comparison):
    authors: int
    advantage: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(authors=rng.randint(4, 20), advantage=rng.randint(3, 20))

    @cached_property
    def chance(self) -> Expr:
        return eb.share(self.advantage, *[1] * (self.authors - 1))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.chance, 1 - self.chance
