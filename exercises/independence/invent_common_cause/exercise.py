"""Inventing a joint table in which X and Y are dependent, but independent given Z."""

from collections.abc import Iterator
from itertools import product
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
    require,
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

EXTREMES = (Rational(1, 10), Rational(9, 10))


class InventCommonCause(Exercise):
    level = "intermediate"
    minutes = 15

    story: str
    cause: Chance  # P(Z = 1)
    x_with_cause: Chance  # P(X = 1 | Z = 1)
    y_without_cause: Chance  # P(Y = 1 | Z = 0)
    together: bool  # whether Y = 1 must make X = 1 likelier

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            story=rng.choice(("words", "symptoms", "basket")),
            cause=decimal(rng, "0.2", "0.8", step="0.05"),
            x_with_cause=decimal(rng, "0.2", "0.8", step="0.1"),
            y_without_cause=decimal(rng, "0.2", "0.8", step="0.1"),
            together=rng.random() < 0.5,
        )

    def check(self) -> None:
        require(2 * self.cause != 1, "the two values of Z are equally likely")

    def multiplied_out(self, x_without_cause: Expr, y_with_cause: Expr) -> Table:
        """P(Z) P(X | Z) P(Y | Z), from the two chances that the student is free to choose."""
        x_given, y_given = (x_without_cause, self.x_with_cause), (self.y_without_cause, y_with_cause)
        return [chance_of(z, self.cause) * chance_of(x, x_given[z]) * chance_of(y, y_given[z]) for z, x, y in CELLS]

    def conditions(self, joint: Table) -> Iterator[Condition]:
        yield from is_a_distribution(joint)
        cause = total(joint, z=1)
        yield Condition("cause", cause == self.cause, found=cause)
        x_with_cause = total(joint, z=1, x=1) / cause
        yield Condition("x_with_cause", x_with_cause == self.x_with_cause, found=x_with_cause)
        y_without_cause = total(joint, z=0, y=1) / (1 - cause)
        yield Condition("y_without_cause", y_without_cause == self.y_without_cause, found=y_without_cause)
        for z in (1, 0):
            with_y, without_y = x_given_each_y(joint, z)
            yield Condition("independent_given", with_y == without_y, z=z, with_y=with_y, without_y=without_y)
        with_y, without_y = x_given_each_y(joint)
        yield Condition("dependent", with_y != without_y, found=with_y)
        yield Condition("direction", bool(with_y > without_y) == self.together, with_y=with_y, without_y=without_y)

    @part(JOINT_TABLE, weight=5)
    def joint(self) -> Sample:
        return example(self.conditions, (self.multiplied_out(*free) for free in product(EXTREMES, repeat=2)))

    @part(ListOf(Probability()), weight=2)
    def conditionals(self) -> tuple[Expr, Expr]:
        return x_given_each_y(self.joint)

    @part(Reason(("through_the_cause", "direct_effect", "unequal_groups", "always_so")))
    def why(self) -> str:
        return "through_the_cause"

    @mistake(joint)
    def cause_changes_nothing(self) -> Sample:
        return self.joint.failing("dependent", self.multiplied_out(self.x_with_cause, self.y_without_cause))

    @mistake(conditionals, must_show_in=())
    def inverted(self) -> tuple[Expr, Expr]:
        return each_y_given_x(self.joint)

    @mistake(conditionals, must_show_in=())
    def variables_swapped(self) -> tuple[Expr, Expr]:
        return y_given_each_x(self.joint)

    @mistake(conditionals)
    def not_divided(self) -> list[Expr]:
        return [total(self.joint, x=1, y=y) for y in (1, 0)]

    direct_effect = distractor(why)
    unequal_groups = distractor(why)
    always_so = distractor(why)
