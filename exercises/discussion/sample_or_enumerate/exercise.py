"""When to sample a network instead of summing over it. Each story calls for another method."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import OpenQuestion


class SampleOrEnumerate(OpenQuestion):
    level = "advanced"
    minutes = 15

    story: str
    hidden: int
    rarity: int  # the evidence occurs once in so many cases
    wanted: int  # accepted samples

    @classmethod
    def draw(cls, rng: Random) -> Self:
        story = rng.choice(("boiler", "pipeline", "epidemic", "grid"))
        return cls(
            story=story,
            hidden=rng.randint(5, 10) if story == "boiler" else rng.randrange(120, 301, 10),
            rarity=rng.randint(3, 9) if story == "epidemic" else rng.randint(2, 9) * 10**7,
            wanted=rng.choice((400, 2500, 10_000)),
        )

    @cached_property
    def terms(self) -> Expr:
        """The products that enumeration adds up: every setting of the hidden nodes and the queried one."""
        return eb.product([2] * (self.hidden + 1))

    @cached_property
    def samples(self) -> Expr:
        return eb.samples_needed(self.wanted, eb.ratio(1, self.rarity))
