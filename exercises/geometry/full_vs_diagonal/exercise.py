"""Full covariances against Naive Bayes' diagonal ones: another posterior, and often another class."""

import math
from collections.abc import Iterable
from functools import cached_property
from random import Random
from typing import NamedTuple, Self

from sympy import Expr, S, exp, sqrt

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Exercise,
    Label,
    ListOf,
    Probability,
    Real,
    decimal,
    largest,
    mistake,
    part,
    require,
)

from ...shared import planes
from ...shared.planes import Covariance, Point
from ...shared.prediction import CLASSES, Numbers, commoner, likelier

MATRICES = planes.covariances(range(2, 21))
MODELS_TRIED = 30
STEPS = (-2, -1, 1, 2)


class Outcome(NamedTuple):
    """The class that each model predicts, by its place, and which model is the surer."""

    full: int
    diagonal: int
    naive_is_bolder: bool


def rough_score(prior: float, x: Point, mean: Point, covariance: Covariance, *, naive: bool) -> float:
    """In floats, to look for a telling point quickly."""
    (a, b), (_, c) = covariance
    u, v, b = x[0] - mean[0], x[1] - mean[1], 0 if naive else b
    determinant = a * c - b * b
    return prior * math.exp(-(c * u * u - 2 * b * u * v + a * v * v) / determinant / 2) / math.sqrt(determinant)


def telling_points(
    outcome: Outcome, prior: float, means: tuple[Point, Point], matrices: tuple[Covariance, Covariance]
) -> list[Point]:
    """The points near a mean that have this outcome clearly, with neither model all but certain."""
    classes = list(zip((prior, 1 - prior), means, matrices, strict=True))

    def confidence(x: Point, *, naive: bool) -> float:
        scores = [rough_score(weight, x, mean, matrix, naive=naive) for weight, mean, matrix in classes]
        return scores[outcome.diagonal if naive else outcome.full] / sum(scores)

    def is_telling(x: Point) -> bool:
        if any(x[0] == mean[0] or x[1] == mean[1] for mean in means):
            return False  # a cross term would vanish
        timid = confidence(x, naive=not outcome.naive_is_bolder)
        return 0.58 < timid < confidence(x, naive=outcome.naive_is_bolder) - 0.1 < 0.87

    centre = means[outcome.diagonal]
    return list(filter(is_telling, [(centre[0] + u, centre[1] + v) for u in STEPS for v in STEPS]))


class FullVsDiagonal(Exercise):
    level = "advanced"
    minutes = 20
    shares_stories = "planes"

    story: str
    prior: Chance
    means: tuple[Point, Point]
    covariances: tuple[Covariance, Covariance]
    x: Point

    @classmethod
    def draw(cls, rng: Random) -> Self:
        # The outcome is drawn first, or the commonest one would crowd the others out.
        outcome = Outcome(full=rng.randrange(2), diagonal=rng.randrange(2), naive_is_bolder=rng.choice((False, True)))
        for _ in range(MODELS_TRIED):
            prior = decimal(rng, "0.3", "0.45", step="0.05")
            means = planes.draw_means(rng)
            matrices = rng.choice(MATRICES), rng.choice(MATRICES)
            points = telling_points(outcome, float(prior), means, matrices)
            if points:
                break
        require(points, "no point has clearly different posteriors")
        story = rng.choice(planes.PLANE_STORIES)
        return cls(story=story, prior=prior, means=means, covariances=matrices, x=rng.choice(points))

    @cached_property
    def gaps(self) -> list[Point]:
        return [(self.x[0] - mean[0], self.x[1] - mean[1]) for mean in self.means]

    def distances_under(self, matrices: Iterable[Covariance], determinants: Numbers) -> Numbers:
        """As by hand: each inverse is divided by the determinant that was found before."""
        distances = []
        for ((a, b), (_, c)), (u, v), determinant in zip(matrices, self.gaps, determinants, strict=True):
            distances.append(eb.ratio(c * u * u - 2 * b * u * v + a * v * v, determinant))
        return tuple(distances)

    def scores(self, distances: Numbers, determinants: Numbers) -> list[Expr]:
        densities = (eb.density_from_distance(*pair, 2) for pair in zip(distances, determinants, strict=True))
        return [eb.product(pair) for pair in zip((self.prior, 1 - self.prior), densities, strict=True)]

    def prior_odds(self) -> Expr:
        """Of the second class."""
        return eb.odds(1 - self.prior)

    def chance(self, distances: Numbers, determinants: Numbers) -> Expr:
        """The first score's share. Their ratio makes a far smaller expression than the two scores do."""
        heights = sqrt(eb.ratio(determinants[0], determinants[1]), evaluate=False)
        falls = exp((distances[0] - distances[1]) / 2, evaluate=False)
        return eb.share(1, eb.product((self.prior_odds(), heights, falls)))

    @part(ListOf(Real()))
    def determinants(self) -> Numbers:
        return tuple(map(eb.determinant, self.covariances))

    @part(ListOf(Real()), weight=3)
    def distances(self) -> Numbers:
        return self.distances_under(self.covariances, self.determinants)

    @part(Probability, weight=3)
    def posterior(self) -> Expr:
        return self.chance(self.distances, self.determinants)

    @part(ListOf(Real()))
    def naive_determinants(self) -> Numbers:
        return tuple(eb.determinant(eb.diagonal(matrix)) for matrix in self.covariances)

    @part(ListOf(Real()), weight=2)
    def naive_distances(self) -> Numbers:
        diagonals = [((a, 0), (0, c)) for (a, _), (_, c) in self.covariances]
        return self.distances_under(diagonals, self.naive_determinants)

    @part(Probability, weight=3)
    def naive_posterior(self) -> Expr:
        return self.chance(self.naive_distances, self.naive_determinants)

    @part(ListOf(Label(CLASSES)))
    def decisions(self) -> tuple[str, str]:
        return likelier(self.posterior), likelier(self.naive_posterior)

    @part(Label(("full", "diagonal")))
    def bolder(self) -> str:
        full, diagonal = (
            posterior if decision == "first" else 1 - posterior
            for posterior, decision in zip((self.posterior, self.naive_posterior), self.decisions, strict=True)
        )
        return largest({"full": full, "diagonal": diagonal})

    bolder.mistakes(naive_always_bolder=lambda s: "diagonal")

    @mistake(determinants, must_show_in=())
    def cross_product_added(self) -> list[int]:
        return [a * c + b * b for (a, b), (_, c) in self.covariances]

    @mistake(distances)
    def cross_term_sign(self) -> Numbers:
        mirrored = [((a, -b), (-b, c)) for (a, b), (_, c) in self.covariances]
        return self.distances_under(mirrored, self.determinants)

    @mistake(distances)
    def euclidean(self) -> Numbers:
        return tuple(eb.dot(gap, gap) for gap in self.gaps)

    @mistake(chance, must_show_in=[posterior])
    def determinants_left_out(self, distances: Numbers, determinants: Numbers) -> Expr | None:
        return None if determinants[0] == determinants[1] else self.chance(distances, (1, 1))

    @mistake(chance, must_show_in=[posterior])
    def half_lost(self, distances: Numbers, determinants: Numbers) -> Expr:
        return self.chance(tuple(2 * distance for distance in distances), determinants)

    @mistake(chance, must_show_in=())
    def root_lost(self, distances: Numbers, determinants: Numbers) -> Expr:
        return self.chance(distances, tuple(determinant**2 for determinant in determinants))

    @mistake(prior_odds, must_show_in=())
    def no_prior(self) -> Expr:
        return S.One

    @mistake(naive_distances)
    def variances_squared(self) -> Numbers:
        squared = [((a * a, 0), (0, c * c)) for (a, _), (_, c) in self.covariances]
        return tuple(map(eb.mahalanobis_squared, [self.x] * 2, self.means, squared))

    @mistake(naive_distances, same_as=euclidean, must_show_in=())
    def naive_euclidean(self) -> Numbers:
        return tuple(self.euclidean)

    @mistake(naive_determinants, must_show_in=())
    def variances_added(self) -> list[int]:
        return [a + c for (a, _), (_, c) in self.covariances]

    @mistake(decisions)
    def prior_decides(self) -> tuple[str, str] | None:
        chosen = commoner(self.prior)
        return (chosen, chosen) if chosen else None
