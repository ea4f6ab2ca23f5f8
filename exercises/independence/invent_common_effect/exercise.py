"""Inventing a joint table in which X and Y are independent, but dependent given Z."""

from collections.abc import Iterator
from random import Random
from typing import Self

from sympy import Expr, Rational

from bayesdrill.authoring import (
    Chance,
    Condition,
    Exercise,
    ListOf,
    Probability,
    Reason,
    Sample,
    decimal,
    distractor,
    example,
    mistake,
    part,
)

from ...shared.cells import (
    CELLS,
    JOINT_TABLE,
    Table,
    chance_of,
    each_y_given_x,
    is_a_distribution,
    total,
    x_given_each_y,
    y_given_each_x,
)

# The tenths of P(Z = 1) when none, one or both of X and Y are 1.
EITHER_SUFFICES = (2, 8, 8)
BOTH_NEEDED = (2, 2, 8)
NO_EFFECT = (2, 2, 2)


class InventCommonEffect(Exercise):
    level = "intermediate"
    minutes = 15

    story: str
    x_chance: Chance
    y_chance: Chance
    together: bool  # whether, given Z = 1, Y = 1 must make X = 1 likelier

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            story=rng.choice(("admission", "breakdown", "restaurant")),
            x_chance=decimal(rng, "0.15", "0.85", step="0.05"),
            y_chance=decimal(rng, "0.1", "0.9", step="0.1"),
            together=rng.random() < 0.5,
        )

    def multiplied_out(self, tenths: tuple[int, int, int]) -> Table:
        """P(X) P(Y) P(Z | X, Y)."""
        return [
            chance_of(x, self.x_chance) * chance_of(y, self.y_chance) * chance_of(z, Rational(tenths[x + y], 10))
            for z, x, y in CELLS
        ]

    def conditions(self, joint: Table) -> Iterator[Condition]:
        yield from is_a_distribution(joint)
        yield Condition("x_chance", total(joint, x=1) == self.x_chance, found=total(joint, x=1))
        yield Condition("y_chance", total(joint, y=1) == self.y_chance, found=total(joint, y=1))
        with_y, without_y = x_given_each_y(joint)
        yield Condition("independent", with_y == without_y, with_y=with_y, without_y=without_y)
        with_y, without_y = x_given_each_y(joint, z=1)
        yield Condition("dependent_given", with_y != without_y, found=with_y)
        yield Condition("direction", bool(with_y > without_y) == self.together, with_y=with_y, without_y=without_y)

    @part(JOINT_TABLE, weight=5)
    def joint(self) -> Sample:
        return example(self.conditions, [self.multiplied_out(BOTH_NEEDED if self.together else EITHER_SUFFICES)])

    @part(ListOf(Probability()), weight=2)
    def conditionals(self) -> tuple[Expr, Expr]:
        return x_given_each_y(self.joint, z=1)

    @part(Reason(("selection", "influence", "always_so", "smaller_total")))
    def why(self) -> str:
        return "selection"

    @mistake(joint)
    def effect_does_not_mix(self) -> Sample:
        return self.joint.failing("dependent_given", self.multiplied_out(NO_EFFECT))

    @mistake(conditionals, must_show_in=())
    def inverted(self) -> tuple[Expr, Expr]:
        return each_y_given_x(self.joint, z=1)

    @mistake(conditionals, must_show_in=())
    def variables_swapped(self) -> tuple[Expr, Expr]:
        return y_given_each_x(self.joint, z=1)

    @mistake(conditionals)
    def effect_ignored(self) -> tuple[Expr, Expr]:
        return x_given_each_y(self.joint)

    influence = distractor(why)
    always_so = distractor(why)
    smaller_total = distractor(why)
