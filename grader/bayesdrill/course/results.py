"""The one result model. Grades, feedback, the report and every file for an LMS are made from it."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from typing import Literal

import msgspec

from bayesdrill.basics.language import Lang
from bayesdrill.intake.events import Override
from bayesdrill.intake.hand_ins import Box, ScanDoubt, ScannedPage
from bayesdrill.intake.histories import Doubt
from bayesdrill.marking.marker import Mark

Status = Literal["graded", "missing", "needs_review", "error", "excused"]
Hold = Literal["page_missing", "key_was_out"]


class Unread(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something that the student sent and the grader could not use: a line of their answer file, or a whole file."""

    text: str  # the line, or the file's path and what it is
    in_portuguese: str = ""  # the same, where it has words of ours
    sha256: str = ""  # of a whole file
    crop: Box | None = None  # the part's own place in it, if it is the picture of a scanned page
    doubt: ScanDoubt | None = None  # and why a person must read it there

    def text_in(self, lang: Lang) -> str:
        return self.in_portuguese if lang == "pt" and self.in_portuguese else self.text


class PartResult(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    label: str
    name: str
    mark: Mark
    max_points: Fraction
    override: Override | None = None
    overruled: Mark | None = None  # the grader's own, where a person gave other points
    beside: tuple[Unread, ...] = ()  # what may hold this part's answer
    hold: Hold | None = None  # why it waits, where neither its answer nor what is beside it shows that
    is_bonus: bool = False  # its points count, but not towards the maximum
    is_given: bool = False  # everyone gets its points

    @property
    def points(self) -> Fraction:
        return self.mark.credit * self.max_points

    @property
    def text(self) -> str:
        """The answer as it was marked: what a person read it as, or else what was typed."""
        read_as = self.override.read_as if self.override else None
        return self.mark.typed if read_as is None else read_as

    @property
    def crops(self) -> list[Unread]:
        """Its own place on each scanned page, if a person has to read it there."""
        return [unread for unread in self.beside if unread.crop]

    @property
    def files_beside(self) -> tuple[str, ...]:
        return tuple(unread.sha256 for unread in self.beside if unread.sha256)

    @property
    def waits(self) -> bool:
        return self.mark.waits and self.max_points > 0


class ExerciseResult(msgspec.Struct, frozen=True, kw_only=True):
    number: int
    exercise: str
    parts: tuple[PartResult, ...]

    @property
    def points(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction(0))

    @property
    def max_points(self) -> Fraction:
        return sum((part.max_points for part in self.parts if not part.is_bonus), Fraction(0))


class Grade(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A student's result without its parts."""

    student: str
    status: Status
    max_score: Fraction
    score: Fraction | None = None  # after any penalty; the points so far when a review is due
    days_late: int = 0
    sent: datetime | None = None  # this and `due` are kept for late work
    due: datetime | None = None
    penalty: Fraction = Fraction(0)  # the points that lateness cost
    concerns: tuple[str, ...] = ()  # for the instructor alone, since they may name classmates' files
    doubts: tuple[Doubt, ...] = ()  # behind those concerns that are about no one part
    errors: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()  # the labels of the parts that a person must mark
    sheet: str = ""  # the name of the one that was marked against
    edition: int = 1
    used: tuple[str, ...] = ()  # the hashes of the files that were marked
    to_see: tuple[str, ...] = ()  # and of those that wait for a person
    last_final: Fraction | None = None  # the score that it had before it came to wait
    inputs: str = ""  # a hash of all that it was worked out from; empty if another try may give other marks

    @property
    def final_score(self) -> Fraction | None:
        """The score that may go to an LMS."""
        return self.score if self.status == "graded" else None


class StudentResult(Grade, frozen=True, kw_only=True):
    exercises: tuple[ExerciseResult, ...] = ()  # empty when there was nothing to mark
    pages: tuple[tuple[str, ScannedPage], ...] = ()  # those that were scanned, each with the hash of its picture

    @property
    def parts(self) -> Iterator[PartResult]:
        return (part for exercise in self.exercises for part in exercise.parts)


def rounded(points: Fraction | None, places: int = 4) -> int | float | None:
    """Points as they are written in files."""
    if points is None:
        return None
    near = round(points, places)
    return near.numerator if near.denominator == 1 else float(near)
