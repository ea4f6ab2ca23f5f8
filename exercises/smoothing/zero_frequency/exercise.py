"""One unseen value vetoes a class, and two leave no posterior at all, until the counts are smoothed."""

from functools import cached_property
from itertools import product
from random import Random
from typing import Annotated, Self

from sympy import Expr, Rational, S

import exactbayes as eb
from bayesdrill.authoring import Label, ListOf, Probability, mistake, part, require, shown

from ...shared.prediction import Numbers, WithPriors
from ...shared.tables import LEVELS, TABLE_STORIES, Row, draw_rows, fit

SIZES = LEVELS[:3]
QUERIES = {query: frozenset(enumerate(query)) for query in product(*map(range, SIZES))}
CELLS = frozenset().union(*QUERIES.values())  # every (feature, value)
TELLING_ALPHA = Rational(1, 4)  # below this, wrong ways to smooth differ from the right one by less than rounding
# What becomes of the first class's posterior, by whether each class has a zero.
OUTCOMES = {(True, False): "zero", (False, True): "one", (True, True): "undefined"}


def queries_with(rows: tuple[Row, ...], zeros: tuple[bool, bool]) -> list[Row]:
    """Queries with one unseen value in each class marked in `zeros`, and no value that both classes lack."""
    first, second = (CELLS.difference(*(enumerate(row) for row in rows if row[-1] == label)) for label in (0, 1))
    if zeros[0] > len(first - second) or zeros[1] > len(second - first):
        return []
    return [
        query
        for query, cells in QUERIES.items()
        if (len(cells & first), len(cells & second)) == zeros and not cells & first & second
    ]


class ZeroFrequency(WithPriors):
    minutes = 14
    shares_stories = "tables"

    story: str
    rows: tuple[Row, ...]
    query: tuple[int, ...]
    alpha: Rational

    @classmethod
    def draw(
        cls,
        rng: Random,
        *,
        alpha: Annotated[Rational, "the pseudo-count, above 0; the priors are never smoothed"] = S.One,
    ) -> Self:
        require(alpha > 0, "alpha must be above 0")
        zeros = rng.choice(list(OUTCOMES))
        while not (queries := queries_with(rows := draw_rows(rng, rng.randint(12, 16), len(SIZES)), zeros)):
            pass
        return cls(story=rng.choice(TABLE_STORIES), rows=rows, query=rng.choice(queries), alpha=alpha)

    @cached_property
    def estimates(self) -> list[list[eb.Estimate]]:
        model = fit(self.rows)
        return [[model.estimate(*cell, label) for cell in enumerate(self.query)] for label in (0, 1)]

    def smoothed(self, label: int, outcomes: tuple[int, ...] = SIZES) -> Numbers:
        """The counts are taken from the plain factors, so that a miscount is charged once."""
        factors, size = self.second_factors if label else self.first_factors, self.estimates[label][0].total
        return tuple(eb.lidstone(f * size, size, k, self.alpha) for f, k in zip(factors, outcomes, strict=True))

    def unsmoothed(self, label: int) -> Numbers:
        return tuple(estimate.value for estimate in self.estimates[label])

    @shown
    def sizes(self) -> tuple[int, ...]:
        """How many values each feature has."""
        return SIZES

    @property
    def added_below(self) -> Numbers:
        return tuple(self.alpha * size for size in SIZES)

    @part(ListOf(Probability()))
    def priors(self) -> Numbers:
        return tuple(eb.frequencies([own[0].total for own in self.estimates]))

    @part(ListOf(Probability()), weight=2)
    def first_factors(self) -> Numbers:
        return self.unsmoothed(0)

    @part(ListOf(Probability()), weight=2)
    def second_factors(self) -> Numbers:
        return self.unsmoothed(1)

    @part(Label(tuple(OUTCOMES.values())))
    def outcome(self) -> str:
        return OUTCOMES[0 in self.first_factors, 0 in self.second_factors]

    outcome.mistakes(zero_over_zero=lambda s: "zero" if s.outcome == "undefined" else None)

    @part(ListOf(Probability()), weight=2)
    def first_smoothed(self) -> Numbers:
        return self.smoothed(0)

    @part(ListOf(Probability()), weight=2)
    def second_smoothed(self) -> Numbers:
        return self.smoothed(1)

    @part(Probability, weight=3)
    def posterior(self) -> Expr:
        return eb.share(*self.scored(self.priors, self.first_smoothed, self.second_smoothed))

    posterior.mistakes(unnormalised=lambda s: eb.score(s.priors[0], s.first_smoothed))

    @mistake(smoothed, formerly=("first_zeros_only", "second_zeros_only"))
    def zeros_only(self, label: int) -> Numbers | None:
        pairs = zip(self.second_factors if label else self.first_factors, self.smoothed(label), strict=True)
        return tuple(plain or smoothed for plain, smoothed in pairs) if self.alpha >= TELLING_ALPHA else None

    @mistake(smoothed, formerly=("first_as_binary", "second_as_binary"))
    def as_binary(self, label: int) -> Numbers | None:
        return self.smoothed(label, (2, 2, 2)) if self.alpha >= TELLING_ALPHA else None

    @mistake(smoothed, must_show_in=())
    def one_pseudo_count(self, label: int) -> Numbers:
        return self.smoothed(label, (1, 1, 1))

    @mistake(smoothed, must_show_in=())
    def nothing_added_below(self, label: int) -> Numbers:
        factors, size = self.second_factors if label else self.first_factors, self.estimates[label][0].total
        return tuple(factor + self.alpha / size for factor in factors)

    @mistake(priors, must_show_in=())
    def equal_priors(self) -> Numbers:
        return tuple(eb.normalise((1, 1)))

    @mistake(unsmoothed, must_show_in=())
    def counts_over_all_rows(self, label: int) -> Numbers:
        return tuple(eb.frequency(estimate.count, len(self.rows)) for estimate in self.estimates[label])
