"""Why a shared covariance makes the log-ratio of the posteriors linear."""

from random import Random
from typing import Self

from sympy import Expr, Matrix

from bayesdrill.authoring import (
    Derivation,
    Exercise,
    ListOf,
    Real,
    Reason,
    Sample,
    derivation,
    distractor,
    mistake,
    part,
    require,
)

STEPS = {
    "bayes": (),
    "density": (),
    "substituted": ("bayes", "density"),
    "expanded": (),
    "linear": ("substituted", "expanded"),
}
FALSE_STEPS = ("priors_dropped", "not_inverted", "no_cross_term", "means_cancel", "sign_flipped")
Pair = tuple[int, int]


class DeriveLinearBoundary(Exercise):
    level = "advanced"
    minutes = 12

    story: str
    false_steps: tuple[str, ...]
    target: int  # the class above the bar in the ratio: 1 or 2
    means: tuple[Pair, Pair]
    variances: Pair
    covariance: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        first, second = ((rng.randint(1, 9), rng.randint(1, 9)) for _ in range(2))
        return cls(
            story=rng.choice(("seeds", "wines", "birds")),
            false_steps=tuple(rng.sample(FALSE_STEPS, 3)),
            target=rng.randint(1, 2),
            means=(first, second),
            variances=(rng.randint(2, 5), rng.randint(3, 5)),
            covariance=rng.choice((-2, -1, 1, 2)),
        )

    def check(self) -> None:
        require(all(self.difference) and all(self.weights), "a feature drops out")

    @property
    def difference(self) -> Matrix:
        return Matrix(self.means[self.target - 1]) - Matrix(self.means[2 - self.target])

    @property
    def sigma(self) -> Matrix:
        return Matrix([[self.variances[0], self.covariance], [self.covariance, self.variances[1]]])

    def gap(self) -> Matrix:
        """The difference of the means, as the last step of the derivation has it."""
        return self.difference

    def solved(self, gap: Matrix) -> list[Expr]:
        return list(self.sigma.solve(gap))

    @part(lambda self: Derivation((*STEPS, *self.false_steps)), weight=5)
    def proof(self) -> Sample:
        return derivation(STEPS)

    @part(ListOf(Real()), weight=3)
    def weights(self) -> list[Expr]:
        return self.solved(self.gap())

    @part(Reason(("square_survives", "constant_survives", "priors_matter", "correlated")))
    def why(self) -> str:
        return "square_survives"

    priors_dropped = distractor(proof)
    not_inverted = distractor(proof)
    no_cross_term = distractor(proof)
    means_cancel = distractor(proof)
    sign_flipped = distractor(proof)

    @mistake(gap, same_as=sign_flipped, must_show_in=())
    def means_reversed(self) -> Matrix:
        return -self.difference

    @mistake(solved, same_as=not_inverted)
    def times_covariance(self, gap: Matrix) -> list[Expr]:
        return list(self.sigma * gap)

    @mistake(solved)
    def diagonal_only(self, gap: Matrix) -> list[Expr]:
        return [step / variance for step, variance in zip(gap, self.variances, strict=True)]

    constant_survives = distractor(why)
    priors_matter = distractor(why)
    correlated = distractor(why)
