"""Chow's rule: a classifier that may pay to hand a case over."""

from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Chances, Exercise, ListOf, Probability, Real, SetOf, part, shown

from ...shared.classifiers import THREE_CLASS_STORIES
from ...shared.prediction import Numbers

CASES = ("A", "B", "C", "D")


def draw_posterior(rng: Random, top: int) -> tuple[Rational, ...]:
    """Three probabilities in any order, of which the greatest is `top` per cent."""
    second = rng.randint((101 - top) // 2, min(top - 3, 98 - top))
    return tuple(Rational(share, 100) for share in rng.sample((top, second, 100 - top - second), 3))


class RejectOption(Exercise):
    level = "intermediate"
    minutes = 10
    shares_stories = "three classes"

    story: str
    error_cost: int
    reject_cost: int
    posteriors: tuple[Chances, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        error_cost = rng.randrange(40, 301, 10)
        reject_cost = rng.randint(error_cost * 18 // 100, error_cost * 42 // 100)
        edge, doubtful = 100 - 100 * reject_cost // error_cost, rng.randint(1, 3)
        tops = rng.sample(range(42, edge - 3), doubtful) + rng.sample(range(edge + 3, 96), len(CASES) - doubtful)
        rng.shuffle(tops)
        return cls(
            story=rng.choice(THREE_CLASS_STORIES),
            error_cost=error_cost,
            reject_cost=reject_cost,
            posteriors=tuple(draw_posterior(rng, top) for top in tops),
        )

    @shown
    def names(self) -> tuple[str, ...]:
        return CASES

    def below(self, threshold: Expr) -> set[str]:
        return {case for case, row in zip(CASES, self.posteriors, strict=True) if max(row) < threshold}

    def paid(self, rejection: int) -> list[Expr | int]:
        """Each case's expected loss, when a rejection costs this much."""
        return [rejection if case in self.rejected else risk for case, risk in zip(CASES, self.risks, strict=True)]

    @property
    def greatest(self) -> Numbers:
        """Each case's greatest posterior."""
        return tuple(map(max, self.posteriors))

    @part(ListOf(Real()), weight=3)
    def risks(self) -> Numbers:
        loss = eb.zero_one_loss(range(3), error_cost=self.error_cost)
        return tuple(eb.risk(loss[eb.argmax(row)], row) for row in self.posteriors)

    risks.mistakes(
        chance_of_being_right=lambda s: tuple(s.error_cost * max(row) for row in s.posteriors),
        runner_up_only=lambda s: tuple(s.error_cost * sorted(row)[1] for row in s.posteriors),
    )

    @part(Probability, weight=2)
    def threshold(self) -> Expr:
        return eb.reject_threshold(self.reject_cost, self.error_cost)

    threshold.mistakes(
        raw_ratio=lambda s: eb.cost_ratio(s.error_cost, s.reject_cost),
        two_action_formula=lambda s: eb.threshold(s.reject_cost, s.error_cost),
    )

    @part(SetOf(CASES))
    def rejected(self) -> set[str]:
        return self.below(self.threshold)

    rejected.mistakes(wrong_side=lambda s: set(CASES) - s.rejected)

    @part(Real, weight=2)
    def mean_loss(self) -> Expr:
        return eb.mean(self.paid(self.reject_cost))

    mean_loss.mistakes(
        free_rejections=lambda s: eb.mean(s.paid(0)),
        never_rejecting=lambda s: eb.mean(s.risks),
    )

    @part(Real, weight=2)
    def ceiling(self) -> Expr:
        return self.error_cost * (1 - Rational(1, 3))

    ceiling.mistakes(
        whole_error_cost=lambda s: s.error_cost,
        two_classes_assumed=lambda s: Rational(s.error_cost, 2),
    )
