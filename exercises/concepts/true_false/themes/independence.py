"""The computed claims of independence.toml."""

from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Claim, decimal, require_apart


class ProductTest(Claim):
    first: Rational
    second: Rational
    only_first: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        first, second = (decimal(rng, "0.3", "0.7", step="0.1") for _ in range(2))
        return cls(
            first=first, second=second, only_first=first * (1 - second) + rng.choice([0, 0, -1, 1]) * Rational(1, 20)
        )

    @cached_property
    def expected(self) -> Expr:
        return eb.likelihood([self.first, 1 - self.second])

    def holds(self) -> bool:
        return eb.compare(self.only_first, self.expected) == 0


class CountsInAClass(Claim):
    with_fever: int
    without_fever: int
    coughs: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        with_fever, without_fever = rng.sample(range(20, 81, 10), 2)
        fifths = rng.randint(1, 4)
        return cls(
            with_fever=with_fever,
            without_fever=without_fever,
            coughs=(with_fever * fifths // 5, without_fever * rng.choice([fifths, 5 - fifths]) // 5),
        )

    @cached_property
    def rates(self) -> tuple[Expr, ...]:
        return eb.frequency(self.coughs[0], self.with_fever), eb.frequency(self.coughs[1], self.without_fever)

    def holds(self) -> bool:
        return eb.compare(*self.rates) == 0


class TwoHospitals(Claim):
    mild: tuple[Rational, ...]
    severe: tuple[Rational, ...]
    loads: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        mild, severe = decimal(rng, "0.7", "0.8", step="0.1"), decimal(rng, "0.3", "0.5", step="0.1")
        edge = decimal(rng, "0.1", "0.15", step="0.05")
        return cls(
            mild=(mild + edge, mild),
            severe=(severe + edge, severe),
            loads=(decimal(rng, "0.4", "0.8", step="0.1"), decimal(rng, "0.1", "0.3", step="0.1")),
        )

    def check(self) -> None:
        require_apart(self.overall[0], self.overall[1], Fraction(1, 50))

    @cached_property
    def overall(self) -> tuple[Expr, ...]:
        by_hospital = zip(self.loads, self.severe, self.mild, strict=True)
        return tuple(eb.total_probability((load, 1 - load), rates) for load, *rates in by_hospital)

    def holds(self) -> bool:
        return eb.exceeds(*self.overall)


class OneIsIrrelevant(Claim):
    first: tuple[Rational, ...]
    second: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        rate = Rational(rng.choice([1, 2, 3, 7, 8, 9]), 10)
        return cls(
            first=(decimal(rng, "0.6", "0.9", step="0.1"), decimal(rng, "0.1", "0.4", step="0.1")),
            second=(rate, rng.choice([rate, 1 - rate])),
        )

    @cached_property
    def both(self) -> Expr:
        return eb.total_probability(("1/2", "1/2"), eb.class_scores(self.first, self.second))

    @cached_property
    def apart(self) -> Expr:
        return eb.mean(self.first) * eb.mean(self.second)

    def holds(self) -> bool:
        return eb.compare(self.both, self.apart) == 0
