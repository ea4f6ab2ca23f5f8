"""The computed claims of generative_discriminative.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal

from .comparison import Comparison


class NewClinic(Comparison):
    output: Rational
    prevalence: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(output=decimal(rng, "0.7", "0.95", step="0.05"), prevalence=decimal(rng, "0.05", "0.3", step="0.05"))

    @cached_property
    def corrected(self) -> Expr:
        return eb.shift_prior((self.output, 1 - self.output), ("1/2", "1/2"), (self.prevalence, 1 - self.prevalence))[0]

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.corrected, 1 - self.corrected


class GreedyDecoding(Comparison):
    first: Rational
    after_a: Rational
    after_b: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            first=decimal(rng, "0.55", "0.7", step="0.05"),
            after_a=decimal(rng, "0.3", "0.6", step="0.1"),
            after_b=decimal(rng, "0.6", "0.9", step="0.1"),
        )

    @cached_property
    def greedy(self) -> Expr:
        return eb.score(self.first, [self.after_a])

    @cached_property
    def other(self) -> Expr:
        return eb.score(1 - self.first, [self.after_b])

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.greedy, self.other


class TwoLanguageModels(Comparison):
    poet: tuple[Rational, ...]
    reporter: tuple[Rational, ...]
    prior: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            poet=tuple(decimal(rng, "0.2", "0.6", step="0.1") for _ in range(3)),
            reporter=tuple(decimal(rng, "0.1", "0.4", step="0.1") for _ in range(3)),
            prior=decimal(rng, "0.1", "0.3", step="0.1"),
        )

    @cached_property
    def scores(self) -> tuple[Expr, ...]:
        return eb.score(self.prior, self.poet), eb.score(1 - self.prior, self.reporter)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.scores[0], self.scores[1]


class Unmeasured(Comparison):
    chances: tuple[Rational, ...]
    smokers: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            chances=(decimal(rng, "0.6", "0.9", step="0.1"), decimal(rng, "0.1", "0.4", step="0.1")),
            smokers=decimal(rng, "0.2", "0.8", step="0.1"),
        )

    @cached_property
    def overall(self) -> Expr:
        return eb.total_probability((self.smokers, 1 - self.smokers), self.chances)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.overall, 1 - self.overall
