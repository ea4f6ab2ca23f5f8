"""From Bayes' theorem to a threshold on the likelihood ratio."""

from random import Random
from typing import Self

from sympy import Expr, Rational

from bayesdrill.authoring import (
    Chance,
    Derivation,
    Exercise,
    Label,
    Real,
    Reason,
    Sample,
    decimal,
    derivation,
    distractor,
    largest,
    mistake,
    part,
    require,
    require_apart,
)

STEPS = {
    "likelier": (),
    "bayes": (),
    "substituted": ("likelier", "bayes"),
    "cleared": ("substituted",),
    "ratio": ("cleared",),
}
FALSE_STEPS = ("likelihood_decides", "bayes_inverted", "evidence_is_one", "priors_cancelled", "priors_upside_down")


class DeriveDecisionRule(Exercise):
    level = "intermediate"
    minutes = 10

    story: str
    false_steps: tuple[str, ...]
    target: int  # the class for which the rule is derived: 1 or 2
    prior: Chance  # of that class
    densities: tuple[Rational, Rational]  # of that class and of the other, at the point

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            story=rng.choice(("fish", "voices", "coins")),
            false_steps=tuple(rng.sample(FALSE_STEPS, 3)),
            target=rng.randint(1, 2),
            prior=decimal(rng, "0.15", "0.85"),
            densities=(decimal(rng, "0.05", "0.6"), decimal(rng, "0.05", "0.6")),
        )

    def check(self) -> None:
        require(
            (self.likelihood_ratio - 1) * (self.threshold - 1) > 0, "the priors and the likelihoods do not conflict"
        )
        require_apart(self.likelihood_ratio, self.threshold)

    @property
    def likelihood_ratio(self) -> Expr:
        return self.densities[0] / self.densities[1]

    def decided(self, threshold: Expr) -> str:
        return largest({f"C{self.target}": self.likelihood_ratio, f"C{3 - self.target}": threshold})

    @part(lambda self: Derivation((*STEPS, *self.false_steps)), weight=6)
    def proof(self) -> Sample:
        return derivation(STEPS)

    @part(Real, weight=2)
    def threshold(self) -> Expr:
        return (1 - self.prior) / self.prior

    @part(Label(("C1", "C2")))
    def decision(self) -> str:
        return self.decided(self.threshold)

    @part(Reason(("above", "below", "larger_density", "smaller_density", "larger_prior", "smaller_prior")))
    def why(self) -> str:
        return "above" if self.decision == f"C{self.target}" else "below"

    likelihood_decides = distractor(proof)
    evidence_is_one = distractor(proof)
    priors_upside_down = distractor(proof)
    # Each of these leads to the same threshold as the other step does.
    priors_cancelled = distractor(proof, same_as=likelihood_decides)
    bayes_inverted = distractor(proof, same_as=priors_upside_down)

    @mistake(threshold, same_as=priors_upside_down)
    def threshold_inverted(self) -> Expr:
        return self.prior / (1 - self.prior)

    @mistake(threshold, same_as=likelihood_decides, must_show_in=())
    def threshold_of_one(self) -> Expr:
        return Rational(1)

    @mistake(decision, same_as=likelihood_decides)
    def priors_ignored(self) -> str:
        return self.decided(Rational(1))

    larger_density = distractor(why)
    smaller_density = distractor(why)
    larger_prior = distractor(why)
    smaller_prior = distractor(why)
