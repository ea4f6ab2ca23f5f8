"""A hand-in: what one sender delivered at one time. A platform makes it at the door, and it never changes."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

# How a file's bytes hold what the student wrote. An LMS makes a web page of its text box, and may put a title on it.
Form = Literal["file", "text box", "titled text box", "transcript"]


class Sender(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Who sent a hand-in, or whom a row of a list is about, in the platform's words."""

    platform: str = ""
    account: str = ""  # the platform's own number for them
    account_is_for_life: bool = False  # then a namesake with another number is somebody else
    name: str = ""  # empty under anonymous marking
    email: str = ""
    student_id: str = ""  # the institution's id
    login: str = ""
    partners: tuple["Sender", ...] = ()

    @property
    def identity(self) -> str:
        """What tells this sender from the platform's others."""
        return self.account or self.student_id or self.email or self.name


class ReceivedFile(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One file of a hand-in. The run keeps its bytes under `sha256`."""

    path: str  # parted by "/", from the given folder's own name on; a zip counts as a folder
    name: str  # as the student called it, without what a platform put before it
    sha256: str  # of the content, or of the name and the problem when the file was refused
    problem: str = ""  # why the file was refused
    litter: bool = False  # left by a system or a tool, and not by the student
    form: Form = "file"

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


class SentAt(Struct, frozen=True, tag="sent at"):
    time: datetime


class OnTime(Struct, frozen=True, tag="on time"):
    """The platform marks what is late, and has not marked this."""


class Late(Struct, frozen=True, tag="late"):
    """The platform says that it is late, but not by how much."""


class Unknown(Struct, frozen=True, tag="unknown"):
    """Nothing says when it was sent."""


class InClass(Struct, frozen=True, tag="in class"):
    """Written on paper at the exam: never late, and never sent after its keys."""


Timing = SentAt | OnTime | Late | Unknown | InClass


class HandIn(Struct, frozen=True, kw_only=True):
    sender: Sender | None
    files: tuple[ReceivedFile, ...]
    timing: Timing
    place: str = ""  # where it lay. If the same lies there at the next grading, it has not been sent again


class Transcript(Struct, frozen=True):
    """What a person typed in from one student's paper. An answer of "" is a part that the student left blank."""

    answers: dict[str, str]
    marked: tuple[str, ...]  # the parts that were given a mark
