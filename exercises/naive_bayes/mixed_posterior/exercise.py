"""Naive Bayes on two categorical columns and a Gaussian one, with or without an m-estimate."""

from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr, Rational, S

import exactbayes as eb
from bayesdrill.authoring import Label, ListOf, Probability, Real, mistake, part, require, require_apart, shown

from ...shared.measurements import GaussianColumn, Variance, dealt_out, draw_column
from ...shared.prediction import CLASSES, Numbers, WithPriors, commoner, likelier
from ...shared.tables import LEVELS, TABLE_STORIES, Row, draw_rows, fit

FEATURES = 2
Guess = Literal["uniform", "prior"]


class MixedPosterior(GaussianColumn, WithPriors):
    level = "intermediate"
    minutes = 20
    shares_stories = "tables"

    rows: tuple[Row, ...]  # each class's sample is dealt out to its rows in order
    query: Row
    m: Rational
    p: Guess

    @classmethod
    def draw(
        cls,
        rng: Random,
        *,
        m: Annotated[Rational, "the m of an m-estimate for the categorical factors; 0 for plain frequencies"] = S.Zero,
        p: Annotated[Guess, "the m-estimate's p: one over the number of values, or the class's prior"] = "uniform",
        variance: Variance = "sample",
    ) -> Self:
        rows = draw_rows(rng, rng.randint(10, 12), FEATURES)
        by_class = [[row for row in rows if row[-1] == label] for label in (0, 1)]
        query = []
        for column in range(FEATURES):
            first, second = ({row[column] for row in own} for own in by_class)
            usable = sorted(first | second if m else first & second)
            require(usable, "a factor would be 0")
            query.append(rng.choice(usable))
        samples, x = draw_column(rng, [len(own) for own in by_class])
        story = rng.choice(TABLE_STORIES)
        return cls(story=story, samples=samples, x=x, divisor=variance, rows=rows, query=tuple(query), m=m, p=p)

    def check(self) -> None:
        require_apart(*self.scores)

    @cached_property
    def model(self) -> eb.NaiveBayes:
        return fit(self.rows, m=self.m, p=self.p)

    @cached_property
    def estimates(self) -> list[eb.Estimate]:
        return [self.model.estimate(*cell, label) for label in (0, 1) for cell in enumerate(self.query)]

    def guesses(self, p: Guess, priors: Numbers) -> list[Expr]:
        return [prior if p == "prior" else Rational(1, levels) for prior in priors for levels in LEVELS[:FEATURES]]

    def estimated(self, rule: Callable[[int, int, Expr], Expr], guesses: list[Expr] | None = None) -> Numbers:
        """The factors by a rule on each one's count, total and p."""
        own = guesses or self.guesses(self.p, self.priors if self.m and self.p == "prior" else (S.Half, S.Half))
        return tuple(rule(e.count, e.total, p) for e, p in zip(self.estimates, own, strict=True))

    def m_estimate(self, count: int, total: int, p: Expr) -> Expr:
        return eb.m_estimate(count, total, self.m, p)

    @shown
    def measured(self) -> list[int]:
        return dealt_out(self.rows, self.samples)

    @property
    def denominators(self) -> list[Expr]:
        return [size + self.m for size in self.sizes]

    @part(ListOf(Probability()))
    def priors(self) -> Numbers:
        return tuple(self.model.priors.values())

    @part(ListOf(Probability()), weight=3)
    def factors(self) -> Numbers:
        return self.estimated(self.m_estimate)

    @property
    def categorical(self) -> Numbers:
        """Each class's likelihood of the categorical features."""
        return eb.likelihood(self.factors[:FEATURES]), eb.likelihood(self.factors[FEATURES:])

    @part(ListOf(Real()), weight=3)
    def scores(self) -> Numbers:
        return self.weighed(self.priors, eb.class_scores(self.categorical, self.densities))

    scores.mistakes(categorical_only=lambda s: s.weighed(s.priors, s.categorical))

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.share(*self.scores)

    posterior.mistakes(unnormalised=lambda s: s.scores[0])

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    decision.mistakes(prior_decides=lambda s: commoner(s.priors[0]))

    @mistake(factors)
    def other_smoothing(self) -> Numbers:
        if self.m:
            return self.estimated(lambda count, total, _: eb.frequency(count, total))
        return tuple(eb.laplace(e.count, e.total, LEVELS[i % FEATURES]) for i, e in enumerate(self.estimates))

    @mistake(factors)
    def other_guess(self) -> Numbers | None:
        other = self.guesses("uniform" if self.p == "prior" else "prior", self.priors)
        return self.estimated(self.m_estimate, other) if self.m else None

    @mistake(factors)
    def other_class_guess(self) -> Numbers | None:
        swapped = self.guesses("prior", self.priors[::-1])
        return self.estimated(self.m_estimate, swapped) if self.m and self.p == "prior" else None

    @mistake(factors)
    def m_left_out_below(self) -> Numbers | None:
        return self.estimated(lambda count, total, p: (count + self.m * p) / total) if self.m else None

    @mistake(factors)
    def p_for_mp(self) -> Numbers | None:
        return self.estimated(lambda count, total, p: (count + p) / (total + self.m)) if self.m not in (0, 1) else None

    no_prior = WithPriors.no_prior.must_show_in(scores, posterior)

    @mistake(priors, must_show_in=())
    def equal_priors(self) -> Numbers:
        return tuple(eb.normalise((1, 1)))
