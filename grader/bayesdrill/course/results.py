"""The one result model. Grades, feedback, the report and every file for an LMS are made from it."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from typing import Literal

import msgspec

from bayesdrill.marking.marker import Mark

Status = Literal["graded", "missing", "needs_review", "error"]


class Override(msgspec.Struct, frozen=True):
    """A person's decision on one part: its credit, or else how its text should be read."""

    student: str
    label: str
    answer: str  # what the student had handed in for the part when it was decided
    reason: str
    at: datetime
    credit: Fraction | None = None
    read_as: str | None = None

    @property
    def is_withdrawal(self) -> bool:
        return self.credit is None and self.read_as is None


class PartResult(msgspec.Struct, frozen=True, omit_defaults=True):
    label: str
    name: str
    mark: Mark
    max_points: Fraction
    override: Override | None = None

    @property
    def points(self) -> Fraction:
        return self.mark.credit * self.max_points

    @property
    def waits(self) -> bool:
        return self.mark.waits and self.max_points > 0


class ExerciseResult(msgspec.Struct, frozen=True):
    number: int
    exercise: str
    parts: tuple[PartResult, ...]

    @property
    def points(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction(0))

    @property
    def max_points(self) -> Fraction:
        return sum((part.max_points for part in self.parts), Fraction(0))


class StudentResult(msgspec.Struct, frozen=True, omit_defaults=True):
    student: str
    status: Status
    max_score: Fraction
    score: Fraction | None = None  # after any penalty; the points so far when a review is due
    exercises: tuple[ExerciseResult, ...] = ()  # empty when there was nothing to mark
    days_late: int = 0
    penalty: Fraction = Fraction(0)  # the points that lateness cost
    concerns: tuple[str, ...] = ()  # for the instructor alone, since they may name classmates' files
    errors: tuple[str, ...] = ()
    attempt: str = ""  # a hash of the work that was marked

    @property
    def parts(self) -> Iterator[PartResult]:
        return (part for exercise in self.exercises for part in exercise.parts)

    @property
    def final_score(self) -> Fraction | None:
        """The score that may go to an LMS."""
        return self.score if self.status == "graded" else None


def rounded(points: Fraction | None, places: int = 4) -> int | float | None:
    """Points as they are written in files."""
    if points is None:
        return None
    near = round(points, places)
    return near.numerator if near.denominator == 1 else float(near)
