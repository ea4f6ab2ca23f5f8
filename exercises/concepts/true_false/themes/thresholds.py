"""The computed claims of thresholds.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal

from .comparison import Comparison


class ActOrNot(Comparison):
    miss: int
    alarm: int
    chance: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            miss=rng.choice([200, 300, 400, 500, 800, 1000]),
            alarm=rng.choice([20, 40, 50, 80, 100]),
            chance=decimal(rng, "0.03", "0.22"),
        )

    @cached_property
    def cut(self) -> Expr:
        return eb.threshold(self.miss, self.alarm)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.chance, self.cut


class RatioEnough(Comparison):
    times_worse: int
    prior: Rational
    observed: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            times_worse=rng.choice([2, 4, 5, 10, 20]),
            prior=decimal(rng, "0.01", "0.05"),
            observed=rng.choice([2, 3, 4, 6, 8, 12, 15]),
        )

    @cached_property
    def needed(self) -> Expr:
        return eb.likelihood_ratio_threshold(self.times_worse, 1, self.prior)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.observed, self.needed


class TwoChanges(Comparison):
    before: Rational
    after: Rational
    dearer: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            before=decimal(rng, "0.2", "0.5", step="0.1"),
            after=decimal(rng, "0.05", "0.15", step="0.05"),
            dearer=rng.randint(2, 8),
        )

    @cached_property
    def change(self) -> Expr:
        return eb.likelihood_ratio_threshold(self.dearer, 1, self.after) / eb.likelihood_ratio_threshold(
            1, 1, self.before
        )

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.change, 1


class ImpliedCosts(Comparison):
    cut: Rational
    bound: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(cut=decimal(rng, "0.05", "0.3", step="0.05"), bound=rng.randint(3, 8))

    @cached_property
    def implied(self) -> Expr:
        return eb.odds(1 - self.cut)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.implied, self.bound
