"""When the action of least risk is simply the most probable class."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import OpenQuestion, shown

CLASSES = range(3)


class WhenMapSuffices(OpenQuestion):
    level = "intermediate"
    minutes = 15

    story: str
    surcharge_on: str  # in the third class, the extra loss falls on "errors" or on "every_action"
    error: int
    surcharge: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        error = rng.randrange(10, 61, 5)
        return cls(
            story=rng.choice(("helpdesk", "garage", "crop", "recycling")),
            surcharge_on=rng.choice(("errors", "every_action")),
            error=error,
            surcharge=rng.randrange(error + 10, 201, 10),
        )

    @shown
    def loss(self) -> list[list[int]]:
        loss = [[self.error * (action != state) for state in CLASSES] for action in CLASSES]
        for action in CLASSES if self.surcharge_on == "every_action" else CLASSES[:-1]:
            loss[action][-1] += self.surcharge
        return loss

    @cached_property
    def example(self) -> tuple[Rational, ...]:
        """A posterior that favours the first class, narrowly enough for a surcharge on errors to overturn it."""
        return Rational(2, 5), Rational(3, 10), Rational(3, 10)

    @cached_property
    def risks(self) -> tuple[Expr, ...]:
        return tuple(eb.risks(self.loss, self.example))
