"""Updating Naive Bayes from its stored counts and sums, after the old rows are gone."""

from functools import cached_property
from random import Random
from typing import Annotated, Self

from sympy import Expr, Rational, S

import exactbayes as eb
from bayesdrill.authoring import Count, ListOf, Probability, Real, mistake, part, require, shown, split

from ...shared.measurements import Sample, Variance, dealt_out, draw_sample, other_divisor
from ...shared.prediction import Numbers, WithPriors
from ...shared.tables import LEVELS, TABLE_STORIES, Row, draw_rows, fit

VALUES = LEVELS[0]
MOST_PLACES = 4  # a finer rounding of the mean does not move the variance
Counts = tuple[Expr | int, ...]


def is_a_rounding(number: Expr, exact: Expr) -> bool:
    """Whether a number is the exact one, in full or to some decimal place."""
    units = (Rational(1, 10**places) for places in range(MOST_PLACES + 1))
    return number == exact or any(number % unit == 0 and 2 * abs(number - exact) <= unit for unit in units)


class IncrementalFit(WithPriors):
    level = "intermediate"
    minutes = 14
    shares_stories = "tables"

    story: str
    old_counts: tuple[tuple[int, ...], ...]  # by class, then by value
    old_sums: tuple[tuple[int, int], ...]  # by class: of the measurements, and of their squares
    rows: tuple[Row, ...]  # the batch; each class's sample is dealt out to its rows in order
    samples: tuple[Sample, ...]
    query: int
    alpha: Rational
    divisor: eb.Divisor

    @classmethod
    def draw(
        cls,
        rng: Random,
        *,
        alpha: Annotated[Rational, "the pseudo-count of the factors; the priors are never smoothed"] = S.One,
        variance: Variance = "sample",
    ) -> Self:
        rows = draw_rows(rng, 7, 1)
        sizes, means = rng.sample(range(8, 19), 2), (rng.randint(46, 54), rng.randint(36, 43))
        old = [draw_sample(rng, size, mean, 12) for size, mean in zip(sizes, means, strict=True)]
        labels = [row[-1] for row in rows]
        return cls(
            story=rng.choice(TABLE_STORIES),
            old_counts=tuple(split(rng, size, VALUES) for size in sizes),
            old_sums=tuple((sum(own), sum(each**2 for each in own)) for own in old),
            rows=rows,
            samples=tuple(draw_sample(rng, labels.count(c), means[c] + rng.randint(4, 9), 9) for c in (0, 1)),
            query=rng.choice(rows)[0],
            alpha=alpha,
            divisor=variance,
        )

    def check(self) -> None:
        require(self.priors[0] != S.Half, "the priors would cancel")

    @cached_property
    def old(self) -> list[eb.Estimate]:
        return [eb.Smoothing(self.alpha).estimate(own[self.query], sum(own), VALUES) for own in self.old_counts]

    @cached_property
    def new(self) -> list[eb.Estimate]:
        batch = fit(self.rows, alpha=self.alpha)
        return [batch.estimate(0, self.query, label) for label in (0, 1)]

    @shown
    def measured(self) -> list[int]:
        return dealt_out(self.rows, self.samples)

    @property
    def old_records(self) -> int:
        return sum(map(sum, self.old_counts))

    @property
    def new_squares(self) -> int:
        return sum(value**2 for value in self.samples[0])

    @part(ListOf(Count()), weight=2)
    def sizes(self) -> Counts:
        return tuple(old.total + new.total for old, new in zip(self.old, self.new, strict=True))

    @part(ListOf(Probability()))
    def priors(self) -> Numbers:
        return tuple(eb.frequencies(self.sizes))

    @part(ListOf(Probability()), weight=3)
    def factors(self) -> Numbers:
        return self.smoothed(self.sizes, self.alpha)

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return self.first_posterior(self.priors, self.factors)

    @part(ListOf(Count()), weight=2)
    def sums(self) -> Counts:
        joined = eb.Moments(self.old[0].total, *self.old_sums[0]) + eb.Moments.of(self.samples[0])
        return joined.total, joined.total_of_squares

    sums.mistakes(square_of_sum=lambda s: (s.sums[0], s.old_sums[0][1] + sum(s.samples[0]) ** 2))

    @cached_property
    def moments(self) -> eb.Moments:
        return eb.Moments(int(self.sizes[0]), *self.sums)

    @part(Real)
    def mean(self) -> Expr:
        return self.moments.mean

    @part(Real, weight=2)
    def variance(self) -> Expr:
        return self.about_the_mean.variance(self.divisor)

    variance.mistakes(wrong_divisor=lambda s: s.about_the_mean.variance(other_divisor(s.divisor)))

    @property
    def about_the_mean(self) -> eb.Moments:
        """The moments with a slip in the mean carried along. Its rounding is not: the sheet says to round nothing."""
        if is_a_rounding(self.mean, self.moments.mean):
            return self.moments
        size = int(self.sizes[0])
        return eb.Moments(size, size * self.mean, self.sums[1])

    def smoothed(self, sizes: Counts, alpha: Expr) -> Numbers:
        counted = zip(self.old, self.new, sizes, strict=True)
        return tuple(eb.lidstone(old.count + new.count, size, VALUES, alpha) for old, new, size in counted)

    @mistake(sizes, must_show_in=())
    def batch_only(self) -> Counts:
        return tuple(new.total for new in self.new)

    @mistake(priors)
    def priors_averaged(self) -> Numbers:
        before, batch = (eb.frequencies([each.total for each in own]) for own in (self.old, self.new))
        return tuple(map(eb.mean, zip(before, batch, strict=True)))

    @mistake(factors, same_as=priors_averaged)
    def factors_averaged(self) -> Numbers:
        return tuple(eb.mean((old.value, new.value)) for old, new in zip(self.old, self.new, strict=True))

    @mistake(factors)
    def smoothed_twice(self) -> Numbers | None:
        return self.smoothed(self.sizes, 2 * self.alpha) if self.alpha else None

    @mistake(factors)
    def old_denominators(self) -> Numbers:
        return self.smoothed(tuple(old.total for old in self.old), self.alpha)

    @mistake(mean, same_as=priors_averaged)
    def means_averaged(self) -> Expr:
        return eb.mean((Rational(self.old_sums[0][0], self.old[0].total), eb.mean(self.samples[0])))
