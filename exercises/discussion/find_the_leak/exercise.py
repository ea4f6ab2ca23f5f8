"""Where a described pipeline lets its test data, or the answer, into training. Each story has its own leak."""

from random import Random
from typing import Self

from bayesdrill.authoring import OpenQuestion


class FindTheLeak(OpenQuestion):
    level = "intermediate"
    minutes = 12

    story: str
    cases: int
    folds: int
    reported: int  # balanced accuracy, in per cent
    in_use: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            story=rng.choice(("genes", "claims", "voices", "loans")),
            cases=rng.randrange(60, 121, 10),
            folds=rng.choice((5, 10)),
            reported=rng.randint(88, 96),
            in_use=rng.randint(56, 68),
        )
