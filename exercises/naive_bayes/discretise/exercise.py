"""A class with two humps: bins, or a box kernel, against one Gaussian."""

from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr, Rational, S

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Count,
    Label,
    ListOf,
    Probability,
    Real,
    decimal,
    mistake,
    part,
    require,
    require_apart,
    shown,
)

from ...shared.measurements import Sample, draw_sample, over_variances
from ...shared.prediction import CLASSES, Numbers, WithPriors, commoner, likelier

LOW, HIGH = 20, 80
Method = Literal["bins", "kernel"]
Closed = Literal["left", "right"]


def interval_of(x: int, width: int, method: Method) -> tuple[int, int]:
    """The bin that holds x, or the window around it."""
    low = x - ((x - LOW) % width if method == "bins" else width // 2)
    return low, low + width


class Discretise(WithPriors):
    level = "intermediate"
    minutes = 14

    story: str
    samples: tuple[Sample, ...]
    prior: Chance
    x: int
    width: int  # of a bin, or of the kernel's window
    method: Method
    closed: Closed
    alpha: Rational

    @classmethod
    def draw(
        cls,
        rng: Random,
        *,
        method: Annotated[Method, "equal bins, or a box kernel (a Parzen window)"] = "bins",
        closed: Annotated[Closed, "the end that a bin includes"] = "left",
        alpha: Annotated[Rational, "the pseudo-count of the bins; a kernel has none"] = S.One,
    ) -> Self:
        humps = [draw_sample(rng, rng.randint(4, 6), mean, 6) for mean in (rng.randint(28, 34), rng.randint(66, 72))]
        centre = rng.randint(45, 55)
        bell = [centre + rng.randint(-12, 12) + rng.randint(-12, 12) for _ in range(rng.randint(9, 12))]
        samples = [[*humps[0], *humps[1]], bell]
        width = rng.choice((10, 12, 15) if method == "bins" else (12, 16, 20))
        alpha = alpha if method == "bins" else S.Zero
        # Mostly on the flanks, where the two models may disagree.
        reach = rng.choice((range(1, 10), range(10, 16), range(14, 20), range(16, 24), range(18, 24)))
        intervals = {
            x: interval_of(x, width, method) for gap in reach for x in (50 - gap, 50 + gap) if (x - LOW) % width
        }
        usable = [x for x, (a, b) in intervals.items() if alpha or all(any(a < v < b for v in s) for s in samples)]
        require(usable, "a factor would be 0")
        x = rng.choice(usable)
        # One value sits on an end of the interval, so that the convention matters.
        end = rng.choice([end for end in intervals[x] if LOW < end < HIGH])
        own = min(samples, key=lambda sample: min(abs(value - end) for value in sample))
        own[own.index(min(own, key=lambda value: abs(value - end)))] = end
        exercise = cls(
            story=rng.choice(("kiln", "field", "insurer")),
            samples=tuple(tuple(sorted(sample)) for sample in samples),
            prior=decimal(rng, "0.32", "0.46", step="0.02"),
            x=x,
            width=width,
            method=method,
            closed=closed,
            alpha=alpha,
        )
        # Left alone, the models would disagree in only one draw of five.
        if rng.random() < 0.75:
            require(len(set(exercise.decisions)) == 2, "the two models would agree too often")
        return exercise

    def check(self) -> None:
        require(all(self.factors), "a factor would be 0")
        require(all((self.x - mean) ** 2 < 12 * variance for mean, variance in self.fits), "a density would be tiny")
        require_apart(self.posterior, S.Half)
        require_apart(self.gaussian_posterior, S.Half)

    @shown
    def priors(self) -> Numbers:
        return self.prior, 1 - self.prior

    @shown
    def edges(self) -> tuple[int, ...]:
        return tuple(range(LOW, HIGH + 1, self.width))

    @shown
    def interval(self) -> tuple[int, int]:
        return interval_of(self.x, self.width, self.method)

    @shown
    def fits(self) -> list[tuple[Expr, Expr]]:
        """Each class's mean and sample variance, rounded as the sheet prints them."""
        moments = map(eb.Moments.of, self.samples)
        return [(Rational(round(10 * float(m.mean)), 10), S(round(float(m.variance("sample"))))) for m in moments]

    def inside(self, left: bool, right: bool) -> tuple[int, ...]:
        """How many values of each class the interval holds, with these ends included."""
        low, high = self.interval
        return tuple(eb.bin_counts(sample, (low + (not left), high + right))[1] for sample in self.samples)

    @property
    def ends(self) -> tuple[bool, bool]:
        return (True, True) if self.method == "kernel" else (self.closed == "left", self.closed == "right")

    def smoothed(self, outcomes: int, alpha: Expr) -> Numbers:
        return tuple(
            eb.lidstone(n, len(own), outcomes, alpha) for n, own in zip(self.counts, self.samples, strict=True)
        )

    def over(self, width: Expr | int) -> Numbers:
        return tuple(eb.histogram_density(n, len(own), width) for n, own in zip(self.counts, self.samples, strict=True))

    @shown
    def bins(self) -> int:
        return len(self.edges) - 1

    @shown
    def reach(self) -> int:
        """How far a kernel's box reaches to each side."""
        return self.width // 2

    @property
    def added_below(self) -> Expr:
        return self.bins * self.alpha

    @shown
    def dots(self) -> list[list[tuple[int, float]]]:
        """Each class's row of points in the figure. Neighbours take turns at three heights, so none hides another."""
        rows = []
        for height, sample in zip((2, 1), self.samples, strict=True):
            rows.append([(value, height + 0.13 * (place % 3 - 1)) for place, value in enumerate(sample)])
        return rows

    @part(ListOf(Count()), weight=2)
    def counts(self) -> tuple[int, ...]:
        return self.inside(*self.ends)

    counts.mistakes(other_ends=lambda s: s.inside(*(not end for end in s.ends)))

    @part(lambda self: ListOf(Probability() if self.method == "bins" else Real()), weight=3)
    def factors(self) -> Numbers:
        return self.smoothed(self.bins, self.alpha) if self.method == "bins" else self.over(self.width)

    factors.mistakes(
        two_outcomes=lambda s: s.smoothed(2, s.alpha) if s.alpha else None,
        plain_shares=lambda s: s.over(1) if s.alpha or s.method == "kernel" else None,
        half_window=lambda s: s.over(s.reach) if s.method == "kernel" else None,
    )

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return self.first_posterior(self.priors, self.factors)

    @part(ListOf(Real()), weight=3)
    def densities(self) -> Numbers:
        return tuple(eb.normal_density(self.x, *fit) for fit in self.fits)

    @part(Probability, weight=2)
    def gaussian_posterior(self) -> Expr:
        return self.first_posterior(self.priors, self.densities)

    @part(ListOf(Label(CLASSES)))
    def decisions(self) -> tuple[str, str]:
        return likelier(self.posterior), likelier(self.gaussian_posterior)

    @mistake(densities)
    def variance_as_deviation(self) -> Numbers:
        return tuple(eb.normal_density(self.x, mean, variance**2) for mean, variance in self.fits)

    @mistake(densities, must_show_in=())
    def root_lost(self) -> Numbers:
        return over_variances(self.x, self.fits)

    @mistake(decisions)
    def prior_decides(self) -> tuple[str, str] | None:
        chosen = commoner(self.prior)
        return (chosen, chosen) if chosen else None
