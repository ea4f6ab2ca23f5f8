"""The run's log: all that came and all that was decided, in one order. Every grade is worked out from it."""

from datetime import datetime
from fractions import Fraction

from msgspec import Struct

from bayesdrill.intake.hand_ins import HandIn, Sender


class Logged(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    at: datetime
    serial: int = 0  # its place in the log, from 1


class Received(Logged, frozen=True, kw_only=True):
    hand_in: HandIn
    delivery: int  # equal for the hand-ins that one command took in, and higher for later ones
    download: str = ""  # a hash of all that this command was given
    downloaded: datetime | None = None  # when the platform made that download, in a zone that it does not tell


class TimeTold(Logged, frozen=True, kw_only=True):
    """One row of a list of times. A time without a zone is read in the assignment's, at every grading."""

    who: Sender
    time: datetime | None  # None where the platform says that nothing was sent
    about: tuple[int, ...] = ()  # the serials of the hand-ins that it may be the time of
    download: str = ""  # in which those came with the list; empty when the list came without them
    downloaded: datetime | None = None  # and when the platform made it, as in `Received`
    draft: bool = False
    extension: datetime | None = None  # the student's own due date on the platform

    @property
    def by_platform(self) -> bool:
        """A platform's list tells of each new sending. The instructor's own corrects what was told before."""
        return bool(self.who.platform)


class KeysReleased(Logged, frozen=True, kw_only=True):
    """A student's keys were written into something that is meant for them."""

    student: str
    edition: int
    into: str
    sheet: str = ""  # the name of the one that the keys are of
    parts: tuple[str, ...] = ()  # the labels of those that were not held back; none where only a score went out


class Reissued(Logged, frozen=True, kw_only=True):
    """A student was given new numbers. Their first sheet is edition 1."""

    student: str
    edition: int
    reason: str


class Decided(Logged, frozen=True, kw_only=True):
    """A person's decision. It settles nothing about what comes after it."""

    reason: str = ""


class Assigned(Decided, frozen=True, kw_only=True):
    """Whose a file is. No student means that it is set aside."""

    file: str  # its key, or its bare hash, which holds for every sender
    student: str


class Chosen(Decided, frozen=True, kw_only=True):
    """Which files are a student's attempt. Of several answer files, the later one's answers go over the earlier's."""

    student: str
    files: tuple[str, ...]  # by hash
    passed_over: tuple[str, ...] = ()
    for_answers_only: tuple[str, ...] = ()  # those of the files that hold a program too, which does not count
    for_code_only: tuple[str, ...] = ()  # and the other way round


class Vouched(Decided, frozen=True, kw_only=True):
    """What has come with no time is on time: one student's work, or everyone's."""

    student: str = ""


class Waived(Decided, frozen=True, kw_only=True):
    """A student's grade need not wait for work that the run lacks: a paper, or what the platform lists."""

    student: str


class Excused(Decided, frozen=True, kw_only=True):
    """A student need not do this assignment. They get no grade, and the term leaves it out."""

    student: str


class Tick(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A line of a rubric that an answer meets."""

    line: int  # from 1
    share: Fraction  # of the part's points, for the whole line
    half: bool = False


class Override(Decided, frozen=True, kw_only=True):
    """A decision on one part: its credit, or else how its text should be read. With neither it is a withdrawal."""

    student: str
    label: str
    answer: str  # what the student had handed in for the part when it was decided
    credit: Fraction | None = None
    read_as: str | None = None
    seen: tuple[str, ...] = ()  # the hashes of the files that stood beside the part
    rubric: str = ""  # its id, where the credit is the sum of `ticks`
    ticks: tuple[Tick, ...] = ()
    without_work: bool = False  # nothing had been handed in, so it holds for nothing that comes later
    workbook: str = ""  # the mark of the review workbook that brought it

    @property
    def is_withdrawal(self) -> bool:
        return self.credit is None and self.read_as is None


class Reweighed(Decided, frozen=True, kw_only=True):
    """A rubric's line is worth another share, for all who meet it, whenever they were marked."""

    rubric: str
    line: int
    share: Fraction


class Undone(Decided, frozen=True, kw_only=True):
    """These decisions are as if they had never been made."""

    serials: tuple[int, ...]
    download: str = ""  # or the name of a zip or folder that is set aside, with these hand-ins and times


Decision = Assigned | Chosen | Vouched | Waived | Excused | Override | Reweighed | Undone
Event = Received | TimeTold | KeysReleased | Reissued | Decision
