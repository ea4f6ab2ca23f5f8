"""What a 2x2 confusion matrix says, and why accuracy alone misleads on a rare class."""

from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Exercise, Label, Probability, largest, mistake, part, require, require_apart, shown

from ...shared.classifiers import TWO_CLASS_STORIES, Layout


class ConfusionMatrix(Exercise):
    minutes = 8
    shares_stories = "two classes"

    story: str
    layout: str
    tp: int
    fn: int
    fp: int
    tn: int

    @classmethod
    def draw(cls, rng: Random, *, layout: Layout = "true") -> Self:
        cases = rng.randrange(200, 601, 50)
        positives = rng.randint(cases * 14 // 100, cases * 28 // 100)
        # The classifier beats the baseline exactly when its precision is above one half.
        eager, cautious = ((0.7, 0.92), (0.34, 0.45)), ((0.3, 0.55), (0.72, 0.92))
        recall, precision = (rng.uniform(*span) for span in rng.choice((eager, cautious)))
        tp = round(positives * recall)
        fp = round(tp / precision) - tp
        require(2 * fp < cases - positives, "most negative cases would raise an alarm")
        story = rng.choice(TWO_CLASS_STORIES)
        return cls(story=story, layout=layout, tp=tp, fn=positives - tp, fp=fp, tn=cases - positives - fp)

    def check(self) -> None:
        require_apart(1 - self.accuracy, 1 - self.baseline)

    @shown
    def cases(self) -> int:
        return self.tp + self.fn + self.fp + self.tn

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.fp + self.tn

    @property
    def alarms(self) -> int:
        return self.tp + self.fp

    @part(Probability, weight=2)
    def accuracy(self) -> Expr:
        return eb.accuracy(self.tp + self.tn, self.cases)

    accuracy.mistakes(
        positives_only=lambda s: eb.accuracy(s.tp, s.cases),
        error_rate=lambda s: 1 - s.accuracy,
    )

    @part(Probability, weight=2)
    def precision(self) -> Expr:
        return eb.precision(self.tp, self.fp)

    @part(Probability, weight=2)
    def recall(self) -> Expr:
        return eb.recall(self.tp, self.fn)

    @part(Probability, weight=2)
    def f1(self) -> Expr:
        return eb.f1(self.precision, self.recall)

    f1.mistakes(
        arithmetic_mean=lambda s: eb.mean((s.precision, s.recall)),
        two_lost=lambda s: s.f1 / 2,
    )

    @part(Probability, weight=2)
    def false_positive_rate(self) -> Expr:
        return eb.false_positive_rate(self.fp, self.tn)

    false_positive_rate.mistakes(
        over_all_cases=lambda s: eb.ratio(s.fp, s.cases),
        over_the_alarms=lambda s: 1 - eb.precision(s.tp, s.fp),
    )

    @part(Probability, weight=2)
    def baseline(self) -> Expr:
        return eb.majority_baseline((self.positives, self.negatives))

    baseline.mistakes(
        predicted_majority=lambda s: eb.majority_baseline((s.tp + s.fp, s.fn + s.tn)),
        coin=lambda s: eb.majority_baseline((1, 1)),
    )

    @part(Label(("classifier", "baseline")))
    def winner(self) -> str:
        return largest({"classifier": self.accuracy, "baseline": self.baseline})

    winner.mistakes(classifier_assumed=lambda s: "classifier")

    @mistake(precision)
    def recall_for_precision(self) -> Expr:
        return eb.recall(self.tp, self.fn)

    @mistake(recall, same_as=recall_for_precision)
    def precision_for_recall(self) -> Expr:
        return eb.precision(self.tp, self.fp)
