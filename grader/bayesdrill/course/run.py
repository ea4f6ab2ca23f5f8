"""A run: the folder that holds one assignment's handouts, secrets, submissions and results."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import msgspec

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import relative_path, write_whole
from bayesdrill.course import store
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.entries import Workbook
from bayesdrill.course.intake import Fate, Parcel, Ruling, Stamp
from bayesdrill.course.results import Override, StudentResult
from bayesdrill.course.roster import Student
from bayesdrill.course.sheet import FrozenSheet, Plan, Sheet
from bayesdrill.course.store import Shelf


class Header(msgspec.Struct, frozen=True):
    id: str  # public: answer files name it
    secret: str
    assignment: Assignment
    sources: tuple[str, ...]  # where the assignment's file was: from the run's folder, and from the root


class Run:
    """Open one with `open_run`. Each shelf is a table of the run's file, keyed by student unless it says otherwise."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.handouts, self.private, self.results_folder = folder / "handouts", folder / "private", folder / "results"
        self._connection = connection
        self._header: Shelf[Header] = Shelf(connection, "header", Header)
        self.students: Shelf[Student] = Shelf(connection, "students", Student)
        self.sheets: Shelf[FrozenSheet] = Shelf(connection, "sheets", FrozenSheet)  # by student, or by spare's code
        self.seats: Shelf[str] = Shelf(connection, "seats", str)  # the code of the spare sheet that a student took
        self.parcels: Shelf[Parcel] = Shelf(connection, "parcels", Parcel)  # by fingerprint
        self.stamps: Shelf[tuple[Stamp, ...]] = Shelf(connection, "stamps", tuple[Stamp, ...])
        self._vouched: Shelf[int] = Shelf(connection, "vouched", int)
        self.rulings: Shelf[Ruling] = Shelf(connection, "rulings", Ruling)  # by serial number: a history
        self.overrides: Shelf[Override] = Shelf(connection, "overrides", Override)  # by serial number: a history
        self.workbooks: Shelf[Workbook] = Shelf(connection, "workbooks", Workbook)  # by serial number: a history
        self._graded: Shelf[int] = Shelf(connection, "graded", int)  # how much the last grading had to go by
        self.results: Shelf[StudentResult] = Shelf(connection, "results", StudentResult)
        self.ledger: Shelf[Fate] = Shelf(connection, "ledger", Fate)  # by serial number
        self.program_runs: Shelf[bytes] = Shelf(connection, "program_runs", bytes)  # a cache, by a hash of all inputs
        self.spare_keys: Shelf[list[Mapping[tuple[str, str, int], float]]] = Shelf(  # a cache, by exercise number
            connection, "spare_keys", list[dict[tuple[str, str, int], float]]
        )

    def transaction(self) -> AbstractContextManager[None]:
        return store.transaction(self._connection)

    @property
    def exists(self) -> bool:
        return store.holds_a_run(self._connection, database_of(self.folder))

    def create(self, header: Header) -> None:
        with self.transaction():
            for shelf in vars(self).values():
                if isinstance(shelf, Shelf):
                    shelf.create()
            store.stamp(self._connection)
            self._header["run"] = header

    @cached_property
    def header(self) -> Header:
        return self._header["run"]

    @property
    def assignment(self) -> Assignment:
        return self.header.assignment

    @cached_property
    def plan(self) -> Plan:
        """The stored assignment, with the run's own copies of the instructor's exercises."""
        return Plan(self.assignment, self.folder, self.private / "exercises", self.header.id)

    def source(self) -> Path | None:
        """The assignment's file, if it is still where it was."""
        return next((path for name in self.header.sources if (path := self.folder / name).is_file()), None)

    def adopt(self, plan: Plan, source: Path | None) -> None:
        """Take these settings, and this state of the instructor's own exercises, as the run's."""
        sources = self.header.sources if source is None else _ways_to(source, self.folder)
        self._header["run"] = self.header = msgspec.structs.replace(
            self.header, assignment=plan.assignment, sources=sources
        )
        vars(self).pop("plan", None)
        if plan.copies is None:
            for copy, content in self._copies_for(plan):
                write_whole(copy, content)

    def has_adopted(self, plan: Plan) -> bool:
        """Whether the last grading went by these settings and this state of the instructor's own exercises."""
        copied = (copy.is_file() and copy.read_bytes() == content for copy, content in self._copies_for(plan))
        return plan.assignment == self.assignment and (plan.copies is not None or all(copied))

    def _copies_for(self, plan: Plan) -> Iterator[tuple[Path, bytes]]:
        for number, entry in plan.own_entries():
            folder = self.private / "exercises" / str(number)
            if entry.path.is_file():
                yield folder / f"{entry.id}.toml", entry.path.read_bytes()
            for file in _files_of(entry.path):
                yield folder / entry.id / file.relative_to(entry.path), file.read_bytes()

    def student(self, wanted: str) -> Student:
        """A student by id, or an error that suggests the nearest."""
        if (student := self.students.get(wanted)) is None:
            raise UserError(f"no student has the id {wanted!r}.{suggest(wanted, self.students.keys())}")
        return student

    def frozen_sheet(self, student: str) -> FrozenSheet:
        """The sheet that a student answered: their own, or the spare that they took."""
        return self.sheets[self.seats.get(student) or student]

    def sheet(self, student: Student) -> Sheet:
        return self.plan.sheet(student, self.frozen_sheet(student.id))

    def note_graded(self) -> None:
        self._graded["records"] = self._records()

    def require_graded(self) -> None:
        """Refuse to pass on results that are older than something the run has received or been told."""
        if self._graded.get("records") != self._records():
            raise UserError(f"the results are not up to date: run `bayesdrill grade {self.folder}` first")

    def _records(self) -> int:
        # Each of these only grows, so their sum tells whether any did.
        shelves: list[Sized] = [self.students, self.parcels, self.workbooks, self.rulings, self.overrides]
        return sum(map(len, shelves))

    def rule(self, key: str, student: str, reason: str) -> None:
        self.rulings[str(len(self.rulings))] = Ruling(key, student, reason, datetime.now(UTC), len(self.parcels))

    def receive(self, parcels: Iterable[Parcel]) -> dict[str, str]:
        """Store those that are new. Returns the origins of all, by fingerprint."""
        batch, now, origins = len(self.parcels) + 1, datetime.now(UTC), {}
        with self.transaction():
            for parcel in parcels:
                origins[parcel.fingerprint] = parcel.origin
                self.parcels.add({parcel.fingerprint: msgspec.structs.replace(parcel, batch=batch, received_at=now)})
        return origins

    def vouch(self) -> None:
        """Take all that has come so far as on time, where nothing gives its hour."""
        self._vouched["batch"] = len(self.parcels)

    @property
    def last_vouched_batch(self) -> int:
        return self._vouched.get("batch") or -1

    def override(self, decisions: Iterable[Override]) -> None:
        first = len(self.overrides)
        self.overrides.add((str(serial), decision) for serial, decision in enumerate(decisions, first))

    def standing_overrides(self) -> dict[str, dict[str, Override]]:
        """The last decision on each part, by student and label."""
        standing: dict[str, dict[str, Override]] = {}
        for decision in self.overrides.values():
            standing.setdefault(decision.student, {})[decision.label] = decision
            if decision.is_withdrawal:
                del standing[decision.student][decision.label]
        return standing


def database_of(folder: Path) -> Path:
    return folder / "private" / "run.sqlite"


@contextmanager
def open_run(folder: Path, *, create: bool = False) -> Iterator[Run]:
    """The run in `folder`, to this process alone. With `create`, it may be one that does not exist yet."""
    database = database_of(folder)
    fresh = [path for path in (folder, database.parent, database) if not path.exists()]
    if fresh and not create:
        raise UserError("this is no run: give the folder that `bayesdrill generate -o` made", folder)
    try:
        make_private(database.parent)
        database.touch(mode=0o600)
        with _alone_in(database.parent), closing(store.connect(database)) as connection:
            run = Run(folder, connection)
            if not create and not run.exists:
                raise UserError("`bayesdrill generate` did not finish here: run it again", folder)
            try:
                yield run
            except BaseException:
                if database.parent in fresh and not run.exists:
                    shutil.rmtree(database.parent, ignore_errors=True)
                    with suppress(OSError):
                        folder.rmdir()
                raise
    except sqlite3.Error as error:
        raise UserError(f"{error}. What was stored before is unchanged.", database) from error


@contextmanager
def _alone_in(private: Path) -> Iterator[None]:
    """SQLite's own lock works on every system, and ends with the process however that ends."""
    with closing(store.connect(private / "lock")) as lock:
        lock.execute("PRAGMA busy_timeout = 0")
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            print("Waiting for another bayesdrill command to finish with this run...", file=sys.stderr)
            lock.execute("PRAGMA busy_timeout = 3600000").execute("BEGIN EXCLUSIVE")
        yield


def make_private(folder: Path) -> None:
    """Make a folder that only its owner can read and that git ignores."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    if folder.stat().st_mode & 0o077:  # as after unpacking a zip
        folder.chmod(0o700)
    if not (folder / ".gitignore").exists():
        write_whole(folder / ".gitignore", "*\n")


def _ways_to(source: Path, folder: Path) -> tuple[str, ...]:
    absolute = source.resolve()
    relative = relative_path(absolute, folder)
    return (relative, str(absolute)) if relative else (str(absolute),)


def _files_of(exercise: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(exercise):
        # A run or an environment that is kept inside the exercise's folder is no part of it.
        subfolders[:] = [
            name for name in subfolders if name[0] not in "._" and not database_of(Path(folder, name)).exists()
        ]
        yield from (Path(folder, name) for name in names if not name.startswith("."))
