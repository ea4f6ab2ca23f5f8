"""Naive Bayes from given probabilities, where an absent sign is evidence and an unchecked one is not."""

from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Exercise,
    Label,
    ListOf,
    Probability,
    decimal,
    mistake,
    part,
    require_apart,
    shown,
)

from ...shared.prediction import CLASSES, Numbers, likelier
from ...shared.signs import SIGN_STORIES, Rates, draw_rates


class PosteriorGiven(Exercise):
    minutes = 8

    story: str
    prior: Chance
    rates: tuple[Rates, ...]
    absent: int
    unchecked: int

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

    @part(ListOf(Probability()))
    def first_factors(self) -> Numbers:
        return tuple(map(eb.bernoulli_factor, self.in_class(0), self.observed))

    @part(ListOf(Probability()))
    def second_factors(self) -> Numbers:
        return tuple(map(eb.bernoulli_factor, self.in_class(1), self.observed))

    @part(ListOf(Probability()), weight=3)
    def scores(self) -> Numbers:
        return self.scores_without(None)

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.share(*self.scores)

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    @part(Probability, weight=2)
    def partial(self) -> Expr:
        return eb.share(*self.scores_without(self.unchecked))

    def scores_without(self, skipped: int | None) -> Numbers:
        kept = ([f for i, f in enumerate(own) if i != skipped] for own in (self.first_factors, self.second_factors))
        return tuple(map(eb.score, self.priors, kept))

    @mistake(first_factors)
    def first_no_complement(self) -> Numbers:
        return self.in_class(0)

    @mistake(second_factors)
    def second_no_complement(self) -> Numbers:
        return self.in_class(1)

    @mistake(scores)
    def scores_absent_skipped(self) -> Numbers:
        return self.scores_without(self.absent)

    @mistake(scores)
    def scores_without_prior(self) -> Numbers:
        return eb.likelihood(self.first_factors), eb.likelihood(self.second_factors)

    @mistake(posterior)
    def no_complement(self) -> Expr:
        return eb.bayes_rule(self.priors, *self.rates)[0]

    @mistake(posterior)
    def absent_skipped(self) -> Expr:
        return eb.share(*self.scores_absent_skipped)

    @mistake(posterior)
    def no_prior(self) -> Expr:
        return eb.share(*self.scores_without_prior)

    @mistake(posterior)
    def unnormalised(self) -> Expr:
        return self.scores[0]

    @mistake(partial)
    def unchecked_as_absent(self) -> Expr:
        return eb.bayes_rule(self.scores_without(self.unchecked), [1 - p for p in self.rates[self.unchecked]])[0]
