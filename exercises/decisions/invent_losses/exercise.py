"""Inventing a loss matrix under which the best decision is not the likeliest class."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import permutations
from random import Random
from typing import Self

from sympy import Expr, Rational

from bayesdrill.authoring import (
    Chances,
    Condition,
    Example,
    Exercise,
    ListOf,
    Real,
    Reason,
    Sample,
    distractor,
    distribution,
    example,
    mistake,
    part,
    require,
    shown,
)

CLASSES = (1, 2, 3)
ERRORS = tuple(permutations(CLASSES, 2))  # the class decided, and the true one
Losses = Sequence[Expr]  # one for each error


def transposed(losses: Losses) -> tuple[Expr, ...]:
    return tuple(losses[ERRORS.index((true, decided))] for decided, true in ERRORS)


class InventLosses(Exercise):
    level = "intermediate"
    minutes = 10

    story: str
    posterior: Chances
    best: int  # the class that must be decided
    likeliest_risk: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        posterior = distribution(rng, 3)
        require(len(set(posterior)) == 3 and min(posterior) >= Rational(1, 10), "two classes tie, or one is too rare")
        others = [label for label in CLASSES if posterior[label - 1] != max(posterior)]
        return cls(
            story=rng.choice(("plants", "tickets", "parts")),
            posterior=posterior,
            best=rng.choice(others),
            likeliest_risk=sum(rng.randint(5, 20) * posterior[label - 1] for label in others),
        )

    @shown
    def likeliest(self) -> int:
        return self.posterior.index(max(self.posterior)) + 1

    def terms(self, losses: Losses, decided: int) -> list[tuple[Expr, Expr]]:
        """Each loss that a decision may bring, with its probability."""
        errors = zip(ERRORS, losses, strict=True)
        return [(loss, self.posterior[true - 1]) for (row, true), loss in errors if row == decided]

    def risks_under(self, losses: Losses) -> list[Expr]:
        return [sum(loss * chance for loss, chance in self.terms(losses, decided)) for decided in CLASSES]

    def conditions(self, losses: Losses) -> Iterator[Condition]:
        yield Condition("positive", all(loss > 0 for loss in losses))
        risks = dict(zip(CLASSES, self.risks_under(losses), strict=True))
        yield Condition("likeliest_risk", risks[self.likeliest] == self.likeliest_risk, found=risks[self.likeliest])
        own = risks.pop(self.best)
        for rival, risk in risks.items():
            yield Condition("least", own < risk, own=own, rival=rival, risk=risk)

    def candidates(self) -> Iterator[Losses]:
        """The likeliest class's row is solved for its risk, in whole numbers if it can be."""
        first, second = (
            chance for label, chance in zip(CLASSES, self.posterior, strict=True) if label != self.likeliest
        )
        rows = [(loss, (self.likeliest_risk - loss * first) / second) for loss in range(1, 21)]
        for row in sorted(rows, key=lambda row: not row[1].is_Integer):
            chosen = {self.likeliest: row, self.best: (1, 2)}
            yield [loss for decided in CLASSES for loss in chosen.get(decided, (10, 10))]

    @cached_property
    def found(self) -> Sample:
        return example(self.conditions, self.candidates())

    @part(Example(tuple(f"L{decided}{true}" for decided, true in ERRORS), Real()), weight=5)
    def losses(self) -> Sample:
        return self.found

    @part(ListOf(Real()), weight=2)
    def risks(self) -> list[Expr]:
        return self.risks_under(self.losses)

    @part(Reason(("cheap_errors", "posterior_moves", "errs_less_often", "smallest_entry")))
    def why(self) -> str:
        return "cheap_errors"

    @mistake(losses)
    def matrix_transposed(self) -> Sample:
        return Sample(transposed(self.found), lambda losses: self.conditions(transposed(losses)))

    @mistake(risks, same_as=matrix_transposed)
    def columns_summed(self) -> list[Expr]:
        return self.risks_under(transposed(self.losses))

    posterior_moves = distractor(why)
    errs_less_often = distractor(why)
    smallest_entry = distractor(why)
