"""The computed claims of two_step_model.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal, require, require_apart

from .comparison import Comparison


class ShareOfRed(Comparison):
    prior: Rational
    first: Rational
    second: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            prior=decimal(rng, "0.1", "0.9", step="0.1"),
            first=decimal(rng, "0.6", "0.9", step="0.1"),
            second=decimal(rng, "0.1", "0.4", step="0.1"),
        )

    @cached_property
    def red(self) -> Expr:
        return eb.total_probability((self.prior, 1 - self.prior), (self.first, self.second))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.red, 1 - self.red


class KeepTheMatches(Comparison):
    prior: Rational
    spam: Rational
    ham: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            prior=decimal(rng, "0.1", "0.3", step="0.05"),
            spam=decimal(rng, "0.4", "0.9", step="0.1"),
            ham=decimal(rng, "0.05", "0.3", step="0.05"),
        )

    @cached_property
    def scores(self) -> tuple[Expr, ...]:
        return tuple(eb.class_scores((self.prior, 1 - self.prior), (self.spam, self.ham)))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.scores[0], self.scores[1]


class ClassLeftOut(Comparison):
    prior: Rational
    draws: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(prior=decimal(rng, "0.01", "0.06"), draws=rng.randrange(10, 51, 5))

    @cached_property
    def absent(self) -> Expr:
        return eb.likelihood([1 - self.prior] * self.draws)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.absent, 1 - self.absent


class UniformNumbers(Comparison):
    prior: Rational
    rates: tuple[Rational, ...]
    first: Rational
    second: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            prior=decimal(rng, "0.3", "0.7", step="0.1"),
            rates=(decimal(rng, "0.6", "0.9", step="0.1"), decimal(rng, "0.1", "0.4", step="0.1")),
            first=decimal(rng, "0.05", "0.95"),
            second=decimal(rng, "0.15", "0.85"),
        )

    def check(self) -> None:
        require_apart(self.first, self.prior)
        require(self.rates[1] < self.second < self.rates[0], "the class does not matter")
        super().check()

    @cached_property
    def in_a(self) -> bool:
        return eb.exceeds(self.prior, self.first)

    @cached_property
    def rate(self) -> Expr:
        return self.rates[0 if self.in_a else 1]

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.rate, self.second
