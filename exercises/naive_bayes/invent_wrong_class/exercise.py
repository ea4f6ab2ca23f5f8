"""Inventing data on which Naive Bayes picks the class of the minority."""

from collections.abc import Iterator
from random import Random
from typing import Self

from sympy import Expr

from bayesdrill.authoring import Condition, ListOf, Probability, Reason, Sample, distractor, example, mistake, part

from ...shared.cells import COUNT_TABLE, InventedSample, Table


class InventWrongClass(InventedSample):
    lead: int  # how many more cases at the point the majority must have

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(**cls.drawn_setting(rng), lead=rng.randint(2, 5))

    def conditions(self, counts: Table) -> Iterator[Condition]:
        yield from self.is_a_sample(counts)
        more, fewer = (self.at_point(counts, label) for label in self.classes)
        yield Condition("lead", more - fewer >= self.lead, found=more - fewer)
        own, other = (self.score(counts, label) for label in self.classes)
        yield Condition("other_class", other > own, own=own, other=other)

    @part(COUNT_TABLE, weight=5)
    def counts(self) -> Sample:
        return example(self.conditions, (self.laid_out((self.lead + 1, 1), (1, beside)) for beside in range(4, 13)))

    @part(ListOf(Probability()), weight=2)
    def scores(self) -> list[Expr]:
        return [self.score(self.counts, label) for label in (1, 0)]

    @part(Reason(("same_ratios", "needs_smoothing", "unequal_classes", "too_few_still")))
    def why(self) -> str:
        return "same_ratios"

    @mistake(counts)
    def class_not_overturned(self) -> Sample:
        return self.counts.failing("other_class", self.laid_out((self.lead + 1, 1), (5, 1)))

    @mistake(scores)
    def full_table(self) -> list[Expr]:
        return [self.at_point(self.counts, label) / sum(self.counts) for label in (1, 0)]

    needs_smoothing = distractor(why)
    unequal_classes = distractor(why)
    too_few_still = distractor(why)
