"""A whole-number column for the stories of tables.py. Its words are in measurements.en.j2 and measurements.pt.j2."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Annotated

from sympy import Expr, sqrt

import exactbayes as eb
from bayesdrill.authoring import Exercise, ListOf, Real, mistake, part, require, shown

from .prediction import Numbers

Sample = tuple[int, ...]
Variance = Annotated[eb.Divisor, "variances over n - 1 (sample) or over n (mle)"]


def draw_sample(rng: Random, size: int, mean: int, reach: int) -> Sample:
    """Whole numbers within `reach` of a whole mean."""
    gaps = [rng.randint(-reach, reach) for _ in range(size)]
    while excess := sum(gaps):
        place, step = rng.randrange(size), 1 if excess < 0 else -1
        if abs(gaps[place] + step) <= reach:
            gaps[place] += step
    return tuple(mean + gap for gap in gaps)


def draw_column(rng: Random, sizes: Sequence[int]) -> tuple[tuple[Sample, Sample], int]:
    """A sample per class, from 20 to 72 and higher in the first, and a new value that is plausible in both."""
    high = rng.randint(46, 58)
    means, reaches = (high, high - rng.randint(5, 12)), rng.sample((rng.randint(6, 8), rng.randint(10, 14)), 2)
    first, second = (draw_sample(rng, *shape) for shape in zip(sizes, means, reaches, strict=True))
    fits = [
        (mean, sum((value - mean) ** 2 for value in own) / len(own))
        for mean, own in zip(means, (first, second), strict=True)
    ]
    near = [x for x in range(20, 73) if all(0 < (x - mean) ** 2 <= 5 * variance for mean, variance in fits)]
    require(near and all(variance >= 4 for _, variance in fits), "the classes would hardly overlap")
    return (first, second), rng.choice(near)


def dealt_out(rows: Iterable[Sequence[int]], samples: Iterable[Sample]) -> list[int]:
    """Each row's measurement: its class's sample is dealt out to the class's rows in order."""
    left = [iter(sample) for sample in samples]
    return [next(left[row[-1]]) for row in rows]


def other_divisor(divisor: eb.Divisor) -> eb.Divisor:
    return "mle" if divisor == "sample" else "sample"


def over_variances(x: int, fits: Iterable[tuple[Expr, Expr]]) -> Numbers:
    """The densities of one who divides by the variance, where the normaliser has the standard deviation."""
    return tuple(eb.normal_density(x, mean, variance) / sqrt(variance) for mean, variance in fits)


class GaussianColumn(Exercise):
    """A Gaussian fitted to each class's sample, and its density at a new value."""

    story: str
    samples: tuple[Sample, Sample]
    x: int
    divisor: eb.Divisor

    @shown
    def sizes(self) -> list[int]:
        return [len(sample) for sample in self.samples]

    @property
    def squared_deviations(self) -> list[Numbers]:
        both = zip(self.samples, self.means, strict=True)
        return [tuple((value - mean) ** 2 for value in sample) for sample, mean in both]

    def spreads(self, divisor: eb.Divisor) -> Numbers:
        return tuple(eb.variance(own, divisor, about=mean) for own, mean in zip(self.samples, self.means, strict=True))

    def heights(self, variances: Iterable[Expr]) -> Numbers:
        return tuple(eb.normal_density(self.x, *fit) for fit in zip(self.means, variances, strict=True))

    @part(ListOf(Real()), weight=2)
    def means(self) -> Numbers:
        return tuple(map(eb.mean, self.samples))

    @part(ListOf(Real()), weight=3)
    def variances(self) -> Numbers:
        return self.spreads(self.divisor)

    @part(ListOf(Real()), weight=3)
    def densities(self) -> Numbers:
        return self.heights(self.variances)

    @mistake(variances, formerly=["densities_wrong_divisor"])
    def wrong_divisor(self) -> Numbers:
        return self.spreads(other_divisor(self.divisor))

    @mistake(variances)
    def pooled(self) -> Numbers:
        return (eb.variance(sum(self.samples, ()), self.divisor),) * 2

    @mistake(means, same_as=pooled, must_show_in=())
    def means_pooled(self) -> Numbers:
        return (eb.mean(sum(self.samples, ())),) * 2

    @mistake(densities)
    def variance_as_deviation(self) -> Numbers:
        return self.heights(variance**2 for variance in self.variances)

    @mistake(densities, must_show_in=())
    def root_lost(self) -> Numbers:
        return over_variances(self.x, zip(self.means, self.variances, strict=True))
