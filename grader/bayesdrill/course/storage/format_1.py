"""Opening a run of format 1, which kept parcels, times and decisions apart. It becomes one log, or stays as it was."""

import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bayesdrill.course.assignment import Assignment
from bayesdrill.course.grades.classwork import Classwork, IssuedClass
from bayesdrill.course.issue.handouts import printed_terms, with_files_on_disk
from bayesdrill.course.policy import closing_time
from bayesdrill.course.results import StudentResult
from bayesdrill.course.storage import store
from bayesdrill.course.storage.run import Header, LastGrading, Run
from bayesdrill.intake.choices import choose_file
from bayesdrill.intake.events import Assigned, Event, KeysReleased, Override, Received, TimeTold, Vouched
from bayesdrill.intake.hand_ins import HandIn, Late, ReceivedFile, Sender, SentAt, Unknown
from bayesdrill.intake.tree import refused
from bayesdrill.platforms.collecting import postmarked
from bayesdrill.platforms.folders import plain_hand_ins
from bayesdrill.platforms.paper import entries as paper
from bayesdrill.platforms.platform import Postmark
from bayesdrill.platforms.registry import PLATFORMS

_TABLES = (
    *("header", "students", "sheets", "seats", "parcels", "stamps", "vouched", "rulings", "overrides", "workbooks"),
    *("graded", "results", "ledger", "program_runs", "spare_keys"),
)


class _Header(Struct):
    id: str
    secret: str
    assignment: Assignment
    sources: tuple[str, ...]


class _Sender(Struct):
    lms: str
    lms_id: str = ""
    name: str = ""
    email: str = ""
    student_id: str = ""
    partners: tuple["_Sender", ...] = ()


class _File(Struct):
    path: str
    content: bytes
    sha256: str
    problem: str | None = None
    clutter: bool = False


class _Parcel(Struct):
    origin: str
    files: tuple[_File, ...]
    received_at: datetime
    sender: _Sender | None = None
    sent_at: datetime | None = None
    late: bool = False
    batch: int = 0  # one more than the number of parcels that had come before its command


class _Stamp(Struct):
    files: frozenset[str]
    batch: int
    late: bool
    time: datetime
    zone: str = ""  # empty for the hour of grading, which format 1 took for a time of sending


class _Ruling(Struct):
    file: str
    student: str
    at: datetime
    reason: str = ""


class _Override(Struct):
    student: str
    label: str
    answer: str
    reason: str
    at: datetime
    credit: Fraction | None = None
    read_as: str | None = None


def migrate(folder: Path, connection: sqlite3.Connection) -> None:
    with store.transaction(connection):
        for table in _TABLES:
            connection.execute(f"ALTER TABLE {table} RENAME TO format_1_{table}")
        try:
            _Migration(folder, connection).carry_over()
        except msgspec.DecodeError as error:
            raise store.DamagedRecordError(f"a record of format 1 cannot be read ({error})") from error
        for table in _TABLES:
            connection.execute(f"DROP TABLE format_1_{table}")


class _Migration:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._run = run = Run(folder, connection)
        (old,) = self._values("header", _Header)
        # The links that were published came from the secret, and must go on working.
        header = Header(
            id=old.id, secret=old.secret, link_secret=old.secret, assignment=old.assignment, sources=old.sources
        )
        run.create(header)
        for table in ("students", "sheets", "seats", "workbooks", "spare_keys"):
            getattr(run, table).update_encoded(self._encoded(table))
        self._issued = IssuedClass(run)

    def carry_over(self) -> None:
        run = self._run
        for student in run.students:
            # Format 1 could print a wrong deadline, so `generate` writes such a sheet again.
            terms = "" if run.assignment.deadline else printed_terms(run.assignment, student, 1)
            run.handouts[student] = with_files_on_disk(run, student, terms)

        for event in sorted(self._history(), key=lambda event: event.at):
            self._log(event)
        run.log.append(list(self._times()))
        run.results.update(self._results())
        run.log.append(list(self._keys_that_went_out()))

        counted = ("students", "parcels", "workbooks", "rulings", "overrides")
        was_up_to_date = list(self._values("graded", int)) == [sum(len(list(self._encoded(it))) for it in counted)]
        if len(run.results):
            students = len(run.students) if was_up_to_date else 0
            run.last_grading = LastGrading(serial=len(run.log.events), students=students, code="", grounds="")

    def _encoded(self, table: str) -> Iterator[tuple[str, bytes]]:
        return iter(self._connection.execute(f"SELECT key, record FROM format_1_{table} ORDER BY place"))

    def _values(self, table: str, record: Any) -> Iterator[Any]:
        return (store.decoder(record).decode(encoded) for _, encoded in self._encoded(table))

    def _history(self) -> Iterator[Event]:
        yield from self._hand_ins()
        workbooks = list(self._run.workbooks.values())
        for count, workbook in enumerate(workbooks):
            before, after = paper.merged(workbooks[:count]), paper.merged(workbooks[: count + 1])
            for hand_in in paper.hand_ins(before, after, self._run.files.keep):
                yield Received(hand_in=hand_in, delivery=0, at=workbook.at)
        for ruling in self._values("rulings", _Ruling):
            yield Assigned(file=ruling.file, student=ruling.student, reason=ruling.reason, at=ruling.at)
        for override in self._values("overrides", _Override):
            yield Override(**msgspec.structs.asdict(override))

    def _hand_ins(self) -> Iterator[Received | Vouched]:
        vouched_up_to = next(self._values("vouched", int), 0)
        lying_loose: dict[str, ReceivedFile] = {}  # format 1 kept each file of a shared folder once, by itself
        for batch, parcels in groupby(self._values("parcels", _Parcel), key=lambda parcel: parcel.batch):
            hand_ins = []
            plain_files: dict[tuple[str, str], ReceivedFile] = {}
            for parcel in parcels:
                at, files = parcel.received_at, [self._file(file) for file in parcel.files]
                if parcel.sender:
                    hand_ins.append(_sent_through_an_lms(parcel, parcel.sender, files))
                    continue
                plain_files |= {(file.path, file.sha256): file for file in files}
                if len(files) == 1:
                    lying_loose[files[0].path] = files[0]
            folders = {file.folder for file in plain_files.values()}
            plain_files |= {(it.path, it.sha256): it for it in lying_loose.values() if it.folder in folders}
            hand_ins += plain_hand_ins(list(plain_files.values()), self._issued.directory, self._issued.examine)
            yield from (Received(hand_in=hand_in, delivery=batch, at=at) for hand_in in hand_ins)
            if batch <= vouched_up_to:
                yield Vouched(at=at)

    def _file(self, old: _File) -> ReceivedFile:
        name = old.path.rpartition("/")[2]
        file = ReceivedFile(path=old.path, name=name, sha256=old.sha256, problem=old.problem or "", litter=old.clutter)
        if not old.problem and self._run.files.keep(old.content) != old.sha256:
            raise store.DamagedRecordError(f"the stored {old.path} does not have its hash")
        return file

    def _log(self, event: Event) -> None:
        log = self._run.log
        log.append([event])
        if isinstance(event, Assigned) and event.student in self._issued.directory.students:
            # In format 1, saying whose a file was also chose its attempt.
            standing = Classwork(self._issued, self._run.assignment, log.events).standing(event.student)
            digest = event.file.partition("@")[0]
            if any(file.sha256 == digest for file in standing.files):
                choice = choose_file(event.student, standing, digest, reason=event.reason, at=event.at)
                log.append([choice] if choice else [])

    def _times(self) -> Iterator[TimeTold]:
        """Each stamp named the files that it was about, so it can be told after all else."""
        routing = Classwork(self._issued, self._run.assignment, self._run.log.events).routing
        received: dict[str, list[Received]] = {}
        for event in self._run.log.events:
            if isinstance(event, Received):
                for owner in routing.owners.get(event.serial, ()):
                    received.setdefault(owner, []).append(event)
        for student, encoded in self._encoded("stamps"):
            stamps: tuple[_Stamp, ...] = store.decoder(tuple[_Stamp, ...]).decode(encoded)
            for place, stamp in enumerate(stamp for stamp in stamps if stamp.zone):
                fitting = [event for event in received.get(student, ()) if self._is_about(stamp, event)]
                if fitting:
                    yield TimeTold(
                        who=Sender(platform="format 1", student_id=student),
                        time=stamp.time,
                        about=(fitting[0].serial,),
                        download=f"format 1, time {place}",  # each was a sending of its own
                        at=fitting[0].at,
                    )

    def _is_about(self, stamp: _Stamp, event: Received) -> bool:
        hashes = {file.sha256 for file in event.hand_in.files}
        is_late = isinstance(event.hand_in.timing, Late)
        has_them = stamp.files <= hashes or (hashes <= stamp.files and event.delivery == stamp.batch)
        return has_them and is_late == stamp.late

    def _results(self) -> Iterator[tuple[str, StudentResult]]:
        for result in self._values("results", StudentResult):
            waiting = tuple(part.label for part in result.parts if part.waits)
            yield result.student, replace(result, sheet=self._issued.sheet_for(result.student), waiting=waiting)

    def _keys_that_went_out(self) -> Iterator[KeysReleased]:
        """Format 1 kept no record. Each grading wrote feedback, with the keys from the first moment that it might."""
        run = self._run
        classwork = Classwork(self._issued, run.assignment, run.log.events)
        for result in run.results.values():
            page = run.results_folder / "feedback" / f"{result.student}.html"
            if page.is_file():
                had_keys = b'class="worked"' in page.read_bytes()
            else:
                had_keys = bool(result.exercises) and not result.concerns and run.assignment.feedback != "verdicts"
            # Keys came with a marked attempt, so not before the one that counts.
            standing = classwork.standing(result.student)
            marked = [file.since for contender in standing.contenders for file in contender.attempt.files]
            if had_keys and marked:
                at = run.log.events[max(marked) - 1].at
                if standing.due and run.assignment.feedback == "auto":
                    at = max(at, closing_time(run.assignment, standing.due))
                if at <= datetime.now(UTC):
                    yield KeysReleased(student=result.student, edition=1, into="feedback of format 1", at=at)


def _sent_through_an_lms(parcel: _Parcel, old: _Sender, files: list[ReceivedFile]) -> HandIn:
    """Today's platform reads the names again. Where it has no use for them, the stored sender stands."""
    timing = SentAt(parcel.sent_at) if parcel.sent_at else Late() if parcel.late else Unknown()
    mark = Postmark(sender=_sender(old), timing=timing)
    platform = next(platform for platform in PLATFORMS if platform.name == old.lms)
    for place, file in enumerate(files):
        entry = file.path.removeprefix(parcel.origin).lstrip("/").partition("/")[0]
        mark = platform.postmarks([refused(entry, "is only named")]).get(entry, mark)
        files[place] = postmarked(file, entry, mark)
    return HandIn(sender=mark.sender, files=tuple(files), timing=mark.timing, place=mark.place_in(parcel.origin))


def _sender(old: _Sender) -> Sender:
    return Sender(
        platform=old.lms,
        account=old.lms_id,
        name=old.name,
        email=old.email,
        student_id=old.student_id,
        partners=tuple(map(_sender, old.partners)),
    )
