"""Inventing two sets of forecasts with the same F1 and very different log losses."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from random import Random
from typing import Self

from sympy import Expr, Rational, log

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Condition,
    Example,
    Exercise,
    ListOf,
    Probability,
    Real,
    Reason,
    Sample,
    decimal,
    distractor,
    example,
    mistake,
    part,
    require,
)

CASES = 5
MODELS = ("U", "V")
Forecasts = Sequence[Expr]

_BARELY = Rational(1, 20)  # from the threshold
_SURE = Rational(1, 10)  # from 0 or 1
_CERTAIN = Rational(1, 1000)


def f1_of(labels: Sequence[int], predicted: Sequence[int]) -> Expr:
    return eb.ConfusionMatrix.from_labels(labels, predicted).outcomes(1).f1


def by_model(both: Forecasts) -> dict[str, Forecasts]:
    return dict(zip(MODELS, (both[:CASES], both[CASES:]), strict=True))


class InventForecasts(Exercise):
    level = "intermediate"
    minutes = 15

    story: str
    outcomes: tuple[int, ...]
    threshold: Chance
    f1: Chance
    worse: str  # the model whose log loss must be the larger
    factor: int  # by at least so many times

    @classmethod
    def draw(cls, rng: Random) -> Self:
        outcomes, predicted = (tuple(rng.randrange(2) for _ in range(CASES)) for _ in range(2))
        require(2 <= sum(outcomes) < CASES, "too few cases of one class")
        f1 = f1_of(outcomes, predicted)
        require(0 < f1 < 1, "F1 is 0 or 1")
        return cls(
            story=rng.choice(("rain", "churn", "delay")),
            outcomes=outcomes,
            threshold=decimal(rng, "0.3", "0.7", step="0.05"),
            f1=f1,
            worse=rng.choice(MODELS),
            factor=rng.randint(2, 4),
        )

    def given_to_outcomes(self, forecasts: Forecasts) -> list[Expr]:
        """The probability that each case's outcome was given."""
        return [chance if outcome else 1 - chance for outcome, chance in zip(self.outcomes, forecasts, strict=True)]

    def log_loss(self, forecasts: Forecasts) -> Expr:
        return -log(prod(self.given_to_outcomes(forecasts))) / CASES

    def conditions(self, both: Forecasts) -> Iterator[Condition]:
        yield Condition("uncertain", all(0 < chance < 1 for chance in both))
        forecasts = by_model(both)
        for model, own in forecasts.items():
            f1 = f1_of(self.outcomes, [int(bool(chance >= self.threshold)) for chance in own])
            yield Condition("f1", f1 == self.f1, model=model, found=f1)
        worse = forecasts.pop(self.worse)
        (better,) = forecasts.values()
        # The logarithms are compared exactly, through their arguments.
        is_far_worse = prod(self.given_to_outcomes(worse)) <= prod(self.given_to_outcomes(better)) ** self.factor
        yield Condition("far_worse", is_far_worse, worse=self.log_loss(worse), better=self.log_loss(better))

    def forecasts_for(self, predicted: Sequence[int], *, wisely: bool) -> list[Expr]:
        """A wise model is sure where it is right, and hesitates where it is wrong. The other does the opposite."""
        margin = _SURE if wisely else _CERTAIN
        forecasts = []
        for outcome, guess in zip(self.outcomes, predicted, strict=True):
            if (outcome == guess) == wisely:
                forecasts.append(1 - margin if guess else margin)
            else:
                forecasts.append(self.threshold + (_BARELY if guess else -_BARELY))
        return forecasts

    @property
    def predictions(self) -> list[tuple[int, ...]]:
        """Those that have the F1 that is asked for."""
        return [predicted for predicted in product((1, 0), repeat=CASES) if f1_of(self.outcomes, predicted) == self.f1]

    def candidates(self) -> Iterator[Forecasts]:
        for predicted in self.predictions:
            yield [chance for model in MODELS for chance in self.forecasts_for(predicted, wisely=model != self.worse)]

    @part(Example(tuple(f"{model}{case + 1}" for model in MODELS for case in range(CASES)), Probability()), weight=5)
    def forecasts(self) -> Sample:
        return example(self.conditions, self.candidates())

    @part(ListOf(Real()), weight=2)
    def log_losses(self) -> list[Expr]:
        return [self.log_loss(own) for own in by_model(self.forecasts).values()]

    @part(Reason(("sides_only", "true_negatives", "more_errors", "other_threshold")))
    def why(self) -> str:
        return "sides_only"

    @mistake(forecasts)
    def too_alike(self) -> Sample:
        return self.forecasts.failing("far_worse", 2 * self.forecasts_for(self.predictions[0], wisely=True))

    @mistake(log_losses)
    def summed(self) -> list[Expr]:
        return [CASES * loss for loss in self.log_losses]

    @mistake(log_losses)
    def base_ten(self) -> list[Expr]:
        return [loss / log(10) for loss in self.log_losses]

    true_negatives = distractor(why)
    more_errors = distractor(why)
    other_threshold = distractor(why)
