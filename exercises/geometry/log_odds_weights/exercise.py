"""Bernoulli Naive Bayes as a linear classifier: its weights, its bias and a score."""

from random import Random
from typing import Self

from sympy import Expr, Rational, S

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
)

from ...shared.logarithms import LogBase, radix
from ...shared.planes import require_no_cancelling
from ...shared.prediction import CLASSES, Numbers, commoner, likelier

# Two features that speak for the first class, and one against.
COMMON, RARE = ("0.45", "0.85"), ("0.1", "0.35")


class LogOddsWeights(Exercise):
    level = "intermediate"
    minutes = 12

    story: str
    prior: Chance
    if_first: tuple[Chance, ...]
    if_second: tuple[Chance, ...]
    x: tuple[int, ...]
    base: str

    @classmethod
    def draw(cls, rng: Random, *, base: LogBase = "e") -> Self:
        return cls(
            story=rng.choice(("mail", "clinic", "bank", "phone")),
            prior=decimal(rng, "0.15", "0.45", step="0.05"),
            if_first=tuple(decimal(rng, *span, step="0.05") for span in (COMMON, COMMON, RARE)),
            if_second=tuple(decimal(rng, *span, step="0.05") for span in (RARE, RARE, COMMON)),
            x=rng.choice(((1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 0, 1), (0, 1, 1))),
            base=str(base),
        )

    def check(self) -> None:
        require_no_cancelling(self.bias, self.radix)
        require_apart(self.posterior, S.Half)

    def base_used(self) -> str:
        return self.base

    @property
    def radix(self) -> int | None:
        return radix(self.base_used())

    @property
    def pairs(self) -> list[tuple[Rational, Rational]]:
        return list(zip(self.if_first, self.if_second, strict=True))

    @property
    def present_weights(self) -> list[Expr]:
        return [weight for weight, present in zip(self.weights, self.x, strict=True) if present]

    @part(ListOf(Real()), weight=4)
    def weights(self) -> Numbers:
        return tuple(eb.bernoulli_weight(p, q, self.radix) for p, q in self.pairs)

    @part(Real, weight=3)
    def bias(self) -> Expr:
        return eb.bernoulli_bias(self.prior, self.if_first, self.if_second, self.radix)

    @part(Real, weight=2)
    def score(self) -> Expr:
        return eb.linear_score(self.weights, self.bias, self.x)

    score.mistakes(
        bias_left_out=lambda s: eb.dot(s.weights, s.x),
        absent_subtracted=lambda s: eb.linear_score(s.weights, s.bias, [2 * present - 1 for present in s.x]),
    )

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.sigmoid(self.score, self.radix)

    posterior.mistakes(sign_lost=lambda s: 1 - s.posterior)

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    decision.mistakes(prior_decides=lambda s: commoner(s.prior))

    @mistake(weights)
    def presence_only(self) -> Numbers:
        return tuple(eb.log(eb.likelihood_ratio(p, q), self.radix) for p, q in self.pairs)

    @mistake(base_used, must_show_in=[weights])
    def other_base(self) -> str:
        return "10" if self.base == "e" else "e"

    @mistake(bias, same_as=presence_only)
    def absences_left_out(self) -> Expr:
        return eb.log_odds(self.prior, self.radix)

    @mistake(bias)
    def prior_left_out(self) -> Expr:
        return eb.bernoulli_bias(S.Half, self.if_first, self.if_second, self.radix)
