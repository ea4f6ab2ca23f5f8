"""Copied evidence breaks the naive assumption: the class survives, and a decision by threshold does not."""

from functools import cached_property

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Chance, OpenQuestion, between, decimal, drawn, one_of, require

CLEAR_GAP = Rational(1, 50)


class WrongButUseful(OpenQuestion):
    level = "intermediate"
    minutes = 15

    story: str = one_of("pump", "ward", "reviews", "orchard")
    copies: int = between(2, 4)
    rates: tuple[Chance, Chance] = drawn(
        lambda rng: (decimal(rng, "0.6", "0.9", step="0.05"), decimal(rng, "0.15", "0.4", step="0.05"))
    )
    cut: Chance = between("0.8", "0.95", step="0.05")

    def check(self) -> None:
        require(self.truth + CLEAR_GAP < self.cut < self.naive - CLEAR_GAP, "the copies would not change the action")

    @cached_property
    def truth(self) -> Expr:
        return eb.share(*self.rates)

    @cached_property
    def naive(self) -> Expr:
        return eb.share(*(eb.likelihood([rate] * self.copies) for rate in self.rates))
