"""Inventing data on which Naive Bayes has the right class and a wrong probability."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import Self

from sympy import Expr

from bayesdrill.authoring import (
    Chance,
    Condition,
    Probability,
    Reason,
    Sample,
    decimal,
    distractor,
    example,
    mistake,
    part,
)

from ...shared.cells import COUNT_TABLE, InventedSample, Table


class InventWrongProbability(InventedSample):
    gap: Chance  # by how much the two probabilities must differ
    overconfident: bool

    @classmethod
    def draw(cls, rng: Random) -> Self:
        gap = decimal(rng, "0.1", "0.2", step="0.05")
        return cls(**cls.drawn_setting(rng), gap=gap, overconfident=rng.random() < 0.5)

    def share_in(self, counts: Table) -> Expr:
        more, fewer = (self.at_point(counts, label) for label in self.classes)
        return more / (more + fewer)

    def posterior_in(self, counts: Table) -> Expr:
        own, other = (self.score(counts, label) for label in self.classes)
        return own / (own + other)

    def conditions(self, counts: Table) -> Iterator[Condition]:
        yield from self.is_a_sample(counts)
        share, posterior = self.share_in(counts), self.posterior_in(counts)
        yield Condition("same_class", 2 * posterior > 1, posterior=posterior)
        excess = posterior - share if self.overconfident else share - posterior
        yield Condition("gap", excess >= self.gap, share=share, posterior=posterior)

    def candidates(self) -> Iterator[Table]:
        """Cases beside the point raise a class's naive score, and leave the share alone."""
        if self.overconfident:
            return (self.laid_out((2, 1), (beside, 1)) for beside in range(2, 9))
        return (self.laid_out((here, 1), (1, beside)) for here, beside in product(range(5, 12), range(2, 9)))

    @part(COUNT_TABLE, weight=5)
    def counts(self) -> Sample:
        return example(self.conditions, self.candidates())

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return self.posterior_in(self.counts)

    @part(Reason(("same_side", "normalised", "errors_cancel", "independent_after_all")))
    def why(self) -> str:
        return "same_side"

    @mistake(counts)
    def class_overturned(self) -> Sample:
        return self.counts.failing("same_class", self.laid_out((2, 1), (1, 8)))

    @mistake(posterior)
    def full_table(self) -> Expr:
        return self.share_in(self.counts)

    @mistake(posterior)
    def not_normalised(self) -> Expr:
        return self.score(self.counts, self.majority)

    normalised = distractor(why)
    errors_cancel = distractor(why)
    independent_after_all = distractor(why)
