"""A model trained at one prevalence and used at another: correct its output, or move its threshold."""

from random import Random
from typing import Self

from sympy import Expr, S

import exactbayes as eb
from bayesdrill.authoring import Chance, Exercise, Label, Probability, Real, decimal, mistake, part, require_apart

from ...shared.losses import LOSS_STORIES
from ...shared.prediction import CLASSES, likelier


class PriorShift(Exercise):
    level = "intermediate"
    minutes = 10
    shares_stories = "losses"

    story: str
    old_prior: Chance
    new_prior: Chance
    output: Chance

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            story=rng.choice(LOSS_STORIES),
            old_prior=decimal(rng, "0.26", "0.46", step="0.02"),
            new_prior=decimal(rng, "0.04", "0.18"),
            output=decimal(rng, "0.65", "0.97"),
        )

    def check(self) -> None:
        require_apart(self.posterior, S.Half)

    @part(Real, weight=2)
    def ratio(self) -> Expr:
        return eb.to_likelihood_ratio(self.output, self.old_prior)

    @part(Probability, weight=3)
    def posterior(self) -> Expr:
        return eb.probability_from_odds(self.ratio * eb.odds(self.new_prior))

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    @part(Real, weight=2)
    def factor(self) -> Expr:
        return eb.odds(self.new_prior) / eb.odds(self.old_prior)

    @part(Probability, weight=2)
    def threshold(self) -> Expr:
        return eb.threshold(self.factor, 1)

    @part(Real)
    def cost_ratio(self) -> Expr:
        return eb.ratio(1, self.factor)

    @mistake(ratio)
    def old_prior_kept(self) -> Expr:
        return eb.odds(self.output)

    @mistake(ratio)
    def old_prior_multiplied(self) -> Expr:
        return eb.odds(self.output) * eb.odds(self.old_prior)

    @mistake(posterior)
    def both_priors(self) -> Expr:
        return eb.probability_from_odds(eb.odds(self.output) * eb.odds(self.new_prior))

    @mistake(posterior)
    def scaled_directly(self) -> Expr:
        return self.output * self.new_prior / self.old_prior

    @mistake(decision)
    def uncorrected(self) -> str:
        return likelier(self.output)

    @mistake(factor)
    def ratio_of_priors(self) -> Expr:
        return self.new_prior / self.old_prior

    @mistake(threshold)
    def moved_down(self) -> Expr:
        return 1 - self.threshold

    @mistake(threshold)
    def one_half(self) -> Expr:
        return S.Half

    @mistake(cost_ratio)
    def costs_swapped(self) -> Expr:
        return self.factor
