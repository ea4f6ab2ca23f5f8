"""Why scores are kept as logarithms, and how posteriors come back from them."""

from random import Random
from typing import Self

from sympy import Expr, Integer, Rational

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Count,
    Exercise,
    ListOf,
    LogScore,
    Probability,
    Real,
    decimal,
    mistake,
    part,
    require,
)

from ...shared.logarithms import LogBase, radix
from ...shared.prediction import Numbers

VANISHES = -324  # a double below 10 to this power is stored as 0


class LogScores(Exercise):
    level = "intermediate"
    minutes = 12

    story: str
    prior: Chance
    factors: tuple[Rational, ...]
    typical: Rational
    long_scores: tuple[Rational, ...]
    base: str

    @classmethod
    def draw(cls, rng: Random, *, base: LogBase = "e") -> Self:
        top = -decimal(rng, "1100", "1900", step="0.1")
        # The runner-up is close, so that three digits of the sum are enough for its logarithm.
        reach = {"2": 16, "e": 12, "10": 6}[str(base)]
        gaps = [0, Rational(rng.randint(2, reach), 10), Rational(rng.randint(reach + 1, 3 * reach), 10)]
        return cls(
            story=rng.choice(("news", "authors", "birds")),
            prior=decimal(rng, "0.15", "0.5", step="0.05"),
            factors=tuple(Rational(rng.randint(2, 9), 10**power) for power in rng.sample((2, 3, 4), 3)),
            typical=decimal(rng, "0.0011", "0.0095", step="0.0001"),
            long_scores=tuple(top - gap for gap in rng.sample(gaps, 3)),
            base=str(base),
        )

    def check(self) -> None:
        require(0.1 < eb.approximate(self.crossing) % 1 < 0.9, "the length would hang on a rounded logarithm")

    def base_used(self) -> str:
        return self.base

    @property
    def radix(self) -> int | None:
        return radix(self.base_used())

    @property
    def logs(self) -> Numbers:
        return tuple(eb.log(each, self.radix) for each in (self.prior, *self.factors))

    @property
    def crossing(self) -> Expr:
        return VANISHES * eb.log(10) / eb.log(self.typical)

    @part(LogScore, weight=3)
    def short(self) -> Expr:
        return eb.log_score(self.prior, self.factors, self.radix)

    short.mistakes(
        logs_multiplied=lambda s: eb.product(s.logs),
        no_prior=lambda s: eb.total(s.logs[1:]),
    )

    @part(Count, weight=2)
    def length(self) -> int:
        return int(eb.approximate(self.crossing)) + 1

    length.mistakes(
        bases_mixed=lambda s: int(VANISHES / eb.approximate(eb.log(s.typical))) + 1,
        rounded_down=lambda s: Integer(s.length - 1),
    )

    @part(ListOf(Real()), weight=2)
    def shifted(self) -> Numbers:
        return tuple(each - max(self.long_scores) for each in self.long_scores)

    shifted.mistakes(smallest_subtracted=lambda s: tuple(each - min(s.long_scores) for each in s.long_scores))

    @part(Real, weight=2)
    def total(self) -> Expr:
        return eb.total(eb.antilog(each, self.radix) for each in self.shifted)

    total.mistakes(largest_left_out=lambda s: s.total - 1)

    @part(ListOf(Probability()), weight=3)
    def posteriors(self) -> Numbers:
        return tuple(eb.posterior(eb.antilog(each, self.radix), self.total) for each in self.shifted)

    posteriors.mistakes(
        logs_normalised=lambda s: tuple(eb.normalise(s.long_scores)),
        unnormalised=lambda s: tuple(eb.antilog(each, s.radix) for each in s.shifted),
    )

    @part(Real)
    def excess(self) -> Expr:
        return eb.log(self.total, self.radix)

    excess.mistakes(logs_added=lambda s: eb.total(s.shifted))

    @mistake(base_used, must_show_in=[short])
    def other_base(self) -> str:
        return "10" if self.base == "e" else "e"
