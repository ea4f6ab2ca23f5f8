"""A run: the folder that holds one assignment's handouts, secrets, submissions and results."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path

import msgspec

from bayesdrill.authoring.bank import Entry
from bayesdrill.basics.archives import files_in
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import relative_path, write_whole
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.reviewer import reviewers_language
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.results import Grade, StudentResult
from bayesdrill.course.sheet import FrozenSheet, Plan, Sheet, sheet_name
from bayesdrill.course.storage import store
from bayesdrill.course.storage.log import Log, ReceivedBytes
from bayesdrill.course.storage.outlooks import Outlook, Round
from bayesdrill.course.storage.store import Records
from bayesdrill.intake.contents import Contents
from bayesdrill.intake.events import KeysReleased, TimeTold
from bayesdrill.intake.students import Student
from bayesdrill.platforms.paper.entries import Workbook
from bayesdrill.platforms.scans.forms import Form

_NO_SUCH_STUDENT = Phrase("no student has the id {id!r}.", "nenhum estudante tem a matrícula {id!r}.")
_NOT_GRADED = Phrase(
    "the results are not up to date: run `bayesdrill grade {run}` first",
    "os resultados estão desatualizados: execute antes `bayesdrill grade {run}`",
)


class Header(msgspec.Struct, frozen=True, kw_only=True):
    id: str  # public: answer files name it
    secret: str  # gives every student's numbers; the instructor may have chosen it
    link_secret: str  # gives the published links and signs the entry workbook; always random
    assignment: Assignment
    sources: tuple[str, ...] = ()  # where the assignment's file was: from the run's folder, and from the root
    copies: dict[str, str] = {}  # see copies.py: where each was written, and a hash of the rules that it has


class Handout(msgspec.Struct, frozen=True, kw_only=True):
    """What a student has been given."""

    terms: str = ""  # a hash of the settings that their sheet prints
    files: frozenset[str] = frozenset()  # the hash of every file, in every version
    comments: frozenset[int] = frozenset()  # a hash of each comment in their answer file


class LastGrading(msgspec.Struct, frozen=True, kw_only=True):
    serial: int  # of the last event that it went by
    students: int
    code: str  # a hash of bayesdrill itself
    grounds: str  # and of the settings, exercises and roster


class Run:
    """Open one with `open_run`. Each table is keyed by student, unless it says otherwise."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.handouts_folder = folder / "handouts"
        self.private = folder / "private"
        self.results_folder = folder / "results"
        self.paper_folder = self.private / "paper"
        self._connection = connection

        # What was issued, and what came back.
        self._header: Records[Header] = Records(connection, "header", Header)
        self.students: Records[Student] = Records(connection, "students", Student)
        self.sheets: Records[FrozenSheet] = Records(connection, "sheets", FrozenSheet)  # by `sheet_name`
        self.handouts: Records[Handout] = Records(connection, "handouts", Handout)
        self.log = Log(connection)
        self.files = ReceivedBytes(connection)
        self.workbooks: Records[Workbook] = Records(connection, "workbooks", Workbook)  # by number: a history
        self.seats: Records[str] = Records(connection, "seats", str)  # the code of the paper that a student took
        self.forms: Records[Form] = Records(connection, "forms", Form)  # every answer sheet printed, by its code

        # The grades as they were last accepted.
        self.results: Records[StudentResult] = Records(connection, "results", StudentResult)
        self._last_grading: Records[LastGrading] = Records(connection, "last_grading", LastGrading)
        self.unaccepted_times: Records[TimeTold] = Records(connection, "unaccepted_times", TimeTold)  # by number

        # Of the class server.
        self.collected: Records[datetime] = Records(connection, "collected", datetime)  # by its key in the mailbox
        self.accounts: Records[str] = Records(connection, "accounts", str)  # the student who has an LMS's account
        self.outlooks: Records[Outlook] = Records(connection, "outlooks", Outlook, is_a_cache=True)
        self.rounds: Records[Round] = Records(connection, "rounds", Round, is_a_cache=True)  # the clerk's last

        # What can be worked out again. Each is described where it is filled.
        self.contents: Records[Contents] = Records(connection, "contents", Contents, is_a_cache=True)
        self.program_runs: Records[bytes] = Records(connection, "program_runs", bytes, is_a_cache=True)
        self.extracts: Records[bytes] = Records(connection, "extracts", bytes, is_a_cache=True)
        self.pages: Records[str] = Records(connection, "pages", str, is_a_cache=True)
        self.spare_keys: Records[list[dict[tuple[str, str, int], float]]] = Records(
            connection, "spare_keys", list[dict[tuple[str, str, int], float]], is_a_cache=True
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with store.transaction(self._connection):
                yield
        except BaseException:
            self.log.forget_what_was_read()
            raise

    @property
    def exists(self) -> bool:
        return bool(store.format_of(self._connection, database_of(self.folder)))

    def create(self, header: Header) -> None:
        with self.transaction():
            for table in (*vars(self).values(), self.log.records, self.files.records):
                if isinstance(table, Records):
                    table.create()
            store.set_format(self._connection)
            self._header["run"] = header

    @cached_property
    def header(self) -> Header:
        return self._header["run"]

    @property
    def assignment(self) -> Assignment:
        return self.header.assignment

    @property
    def review_language(self) -> Lang:
        """Of what is said to a marker. Exercises, and all that a student may read, stay in the assignment's."""
        return reviewers_language(default=self.assignment.language)

    @property
    def is_printed(self) -> bool:
        """Whether it is an exam on paper. One with no answer sheet has no forms, and a restored one has no folder."""
        return self.paper_folder.is_dir() or len(self.forms) > 0

    @cached_property
    def plan(self) -> Plan:
        """The stored assignment, with the run's own copies of the instructor's exercises."""
        return self.plan_with(self.assignment)

    def plan_with(self, assignment: Assignment) -> Plan:
        return Plan(assignment=assignment, folder=self.folder, copies=self.private / "exercises", run=self.header.id)

    def source(self) -> Path | None:
        """The assignment's file, if it is still where it was."""
        paths = (self.folder / name for name in self.header.sources)
        return next((path for path in paths if path.is_file()), None)

    def adopt(self, plan: Plan, source: Path | None) -> None:
        """Take these settings, and this state of the instructor's own exercises, as the run's."""
        sources = self.header.sources if source is None else _ways_to(source, self.folder)
        self.amend_header(assignment=plan.assignment, sources=sources)
        vars(self).pop("plan", None)
        for original, copy in self._stale_copies(plan):
            write_whole(copy, original.read_bytes())

    def amend_header(self, **changes: object) -> None:
        self._header["run"] = self.header = msgspec.structs.replace(self.header, **changes)

    def edited_files(self, plan: Plan) -> Iterator[Path]:
        """The files of the instructor's own exercises that differ from the run's copies."""
        return (original for original, _ in self._stale_copies(plan))

    def _stale_copies(self, plan: Plan) -> Iterator[tuple[Path, Path]]:
        for original, copy in self.copies_for(plan):
            if not copy.is_file() or copy.read_bytes() != original.read_bytes():
                yield original, copy

    def copies_for(self, plan: Plan) -> Iterator[tuple[Path, Path]]:
        """Each file of the instructor's own exercises, and where the run keeps its copy."""
        for number, entry in plan.own_entries():
            folder = self.private / "exercises" / str(number)
            if entry.path.is_file():
                yield entry.path, folder / f"{entry.id}.toml"
                yield from ((file, folder / file.relative_to(entry.folder)) for file in _pictures_of(entry))
            for file in _files_of(entry.path):
                yield file, folder / entry.id / file.relative_to(entry.path)

    def own_exercises(self) -> dict[str, bytes]:
        """The run's copies of the instructor's exercises, by their places in its private folder."""
        return files_in(self.private / "exercises", "exercises")

    def student(self, wanted: str) -> Student:
        """A student by id, or an error that suggests the nearest."""
        student = self.students.get(wanted)
        if student is None:
            lang = self.review_language
            raise UserError(_NO_SUCH_STUDENT(lang, id=wanted) + suggest(wanted, self.students, lang))
        return student

    def edition_of(self, student: str) -> int:
        edition = 1
        while sheet_name(student, edition + 1) in self.sheets:
            edition += 1
        return edition

    def own_sheet(self, student: str) -> tuple[FrozenSheet, int]:
        """The sheet that a student now holds, and its edition."""
        edition = self.edition_of(student)
        return self.sheets[sheet_name(student, edition)], edition

    def marked_sheet(self, grade: Grade) -> Sheet:
        """The sheet that a result is about: the student's own, an earlier edition, or a paper that they took."""
        return self.plan.sheet(self.students[grade.student], self.sheets[grade.sheet], grade.edition)

    def grades(self) -> dict[str, Grade]:
        return dict(self.results.read_as(Grade).items())

    @property
    def last_grading(self) -> LastGrading | None:
        return self._last_grading.get("run")

    @last_grading.setter
    def last_grading(self, grading: LastGrading) -> None:
        self._last_grading["run"] = grading

    def require_graded(self) -> None:
        """Refuse to pass on results that are older than something the run has received or been told."""
        last = self.last_grading
        news = self.log.events[last.serial :] if last else []
        if not last or last.students != len(self.students) or not all(isinstance(it, KeysReleased) for it in news):
            raise UserError(_NOT_GRADED(self.review_language, run=self.folder))


def database_of(folder: Path) -> Path:
    return folder / "private" / "run.sqlite"


def _ways_to(source: Path, folder: Path) -> tuple[str, ...]:
    absolute = source.resolve()
    relative = relative_path(absolute, folder)
    return (relative, str(absolute)) if relative else (str(absolute),)


def _pictures_of(entry: Entry) -> Iterator[Path]:
    for picture in entry.pictures():
        with suppress(UserError):  # a run that was issued without it is still graded
            yield picture.file(entry.folder)


def _files_of(exercise: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(exercise):
        # A run or an environment that is kept inside the exercise's folder is no part of it.
        subfolders[:] = sorted(
            name for name in subfolders if name[0] not in "._" and not database_of(Path(folder, name)).exists()
        )
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))
