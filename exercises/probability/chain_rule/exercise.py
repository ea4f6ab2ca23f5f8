"""Predicting from the full joint table by the chain rule, where that breaks, and Naive Bayes beside it."""

from functools import cached_property
from itertools import compress, product
from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Count, ListOf, Probability, mistake, part, require, split

from ...shared.prediction import Numbers, WithPriors
from ...shared.signs import SIGN_STORIES

PATTERNS = tuple(product((1, 0), repeat=3))


class ChainRule(WithPriors):
    level = "intermediate"
    minutes = 15
    shares_stories = "signs"

    story: str
    rows: tuple[tuple[int, ...], ...]  # three signs, and how many cases of each class show that pattern
    query: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        query = rng.choice(PATTERNS[1:-1])
        others = rng.sample([pattern for pattern in PATTERNS if pattern != query], rng.randint(4, 6))
        # Each class has its larger counts where the story leads one to expect them.
        seen = sorted(others, key=lambda pattern: sum(pattern) + 2 * rng.random())
        seen.insert(rng.randrange(1, len(seen)), query)
        first, second = (sorted(split(rng, size, len(seen))) for size in rng.sample(range(16, 33), 2))
        first[0] = second[0] = 0  # so that two patterns are seen in one class only
        counts = dict(zip(seen, zip(first, reversed(second), strict=True), strict=True))
        require(sum(first) != sum(second), "the priors would be equal")
        for label, sign in product((0, 1), range(3)):
            require(len({p[sign] for p in seen if counts[p][label]}) == 2, "a naive factor would be 0 or 1")
        rows = tuple((*pattern, *counts[pattern]) for pattern in PATTERNS if pattern in counts)
        return cls(story=rng.choice(SIGN_STORIES), rows=rows, query=query)

    @cached_property
    def joint(self) -> eb.JointTable:
        cells = {(*row[:3], label): row[3 + label] for row in self.rows for label in (0, 1)}
        return eb.JointTable.of({0: (1, 0), 1: (1, 0), 2: (1, 0), "class": (0, 1)}, cells)

    def chain(self, label: int) -> Numbers:
        return self.joint.chain_rule(dict(enumerate(self.query)), {"class": label})

    def factors(self, label: int) -> Numbers:
        return tuple(self.joint.probability({sign: value}, {"class": label}) for sign, value in enumerate(self.query))

    def predicted(self, *factors: Numbers) -> Expr:
        return eb.share(*self.scored(self.priors, *factors))

    @property
    def class_sizes(self) -> list[int]:
        return [sum(row[column] for row in self.rows) for column in (3, 4)]

    @property
    def query_row(self) -> tuple[int, ...]:
        """The table's row with the signs of the new case."""
        return next(row for row in self.rows if row[:3] == self.query)

    @property
    def alike(self) -> int:
        """How many past cases have the signs of the new one."""
        return sum(self.query_row[3:])

    @property
    def absent(self) -> int:
        """The place of the first sign that the new case lacks."""
        return self.query.index(0)

    def counted(self, label: int, chained: bool) -> list[tuple[Expr, Expr]]:
        """The numerator and the denominator of each sign's factor."""
        known: dict[int | str, int] = {"class": label}
        fractions = []
        for sign, value in enumerate(self.query):
            fractions.append((self.joint.mass(known | {sign: value}), self.joint.mass(known)))
            if chained:
                known[sign] = value
        return fractions

    @part(ListOf(Probability()))
    def priors(self) -> Numbers:
        return tuple(self.joint.distribution("class").values())

    @part(ListOf(Probability()), weight=2)
    def first_chain(self) -> Numbers:
        return self.chain(0)

    @part(ListOf(Probability()), weight=2)
    def second_chain(self) -> Numbers:
        return self.chain(1)

    @part(Probability, weight=2)
    def full_posterior(self) -> Expr:
        return self.predicted(self.first_chain, self.second_chain)

    @part(Count)
    def unanswerable(self) -> int:
        return len(PATTERNS) - len(self.rows)

    unanswerable.mistakes(any_zero=lambda s: s.unanswerable + sum(0 in row[3:] for row in s.rows))

    @part(ListOf(Probability()), weight=2)
    def first_factors(self) -> Numbers:
        return self.factors(0)

    @part(ListOf(Probability()), weight=2)
    def second_factors(self) -> Numbers:
        return self.factors(1)

    @part(Probability, weight=2)
    def naive_posterior(self) -> Expr:
        return self.predicted(self.first_factors, self.second_factors)

    @mistake(chain, must_show_in=[first_chain])
    def earlier_signs_ignored(self, label: int) -> Numbers:
        return self.factors(label)

    @mistake(
        factors,
        must_show_in=[first_factors, second_factors, naive_posterior],
        formerly=("first_no_complement", "second_no_complement"),
    )
    def no_complement(self, label: int) -> Numbers:
        pairs = zip(self.factors(label), self.query, strict=True)
        return tuple(factor if present else 1 - factor for factor, present in pairs)

    @mistake(naive_posterior)
    def absent_skipped(self) -> Expr:
        both = (self.first_factors, self.second_factors)
        return self.predicted(*(tuple(compress(factors, self.query)) for factors in both))

    no_prior = WithPriors.no_prior.must_show_in(naive_posterior)

    @mistake(naive_posterior)
    def full_joint_again(self) -> Expr:
        return self.full_posterior

    @mistake(priors, must_show_in=())
    def equal_priors(self) -> Numbers:
        return tuple(eb.normalise((1, 1)))
