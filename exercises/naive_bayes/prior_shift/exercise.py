"""A model trained at one prevalence and used at another: correct its output, or move its threshold."""

from sympy import Expr, S

import exactbayes as eb
from bayesdrill.authoring import Chance, Exercise, Label, Probability, Real, between, one_of, part, require_apart

from ...shared.losses import LOSS_STORIES
from ...shared.prediction import CLASSES, likelier


class PriorShift(Exercise):
    level = "intermediate"
    minutes = 10
    shares_stories = "losses"

    story: str = one_of(*LOSS_STORIES)
    old_prior: Chance = between("0.26", "0.46", step="0.02")
    new_prior: Chance = between("0.04", "0.18")
    output: Chance = between("0.65", "0.97")

    def check(self) -> None:
        require_apart(self.posterior, S.Half)

    @property
    def corrected_odds(self) -> Expr:
        return self.ratio * eb.odds(self.new_prior)

    @part(Real, weight=2)
    def ratio(self) -> Expr:
        return eb.to_likelihood_ratio(self.output, self.old_prior)

    ratio.mistakes(
        old_prior_kept=lambda s: eb.odds(s.output),
        old_prior_multiplied=lambda s: eb.odds(s.output) * eb.odds(s.old_prior),
    )

    @part(Probability, weight=3)
    def posterior(self) -> Expr:
        return eb.probability_from_odds(self.corrected_odds)

    posterior.mistakes(
        both_priors=lambda s: eb.probability_from_odds(eb.odds(s.output) * eb.odds(s.new_prior)),
        scaled_directly=lambda s: s.output * s.new_prior / s.old_prior,
    )

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    decision.mistakes(uncorrected=lambda s: likelier(s.output))

    @part(Real, weight=2)
    def factor(self) -> Expr:
        return eb.odds(self.new_prior) / eb.odds(self.old_prior)

    factor.mistakes(ratio_of_priors=lambda s: s.new_prior / s.old_prior)

    @part(Probability, weight=2)
    def threshold(self) -> Expr:
        return eb.threshold(self.factor, 1)

    threshold.mistakes(
        moved_down=lambda s: 1 - s.threshold,
        one_half=lambda s: S.Half,
    )

    @part(Real)
    def cost_ratio(self) -> Expr:
        return eb.ratio(1, self.factor)

    cost_ratio.mistakes(costs_swapped=lambda s: s.factor)
