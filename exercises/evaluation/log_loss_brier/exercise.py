"""Two models with the same predictions and different confidence, under two proper scores."""

from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Exercise,
    Label,
    ListOf,
    Probability,
    Real,
    decimal,
    mistake,
    part,
    require_apart,
    smallest,
)

from ...shared.classifiers import TWO_CLASS_STORIES
from ...shared.logarithms import LogBase, nats_per_unit
from ...shared.prediction import Numbers
from ...shared.reasons import AsksWhy, each_for

CASES = 5
BrierForm = Annotated[Literal["positive", "summed"], "the Brier score of the positive class, or summed over both"]


class LogLossBrier(Exercise):
    level = "intermediate"
    minutes = 14
    shares_stories = "two classes"

    story: str
    outcomes: tuple[bool, ...]
    forecasts: tuple[tuple[Chance, ...], ...]  # P(positive) of each case, for models A and B
    base: str
    brier_form: str
    reason: AsksWhy = False

    @classmethod
    def draw(cls, rng: Random, *, base: LogBase = "e", brier_form: BrierForm = "positive") -> Self:
        outcomes = rng.sample([True, False] * 3, CASES)
        wrong = rng.sample(range(CASES), rng.randint(1, 2))
        predicted = [outcome != (case in wrong) for case, outcome in enumerate(outcomes)]
        forecasts = []
        for low, high in rng.sample((("0.55", "0.75"), ("0.85", "0.99")), 2):
            confidences = [decimal(rng, low, high) for _ in predicted]
            forecasts.append(tuple(p if yes else 1 - p for p, yes in zip(confidences, predicted, strict=True)))
        story = rng.choice(TWO_CLASS_STORIES)
        return cls(
            story=story, outcomes=tuple(outcomes), forecasts=tuple(forecasts), base=str(base), brier_form=brier_form
        )

    def check(self) -> None:
        require_apart(*self.log_losses)

    def to_the_truth(self, model: int) -> Numbers:
        return tuple(p if outcome else 1 - p for p, outcome in zip(self.forecasts[model], self.outcomes, strict=True))

    def losses(self, base: str, *models: Numbers) -> Numbers:
        # One logarithm of the product keeps the exact value small.
        return tuple(eb.case_log_loss(eb.product(own)) / (CASES * nats_per_unit(base)) for own in models)

    def squares(self, form: str) -> Numbers:
        classes = 2 if form == "summed" else 1
        return tuple(classes * eb.mean(map(eb.case_brier, own)) for own in (self.first, self.second))

    def in_base(self, base: str) -> Numbers | None:
        return None if base == self.base else self.losses(base, self.first, self.second)

    @property
    def right(self) -> Expr:
        """How many cases each model gets right."""
        return CASES * self.accuracy

    @property
    def worst(self) -> Expr:
        """The least probability that either model gives to a true class."""
        return min(self.first + self.second)

    @part(Probability)
    def accuracy(self) -> Expr:
        return eb.outcomes_at(self.forecasts[0], self.outcomes, "0.5").accuracy

    @part(ListOf(Probability()), weight=2)
    def first(self) -> Numbers:
        return self.to_the_truth(0)

    @part(ListOf(Probability()), weight=2)
    def second(self) -> Numbers:
        return self.to_the_truth(1)

    @part(ListOf(Real()), weight=4)
    def log_losses(self) -> Numbers:
        return self.losses(self.base, self.first, self.second)

    @part(ListOf(Real()), weight=4)
    def briers(self) -> Numbers:
        return self.squares(self.brier_form)

    @part(Label(("A", "B")))
    def better(self) -> str:
        return smallest(dict(zip("AB", self.log_losses, strict=True)))

    better.mistakes(higher_loss=lambda s: "B" if s.better == "A" else "A")

    @mistake(accuracy, must_show_in=())
    def error_rate(self) -> Expr:
        return 1 - self.accuracy

    @mistake(to_the_truth, formerly=("first_confidences", "second_confidences"))
    def confidences(self, model: int) -> Numbers:
        return tuple(max(p, 1 - p) for p in self.forecasts[model])

    @mistake(log_losses)
    def in_nats(self) -> Numbers | None:
        return self.in_base("e")

    @mistake(log_losses)
    def in_bits(self) -> Numbers | None:
        return self.in_base("2")

    @mistake(log_losses)
    def in_base_ten(self) -> Numbers | None:
        return self.in_base("10")

    @mistake(log_losses)
    def losses_summed(self) -> Numbers:
        return tuple(CASES * loss for loss in self.log_losses)

    @mistake(log_losses)
    def sign_lost(self) -> Numbers:
        return tuple(-loss for loss in self.log_losses)

    @mistake(briers)
    def other_form(self) -> Numbers:
        return self.squares("summed" if self.brier_form == "positive" else "positive")

    @mistake(briers, same_as=losses_summed)
    def squares_summed(self) -> Numbers:
        return tuple(CASES * score for score in self.briers)

    @part(each_for(("A", "B"), "product", "total", "accuracy"))
    def why(self) -> str | None:
        return f"product_{self.better}" if self.reason else None

    why.mistakes(total_as_reason=lambda s: f"total_{s.better}", accuracy_as_reason=lambda s: f"accuracy_{s.better}")
