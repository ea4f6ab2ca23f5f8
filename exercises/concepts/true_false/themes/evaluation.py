"""The computed claims of evaluation.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Claim, decimal, require

from .comparison import Comparison


class BeatsTheMajority(Claim):
    positives: int
    found: int
    alarms: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        found = rng.randrange(20, 81, 5)
        return cls(
            positives=rng.randrange(30, 101, 10), found=found, alarms=found + rng.choice([-15, -10, -5, 5, 10, 20])
        )

    def check(self) -> None:
        require(self.found < self.positives, "the detector misses nothing")

    @cached_property
    def achieved(self) -> Expr:
        return eb.Outcomes(
            self.found, self.alarms, self.positives - self.found, 1000 - self.positives - self.alarms
        ).accuracy

    @cached_property
    def baseline(self) -> Expr:
        return eb.majority_baseline((self.positives, 1000 - self.positives))

    def holds(self) -> bool:
        return eb.exceeds(self.achieved, self.baseline)


class LopsidedF1(Comparison):
    high: Rational
    low: Rational
    even: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            high=decimal(rng, "0.8", "0.95", step="0.05"),
            low=decimal(rng, "0.2", "0.5", step="0.05"),
            even=decimal(rng, "0.35", "0.6", step="0.05"),
        )

    @cached_property
    def lopsided(self) -> Expr:
        return eb.f1(self.high, self.low)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.lopsided, eb.f1(self.even, self.even)


class BoldOrTimid(Comparison):
    right: int
    bold: Rational
    timid: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            right=rng.randint(7, 9),
            bold=Rational(rng.choice([90, 95, 98, 99]), 100),
            timid=decimal(rng, "0.55", "0.7", step="0.05"),
        )

    @cached_property
    def losses(self) -> tuple[Expr, ...]:
        return tuple(eb.log_loss([p, p], [True, False], [self.right, 10 - self.right]) for p in (self.bold, self.timid))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.losses[0], self.losses[1]


class PrecisionInTheField(Comparison):
    caught: Rational
    alarms: Rational
    prevalence: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            caught=decimal(rng, "0.7", "0.95", step="0.05"),
            alarms=decimal(rng, "0.01", "0.08"),
            prevalence=decimal(rng, "0.01", "0.09"),
        )

    @cached_property
    def field(self) -> Expr:
        return eb.positive_predictive_value(self.prevalence, self.caught, 1 - self.alarms)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.field, 1 - self.field
