"""The least expected loss that any rule can have, and what a wrong prior adds to it."""

from collections.abc import Set
from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Chances,
    Exercise,
    ListOf,
    Probability,
    Real,
    SetOf,
    decimal,
    mistake,
    part,
    require,
    require_apart,
    shown,
)

from ...shared.losses import LOSS_STORIES
from ...shared.prediction import Numbers

GRADES = ("A", "B", "C", "D")
Joint = list[tuple[Expr, Expr]]  # P(positive, x) and P(negative, x), for each grade


def draw_rising(rng: Random) -> tuple[Rational, ...]:
    low = (rng.randrange(4, 13, 2), rng.randrange(14, 21, 2), rng.randrange(22, 31, 2))
    return tuple(Rational(share, 100) for share in (*low, 100 - sum(low)))


class BayesRisk(Exercise):
    level = "advanced"
    minutes = 18
    shares_stories = "losses"

    story: str
    miss: int
    false_alarm: int
    prior: Chance
    believed_prior: Chance
    if_positive: Chances
    if_negative: Chances

    @classmethod
    def draw(cls, rng: Random) -> Self:
        if_positive, if_negative = draw_rising(rng), draw_rising(rng)[::-1]
        prior, false_alarm = decimal(rng, "0.1", "0.25", step="0.05"), rng.randrange(40, 201, 10)
        # Each model's threshold on the likelihood ratio is put in its own gap between two grades.
        ratios = [float(above / below) for above, below in zip(if_positive, if_negative, strict=True)]
        right, wrong = ((ratios[gap] * ratios[gap + 1]) ** 0.5 for gap in rng.sample(range(3), 2))
        miss = 10 * round(false_alarm / float(eb.odds(prior)) / right / 10)
        believed = Rational(round(100 * false_alarm / (false_alarm + miss * wrong)), 100)
        require(false_alarm < miss < 20 * false_alarm, "the costs would not suit the story")
        require(believed < 0.6, "the wrong prior would not suit the story")
        return cls(
            story=rng.choice(LOSS_STORIES),
            miss=miss,
            false_alarm=false_alarm,
            prior=prior,
            believed_prior=believed,
            if_positive=if_positive,
            if_negative=if_negative,
        )

    def check(self) -> None:
        require(self.rule != self.believed_rule, "the wrong model would cost nothing")
        for row in self.joint + self.believed:
            require_apart(*eb.risks(self.loss, row).values())

    @shown
    def grades(self) -> tuple[str, ...]:
        return GRADES

    @cached_property
    def loss(self) -> dict[bool, tuple[int, int]]:
        """By whether one acts."""
        return {True: (0, self.false_alarm), False: (self.miss, 0)}

    @cached_property
    def joint(self) -> Joint:
        return list(zip(self.with_positive, self.with_negative, strict=True))

    @cached_property
    def believed(self) -> Joint:
        prior = self.believed_prior
        return [(prior * a, (1 - prior) * b) for a, b in zip(self.if_positive, self.if_negative, strict=True)]

    def times_prior(self, prior: Expr, likelihoods: Numbers) -> Numbers:
        return tuple(prior * likelihood for likelihood in likelihoods)

    def acted_on(self, joint: Joint) -> set[str]:
        return {grade for grade, acts in zip(GRADES, eb.decision_rule(self.loss, joint), strict=True) if acts}

    def risk_of(self, rule: Set[str], joint: Joint) -> Expr:
        return eb.expected_loss(self.loss, joint, [grade in rule for grade in GRADES])

    def error_losses(self, joint: Joint) -> Joint:
        """At each grade, the loss of acting and that of letting the case pass."""
        return [(self.false_alarm * negative, self.miss * positive) for positive, negative in joint]

    def incurred(self, rule: Set[str]) -> list[Expr]:
        """The true loss of a rule at each grade."""
        losses = zip(GRADES, self.error_losses(self.joint), strict=True)
        return [acting if grade in rule else passing for grade, (acting, passing) in losses]

    @property
    def excess(self) -> Expr:
        return self.actual - self.least

    @property
    def disputed(self) -> list[str]:
        """The grades at which the two rules differ."""
        return sorted(self.rule ^ self.believed_rule)

    @part(ListOf(Probability()), weight=2)
    def with_positive(self) -> Numbers:
        return self.times_prior(self.prior, self.if_positive)

    @part(ListOf(Probability()), weight=2)
    def with_negative(self) -> Numbers:
        return self.times_prior(1 - self.prior, self.if_negative)

    with_negative.mistakes(same_prior=lambda s: s.times_prior(s.prior, s.if_negative))

    @part(SetOf(GRADES))
    def rule(self) -> set[str]:
        return self.acted_on(self.joint)

    @part(Real, weight=4)
    def least(self) -> Expr:
        return self.risk_of(self.rule, self.joint)

    @part(SetOf(GRADES))
    def believed_rule(self) -> set[str]:
        return self.acted_on(self.believed)

    @part(Real, weight=4)
    def actual(self) -> Expr:
        return self.risk_of(self.believed_rule, self.joint)

    actual.mistakes(judged_by_itself=lambda s: s.risk_of(s.believed_rule, s.believed))

    @part(Probability, weight=2)
    def avoidable(self) -> Expr:
        return eb.ratio(self.excess, self.actual)

    avoidable.mistakes(
        unavoidable=lambda s: 1 - s.avoidable,
        over_the_bayes_risk=lambda s: eb.odds(s.avoidable),
        wrong_way_round=lambda s: -s.avoidable,
    )

    @mistake(with_positive)
    def posteriors_for_joint(self) -> Numbers:
        priors = (self.prior, 1 - self.prior)
        return tuple(eb.bayes_rule(priors, pair)[0] for pair in zip(self.if_positive, self.if_negative, strict=True))

    @mistake(with_negative, same_as=posteriors_for_joint, must_show_in=())
    def negative_posteriors(self) -> Numbers:
        return tuple(1 - posterior for posterior in self.posteriors_for_joint)

    @mistake(times_prior, must_show_in=())
    def likelihoods_for_joint(self, prior: Expr, likelihoods: Numbers) -> Numbers:
        return likelihoods

    @mistake(acted_on)
    def costs_ignored(self, joint: Joint) -> set[str]:
        return {grade for grade, (positive, negative) in zip(GRADES, joint, strict=True) if positive > negative}

    @mistake(risk_of, must_show_in=[least])
    def grades_unweighted(self, rule: Set[str], joint: Joint) -> Expr:
        return self.risk_of(rule, [eb.normalise(row) for row in joint])

    @mistake(risk_of, must_show_in=[least])
    def greater_losses(self, rule: Set[str], joint: Joint) -> Expr:
        return self.risk_of(set(GRADES) - rule, joint)
