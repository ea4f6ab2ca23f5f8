"""An assignment's settings, as its TOML file gives them and as a run stores them."""

from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta

from bayesdrill.answers.rules import ProgramScoring, QuadScoring, Rules
from bayesdrill.basics.language import Lang
from bayesdrill.intake.terms import Zones

Share = Annotated[float, Meta(ge=0, le=1)]
MOST_EXERCISES = 99


@lru_cache(maxsize=256)  # the same few settings are read for every sheet
def exactly(number: float) -> Fraction:
    return Fraction(repr(number))


class Choice(msgspec.Struct, frozen=True):
    """An exercise of the bank by `id`, or the instructor's own by `path`."""

    id: str
    path: str = ""
    options: dict[str, Any] = {}
    givens: dict[str, Any] = {}
    as_written: bool = False  # whether the givens stand although fairness would refuse them

    @property
    def identity(self) -> bytes:
        """What it asks for, and nothing of where it stands."""
        return msgspec.json.encode((self.id, self.options, self.givens), order="sorted")


class Slot(msgspec.Struct, frozen=True):
    """One numbered exercise on the sheet. Each student gets one of its choices."""

    choices: tuple[Choice, ...]
    points: float
    drop: tuple[str, ...] = ()  # parts that no longer count, by letter or name
    full_credit: tuple[str, ...] = ()  # parts whose points go to all who hand in
    bonus: tuple[str, ...] | bool = ()  # parts that earn points beyond the maximum, or True for the whole exercise


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    title: Annotated[str, Meta(min_length=1, max_length=200)]
    language: Lang = "en"
    introduction: str = ""
    duration: Annotated[int, Meta(ge=1, le=10_000)] | None = None  # in minutes, printed in place of our estimate
    hints: bool = False
    tolerance: Annotated[float, Meta(ge=0, le=0.1)] = 0.01
    follow_through: Share = 1.0
    quad_scoring: QuadScoring = "strict"
    program_scoring: ProgramScoring = "groups"
    feedback: Literal["auto", "full", "verdicts"] = "auto"
    time_zone: str | None = None
    lms_time_zone: str | None = None  # in which the LMS writes its lists, if that is another
    opens: datetime | None = None  # before this, the class server shows no sheet
    deadline: datetime | None = None
    extensions: dict[str, datetime] = {}
    late_penalty: Share | None = None
    late_days: Annotated[int, Meta(ge=0, le=365)] | None = None
    attempts: Literal["last", "best"] = "last"
    tries: Annotated[int, Meta(ge=0, le=100)] = 0  # how often the class server checks each exercise beforehand
    allow_libraries: tuple[str, ...] = ()

    @property
    def rules(self) -> Rules:
        return Rules(
            tolerance=exactly(self.tolerance),
            follow_through=exactly(self.follow_through),
            quad_scoring=self.quad_scoring,
        )

    @property
    def zones(self) -> Zones:
        return Zones(
            course=ZoneInfo(self.time_zone) if self.time_zone else None,
            platform=ZoneInfo(self.lms_time_zone) if self.lms_time_zone else None,
        )

    def deadline_for(self, student: str) -> datetime | None:
        return self.extensions.get(student, self.deadline)

    def differing_from(self, other: "Settings") -> list[str]:
        return [name for name in Settings.__struct_fields__ if getattr(self, name) != getattr(other, name)]


class Assignment(Settings, frozen=True, kw_only=True):
    slots: tuple[Slot, ...]

    @property
    def identity(self) -> bytes:
        """What the sheets were drawn from. Every other setting may change after they are issued."""
        choices = [[choice.identity for choice in slot.choices] for slot in self.slots]
        return msgspec.json.encode((self.title, self.language, choices))


def names_part(names: tuple[str, ...] | bool, place: int, name: str) -> bool:
    """Whether a setting such as `drop` covers a part, by its letter or its name."""
    return names if isinstance(names, bool) else letter(place) in names or name in names


def letter(place: int) -> str:
    """The letter of an exercise's part, by its place from 0."""
    return chr(ord("a") + place)
