"""Why a confident model may be badly calibrated. Each story has its own cause."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Chance, OpenQuestion, decimal


class ConfidentButWrong(OpenQuestion):
    level = "intermediate"
    minutes = 12

    story: str
    confidence: Chance
    flagged: int
    confirmed: int
    area: Chance

    @classmethod
    def draw(cls, rng: Random) -> Self:
        flagged = rng.randrange(200, 601, 50)
        return cls(
            story=rng.choice(("contracts", "screening", "minerals")),
            confidence=decimal(rng, "0.96", "0.99"),
            flagged=flagged,
            confirmed=int(flagged * decimal(rng, "0.62", "0.82", step="0.02")),
            area=decimal(rng, "0.86", "0.93"),
        )

    @cached_property
    def observed(self) -> Expr:
        return eb.frequency(self.confirmed, self.flagged)

    @cached_property
    def gap(self) -> Expr:
        return eb.calibration_gap(self.confidence, self.observed)

    @cached_property
    def errors_expected(self) -> Expr:
        return self.flagged * (1 - self.confidence)
