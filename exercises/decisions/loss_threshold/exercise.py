"""From a 2x2 loss matrix to a threshold, on the posterior and on the likelihood ratio."""

from sympy import Expr, symbols

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Formula,
    Label,
    Probability,
    Real,
    between,
    decimal,
    drawn,
    largest,
    mistake,
    one_of,
    part,
    require,
    require_apart,
)

from ...shared.losses import LOSS_STORIES
from ...shared.prediction import WithPriors
from ...shared.reasons import AsksWhy, each_for

MISS, FALSE_ALARM = symbols("c_m c_f", positive=True)


class LossThreshold(WithPriors):
    level = "intermediate"
    minutes = 10
    shares_stories = "losses"

    story: str = one_of(*LOSS_STORIES)
    miss: int = between(100, 900, step=20)
    false_alarm: int = between(15, 240, step=5)
    prior: Chance = between("0.02", "0.2")
    likelihoods: tuple[Chance, Chance] = drawn(
        lambda rng: (decimal(rng, "0.2", "0.9", step="0.05"), decimal(rng, "0.04", "0.36", step="0.02"))
    )
    reason: AsksWhy = False

    def check(self) -> None:
        require(self.false_alarm < self.miss < 20 * self.false_alarm, "the costs would not suit the story")
        require(self.likelihoods[0] > self.likelihoods[1], "the signal would speak against the positive class")
        require_apart(self.posterior, self.threshold)

    @part(Probability, weight=3)
    def threshold(self) -> Expr:
        return eb.threshold(self.miss, self.false_alarm)

    @part(Real, weight=3)
    def ratio_threshold(self) -> Expr:
        return eb.to_likelihood_ratio(self.threshold, self.prior)

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return self.first_posterior((self.prior, 1 - self.prior), self.likelihoods)

    posterior.mistakes(unnormalised=lambda s: eb.score(s.prior, s.likelihoods[:1]))

    @part(Label(("act", "pass")))
    def action(self) -> str:
        return largest({"act": self.posterior, "pass": self.threshold})

    action.mistakes(costs_ignored=lambda s: "act" if 2 * s.posterior > 1 else "pass")

    @part(Formula(("c_m", "c_f")))
    def formula(self) -> Expr:
        return eb.threshold(MISS, FALSE_ALARM)

    @mistake(threshold)
    def costs_swapped(self) -> Expr:
        return eb.threshold(self.false_alarm, self.miss)

    @mistake(threshold)
    def raw_ratio(self) -> Expr:
        return eb.cost_ratio(self.miss, self.false_alarm)

    @mistake(threshold)
    def one_half(self) -> Expr:
        return eb.threshold(1, 1)

    @mistake(ratio_threshold, same_as=WithPriors.no_prior)
    def priors_left_out(self) -> Expr:
        return eb.odds(self.threshold)

    @mistake(ratio_threshold)
    def priors_twice(self) -> Expr:
        return self.ratio_threshold / eb.odds(self.prior)

    @mistake(ratio_threshold)
    def priors_inverted(self) -> Expr:
        return eb.to_likelihood_ratio(self.threshold, 1 - self.prior)

    @mistake(formula, same_as=costs_swapped)
    def formula_swapped(self) -> Expr:
        return eb.threshold(FALSE_ALARM, MISS)

    @mistake(formula, same_as=raw_ratio)
    def formula_as_odds(self) -> Expr:
        return eb.cost_ratio(MISS, FALSE_ALARM)

    @part(each_for(("act", "pass"), "risk", "chance", "cost"))
    def why(self) -> str | None:
        return f"risk_{self.action}" if self.reason else None

    why.mistakes(chance_as_reason=lambda s: f"chance_{s.action}", cost_as_reason=lambda s: f"cost_{s.action}")
