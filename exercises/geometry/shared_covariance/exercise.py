"""Gaussian classes with one covariance have a linear boundary, which bends when the covariances differ."""

from random import Random
from typing import Self

from sympy import Expr, S

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Exercise,
    Label,
    ListOf,
    Real,
    Reason,
    decimal,
    distractor,
    largest,
    mistake,
    part,
    require,
)

from ...shared import planes
from ...shared.planes import Covariance, Point
from ...shared.prediction import CLASSES, Numbers
from ...shared.reasons import AsksWhy

MATRICES = planes.covariances((2, 4, 5, 8, 10, 20))  # their inverses are short decimals
# Which classes lose their correlation, and which have it reversed.
CHANGES = {"both_naive": (0, 0), "both_flipped": (-1, -1), "one_naive": (0, 1), "one_flipped": (-1, 1)}


class SharedCovariance(Exercise):
    level = "advanced"
    minutes = 18
    shares_stories = "planes"

    story: str
    prior: Chance
    means: tuple[Point, Point]
    covariance: Covariance
    x: Point
    change: str
    scale: int
    reason: AsksWhy = False

    @classmethod
    def draw(cls, rng: Random) -> Self:
        means, step = planes.draw_means(rng), planes.draw_point(rng, 2)
        near = rng.choice((means[0], means[0], means[1]))
        return cls(
            story=rng.choice(planes.PLANE_STORIES),
            prior=decimal(rng, "0.2", "0.45", step="0.05"),
            means=means,
            covariance=rng.choice(MATRICES),
            x=(near[0] + step[0], near[1] + step[1]),
            change=rng.choice(list(CHANGES)),
            scale=rng.choice((2, 4, 5)),
        )

    def check(self) -> None:
        require(all(self.weights) and self.x not in self.means, "the arithmetic would be too easy")
        planes.require_no_cancelling(self.bias)

    @property
    def gap(self) -> list[int]:
        return [a - b for a, b in zip(*self.means, strict=True)]

    @property
    def determinant(self) -> Expr:
        return eb.determinant(self.covariance)

    @property
    def midpoint(self) -> list[Expr]:
        return [eb.mean(pair) for pair in zip(*self.means, strict=True)]

    @part(ListOf(Real()), weight=2)
    def inverse(self) -> Numbers:
        (a, b), (_, c) = eb.inverse(self.covariance)
        return a, b, c

    @part(ListOf(Real()), weight=3)
    def weights(self) -> Numbers:
        return eb.dot(self.inverse[:2], self.gap), eb.dot(self.inverse[1:], self.gap)

    weights.mistakes(
        not_inverted=lambda s: [eb.dot(row, s.gap) for row in s.covariance],
        correlation_ignored=lambda s: eb.linear_weights(*s.means, eb.diagonal(s.covariance)),
    )

    @part(Real, weight=3)
    def bias(self) -> Expr:
        return eb.linear_bias(self.weights, *self.means, self.prior)

    bias.mistakes(
        prior_left_out=lambda s: eb.linear_bias(s.weights, *s.means),
        means_left_out=lambda s: eb.log_odds(s.prior),
    )

    @part(Real, weight=2)
    def score(self) -> Expr:
        return eb.linear_score(self.weights, self.bias, self.x)

    @part(Label(CLASSES))
    def decision(self) -> str:
        return largest({"first": self.score, "second": S.Zero})

    decision.mistakes(sign_reversed=lambda s: "second" if s.decision == "first" else "first")

    @part(Label(("linear", "quadratic")))
    def shape(self) -> str:
        (a, b), (_, c) = self.covariance
        changed = {label: ((a, k * b), (k * b, c)) for label, k in enumerate(CHANGES[self.change])}
        model = eb.GaussianClasses({0: self.prior, 1: 1 - self.prior}, dict(enumerate(self.means)), changed)
        return "linear" if model.boundary(0, 1).is_linear else "quadratic"

    shape.mistakes(any_change_bends=lambda s: "quadratic")

    @part(Real, weight=2)
    def curvature(self) -> Expr:
        return (self.inverse[0] - self.inverse[0] / self.scale) / 2

    curvature.mistakes(half_lost=lambda s: 2 * s.curvature)

    @mistake(inverse)
    def reciprocals(self) -> list[Expr]:
        (a, b), (_, c) = self.covariance
        return [eb.ratio(1, entry) for entry in (a, b, c)]

    @mistake(inverse)
    def no_determinant(self) -> list[Expr]:
        return [entry * self.determinant for entry in self.inverse]

    @mistake(score, must_show_in=())
    def bias_left_out(self) -> Expr:
        return eb.dot(self.weights, self.x)

    @part(Reason(("still_shared", "no_longer_shared", "uncorrelated", "correlated")))
    def why(self) -> str | None:
        reasons = {"linear": "still_shared", "quadratic": "no_longer_shared"}
        return reasons[self.shape] if self.reason else None

    uncorrelated = distractor(why)
    correlated = distractor(why)
