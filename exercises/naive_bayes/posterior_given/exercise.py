"""Naive Bayes from given probabilities, where an absent sign is evidence and an unchecked one is not."""

from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Label,
    ListOf,
    Probability,
    decimal,
    mistake,
    part,
    require_apart,
    shown,
)

from ...shared.prediction import CLASSES, Numbers, WithPriors, commoner, likelier
from ...shared.reasons import AsksWhy, each_for
from ...shared.signs import SIGN_STORIES, Rates, draw_rates


class PosteriorGiven(WithPriors):
    minutes = 8
    shares_stories = "signs"

    story: str
    prior: Chance
    rates: tuple[Rates, ...]
    absent: int
    unchecked: int
    reason: AsksWhy = False

    @classmethod
    def draw(cls, rng: Random) -> Self:
        absent, unchecked = rng.sample(range(3), 2)
        rates = draw_rates(rng, 3)
        prior = decimal(rng, "0.1", "0.42")
        return cls(story=rng.choice(SIGN_STORIES), prior=prior, rates=rates, absent=absent, unchecked=unchecked)

    def check(self) -> None:
        require_apart(*self.scores)

    @shown
    def priors(self) -> Numbers:
        return self.prior, 1 - self.prior

    @shown
    def observed(self) -> tuple[bool, ...]:
        return tuple(place != self.absent for place in range(len(self.rates)))

    def in_class(self, label: int) -> Numbers:
        return tuple(pair[label] for pair in self.rates)

    def factors(self, label: int) -> Numbers:
        return tuple(map(eb.bernoulli_factor, self.in_class(label), self.observed))

    @part(ListOf(Probability()))
    def first_factors(self) -> Numbers:
        return self.factors(0)

    @part(ListOf(Probability()))
    def second_factors(self) -> Numbers:
        return self.factors(1)

    @part(ListOf(Probability()), weight=3)
    def scores(self) -> Numbers:
        return self.scores_without()

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.share(*self.scores)

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    decision.mistakes(prior_decides=lambda s: commoner(s.priors[0]))

    @part(Probability, weight=2)
    def partial(self) -> Expr:
        return eb.share(*self.scores_without(self.unchecked))

    def factors_without(self, *skipped: int) -> list[list[Expr]]:
        both = (self.first_factors, self.second_factors)
        return [[factor for place, factor in enumerate(own) if place not in skipped] for own in both]

    def scores_without(self, *skipped: int) -> Numbers:
        return self.scored(self.priors, *self.factors_without(*skipped))

    @mistake(
        factors,
        must_show_in=[first_factors, second_factors, posterior],
        formerly=("first_no_complement", "second_no_complement"),
    )
    def no_complement(self, label: int) -> Numbers:
        return self.in_class(label)

    @mistake(scores_without, must_show_in=[scores, posterior], formerly=["scores_absent_skipped"])
    def absent_skipped(self, *skipped: int) -> Numbers:
        return self.scores_without(self.absent, *skipped)

    no_prior = WithPriors.no_prior.must_show_in(scores, posterior)

    @mistake(posterior)
    def unnormalised(self) -> Expr:
        return self.scores[0]

    @mistake(partial, same_as=unnormalised, must_show_in=())
    def partial_unnormalised(self) -> Expr:
        return self.scores_without(self.unchecked)[0]

    @mistake(partial)
    def unchecked_as_absent(self) -> Expr:
        return eb.bayes_rule(self.scores_without(self.unchecked), [1 - p for p in self.rates[self.unchecked]])[0]

    @part(each_for(CLASSES, "score", "prior", "likelihood"))
    def why(self) -> str | None:
        return f"score_{self.decision}" if self.reason else None

    why.mistakes(
        prior_as_reason=lambda s: f"prior_{s.decision}", likelihood_as_reason=lambda s: f"likelihood_{s.decision}"
    )
