"""A copied column is counted twice by Naive Bayes, and an irrelevant one not at all."""

from random import Random
from typing import Self

from sympy import Expr, Rational, S

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Label,
    ListOf,
    Probability,
    Real,
    decimal,
    part,
    require_apart,
)

from ...shared.prediction import Numbers, WithPriors, likelier
from ...shared.signs import SIGN_STORIES, Rates, draw_rates


class DuplicatedFeature(WithPriors):
    level = "intermediate"
    minutes = 10
    shares_stories = "signs"

    story: str
    prior: Chance
    rates: tuple[Rates, ...]
    irrelevant_rate: Chance

    @classmethod
    def draw(cls, rng: Random) -> Self:
        (a, b), (c, d) = rates = draw_rates(rng, 2)
        repeated, both = float(a / b), float(a / b * (1 - c) / (1 - d))
        # The copy should change the class about half of the time, which few priors bring about.
        percents = range(15, 46)
        tipping = [n for n in percents if 1.3 / repeated < both * n / (100 - n) < 0.8]
        return cls(
            story=rng.choice(SIGN_STORIES),
            prior=Rational(rng.choice(tipping if tipping and rng.random() < 0.8 else percents), 100),
            rates=rates,
            irrelevant_rate=decimal(rng, "0.2", "0.7", step="0.05"),
        )

    def check(self) -> None:
        require_apart(self.posterior, S.Half)
        require_apart(self.doubled, S.Half)

    def after(self, probability: Expr, *ratios: Expr) -> Expr:
        return eb.share(eb.score(probability, ratios), 1 - probability)

    @property
    def doubled_odds(self) -> Expr:
        return eb.odds(self.doubled)

    @part(ListOf(Real()), weight=3)
    def ratios(self) -> Numbers:
        present, absent = self.rates
        return eb.likelihood_ratio(*present), eb.likelihood_ratio(*(1 - rate for rate in absent))

    ratios.mistakes(
        no_complement=lambda s: tuple(eb.likelihood_ratio(*pair) for pair in s.rates),
        upside_down=lambda s: tuple(1 / ratio for ratio in s.ratios),
    )

    @part(Probability, weight=3)
    def posterior(self) -> Expr:
        return self.first_posterior((self.prior, 1 - self.prior), (eb.product(self.ratios), S.One))

    posterior.mistakes(odds_given=lambda s: eb.odds(s.posterior))

    @part(Probability, weight=3)
    def doubled(self) -> Expr:
        return self.after(self.posterior, self.ratios[0])

    doubled.mistakes(
        copy_noticed=lambda s: s.posterior,
        both_squared=lambda s: s.after(s.posterior, *s.ratios),
    )

    @part(Probability)
    def truth(self) -> Expr:
        return self.posterior

    truth.mistakes(counted_twice=lambda s: s.doubled)

    @part(Label(("yes", "no")))
    def changes(self) -> str:
        return "no" if likelier(self.posterior) == likelier(self.doubled) else "yes"

    changes.mistakes(copy_harmless=lambda s: "no")

    @part(Probability)
    def with_irrelevant(self) -> Expr:
        return self.after(self.doubled, eb.likelihood_ratio(self.irrelevant_rate, self.irrelevant_rate))

    with_irrelevant.mistakes(one_class_only=lambda s: s.after(s.doubled, s.irrelevant_rate))
