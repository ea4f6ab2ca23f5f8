"""Per-class metrics on three unequal classes, and the two ways to average them."""

from functools import cached_property
from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import (
    Exercise,
    Label,
    ListOf,
    Probability,
    mistake,
    part,
    require_apart,
    shown,
    smallest,
    split,
)

from ...shared.classifiers import THREE_CLASS_STORIES, THREE_CLASSES, Layout
from ...shared.prediction import Numbers

MacroF1 = Annotated[Literal["mean", "harmonic"], "macro F1 as the mean of the F1s, or from macro precision and recall"]
# The ranges of size and recall of a common, a middling and a rare class.
PROFILES = (((90, 180), (0.8, 0.95)), ((35, 60), (0.5, 0.8)), ((14, 28), (0.2, 0.45)))


class MacroAverage(Exercise):
    level = "intermediate"
    minutes = 14
    shares_stories = "three classes"

    story: str
    layout: str
    macro_form: str
    counts: tuple[tuple[int, ...], ...]  # a row per true class

    @classmethod
    def draw(cls, rng: Random, *, layout: Layout = "true", macro_form: MacroF1 = "mean") -> Self:
        counts = []
        for label, (sizes, recalls) in enumerate(rng.sample(PROFILES, 3)):
            size = rng.randint(*sizes)
            right = round(size * rng.uniform(*recalls))
            errors = split(rng, size - right, 2)
            counts.append((*errors[:label], right, *errors[label:]))
        return cls(story=rng.choice(THREE_CLASS_STORIES), layout=layout, macro_form=macro_form, counts=tuple(counts))

    def check(self) -> None:
        require_apart(*sorted(self.f1s)[:2])

    @cached_property
    def matrix(self) -> eb.ConfusionMatrix:
        return eb.ConfusionMatrix.from_rows(self.counts)

    @cached_property
    def outcomes(self) -> list[eb.Outcomes]:
        return [self.matrix.outcomes(label) for label in range(3)]

    def f1(self, precision: Expr, recall: Expr) -> Expr:
        return eb.f1(precision, recall)

    @shown
    def sizes(self) -> list[int]:
        """How many cases truly are in each class."""
        return [sum(row) for row in self.counts]

    @property
    def predicted(self) -> list[int]:
        """How many are predicted to be in each."""
        return [sum(column) for column in zip(*self.counts, strict=True)]

    @property
    def macro_precision(self) -> Expr:
        return eb.macro_average(self.precisions)

    @property
    def macro_recall(self) -> Expr:
        return eb.macro_average(self.recalls)

    @part(ListOf(Probability()), weight=3)
    def precisions(self) -> Numbers:
        return tuple(outcome.precision for outcome in self.outcomes)

    @part(ListOf(Probability()), weight=3)
    def recalls(self) -> Numbers:
        return tuple(outcome.recall for outcome in self.outcomes)

    @part(ListOf(Probability()), weight=3)
    def f1s(self) -> Numbers:
        return tuple(map(self.f1, self.precisions, self.recalls))

    @part(Probability, weight=2)
    def macro_f1(self) -> Expr:
        if self.macro_form == "mean":
            return eb.macro_average(self.f1s)
        return self.f1(self.macro_precision, self.macro_recall)

    @part(Probability, weight=2)
    def micro_f1(self) -> Expr:
        return self.matrix.micro("f1")

    @part(Label(THREE_CLASSES))
    def weakest(self) -> str:
        return smallest(dict(zip(THREE_CLASSES, self.f1s, strict=True)))

    weakest.mistakes(highest_f1=lambda s: THREE_CLASSES[eb.maximisers(s.f1s)[0]])

    @mistake(precisions)
    def recalls_for_precisions(self) -> Numbers:
        return tuple(outcome.recall for outcome in self.outcomes)

    @mistake(recalls, same_as=recalls_for_precisions)
    def precisions_for_recalls(self) -> Numbers:
        return tuple(outcome.precision for outcome in self.outcomes)

    @mistake(f1, must_show_in=[f1s])
    def arithmetic_mean(self, precision: Expr, recall: Expr) -> Expr:
        return eb.mean((precision, recall))

    @mistake(f1, must_show_in=[f1s])
    def two_lost(self, precision: Expr, recall: Expr) -> Expr:
        return self.f1(precision, recall) / 2

    @mistake(macro_f1)
    def micro_for_macro(self) -> Expr:
        return self.matrix.accuracy

    @mistake(macro_f1)
    def weighted_by_size(self) -> Expr:
        return eb.weighted_average(self.f1s, self.matrix.support)

    @mistake(micro_f1, same_as=micro_for_macro)
    def macro_for_micro(self) -> Expr:
        return self.macro_f1

    @mistake(micro_f1)
    def true_negatives_pooled(self) -> Expr:
        return self.matrix.pooled.accuracy
