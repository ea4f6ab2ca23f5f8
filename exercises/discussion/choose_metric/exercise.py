"""Which metric suits a rare class and unequal costs. The more accurate model is not always the dearer one."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import OpenQuestion, require, require_apart, shown, smallest


class ChooseMetric(OpenQuestion):
    level = "intermediate"
    minutes = 15

    story: str
    cases: int
    positives: int
    found: tuple[int, int]
    false_alarms: tuple[int, int]
    miss_cost: int  # in false alarms

    @classmethod
    def draw(cls, rng: Random) -> Self:
        positives = rng.randrange(40, 101, 10)
        return cls(
            story=rng.choice(("rails", "newborns", "customs", "network")),
            cases=rng.choice((4000, 5000, 8000)),
            positives=positives,
            found=(positives * rng.randint(4, 6) // 10, positives * rng.randint(8, 9) // 10),
            false_alarms=(rng.randint(4, 15), rng.randrange(120, 401, 10)),
            miss_cost=rng.choice((4, 5, 8, 10, 15, 20, 30)),
        )

    def check(self) -> None:
        require(
            self.outcomes["A"].accuracy > self.baseline > self.outcomes["B"].accuracy, "the accuracies tell no story"
        )
        require_apart(*self.costs.values())

    @shown
    def outcomes(self) -> dict[str, eb.Outcomes]:
        negatives = self.cases - self.positives
        return {
            model: eb.Outcomes(found, alarms, self.positives - found, negatives - alarms)
            for model, found, alarms in zip("AB", self.found, self.false_alarms, strict=True)
        }

    @cached_property
    def baseline(self) -> Expr:
        return eb.majority_baseline((self.positives, self.cases - self.positives))

    @cached_property
    def costs(self) -> dict[str, Expr]:
        return {model: eb.dot((self.miss_cost, 1), (each.fn, each.fp)) for model, each in self.outcomes.items()}

    @cached_property
    def cheaper(self) -> str:
        return smallest(self.costs)

    @cached_property
    def cut(self) -> Expr:
        return eb.threshold(self.miss_cost, 1)
