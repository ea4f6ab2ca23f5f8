"""The computed claims of wrong_model.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Claim, decimal, require, require_apart

from .comparison import Comparison


class SameSide(Claim):
    truth: Rational
    believed: Rational
    miss: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            truth=decimal(rng, "0.05", "0.45", step="0.05"),
            believed=decimal(rng, "0.05", "0.6", step="0.05"),
            miss=rng.choice([2, 3, 4, 5]),
        )

    def check(self) -> None:
        require(abs(self.truth - self.believed) >= Rational(1, 10), "the model is nearly right")
        require_apart(self.truth, self.cut)
        require_apart(self.believed, self.cut)

    @cached_property
    def cut(self) -> Expr:
        return eb.threshold(self.miss, 1)

    @cached_property
    def excess(self) -> Expr:
        loss = ((1, 0), (0, self.miss))
        return eb.excess_risk(loss, [(1 - self.truth, self.truth)], [(1 - self.believed, self.believed)])

    def holds(self) -> bool:
        return eb.compare(self.excess, 0) == 0


class WhereItHurts(Comparison):
    masses: tuple[Rational, ...]
    truths: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            masses=(decimal(rng, "0.3", "0.6", step="0.1"), decimal(rng, "0.05", "0.2", step="0.05")),
            truths=(decimal(rng, "0.52", "0.66", step="0.02"), decimal(rng, "0.75", "0.95", step="0.05")),
        )

    @cached_property
    def prices(self) -> tuple[Expr, ...]:
        regions = zip(self.masses, self.truths, strict=True)
        loss = eb.zero_one_loss((0, 1))
        return tuple(mass * eb.excess_risk(loss, [(p, 1 - p)], [(0, 1)]) for mass, p in regions)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.prices[0], self.prices[1]


class AssumedBalance(Comparison):
    prior: Rational
    reliability: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            prior=decimal(rng, "0.05", "0.35", step="0.05"), reliability=decimal(rng, "0.7", "0.95", step="0.05")
        )

    @cached_property
    def error(self) -> Expr:
        return eb.expected_cost(self.prior, 1 - self.reliability, 1 - self.reliability)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.error, self.prior


class IsItAttainable(Comparison):
    mass: Rational
    truths: tuple[Rational, ...]
    target: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            mass=decimal(rng, "0.2", "0.8", step="0.1"),
            truths=(decimal(rng, "0.7", "0.95", step="0.05"), decimal(rng, "0.1", "0.4", step="0.05")),
            target=decimal(rng, "0.12", "0.3", step="0.02"),
        )

    @cached_property
    def least(self) -> Expr:
        joint = [(w * p, w * (1 - p)) for w, p in zip((self.mass, 1 - self.mass), self.truths, strict=True)]
        return eb.bayes_risk(eb.zero_one_loss((0, 1)), joint)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.target, self.least
