"""What arrived, which a run stores for good, and what is made of it, which is worked out again at each grading."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Literal

import msgspec

from bayesdrill.answers.answer_file import AnswerFile
from bayesdrill.course.roster import Student

Outcome = Literal["used", "duplicate", "superseded", "review", "unmatched", "set_aside", "ignored"]


class Sender(msgspec.Struct, frozen=True):
    """Who sent a parcel, in the LMS's words."""

    lms: str  # "moodle", "canvas" or "gradescope"
    lms_id: str = ""  # Moodle's participant number or Canvas's user id
    name: str = ""
    email: str = ""
    student_id: str = ""  # the institution's id, which only Gradescope gives
    partners: tuple["Sender", ...] = ()


class ReceivedFile(msgspec.Struct, frozen=True):
    path: str  # parted by "/", from the given folder's own name on; a zip counts as a folder
    content: bytes
    sha256: str  # of the content, or of the name and the problem when the file was refused
    problem: str | None = None  # why the file was refused
    clutter: bool = False  # left by a system or a tool, and not by the student


class Parcel(msgspec.Struct, frozen=True):
    """Files that arrived together."""

    origin: str  # the folder that held them
    files: tuple[ReceivedFile, ...]
    sender: Sender | None = None
    sent_at: datetime | None = None
    late: bool = False  # the LMS's own flag
    fingerprint: str = ""  # equal for the same delivery collected twice
    batch: int = 0  # higher for what the run received later
    received_at: datetime | None = None


class Stamp(msgspec.Struct, frozen=True):
    """A time at which a student sent some files, where the download did not tell. The same files may have several."""

    files: frozenset[str]  # their hashes
    batch: int  # in which they came
    late: bool  # the LMS's flag on them
    time: datetime
    origin: str = ""  # the folder that held them; empty when they were not given again with the time
    rulings: int = 0  # how many had been made by then
    zone: str = ""  # in which the list of times was read


class Expected(msgspec.Struct, frozen=True):
    run: str
    students: Sequence[Student]
    labels: Collection[str]  # the parts that are answered in the answer file
    essays: Collection[str] = ()
    functions: Collection[str] = ()  # those that programs are asked to define
    own: Mapping[str, "Expected"] = {}  # by student: their own sheet may ask for less than all of these


class Ruling(msgspec.Struct, frozen=True):
    """A person's decision on whose attempt a file is. No student means that it is set aside."""

    file: str  # its key in the ledger, or its hash
    student: str
    reason: str = ""
    at: datetime | None = None
    batch: int = 0  # the last that had arrived: a ruling settles nothing about files that came after it


class Attempt(msgspec.Struct, frozen=True):
    answers: AnswerFile | None
    answer_path: str | None = None
    programs: dict[str, bytes] = {}
    sent_at: datetime | None = None
    late: bool = False
    sender: Sender | None = None
    answer_text: str = ""
    batch: int = 0  # the first that held this work
    received_at: datetime | None = None


class Concern(msgspec.Struct, frozen=True):
    """A reason for a person to look at a student's files."""

    code: str
    message: str
    files: tuple[str, ...] = ()  # their paths
    keys: tuple[str, ...] = ()  # what a ruling on each of them is filed under


class Fate(msgspec.Struct, frozen=True):
    """What became of one file."""

    path: str
    sha256: str
    student: str | None
    outcome: Outcome
    note: str = ""
    key: str = ""  # for a ruling on these bytes from this sender alone; one on `sha256` holds for every sender


class Attribution(msgspec.Struct, frozen=True):
    attempts: dict[str, Attempt]
    concerns: dict[str, list[Concern]]
    ledger: list[Fate]
    stamps: dict[str, tuple[Stamp, ...]] = {}  # all those of each student whose time was just told
