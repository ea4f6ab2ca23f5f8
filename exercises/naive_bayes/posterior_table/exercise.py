"""Naive Bayes by hand, from a small categorical table to a class."""

from functools import cached_property
from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr, Rational, S

import exactbayes as eb
from bayesdrill.authoring import Label, ListOf, Probability, mistake, part, require, require_apart

from ...shared.prediction import CLASSES, Numbers, WithPriors, commoner, likelier, smoothed_short
from ...shared.reasons import AsksWhy, each_for
from ...shared.tables import LEVELS, TABLE_STORIES, Row, draw_rows, fit


class PosteriorTable(WithPriors):
    minutes = 12
    shares_stories = "tables"

    story: str
    rows: tuple[Row, ...]
    query: Row
    alpha: Rational
    reason: AsksWhy = False

    @classmethod
    def draw(
        cls,
        rng: Random,
        *,
        features: Annotated[Literal[2, 3, 4], "columns besides the class"] = 3,
        alpha: Annotated[Rational, "the pseudo-count of the factors; the priors are never smoothed"] = S.Zero,
    ) -> Self:
        rows = draw_rows(rng, rng.randint(12, 15), features)
        query = []
        for column, levels in enumerate(LEVELS[:features]):
            # A value that splits each class, so that no factor is 0 or 1.
            seen = [{row[column] for row in rows if row[-1] == label} for label in (0, 1)]
            shared = [level for level in range(levels) if all(level in own and len(own) > 1 for own in seen)]
            require(shared, "a factor would be 0 or 1")
            query.append(rng.choice(shared))
        return cls(story=rng.choice(TABLE_STORIES), rows=rows, query=tuple(query), alpha=alpha)

    def check(self) -> None:
        require_apart(*self.scores)

    @cached_property
    def model(self) -> eb.NaiveBayes:
        return fit(self.rows, alpha=self.alpha)

    @cached_property
    def estimates(self) -> list[list[eb.Estimate]]:
        return [[self.model.estimate(*cell, label) for cell in enumerate(self.query)] for label in (0, 1)]

    def factors(self, label: int) -> Numbers:
        return tuple(estimate.value for estimate in self.estimates[label])

    @part(ListOf(Probability()))
    def priors(self) -> Numbers:
        return tuple(self.model.priors.values())

    @part(ListOf(Probability()), weight=2)
    def first_factors(self) -> Numbers:
        return self.factors(0)

    @part(ListOf(Probability()), weight=2)
    def second_factors(self) -> Numbers:
        return self.factors(1)

    @part(ListOf(Probability()), weight=2)
    def scores(self) -> Numbers:
        return self.scores_with(self.priors)

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.share(*self.scores)

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    decision.mistakes(prior_decides=lambda s: commoner(s.priors[0]))

    def scores_with(self, priors: Numbers) -> Numbers:
        return self.scored(priors, self.first_factors, self.second_factors)

    @mistake(
        factors,
        must_show_in=[first_factors, second_factors, posterior],
        formerly=("first_over_all_rows", "second_over_all_rows"),
    )
    def counts_over_all_rows(self, label: int) -> Numbers:
        size = len(self.rows)
        return tuple(eb.frequency(e.count + e.added_above, size + e.added_below) for e in self.estimates[label])

    @mistake(
        factors,
        must_show_in=[first_factors, second_factors, posterior],
        formerly=("first_other_smoothing", "second_other_smoothing", "posterior_other_smoothing"),
    )
    def other_smoothing(self, label: int) -> Numbers:
        alpha = 0 if self.alpha else 1
        return tuple(
            eb.lidstone(e.count, e.total, k, alpha) for e, k in zip(self.estimates[label], LEVELS, strict=False)
        )

    @mistake(factors, must_show_in=())
    def one_pseudo_count(self, label: int) -> Numbers | None:
        return smoothed_short(self.estimates[label], self.alpha)

    @mistake(factors, must_show_in=())
    def nothing_added_below(self, label: int) -> Numbers | None:
        return smoothed_short(self.estimates[label], 0)

    no_prior = WithPriors.no_prior.must_show_in(scores, posterior)

    @mistake(scores, must_show_in=[scores, posterior], formerly=["scores_priors_swapped"])
    def priors_swapped(self) -> Numbers:
        return self.scores_with(self.priors[::-1])

    @mistake(posterior)
    def prior_twice(self) -> Expr:
        return eb.bayes_rule(self.priors, self.scores)[0]

    @mistake(posterior)
    def product_of_marginals(self) -> Expr:
        marginals = (eb.frequency(a.count + b.count, len(self.rows)) for a, b in zip(*self.estimates, strict=True))
        return eb.posterior(self.scores[0], eb.product(marginals))

    @mistake(posterior)
    def unnormalised(self) -> Expr:
        return self.scores[0]

    @mistake(posterior)
    def likelihood(self) -> Expr:
        return eb.likelihood(self.first_factors)

    @mistake(posterior)
    def other_class(self) -> Expr:
        return 1 - self.posterior

    @mistake(priors, must_show_in=())
    def equal_priors(self) -> Numbers:
        return tuple(eb.normalise((1, 1)))

    @part(each_for(CLASSES, "score", "prior", "likelihood"))
    def why(self) -> str | None:
        return f"score_{self.decision}" if self.reason else None

    why.mistakes(
        prior_as_reason=lambda s: f"prior_{s.decision}", likelihood_as_reason=lambda s: f"likelihood_{s.decision}"
    )
