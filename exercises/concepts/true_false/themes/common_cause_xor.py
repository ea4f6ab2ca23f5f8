"""The computed claims of common_cause_xor.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal

from .comparison import Comparison


class SecondWord(Comparison):
    prior: Rational
    spam: Rational
    ham: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            prior=decimal(rng, "0.1", "0.5", step="0.1"),
            spam=decimal(rng, "0.6", "0.9", step="0.1"),
            ham=decimal(rng, "0.1", "0.2", step="0.1"),
        )

    @cached_property
    def revised(self) -> Expr:
        return eb.bayes_rule((self.prior, 1 - self.prior), (self.spam, self.ham))[0]

    @cached_property
    def second(self) -> Expr:
        return eb.total_probability((self.revised, 1 - self.revised), (self.spam, self.ham))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.second, 1 - self.second


class SignOfTheLink(Comparison):
    first: tuple[Rational, ...]
    second: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            first=tuple(decimal(rng, "0.1", "0.9", step="0.1") for _ in range(2)),
            second=tuple(decimal(rng, "0.1", "0.9", step="0.1") for _ in range(2)),
        )

    @cached_property
    def both(self) -> Expr:
        return eb.total_probability(("1/2", "1/2"), eb.class_scores(self.first, self.second))

    @cached_property
    def apart(self) -> Expr:
        return eb.mean(self.first) * eb.mean(self.second)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.both, self.apart


class BiasedSwitch(Comparison):
    other: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(other=decimal(rng, "0.1", "0.9", step="0.1"))

    @cached_property
    def lit_if_up(self) -> Expr:
        return eb.total_probability((self.other, 1 - self.other), (0, 1))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.lit_if_up, self.other


class NoisyParity(Comparison):
    rate: Rational
    noise: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(rate=decimal(rng, "0.1", "0.4", step="0.05"), noise=decimal(rng, "0.1", "0.4", step="0.05"))

    @cached_property
    def chance(self) -> Expr:
        return eb.bayes_rule((self.rate, 1 - self.rate), (1 - self.noise, self.noise))[0]

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.chance, 1 - self.chance
