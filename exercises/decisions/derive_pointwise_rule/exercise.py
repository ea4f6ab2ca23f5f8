"""Why taking the best action at each point gives the least total risk."""

from random import Random
from typing import Self

from sympy import Expr, Rational

from bayesdrill.authoring import (
    Chances,
    Derivation,
    Exercise,
    Real,
    Sample,
    derivation,
    distractor,
    distribution,
    mistake,
    part,
    require,
)

STEPS = {
    "at_each_point": (),
    "weighted": ("at_each_point",),
    "summed": ("weighted",),
    "total_risk": (),
    "concluded": ("summed", "total_risk"),
}
FALSE_STEPS = ("plain_sum", "strictly_better", "no_risk_left", "weights_move", "likeliest_class")
POINTS = 3


class DerivePointwiseRule(Exercise):
    level = "advanced"
    minutes = 10

    story: str
    false_steps: tuple[str, ...]
    chances: Chances  # of each point
    risks: tuple[tuple[int, int], ...]  # of the two actions at each point
    changed: int  # the point, from 1, at which another rule differs

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            story=rng.choice(("credit", "triage", "orchard")),
            false_steps=tuple(rng.sample(FALSE_STEPS, 3)),
            chances=distribution(rng, POINTS),
            risks=tuple((rng.randint(1, 30), rng.randint(1, 30)) for _ in range(POINTS)),
            changed=rng.randint(1, POINTS),
        )

    def check(self) -> None:
        require(all(first != second for first, second in self.risks), "the actions tie at a point")
        require(len({first < second for first, second in self.risks}) == 2, "one action is best everywhere")

    @property
    def least_risks(self) -> list[int]:
        return [min(pair) for pair in self.risks]

    @property
    def regret(self) -> int:
        """How much more the other action risks at the changed point."""
        first, second = self.risks[self.changed - 1]
        return abs(first - second)

    def averaged(self, risks: list[int]) -> Expr:
        return sum(chance * risk for chance, risk in zip(self.chances, risks, strict=True))

    @part(lambda self: Derivation((*STEPS, *self.false_steps)), weight=5)
    def proof(self) -> Sample:
        return derivation(STEPS)

    @part(Real, weight=2)
    def least(self) -> Expr:
        return self.averaged(self.least_risks)

    @part(Real, weight=2)
    def other(self) -> Expr:
        return self.least + self.chances[self.changed - 1] * self.regret

    plain_sum = distractor(proof)
    strictly_better = distractor(proof)
    no_risk_left = distractor(proof)
    weights_move = distractor(proof)
    likeliest_class = distractor(proof)

    @mistake(least)
    def one_action_for_all(self) -> Expr:
        return min(self.averaged([pair[action] for pair in self.risks]) for action in (0, 1))

    @mistake(least, same_as=plain_sum)
    def least_unweighted(self) -> Expr:
        return Rational(sum(self.least_risks))

    @mistake(other, same_as=least_unweighted)
    def regret_unweighted(self) -> Expr:
        return self.least + self.regret
