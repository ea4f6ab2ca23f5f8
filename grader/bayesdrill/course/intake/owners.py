"""Whose each file of a parcel is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bayesdrill.coding.handout import EXAMPLES_MARK
from bayesdrill.coding.sources import Sources
from bayesdrill.course.intake.contents import Contents, examine, program_name
from bayesdrill.course.intake.directory import Directory, Ids
from bayesdrill.course.intake.downloads import own_name
from bayesdrill.course.intake.records import Concern, Expected, Fate, Outcome, Parcel, ReceivedFile, Ruling, Sender

_RETURN = re.compile(rb'^[ \t"]*return\b', re.MULTILINE)  # in a file of code, or in a notebook's JSON


@dataclass(eq=False)
class Item:
    """One received file on its way to a fate."""

    path: str
    sha256: str
    key: str
    contents: Contents
    program: bytes  # other files' bytes are let go, so that a class's photos are never in memory together
    parcel: str  # its fingerprint
    delivery: int | str  # equal for files that arrived together
    sender: Sender | None
    sent_at: datetime | None
    late: bool
    batch: int
    received_at: datetime | None
    parcel_batch: int  # later than `batch` when the same bytes came again among other files
    owner: str | None = None
    ruled: int = 0  # the place, counted from 1, of the ruling that gave it its owner
    settles: int = -1  # the last batch that this ruling knew of
    vouched: bool = False  # the LMS's sender is on the roster
    presumed: bool = False  # nothing names its owner; it only lies beside their answers
    barred: bool = False  # it may not be marked for its owner until a person says so
    doubts: list[tuple[str, Concern]] = field(default_factory=list)  # with the student whom each sends to review
    mentions: list[tuple[str, Concern]] = field(default_factory=list)  # the same, for students who have nothing else
    outcome: Outcome | None = None
    note: str = ""

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def name(self) -> str:
        return own_name(self.path.rpartition("/")[2])

    @cached_property
    def written(self) -> set[str]:
        """The functions that are more than stubs."""
        return Sources({program_name(self.name): self.program}).written()

    @cached_property
    def is_work(self) -> bool:
        """Whether a program is anything but an untouched starter or the public examples."""
        is_starter = b"NotImplementedError" in self.program and not (_RETURN.search(self.program) or self.written)
        return not is_starter and f"\n{EXAMPLES_MARK} = ".encode() not in self.program

    def concern(self, code: str, predicate: str) -> Concern:
        return Concern(code, f"{self.path} {predicate}", (self.path,), (self.key,))

    def doubt(self, students: Ids, code: str, predicate: str) -> None:
        self.doubts += [(student, self.concern(code, predicate)) for student in students]
        self.note = predicate

    def settle(self, outcome: Outcome, note: str = "") -> None:
        self.outcome, self.note = outcome, note

    def fate(self) -> Fate:
        outcome = self.outcome or ("review" if self.owner else "unmatched")
        return Fate(self.path, self.sha256, self.owner, outcome, self.note, self.key)


class Sorter:
    """Gives files their owners: a ruling decides, else the LMS, else the header, else an id in the path."""

    def __init__(self, expected: Expected, rulings: Iterable[Ruling]) -> None:
        self.expected = expected
        self.rulings = {ruling.file: (place, ruling) for place, ruling in enumerate(rulings, 1)}
        self.arrivals: dict[object, tuple[int, datetime | None]] = {}
        self.directory = Directory(expected.students)

    def sort(self, parcel: Parcel, number: int) -> list[Item]:
        senders, contradictory = self._senders(parcel.sender)
        items = [self._item(file, parcel, number) for file in parcel.files]
        open_items = [item for item in items if item.outcome is None]
        answer_files = [item for item in open_items if item.contents.answers]
        for item in open_items:
            item.vouched = bool(senders)
            if contradictory and not item.ruled:
                item.doubt(senders, "unclear_sender", f"has the LMS id of {senders[0]} and the name of {senders[-1]}")
        for item in answer_files:
            if not item.ruled and not contradictory:
                self._place_answers(item, senders)
        companions = {item.owner for item in answer_files}
        companion = companions.pop() if len(companions) == 1 else None
        reassigned = companion if any(item.ruled for item in answer_files) else None
        for item in open_items:
            if item.contents.answers or item.ruled:
                continue
            if reassigned and parcel.sender:
                item.owner, item.doubts = reassigned, []
            elif not contradictory:
                self._place_other(item, senders, companion)
        return items

    def _senders(self, sender: Sender | None) -> tuple[Ids, bool]:
        found = [self.directory.sent_by(person) for person in (sender, *sender.partners)] if sender else []
        return tuple(dict.fromkeys(one for ids, _ in found for one in ids)), any(clash for _, clash in found)

    def _item(self, file: ReceivedFile, parcel: Parcel, number: int) -> Item:
        sender = parcel.sender
        source = sender and (sender.lms_id or sender.student_id or sender.email or sender.name)
        key = f"{file.sha256}@{source or ','.join(self.directory.named_in(file.path))}"
        contents = Contents("opaque") if file.clutter else examine(file, self.expected.essays, self.expected.functions)
        if contents.kind == "program" and not self.expected.functions:
            contents = Contents("text", "is a program, and this assignment takes none")
        # The files of a shared folder are parcels of one, and still lie side by side.
        delivery = parcel.origin if sender is None and len(parcel.files) == 1 else number
        program = file.content if contents.kind == "program" else b""
        # A file that is collected again has not arrived again, unless its time or Canvas's number for it is new.
        upload = (key, parcel.sent_at, sender and sender.lms == "canvas" and file.path.removeprefix(parcel.origin))
        arrival = self.arrivals.setdefault(upload, (parcel.batch, parcel.received_at))
        postmark = (sender, parcel.sent_at, parcel.late)
        origin = (parcel.fingerprint, delivery, *postmark, *arrival, parcel.batch)
        item = Item(file.path, file.sha256, key, contents, program, *origin)
        place, ruling = self.rulings.get(key) or self.rulings.get(file.sha256) or (0, None)
        if file.clutter:
            item.settle("ignored", file.problem or "is the LMS's list of senders")
        elif ruling and not ruling.student:
            item.settle("set_aside", "was set aside by the instructor")
        elif ruling and ruling.student in self.directory.students:
            item.owner, item.ruled, item.settles = ruling.student, place, ruling.batch
        return item

    def _place_answers(self, item: Item, senders: Ids) -> None:
        answers = item.contents.answers
        assert answers is not None
        values = {conflict.label: [typed.text for typed in conflict.given] for conflict in answers.conflicts}
        headers = values.get("student", [answers.student] if answers.student else [])
        named = tuple(dict.fromkeys(found for value in headers for found in self.directory.in_header(value)))
        in_path = self.directory.named_in(item.path)
        if senders and named and not set(named) <= set(senders):
            item.owner, item.barred = senders[0] if len(senders) == 1 else None, True
            predicate = f"was sent by {' or '.join(senders)}, but its header names {' and '.join(named)}"
            item.doubt(senders, "sender_differs", predicate)
            item.mentions += [(student, item.concern("sender_differs", predicate)) for student in named]
        else:
            self._give(item, named or _narrowed(senders, in_path))
            if headers and not named:
                predicate = f"has a header that names {headers[0][:100]!r}, who is not on the roster"
                item.doubt(_narrowed(senders, in_path), "unknown_student", predicate)
            for student in _partners(item, senders) or self._owners_of_the_place(item, in_path):
                predicate = f"came under the name of {student}, but its header names {item.owner}"
                item.mentions.append((student, item.concern("header_differs", predicate)))
        if other := [run for run in values.get("run", [answers.run]) if run and not self._is_this_run(run)]:
            item.barred = True
            predicate = f"is for run {other[0][:100]!r}, and this is run {self.expected.run!r}"
            item.doubt((item.owner,) if item.owner else (), "other_run", predicate)

    def _place_other(self, item: Item, senders: Ids, companion: str | None) -> None:
        beside = (companion,) if companion else ()
        if senders:
            self._give(item, _narrowed(senders, beside or self.directory.named_in(item.path)))
        else:
            in_path = self.directory.named_in(item.path)
            self._give(item, self.directory.named_in(item.name) or beside or in_path)
            item.presumed = item.sender is None and not in_path

    def _give(self, item: Item, students: Ids) -> None:
        if len(students) == 1:
            item.owner = students[0]
        elif students:
            item.doubt(students, "unclear_owner", f"could belong to {' or '.join(students[:10])}")
        else:
            sender = f" (sent by {item.sender.name or item.sender.lms_id})" if item.sender else ""
            item.note = " and ".join(filter(None, [item.contents.description, f"fits nobody on the roster{sender}"]))

    def _owners_of_the_place(self, item: Item, in_path: Ids) -> Ids:
        """Students other than the owner after whom the file or its folder is plainly named."""
        if item.owner is None or item.owner in in_path:
            return ()
        names = {item.name.rpartition(".")[0], *(name.removesuffix(".zip") for name in item.folder.split("/"))}
        return tuple(student for student in in_path if student in names)

    def _is_this_run(self, value: str) -> bool:
        return self.expected.run.casefold() in (word.strip("\"'.,;") for word in value.casefold().split())


def _narrowed(senders: Ids, hints: Ids) -> Ids:
    """The senders, as far as hints tell namesakes or partners apart; the hints when the sender is unknown."""
    return tuple(student for student in senders if student in hints) or senders or hints


def _partners(item: Item, senders: Ids) -> Ids:
    in_a_group = item.owner and item.sender and item.sender.partners
    return tuple(student for student in senders if student != item.owner) if in_a_group else ()
