"""The settings of an assignment that decide a mark."""

from fractions import Fraction
from typing import Literal

import msgspec

from bayesdrill.answers.verdicts import TOLERANCE

QuadScoring = Literal["strict", "abstain", "partial"]
ProgramScoring = Literal["groups", "all_or_nothing"]


class Rules(msgspec.Struct, frozen=True):
    tolerance: Fraction = TOLERANCE
    follow_through: Fraction = Fraction(1)  # the share of its points that sound work from an earlier slip earns
    quad_scoring: QuadScoring = "strict"
