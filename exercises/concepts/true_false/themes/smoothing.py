"""The computed claims of smoothing.toml."""

from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Claim, decimal, require_apart

from .comparison import Comparison


class LaplaceDirection(Claim):
    values: int
    rows: int
    count: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(values=rng.randint(3, 6), rows=rng.randint(12, 30), count=rng.randint(1, 10))

    def check(self) -> None:
        require_apart(self.raw, Rational(1, self.values))
        require_apart(self.raw, self.smoothed, Fraction(1, 50))

    @cached_property
    def raw(self) -> Expr:
        return eb.frequency(self.count, self.rows)

    @cached_property
    def smoothed(self) -> Expr:
        return eb.laplace(self.count, self.rows, self.values)

    def holds(self) -> bool:
        return eb.exceeds(self.smoothed, self.raw)


class UnseenAgainstSeen(Comparison):
    small: int
    large: int
    count: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(small=rng.randint(4, 20), large=rng.randrange(30, 90, 5), count=rng.randint(2, 5))

    @cached_property
    def unseen(self) -> Expr:
        return eb.laplace(0, self.small, 2)

    @cached_property
    def seen(self) -> Expr:
        return eb.laplace(self.count, self.large, 2)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.unseen, self.seen


class NearerTheGuess(Comparison):
    rows: int
    count: int
    m: int
    p: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            rows=rng.randint(6, 20),
            count=rng.randint(0, 2),
            m=rng.randint(2, 24),
            p=decimal(rng, "0.5", "0.8", step="0.1"),
        )

    @cached_property
    def raw(self) -> Expr:
        return eb.frequency(self.count, self.rows)

    @cached_property
    def estimate(self) -> Expr:
        return eb.m_estimate(self.count, self.rows, self.m, self.p)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return abs(self.estimate - self.raw), abs(self.estimate - self.p)


class UnseenMass(Comparison):
    tokens: int
    distinct: int
    vocabulary: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            tokens=rng.randrange(500, 4001, 100),
            distinct=rng.randrange(200, 401, 50),
            vocabulary=rng.randrange(1000, 5001, 500),
        )

    @cached_property
    def mass(self) -> Expr:
        return (self.vocabulary - self.distinct) * eb.laplace(0, self.tokens, self.vocabulary)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.mass, 1 - self.mass
