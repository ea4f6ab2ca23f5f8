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


Box = tuple[float, float, float, float]  # left, top, right and bottom
# Why a person must read a part of a scanned page.
ScanDoubt = Literal[
    "written", "corrected", "several_marks", "unclear_mark", "not_found", "written_elsewhere", "scans_differ"
]


class ScannedPart(Struct, frozen=True, kw_only=True, omit_defaults=True):
    label: str
    box: Box  # in the pixels of the page's picture
    text: str = ""  # what its marks say, as it would be typed; empty if it is blank or in doubt
    doubt: ScanDoubt | None = None
    same_as: str = ""  # the hash of an earlier picture of this page, if that shows the same ink here


class ScannedPage(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What was read on one page of a scan, when it came."""

    note: str = ""  # what it is, unless it is a page of an answer sheet; it completes "The page ..."
    paper: str = ""  # the same on all the pages of one printed paper; empty if it has no code of this run
    sheet: str = ""  # the name of the one that the paper answers
    edition: int | None = None  # of that sheet, if it is a student's own
    number: int = 0  # in the answer sheet, from 1
    out_of: int = 0
    parts: tuple[ScannedPart, ...] = ()
    size: tuple[int, int] = (0, 0)  # of the picture that they are in
    is_aligned: bool = True  # if not, all of its parts are in doubt
    has_other_ink: bool = False  # between its fields
    is_blank: bool = False  # nothing at all is filled in


class ReceivedFile(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One file of a hand-in. The run keeps its bytes under `sha256`."""

    path: str  # parted by "/", from the given folder's own name on; a zip counts as a folder
    name: str  # as the student called it, without what a platform put before it
    sha256: str  # of the content, or of the name and the problem when the file was refused
    problem: str = ""  # why the file was refused
    litter: bool = False  # left by a system or a tool, and not by the student
    form: Form = "file"
    page: ScannedPage | None = None  # if it is the picture of a scanned page

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


class SentAt(Struct, frozen=True, tag="sent at"):
    time: datetime  # with an offset, any offset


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
