"""Points of an ROC curve from ranked scores, and its area as a share of pairs."""

from functools import cached_property
from math import comb
from random import Random
from typing import Annotated, Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Count, Exercise, ListOf, Probability, mistake, part, require

from ...shared.classifiers import TWO_CLASS_STORIES
from ...shared.prediction import Numbers

CASES = 14
Scores = tuple[Rational, ...]


class RocAuc(Exercise):
    level = "intermediate"
    minutes = 12
    shares_stories = "two classes"

    story: str
    positives: Scores  # each class's scores, highest first
    negatives: Scores
    cuts: Scores
    inclusive: bool

    @classmethod
    def draw(
        cls, rng: Random, *, inclusive: Annotated[bool, "whether a score equal to the threshold is positive"] = True
    ) -> Self:
        scores = [Rational(score, 100) for score in sorted(rng.sample(range(4, 98), CASES - 1), reverse=True)]
        leaning = sorted(range(CASES - 1), key=lambda rank: rng.gauss(rank, 7))
        chosen = sorted(leaning[: rng.randint(4, 8)])
        # One positive ties with a negative.
        others = sorted([*leaning[len(chosen) :], rng.choice(chosen[1:])])
        require(chosen[-1] < others[-1], "catching every positive would catch every negative")
        # Thresholds at which neither rate is 0 or 1.
        inner = range(max(chosen[0], others[0]) + 1, min(chosen[-1], others[-1]))
        require(len(inner) > 2, "the classes would hardly overlap")
        middle = len(inner) // 2
        return cls(
            story=rng.choice(TWO_CLASS_STORIES),
            positives=tuple(scores[rank] for rank in chosen),
            negatives=tuple(scores[rank] for rank in others),
            cuts=(scores[rng.choice(inner[:middle])], scores[rng.choice(inner[middle:])]),
            inclusive=inclusive,
        )

    def check(self) -> None:
        require(self.auc > Rational(55, 100), "the classifier would be no better than chance")

    @cached_property
    def curve(self) -> list[Numbers]:
        truths = [True] * len(self.positives) + [False] * len(self.negatives)
        return [point[:2] for point in eb.roc_curve(self.positives + self.negatives, truths)]

    def alarms(self, cut: Rational, inclusive: bool) -> tuple[int, ...]:
        """The false and the true positives."""
        classes = (self.negatives, self.positives)
        return tuple(sum(eb.compare(score, cut) >= (0 if inclusive else 1) for score in own) for own in classes)

    def false_positive_rate(self, fp: int) -> Expr:
        return eb.false_positive_rate(fp, len(self.negatives) - fp)

    def point(self, cut: Rational, inclusive: bool) -> Numbers:
        fp, tp = self.alarms(cut, inclusive)
        return self.false_positive_rate(fp), eb.recall(tp, len(self.positives) - tp)

    @property
    def tied_score(self) -> Rational:
        return next(score for score in self.positives if score in self.negatives)

    @part(ListOf(Probability()), weight=3)
    def high_point(self) -> Numbers:
        return self.point(self.cuts[0], self.inclusive)

    @part(ListOf(Probability()), weight=3)
    def low_point(self) -> Numbers:
        return self.point(self.cuts[1], self.inclusive)

    @cached_property
    def wins(self) -> list[int]:
        return [sum(eb.exceeds(score, other) for other in self.negatives if other != score) for score in self.positives]

    @cached_property
    def pairs(self) -> int:
        return len(self.positives) * len(self.negatives)

    @cached_property
    def ties(self) -> int:
        return sum(map(self.negatives.count, self.positives))

    @part(Count, weight=3)
    def ordered(self) -> int:
        return sum(self.wins)

    ordered.mistakes(
        wrong_order=lambda s: s.pairs - s.ties - s.ordered,
        tie_counted=lambda s: s.ordered + s.ties,
    )

    @part(Probability, weight=2)
    def auc(self) -> Expr:
        return eb.ratio(self.ordered + Rational(self.ties, 2), self.pairs)

    auc.mistakes(
        tie_ignored=lambda s: eb.ratio(s.ordered, s.pairs),
        all_pairs=lambda s: s.auc * s.pairs / comb(CASES, 2),
        area_above=lambda s: 1 - s.auc,
    )

    @part(Probability)
    def full_recall(self) -> Expr:
        return self.false_positive_rate(self.alarms(self.positives[-1], inclusive=True)[0])

    @mistake(
        false_positive_rate,
        must_show_in=[high_point, low_point],
        formerly=("high_over_all_cases", "low_over_all_cases"),
    )
    def over_all_cases(self, fp: int) -> Expr:
        return eb.ratio(fp, CASES)

    @mistake(point, formerly=("high_other_edge", "low_other_edge"))
    def other_edge(self, cut: Rational, inclusive: bool) -> Numbers:
        return self.point(cut, not inclusive)

    @mistake(point, formerly=("high_swapped", "low_swapped"))
    def rates_swapped(self, cut: Rational, inclusive: bool) -> Numbers:
        return self.point(cut, inclusive)[::-1]
