"""What reading and judging an answer give back."""

from enum import StrEnum
from fractions import Fraction
from typing import Any

from msgspec import Struct

from bayesdrill.answers.causes import explain
from bayesdrill.basics.language import Lang

TOLERANCE = Fraction(1, 100)


class Verdict(StrEnum):
    RIGHT = "right"
    FOLLOW_THROUGH = "follow_through"
    PARTIAL = "partial"
    WRONG = "wrong"
    UNREADABLE = "unreadable"
    BLANK = "blank"
    NEEDS_REVIEW = "needs_review"
    ERROR = "error"


class Deferred(Struct, frozen=True):
    """A value that is built only when asked for, so that reading and judging need no sympy."""

    def build(self) -> Any:
        raise NotImplementedError


class Reading(Struct, frozen=True, kw_only=True):
    """How typed text was understood, with no key in sight.

    A hedge is readable, and has a cause but no value. A quad with open items is blank and has a value.
    """

    content: Any = None  # the value, or a `Deferred` of it
    read_as: str = ""
    blank: bool = False
    readable: bool = True
    rounded: bool = False
    cause: str | None = None
    message: str = ""
    entries: tuple["Reading", ...] = ()  # of a list
    steps: tuple["Reading", ...] = ()  # of the working that led to it

    @property
    def value(self) -> Any:
        return self.content.build() if isinstance(self.content, Deferred) else self.content


class Judgement(Struct, frozen=True):
    """The verdict on one answer. The message is for the student, and tells no key."""

    verdict: Verdict
    cause: str | None = None
    message: str = ""
    read_as: str = ""
    entries: tuple["Judgement", ...] = ()


NOTHING_TYPED = Reading(blank=True, readable=False)
LEFT_BLANK = ("-", "–", "—", "−")  # what a marker types for a part that the student left blank


def never_right(cause: str, read_as: str, lang: Lang, **details: object) -> Reading:
    """Text that is understood but commits to no one value."""
    return Reading(read_as=read_as, cause=cause, message=explain(cause, lang, **details))


def hedge(alternatives: list[str], lang: Lang) -> Reading:
    return never_right("hedge", (" ou " if lang == "pt" else " or ").join(alternatives), lang)
