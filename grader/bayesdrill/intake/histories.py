"""One student's history: their own events, with each file examined."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bayesdrill.basics.language import Said
from bayesdrill.intake.contents import Contents
from bayesdrill.intake.events import (
    Chosen,
    Excused,
    KeysReleased,
    Override,
    Received,
    Reissued,
    TimeTold,
    Vouched,
    Waived,
)
from bayesdrill.intake.hand_ins import ReceivedFile

DoubtCode = Literal[
    "unclear_owner",
    "wrong_header",
    "other_run",
    "old_sheet",
    "several_senders",
    "several_programs",
    "several_attempts",
    "left_blank",
    "nothing_filled_in",
    "unread",
    "came_later",
    "draft",
    "no_time",
    "no_late_policy",
    "not_in_the_download",
    "keys_were_out",
    "paper_and_file",
    "paper_incomplete",
    "was_excused",
    "other_paper",
    "blank_paper",
    "scan_and_workbook",
    "page_missing",
    "no_paper",
    "close_id",
]
Matters = Literal["always", "without work", "without programs", "with blanks", "with blanks or essays"]


class Doubt(Struct, frozen=True, kw_only=True):
    """Why a person must look before a student's grade is final."""

    code: DoubtCode
    message: str
    files: tuple[str, ...] = ()  # by hash
    cause: Said = Said()  # for the reviewer, where the code alone does not say it


class OwnFile(Struct, frozen=True, kw_only=True):
    """A received file that is one student's."""

    file: ReceivedFile
    key: str  # what a decision on these bytes from this sender is filed under
    contents: Contents
    since: int  # the serial from which it has been this student's
    assigned: int = 0  # the serial at which a person said that it is theirs, if no platform says who sent it
    set_aside: bool = False
    doubt: Doubt | None = None  # why it may not be marked until a person says so

    @property
    def sha256(self) -> str:
        return self.file.sha256

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def program(self) -> "OwnFile | None":
        """The file as a program, if it holds one: of a notebook that has answers too, the code alone."""
        if self.contents.holds_both:
            return replace(self, contents=replace(self.contents, kind="program", answers={}, rivals={}, strays=()))
        return self if self.contents.kind == "program" else None


class Arrival(Struct, frozen=True, kw_only=True):
    """A hand-in, or those of its files that are this student's."""

    received: Received
    files: tuple[OwnFile, ...]
    guessed_account: str = ""  # the sender's, if no id or address shows that it is this student's


class Mention(Struct, frozen=True, kw_only=True):
    """A file that is not this student's, and yet points to them."""

    doubt: Doubt
    matters: Matters


History = list[Arrival | Mention | TimeTold | KeysReleased | Reissued | Chosen | Vouched | Waived | Excused | Override]


def owner_in_doubt(file: OwnFile, cause: Said) -> Doubt:
    """`cause` completes "The file ..."."""
    return Doubt(code="unclear_owner", message=f"{file.path} {cause.en}", files=(file.sha256,), cause=cause)
