"""From the two risks to a threshold on the posterior."""

from random import Random
from typing import Self

from sympy import Expr, Rational

from bayesdrill.authoring import (
    Chance,
    Derivation,
    Exercise,
    Label,
    Probability,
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
    "risk_of_acting": (),
    "risk_of_waiting": (),
    "smaller_risk": (),
    "substituted": ("risk_of_acting", "risk_of_waiting", "smaller_risk"),
    "collected": ("substituted",),
    "divided": ("collected",),
}
FALSE_STEPS = ("acting_misweighted", "waiting_misweighted", "likelier_state", "costs_swapped", "raw_ratio")


class DeriveThreshold(Exercise):
    level = "intermediate"
    minutes = 10

    story: str
    false_steps: tuple[str, ...]
    for_acting: bool  # whether the condition is derived for acting, or for waiting
    false_alarm: int
    miss: int
    posterior: Chance

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            story=rng.choice(("frost", "bearing", "leak")),
            false_steps=tuple(rng.sample(FALSE_STEPS, 3)),
            for_acting=rng.random() < 0.5,
            false_alarm=10 * rng.randint(2, 12),
            miss=10 * rng.randint(13, 40),
            posterior=decimal(rng, "0.04", "0.42"),
        )

    def check(self) -> None:
        require(self.threshold < Rational(2, 5), "the costs are too alike")
        require_apart(self.posterior, self.threshold)

    @part(lambda self: Derivation((*STEPS, *self.false_steps)), weight=6)
    def proof(self) -> Sample:
        return derivation(STEPS)

    @part(Probability, weight=2)
    def threshold(self) -> Expr:
        return Rational(self.false_alarm, self.false_alarm + self.miss)

    @part(Label(("act", "wait")))
    def action(self) -> str:
        return largest({"act": self.posterior, "wait": self.threshold})

    @part(Reason(("acting_is_cheaper", "waiting_is_cheaper", "likely", "unlikely", "dearer_miss", "dearer_alarm")))
    def why(self) -> str:
        return "acting_is_cheaper" if self.action == "act" else "waiting_is_cheaper"

    acting_misweighted = distractor(proof)
    waiting_misweighted = distractor(proof)
    likelier_state = distractor(proof)
    costs_swapped = distractor(proof)
    raw_ratio = distractor(proof)

    @mistake(threshold, same_as=costs_swapped)
    def threshold_swapped(self) -> Expr:
        return Rational(self.miss, self.false_alarm + self.miss)

    @mistake(threshold, same_as=raw_ratio, must_show_in=())
    def threshold_as_odds(self) -> Expr:
        return Rational(self.false_alarm, self.miss)

    @mistake(threshold, same_as=likelier_state, must_show_in=())
    def threshold_of_half(self) -> Expr:
        return Rational(1, 2)

    @mistake(action, same_as=likelier_state)
    def costs_ignored(self) -> str:
        return largest({"act": self.posterior, "wait": 1 - self.posterior})

    unlikely = distractor(why)
    likely = distractor(why)
    dearer_miss = distractor(why)
    dearer_alarm = distractor(why)
