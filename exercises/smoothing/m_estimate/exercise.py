"""The m-estimate, with a uniform p, a given one, or the class prior."""

from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Chance, Probability, Real, decimal, mistake, part, require, shown, split

from ...shared.prediction import WithPriors

Source = Literal["uniform", "given", "prior"]


class MEstimate(WithPriors):
    minutes = 8

    story: str
    source: Source
    m: Rational
    stated_p: Chance
    first: tuple[int, ...]  # each class's count of every value; the first value is the one asked about
    second: tuple[int, ...]

    @classmethod
    def draw(
        cls,
        rng: Random,
        *,
        p: Annotated[Source, "1/k, a number that the statement gives, or the class prior"] = "uniform",
        m: Annotated[Rational | None, "the equivalent sample size; from 2 to 10 by default"] = None,
    ) -> Self:
        require(m is None or m > 0, "m must be positive")
        values = rng.randint(3, 6)
        return cls(
            story=rng.choice(("insurance", "orchard", "course")),
            source=p,
            m=Rational(rng.randint(2, 10)) if m is None else m,
            stated_p=decimal(rng, "0.1", "0.45", step="0.05"),
            first=split(rng, rng.randint(9, 24), values),
            second=(0, *split(rng, rng.randint(6, 20), values - 1)),
        )

    @property
    def priors(self) -> tuple[Expr, ...]:
        return tuple(eb.frequencies(self.sizes))

    @property
    def p(self) -> Expr:
        return self.stated_p if self.guess is None else self.guess

    @property
    def other_p(self) -> Expr:
        return 1 - self.p if self.source == "prior" else self.p

    def estimated(self, count: int, total: int, p: Expr) -> Expr:
        return eb.m_estimate(count, total, self.m, p)

    @shown
    def sizes(self) -> tuple[int, int]:
        return sum(self.first), sum(self.second)

    @part(Probability)
    def guess(self) -> Expr | None:
        if self.source == "given":
            return None
        return self.priors[0] if self.source == "prior" else Rational(1, len(self.first))

    guess.mistakes(
        one_over_classes=lambda s: Rational(1, 2),
        other_convention=lambda s: Rational(1, len(s.first)) if s.source == "prior" else s.priors[0],
    )

    @part(Probability, weight=2)
    def estimate(self) -> Expr:
        return self.estimated(self.first[0], sum(self.first), self.p)

    @part(Probability, weight=2)
    def unseen(self) -> Expr:
        return self.estimated(0, sum(self.second), self.other_p)

    unseen.mistakes(
        left_at_zero=lambda s: 0,
        other_class_p=lambda s: eb.m_estimate(0, sum(s.second), s.m, s.p) if s.source == "prior" else None,
    )

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return self.first_posterior(self.priors, (self.estimate, self.unseen))

    posterior.mistakes(unnormalised=lambda s: eb.score(s.priors[0], [s.estimate]))

    @part(Real)
    def total(self) -> Expr | None:
        if self.source != "prior":
            return None
        return eb.total(self.estimated(count, sum(self.first), self.p) for count in self.first)

    total.mistakes(assumed_one=lambda s: 1)

    @mistake(estimated, must_show_in=[estimate])
    def m_left_out_below(self, count: int, total: int, p: Expr) -> Expr:
        return (count + self.m * p) / total

    @mistake(estimated, must_show_in=[estimate])
    def p_for_mp(self, count: int, total: int, p: Expr) -> Expr | None:
        return None if self.m == 1 else (count + p) / (total + self.m)

    @mistake(estimated, must_show_in=[estimate])
    def m_for_mp(self, count: int, total: int, p: Expr) -> Expr:
        return eb.m_estimate(count, total, self.m, 1)
