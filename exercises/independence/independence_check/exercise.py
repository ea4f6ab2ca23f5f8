"""Marginal and conditional independence, checked on a table: neither implies the other."""

from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Exercise, Label, ListOf, Probability, mistake, part, shown

from ...shared.prediction import Numbers

YES_OR_NO = Label(("yes", "no"))
EVENTS = ({"A": 1}, {"B": 1}, {"A": 1, "B": 1})
ROUNDING = Rational(1, 20)  # a gap this small between a joint and a product comes from rounded answers
CLEAR_GAP = Fraction(3, 20)

Tally = tuple[int, int, int, int]  # a group's size, and how many in it have A, B, and both


def gap(size: int, a: int, b: int, both: int) -> Fraction:
    return Fraction(abs(both * size - a * b), max(both * size, a * b))


def draw_tallies(rng: Random, marginally: bool, conditionally: bool) -> tuple[Tally, Tally]:
    """Two groups in which each equality either holds exactly or fails clearly."""
    while True:
        size = rng.choice((100, 200, 300, 400))
        sizes = (size, 500 - size)
        a, b = ([size * rng.randint(2, 8) // 10 for size in sizes] for _ in "AB")
        both = [a[group] * b[group] // sizes[group] for group in (0, 1)]
        if not conditionally:
            moved = rng.randrange(2)
            both[moved] += rng.choice((-1, 1)) * rng.randint(5, 40)
            if marginally:
                both[1 - moved] = sum(a) * sum(b) // 500 - both[moved]
        first, second = zip(sizes, a, b, both, strict=True)
        if min(cells(*first) + cells(*second)) < 3 or first[1] == first[2]:
            continue
        overall, *within = gap(500, sum(a), sum(b), sum(both)), gap(*first), gap(*second)
        clear = all(each == 0 or each > CLEAR_GAP for each in (overall, *within))
        if clear and (not overall, not any(within)) == (marginally, conditionally):
            return first, second


def cells(size: int, a: int, b: int, both: int) -> tuple[int, ...]:
    return both, a - both, b - both, size - a - b + both


def factorises(a: Expr, b: Expr, both: Expr) -> bool:
    return bool(abs(both - a * b) <= ROUNDING * both)


class IndependenceCheck(Exercise):
    level = "intermediate"
    minutes = 10

    story: str
    counts: tuple[tuple[int, ...], ...]  # for C = 1 and C = 0: the cases with (A, B) = 11, 10, 01 and 00

    @classmethod
    def draw(cls, rng: Random) -> Self:
        tallies = draw_tallies(rng, marginally=rng.random() < 0.5, conditionally=rng.random() < 0.5)
        story = rng.choice(("students", "shop", "farms", "hotel"))
        return cls(story=story, counts=tuple(cells(*tally) for tally in tallies))

    @cached_property
    def joint(self) -> eb.JointTable:
        return eb.JointTable.from_entries(dict.fromkeys("CAB", (1, 0)), (*self.counts[0], *self.counts[1]))

    def among(self, condition: dict[str, int]) -> Numbers:
        """P(A), P(B) and P(A, B), among the cases that meet a condition."""
        return tuple(self.joint.probability(event, condition) for event in EVENTS)

    @shown
    def group_sizes(self) -> list[int]:
        return [sum(column) for column in self.counts]

    @shown
    def size(self) -> int:
        return sum(self.group_sizes)

    def counted(self, groups: list[int]) -> list[list[int]]:
        """The counts that make up A, B and both, in the groups at these places."""
        return [[self.counts[group][row] for row in rows for group in groups] for rows in ((0, 1), (0, 2), (0,))]

    def cases_in(self, groups: list[int]) -> int:
        return sum(self.group_sizes[group] for group in groups)

    @part(ListOf(Probability()), weight=3)
    def overall(self) -> Numbers:
        return self.among({})

    @part(YES_OR_NO)
    def independent(self) -> str:
        return "yes" if factorises(*self.overall) else "no"

    independent.mistakes(taken_for_exclusive=lambda s: "no")

    @part(ListOf(Probability()), weight=3)
    def first_group(self) -> Numbers:
        return self.among({"C": 1})

    @part(ListOf(Probability()), weight=3)
    def second_group(self) -> Numbers:
        return self.among({"C": 0})

    @part(YES_OR_NO)
    def conditionally_independent(self) -> str:
        return "yes" if factorises(*self.first_group) and factorises(*self.second_group) else "no"

    @mistake(among, must_show_in=[overall])
    def product_assumed(self, condition: dict[str, int]) -> Numbers | None:
        a, b, both = self.among(condition)
        return None if factorises(a, b, both) else (a, b, a * b)

    @mistake(among, formerly=("first_over_all_cases", "second_over_all_cases"))
    def over_all_cases(self, condition: dict[str, int]) -> Numbers | None:
        return tuple(self.joint.probability(event | condition) for event in EVENTS) if condition else None

    @mistake(conditionally_independent)
    def one_group_suffices(self) -> str:
        return "yes" if factorises(*self.first_group) or factorises(*self.second_group) else "no"

    @mistake(conditionally_independent)
    def carried_over(self) -> str:
        return self.independent
