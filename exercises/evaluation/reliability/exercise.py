"""A reliability diagram from binned forecasts: its gaps, their mean size and their direction."""

from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Exercise,
    Label,
    ListOf,
    Probability,
    Real,
    Reason,
    distractor,
    largest,
    part,
)

from ...shared.classifiers import TWO_CLASS_STORIES
from ...shared.prediction import Numbers
from ...shared.reasons import AsksWhy

# For each quarter of [0, 1]: the range of its mean forecast in per cent, and the direction in which one half lies.
BINS = ((14, 20, 1), (30, 37, 1), (63, 70, -1), (80, 86, -1))


class Reliability(Exercise):
    level = "intermediate"
    minutes = 12
    shares_stories = "two classes"

    story: str
    counts: tuple[int, ...]
    forecasts: tuple[Chance, ...]
    positives: tuple[int, ...]
    reason: AsksWhy = False

    @classmethod
    def draw(cls, rng: Random) -> Self:
        counts, overconfident = rng.sample((25, 40, 50, 100, 200), len(BINS)), rng.choice((1, -1))
        forecasts, positives = [], []
        for count, (low, high, inwards), gap in zip(counts, BINS, rng.sample(range(3, 12), len(BINS)), strict=True):
            forecast = rng.randint(low, high)
            forecasts.append(Rational(forecast, 100))
            positives.append(round(count * (forecast + overconfident * inwards * gap) / 100))
        story = rng.choice(TWO_CLASS_STORIES)
        return cls(story=story, counts=tuple(counts), forecasts=tuple(forecasts), positives=tuple(positives))

    @part(ListOf(Probability()), weight=3)
    def frequencies(self) -> Numbers:
        return tuple(map(eb.frequency, self.positives, self.counts))

    frequencies.mistakes(
        over_all_positives=lambda s: tuple(eb.normalise(s.positives)),
        accuracies=lambda s: (*(1 - frequency for frequency in s.frequencies[:2]), *s.frequencies[2:]),
    )

    @part(ListOf(Real()), weight=2)
    def gaps(self) -> Numbers:
        return tuple(map(eb.calibration_gap, self.forecasts, self.frequencies))

    gaps.mistakes(signs_reversed=lambda s: tuple(-gap for gap in s.gaps))

    @part(Probability, weight=3)
    def error(self) -> Expr:
        return eb.calibration_error(self.gaps, self.counts)

    error.mistakes(
        bins_unweighted=lambda s: eb.mean(map(abs, s.gaps)),
        gaps_cancelled=lambda s: abs(eb.weighted_average(s.gaps, s.counts)),
    )

    @part(Real, weight=2)
    def expected(self) -> Expr:
        return eb.dot(self.counts, self.forecasts)

    expected.mistakes(predicted_positives=lambda s: sum(s.counts[2:]))

    @part(Label(("over", "under")))
    def verdict(self) -> str:
        too_extreme = eb.total(self.gaps[2:]) - eb.total(self.gaps[:2])
        return largest({"over": too_extreme, "under": -too_extreme})

    verdict.mistakes(read_backwards=lambda s: "under" if s.verdict == "over" else "over")

    @part(Reason(("more_extreme", "less_extreme", "forecasts_higher", "forecasts_lower")))
    def why(self) -> str | None:
        reasons = {"over": "more_extreme", "under": "less_extreme"}
        return reasons[self.verdict] if self.reason else None

    forecasts_higher = distractor(why)
    forecasts_lower = distractor(why)
