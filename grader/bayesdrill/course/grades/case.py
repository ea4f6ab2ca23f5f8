"""What goes into the marking of one student."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import msgspec

from bayesdrill.course.sheet import FrozenSheet
from bayesdrill.intake.events import Override
from bayesdrill.intake.histories import Doubt, OwnFile
from bayesdrill.intake.weighing import Contender
from bayesdrill.marking.marker import Mark

ProgramMarks = Mapping[int, Mapping[str, Mark]]  # by the exercise's number, then the part's letter


class Case(msgspec.Struct, frozen=True, kw_only=True):
    """All that a student's result depends on, besides the settings and the sheets."""

    student: str
    edition: int
    sheet: str  # the name of the one that they hold
    contenders: tuple[Contender, ...]
    sheets: tuple[str, ...]  # and of the one that each contender answers
    doubts: tuple[Doubt, ...]
    unread: tuple[OwnFile, ...]
    overrides: tuple[Override, ...]
    given_away: tuple[tuple[str, ...], ...] = ()  # for each contender, the labels whose keys were out by then
    is_excused: bool = False
    due: datetime | None = None  # where a contender is late


class Job(msgspec.Struct, frozen=True, kw_only=True):
    """A case, with what was fetched or run for it."""

    case: Case
    sheets: Mapping[str, FrozenSheet]  # by name
    program_marks: Sequence[ProgramMarks]  # for each contender
    comments: Mapping[str, list[str]]  # the student's own, by the hash of their answer file
