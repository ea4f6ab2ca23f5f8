"""The computed claims of independence_price.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Claim, decimal, require, require_apart

from .comparison import Comparison


class CopiesOutvote(Comparison):
    copies: int
    weak: int
    strong: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(copies=rng.randint(2, 4), weak=rng.randint(2, 3), strong=rng.choice([5, 6, 10, 12, 15, 20]))

    @cached_property
    def counted(self) -> Expr:
        return eb.likelihood([self.weak] * self.copies)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.counted, self.strong


class InflatedPosterior(Comparison):
    single: Rational
    copies: int
    bound: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            single=decimal(rng, "0.6", "0.8", step="0.05"), copies=rng.randint(2, 4), bound=rng.choice([80, 90, 95])
        )

    @cached_property
    def inflated(self) -> Expr:
        return eb.bayes_rule((1, 1), *[(self.single, 1 - self.single)] * self.copies)[0]

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return 1 - Rational(self.bound, 100), 1 - self.inflated


class OverOrUnder(Comparison):
    first: Rational
    second: Rational
    both: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            first=decimal(rng, "0.4", "0.6", step="0.1"),
            second=decimal(rng, "0.4", "0.7", step="0.1"),
            both=decimal(rng, "0.1", "0.4", step="0.05"),
        )

    def check(self) -> None:
        require(self.both >= self.first + self.second - 1, "no joint table has these numbers")
        super().check()

    @cached_property
    def naive(self) -> Expr:
        return eb.likelihood([self.first, self.second])

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.naive, self.both


class SameWinner(Claim):
    each: tuple[Rational, ...]
    both: tuple[Rational, ...]
    prior: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            each=(decimal(rng, "0.5", "0.6", step="0.1"), decimal(rng, "0.3", "0.4", step="0.1")),
            both=(decimal(rng, "0.2", "0.35", step="0.05"), decimal(rng, "0.15", "0.3", step="0.05")),
            prior=decimal(rng, "0.3", "0.5", step="0.1"),
        )

    def check(self) -> None:
        require_apart(*self.naive)
        require_apart(*self.full)

    @cached_property
    def naive(self) -> tuple[Expr, ...]:
        return eb.score(self.prior, [self.each[0]] * 2), eb.score(1 - self.prior, [self.each[1]] * 2)

    @cached_property
    def full(self) -> tuple[Expr, ...]:
        return tuple(eb.class_scores((self.prior, 1 - self.prior), self.both))

    def holds(self) -> bool:
        return bool(eb.map_class(self.naive) == eb.map_class(self.full))
