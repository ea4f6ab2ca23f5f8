"""The computed claims of naive_bayes.toml."""

from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import decimal, require_apart

from .comparison import Comparison


class TwoWords(Comparison):
    prior: Rational
    spam: tuple[Rational, ...]
    ham: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            prior=decimal(rng, "0.1", "0.4", step="0.1"),
            spam=tuple(decimal(rng, "0.3", "0.8", step="0.1") for _ in range(2)),
            ham=tuple(decimal(rng, "0.1", "0.5", step="0.1") for _ in range(2)),
        )

    @cached_property
    def scores(self) -> tuple[Expr, ...]:
        return eb.score(self.prior, self.spam), eb.score(1 - self.prior, self.ham)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.scores[0], self.scores[1]


class WeakClues(Comparison):
    clues: int
    strength: Rational
    against: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            clues=rng.randint(3, 9),
            strength=decimal(rng, "1.5", "2.5", step="0.5"),
            against=rng.choice([10, 20, 50, 100, 200]),
        )

    @cached_property
    def combined(self) -> Expr:
        return eb.likelihood([self.strength] * self.clues)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.combined, self.against


class AbsentSign(Comparison):
    fever: tuple[Rational, ...]
    cough: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            fever=(decimal(rng, "0.6", "0.9", step="0.1"), decimal(rng, "0.2", "0.4", step="0.1")),
            cough=(decimal(rng, "0.6", "0.9", step="0.1"), decimal(rng, "0.2", "0.5", step="0.1")),
        )

    @cached_property
    def flu(self) -> Expr:
        return eb.likelihood([self.fever[0], 1 - self.cough[0]])

    @cached_property
    def cold(self) -> Expr:
        return eb.likelihood([self.fever[1], 1 - self.cough[1]])

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.flu, self.cold


class LogGap(Comparison):
    first: int
    gap: int
    bound: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(first=rng.randint(200, 900), gap=rng.randint(1, 5), bound=rng.choice([80, 90, 97]))

    def check(self) -> None:
        require_apart(self.chance, Rational(self.bound, 100), Fraction(1, 100))
        super().check()

    @cached_property
    def chance(self) -> Expr:
        return eb.sigmoid(self.gap)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return 1 - Rational(self.bound, 100), 1 - self.chance
