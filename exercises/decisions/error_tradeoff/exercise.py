"""Misses against false alarms as a cut moves between two class densities."""

from functools import cache, cached_property
from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Exercise,
    Label,
    ListOf,
    Probability,
    Real,
    decimal,
    mistake,
    part,
    require_apart,
    shown,
    smallest,
)

from ...shared.losses import LOSS_STORIES
from ...shared.prediction import Numbers

QUARTERS = 8  # the sheet's table of Phi goes up to z = 8/4


@cache
def tabulated(z: Rational) -> Rational:
    """Phi to four places, so that the key uses the numbers that the sheet shows."""
    return Rational(round(10_000 * float(eb.approximate(eb.normal_cdf(z)))), 10_000)


class ErrorTradeoff(Exercise):
    level = "intermediate"
    minutes = 15
    shares_stories = "losses"

    story: str
    family: str
    shapes: tuple[tuple[int, int], ...]  # positive, then negative: Beta's a and b, or mean and standard deviation
    cuts: tuple[Chance, ...]
    prior: Chance
    miss: int
    false_alarm: int

    @classmethod
    def draw(
        cls, rng: Random, *, family: Annotated[Literal["beta", "gaussian"], "the class densities"] = "beta"
    ) -> Self:
        if family == "beta":
            shapes = ((rng.randint(2, 5), 1), (1, rng.randint(2, 5)))
            cuts = [Rational(cut, 100) for cut in rng.sample(range(26, 75, 4), 2)]
        else:
            # Both cuts lie a whole number of quarter deviations from each mean, so the table has their areas.
            low, quarter, apart = rng.randint(50, 90), rng.randint(1, 4), rng.randint(6, 11)
            shapes = ((low + apart * quarter, 4 * quarter), (low, 4 * quarter))
            steps = range(max(1, apart - QUARTERS), min(QUARTERS, apart - 1) + 1)
            cuts = [Rational(low + step * quarter) for step in rng.sample(steps, 2)]
        false_alarm = rng.randrange(20, 151, 10)
        return cls(
            story=rng.choice(LOSS_STORIES),
            family=family,
            shapes=shapes,
            cuts=tuple(cuts),
            prior=decimal(rng, "0.05", "0.3"),
            miss=rng.randrange(2 * false_alarm, 9 * false_alarm, 10),
            false_alarm=false_alarm,
        )

    def check(self) -> None:
        require_apart(self.cost, self.moved_cost)

    @shown
    def phi(self) -> dict[Rational, Rational]:
        return {z: tabulated(z) for z in (Rational(step, 4) for step in range(1, QUARTERS + 1))}

    @cached_property
    def classes(self) -> list[eb.Beta | eb.Normal]:
        return [eb.Beta(a, b) if self.family == "beta" else eb.Normal(a, b * b) for a, b in self.shapes]

    def rates(self, cut: Rational) -> eb.ErrorRates:
        if self.family == "gaussian":
            below, others_below = (tabulated((cut - mean) / deviation) for mean, deviation in self.shapes)
            return eb.ErrorRates(below, 1 - others_below)
        return eb.error_rates(cut, positive=self.classes[0], negative=self.classes[1])

    def misses_at(self, cut: Rational) -> Expr:
        return self.rates(cut).miss

    def false_alarms_at(self, cut: Rational) -> Expr:
        return self.rates(cut).false_alarm

    def priced(self, *rates: Expr) -> Expr:
        return eb.expected_cost(self.prior, rates[0], rates[1], self.miss, self.false_alarm)

    @shown
    def span(self) -> tuple[int, int]:
        """The scores that the figure shows."""
        if self.family == "beta":
            return 0, 1
        (high, high_deviation), (low, low_deviation) = self.shapes
        return low - 3 * low_deviation, high + 3 * high_deviation

    @part(Probability, weight=2)
    def miss_rate(self) -> Expr:
        return self.misses_at(self.cuts[0])

    @part(Probability, weight=2)
    def false_alarm_rate(self) -> Expr:
        return self.false_alarms_at(self.cuts[0])

    @part(Real, weight=3)
    def cost(self) -> Expr:
        return self.priced(self.miss_rate, self.false_alarm_rate)

    @part(ListOf(Probability()), weight=2)
    def moved_rates(self) -> Numbers:
        return self.misses_at(self.cuts[1]), self.false_alarms_at(self.cuts[1])

    @part(Real, weight=2)
    def moved_cost(self) -> Expr:
        return self.priced(*self.moved_rates)

    @part(Label(("keep", "move")))
    def choice(self) -> str:
        return smallest({"keep": self.cost, "move": self.moved_cost})

    choice.mistakes(fewer_misses=lambda s: smallest({"keep": s.miss_rate, "move": s.moved_rates[0]}))

    @mistake(misses_at, must_show_in=[miss_rate])
    def hit_rate(self, cut: Rational) -> Expr:
        return 1 - self.misses_at(cut)

    @mistake(misses_at, must_show_in=[miss_rate])
    def density_for_area(self, cut: Rational) -> Expr:
        return self.classes[0].density(cut)

    @mistake(misses_at, must_show_in=[miss_rate])
    def joint_for_rate(self, cut: Rational) -> Expr:
        return self.prior * self.misses_at(cut)

    @mistake(false_alarms_at, same_as=hit_rate, must_show_in=[false_alarm_rate])
    def specificity(self, cut: Rational) -> Expr:
        return 1 - self.false_alarms_at(cut)

    @mistake(false_alarms_at, must_show_in=[false_alarm_rate])
    def complement_of_misses(self, cut: Rational) -> Expr:
        return 1 - self.misses_at(cut)

    @mistake(priced, must_show_in=[cost])
    def priors_left_out(self, *rates: Expr) -> Expr:
        return eb.risk((self.miss, self.false_alarm), rates)

    @mistake(priced, must_show_in=[cost])
    def costs_swapped(self, *rates: Expr) -> Expr:
        return eb.expected_cost(self.prior, rates[0], rates[1], self.false_alarm, self.miss)

    @mistake(moved_rates, same_as=hit_rate)
    def other_tails(self) -> Numbers:
        return tuple(1 - rate for rate in self.moved_rates)
