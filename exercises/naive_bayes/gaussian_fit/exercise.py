"""One Gaussian per class: means, variances, densities, and the class that they favour."""

from collections.abc import Iterator
from random import Random
from typing import Self

from sympy import Expr, Pow, S

import exactbayes as eb
from bayesdrill.authoring import Label, Probability, mistake, part, require_apart

from ...shared.measurements import GaussianColumn, Variance, draw_column
from ...shared.prediction import CLASSES, Numbers, likelier
from ...shared.tables import TABLE_STORIES


def root(number: Expr) -> Expr:
    """Left as written: tidying a root means factorising what is under it."""
    return Pow(number, S.Half, evaluate=False)


class GaussianFit(GaussianColumn):
    minutes = 12
    shares_stories = "tables"

    @classmethod
    def draw(cls, rng: Random, *, variance: Variance = "sample") -> Self:
        samples, x = draw_column(rng, rng.sample((5, 6), 2))
        return cls(story=rng.choice(TABLE_STORIES), samples=samples, x=x, divisor=variance)

    def check(self) -> None:
        require_apart(*self.densities)

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.share(*self.densities)

    posterior.mistakes(unnormalised=lambda s: eb.score(S.Half, s.densities[:1]))

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    def distances(self) -> Iterator[tuple[Expr, Expr]]:
        """Each class's squared z-score, with its variance."""
        for mean, variance in zip(self.means, self.variances, strict=True):
            yield eb.ratio((self.x - mean) ** 2, variance), variance

    @mistake(GaussianColumn.variances)
    def no_divisor(self) -> Numbers:
        return tuple(map(eb.squared_deviations, self.samples, self.means))

    @mistake(GaussianColumn.variances)
    def deviations(self) -> Numbers:
        return tuple(map(root, self.variances))

    wrong_divisor = GaussianColumn.wrong_divisor.must_show_in(GaussianColumn.variances, GaussianColumn.densities)

    @mistake(GaussianColumn.densities)
    def deviation_as_variance(self) -> Numbers:
        return self.heights(self.deviations)

    @mistake(GaussianColumn.densities)
    def no_half(self) -> Numbers:
        return tuple(eb.density_from_distance(2 * distance, variance, 1) for distance, variance in self.distances())

    @mistake(GaussianColumn.densities)
    def no_constant(self) -> Numbers:
        return tuple(eb.antilog(-distance / 2) for distance, _ in self.distances())

    @mistake(GaussianColumn.densities)
    def outside_root(self) -> Numbers:
        return tuple(eb.density_from_distance(distance, variance**2, 1) for distance, variance in self.distances())

    @mistake(decision)
    def nearest_mean(self) -> str | None:
        first, second = (abs(self.x - mean) for mean in self.means)
        return None if first == second else CLASSES[bool(second < first)]
