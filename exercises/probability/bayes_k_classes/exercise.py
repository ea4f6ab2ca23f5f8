"""Bayes' rule over several classes, and again when a second clue arrives."""

from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Label,
    ListOf,
    Probability,
    largest,
    mistake,
    part,
    require_apart,
    split,
)

from ...shared.prediction import Numbers, WithPriors


class BayesKClasses(WithPriors):
    minutes = 10

    story: str
    counts: tuple[int, ...]
    first_clue: tuple[Chance, ...]
    second_clue: tuple[Chance, ...]

    @classmethod
    def draw(cls, rng: Random, *, classes: Annotated[Literal[3, 4], "how many classes"] = 3) -> Self:
        def likelihoods() -> tuple[Rational, ...]:
            return tuple(Rational(twentieths, 20) for twentieths in rng.sample(range(2, 19), classes))

        twentieth = rng.choice((2, 3, 4, 6, 8, 10))
        return cls(
            story=rng.choice(("outage", "pottery", "birds", "returns")),
            counts=tuple(twentieth * share for share in split(rng, 20, classes, least=2)),
            first_clue=likelihoods(),
            second_clue=likelihoods(),
        )

    def check(self) -> None:
        for ranked in (self.posteriors, self.revised):
            require_apart(*sorted(ranked)[-2:])

    @property
    def names(self) -> tuple[str, ...]:
        return ("first", "second", "third", "fourth")[: len(self.counts)]

    def likeliest(self, values: Numbers) -> str:
        return largest(dict(zip(self.names, values, strict=True)))

    @property
    def second_scores(self) -> list[Expr]:
        """Each first posterior times the likelihood of the second clue."""
        return [posterior * likelihood for posterior, likelihood in zip(self.posteriors, self.second_clue, strict=True)]

    @part(ListOf(Probability()), weight=2)
    def priors(self) -> Numbers:
        return tuple(eb.frequencies(self.counts))

    @part(ListOf(Probability()), weight=3)
    def scores(self) -> Numbers:
        return self.weighed(self.priors, self.first_clue)

    @part(Probability, weight=2)
    def evidence(self) -> Expr:
        return eb.evidence(self.scores)

    evidence.mistakes(likelihoods_added=lambda s: eb.total(s.first_clue))

    @part(ListOf(Probability()), weight=3)
    def posteriors(self) -> Numbers:
        return tuple(eb.posterior(score, self.evidence) for score in self.scores)

    @part(lambda self: Label(self.names))
    def decision(self) -> str:
        return self.likeliest(self.posteriors)

    decision.mistakes(greatest_likelihood=lambda s: s.likeliest(s.first_clue))

    @part(ListOf(Probability()), weight=4)
    def revised(self) -> Numbers:
        return tuple(eb.bayes_rule(self.posteriors, self.second_clue))

    @part(lambda self: Label(self.names))
    def revised_decision(self) -> str:
        return self.likeliest(self.revised)

    revised_decision.mistakes(decision_kept=lambda s: s.decision)

    no_prior = WithPriors.no_prior.must_show_in(posteriors)

    @mistake(posteriors)
    def unnormalised(self) -> Numbers:
        return self.scores

    @mistake(revised)
    def first_clue_forgotten(self) -> Numbers:
        return tuple(eb.bayes_rule(self.priors, self.second_clue))

    @mistake(revised)
    def prior_twice(self) -> Numbers:
        return tuple(eb.bayes_rule(self.priors, self.posteriors, self.second_clue))

    @mistake(revised, same_as=unnormalised)
    def revised_unnormalised(self) -> Numbers:
        return tuple(eb.class_scores(self.posteriors, self.second_clue))

    @mistake(priors, must_show_in=())
    def equal_priors(self) -> Numbers:
        return tuple(eb.normalise([1] * len(self.counts)))
