"""Two words that are independent within each class, and dependent once the classes are mixed."""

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
    Reason,
    decimal,
    distractor,
    mistake,
    part,
    require_apart,
)

from ...shared.prediction import Numbers
from ...shared.reasons import AsksWhy

ROUNDING = Rational(1, 50)  # a change this small may come from rounded answers


class CommonCause(Exercise):
    minutes = 9

    story: str
    prior: Chance
    first_word: tuple[Chance, Chance]  # P(present | class), for each class
    second_word: tuple[Chance, Chance]
    reason: AsksWhy = False

    @classmethod
    def draw(cls, rng: Random) -> Self:
        def rates() -> tuple[Rational, Rational]:
            return decimal(rng, "0.45", "0.85", step="0.05"), decimal(rng, "0.04", "0.2", step="0.02")

        high, low = rates()
        return cls(
            story=rng.choice(("mail", "news", "reviews", "tickets")),
            prior=decimal(rng, "0.15", "0.45", step="0.05"),
            first_word=rates(),
            second_word=rng.choice(((high, low), (low, high))),
        )

    def check(self) -> None:
        require_apart(self.after_first, self.marginals[1])

    def mixed(self, in_each_class: Numbers) -> Expr:
        return eb.total_probability((self.prior, 1 - self.prior), in_each_class)

    @part(ListOf(Probability()), weight=3)
    def marginals(self) -> Numbers:
        return self.mixed(self.first_word), self.mixed(self.second_word)

    @part(ListOf(Probability()), weight=2)
    def within(self) -> Numbers:
        return tuple(map(eb.likelihood, zip(self.first_word, self.second_word, strict=True)))

    @part(Probability, weight=3)
    def both(self) -> Expr:
        return self.mixed(self.within)

    both.mistakes(
        product_of_marginals=lambda s: eb.product(s.marginals),
        one_class_only=lambda s: s.within[0],
    )

    @part(Probability, weight=2)
    def after_first(self) -> Expr:
        return eb.conditional(self.both, self.marginals[0])

    after_first.mistakes(taken_as_independent=lambda s: s.marginals[1])

    @part(Label(("rises", "falls", "same")))
    def effect(self) -> str:
        change = self.after_first - self.marginals[1]
        if abs(change) <= ROUNDING * self.marginals[1]:
            return "same"
        return "rises" if change > 0 else "falls"

    effect.mistakes(no_effect=lambda s: "same")

    @part(Probability)
    def class_known(self) -> Expr:
        return self.second_word[0]

    class_known.mistakes(both_words=lambda s: s.within[0])

    @mistake(mixed, must_show_in=[marginals])
    def plain_average(self, in_each_class: Numbers) -> Expr:
        return eb.mean(in_each_class)

    @mistake(within, must_show_in=())
    def words_added(self) -> Numbers:
        return tuple(map(eb.total, zip(self.first_word, self.second_word, strict=True)))

    @part(Reason(("points_to_commoner", "points_to_rarer", "independent_anyway", "words_attract", "words_repel")))
    def why(self) -> str | None:
        reasons = {"rises": "points_to_commoner", "falls": "points_to_rarer", "same": "independent_anyway"}
        return reasons[self.effect] if self.reason else None

    words_attract = distractor(why)
    words_repel = distractor(why)
