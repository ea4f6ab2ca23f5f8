"""The computed claims of risk.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal, require

from .comparison import Comparison


class CoverTheCrop(Comparison):
    frost: Rational
    cover: int
    remaining: int
    damage: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            frost=decimal(rng, "0.1", "0.4", step="0.05"),
            cover=rng.randrange(100, 301, 50),
            remaining=rng.randrange(100, 401, 100),
            damage=rng.randrange(700, 1501, 100),
        )

    @cached_property
    def covered(self) -> Expr:
        return eb.risk((self.cover + self.remaining, self.cover), (self.frost, 1 - self.frost))

    @cached_property
    def bare(self) -> Expr:
        return eb.risk((self.damage, 0), (self.frost, 1 - self.frost))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.bare, self.covered


class AskAnExpert(Comparison):
    best: Rational
    error: int
    fee: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            best=decimal(rng, "0.6", "0.95", step="0.05"),
            error=rng.choice([40, 60, 80, 100]),
            fee=rng.randrange(5, 26, 5),
        )

    @cached_property
    def deciding(self) -> Expr:
        return eb.risk((0, self.error), (self.best, 1 - self.best))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.deciding, self.fee


class MiddleGrade(Comparison):
    chances: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        low = Rational(rng.choice([40, 42, 44, 56, 60]), 100)
        middle = decimal(rng, "0.2", "0.3", step="0.02")
        return cls(chances=(low, middle, 1 - low - middle))

    def check(self) -> None:
        require(self.chances[0] > self.chances[2], "the first grade is not the most probable")
        super().check()

    @cached_property
    def costs(self) -> tuple[Expr, ...]:
        return tuple(eb.risks([[abs(given - true) for true in range(3)] for given in range(3)], self.chances))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.costs[0], self.costs[1]


class BetterThanNothing(Comparison):
    prior: Rational
    missed: Rational
    alarms: Rational
    cost: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            prior=decimal(rng, "0.02", "0.1", step="0.02"),
            missed=decimal(rng, "0.1", "0.3", step="0.1"),
            alarms=decimal(rng, "0.1", "0.3", step="0.05"),
            cost=rng.randint(2, 8),
        )

    @cached_property
    def inspecting(self) -> Expr:
        return eb.expected_cost(self.prior, self.missed, self.alarms, self.cost)

    @cached_property
    def passing(self) -> Expr:
        return eb.expected_cost(self.prior, 1, 0, self.cost)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.passing, self.inspecting
