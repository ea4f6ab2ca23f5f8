"""The autograder zip for Gradescope: two scripts, our wheel, and each student's frozen sheets under their e-mail."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from importlib import metadata

import msgspec
from msgspec.structs import replace

from bayesdrill.basics.archives import zipped
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.folders import TEMPLATES
from bayesdrill.basics.listing import abridged
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.course.grades.changes import drifts_of
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.sheet import FrozenSheet, sheet_name
from bayesdrill.course.storage.run import Handout, Header, Run
from bayesdrill.course.storage.store import Records, set_format
from bayesdrill.exports.gradescope.results import Visibility, fault
from bayesdrill.exports.outgoing import Export
from bayesdrill.exports.wheel import own_wheel
from bayesdrill.intake.amendments import in_force
from bayesdrill.intake.events import Assigned, Chosen, Event, KeysReleased, Override, Reissued
from bayesdrill.intake.students import Student

COURSE_FILE = "course.sqlite"
_SCRIPTS = ("setup.sh", "run_autograder")
_MOST_NAMED = 10


class Enrolled(msgspec.Struct, frozen=True, kw_only=True):
    """All that marking one student takes."""

    student: Student
    sheets: tuple[FrozenSheet, ...]  # each edition
    handout: Handout
    events: tuple[Event, ...]  # reissues, keys that went out, and the instructor's decisions
    files: tuple[str, ...]  # the hashes of those that the decisions were made on


class Course(msgspec.Struct, frozen=True, kw_only=True):
    header: Header  # without its secrets
    marks_shown: Visibility
    with_extensions: tuple[str, ...]  # their addresses: a key that they share stays back for them


def tables(connection: sqlite3.Connection) -> tuple[Records[Course], Records[Enrolled]]:
    """Those of the course's file. Students are under their `address`."""
    return Records(connection, "course", Course), Records(connection, "enrolled", Enrolled)


def address(email: str) -> str:
    return email.strip().casefold()


def autograder(
    classwork: Classwork, marks_shown: Visibility, *, accept: bool = False, progress: Progress = silently
) -> Export:
    """With `accept`, keys that today's code gives differently from those issued are taken as today's."""
    run = classwork.issued.run
    students = list(run.students.values())
    _require_emails(run, students)
    libraries = "".join(f"{name}\n" for name in _distributions(run.assignment.allow_libraries))
    assignments = [event for event in in_force(classwork.log) if isinstance(event, Assigned)]
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        course, enrolled = tables(connection)
        course.create()
        enrolled.create()
        set_format(connection)
        course["course"] = Course(
            header=replace(run.header, secret="", link_secret="", sources=()),
            marks_shown=marks_shown,
            with_extensions=tuple(address(it.email) for it in students if it.id in run.assignment.extensions),
        )
        for student in progress(students, len(students), "Checking keys"):
            standing = classwork.standing(student.id)
            enrolled[address(student.email)] = Enrolled(
                student=student,
                sheets=tuple(_todays_sheet(run, student, it, accept) for it in range(1, standing.edition + 1)),
                handout=classwork.issued.handouts.get(student.id, Handout()),
                events=tuple(sorted(_events_of(classwork, student.id, assignments), key=lambda event: event.serial)),
                files=tuple(file.sha256 for file in standing.files),
            )
        files = {COURSE_FILE: connection.serialize()}
    # Read as text, since a checkout on Windows may have given them line ends that bash refuses.
    files |= {name: (TEMPLATES / "gradescope" / name).read_text(encoding="utf-8").encode() for name in _SCRIPTS}
    files |= {"fallback.json": fault(run.assignment.language), "libraries.txt": libraries.encode()}
    files |= dict([own_wheel()]) | run.own_exercises()
    return Export(name="autograder.zip", content=zipped(files.items(), executable=_SCRIPTS), written=len(students))


def _require_emails(run: Run, students: list[Student]) -> None:
    mend = "Mend the roster's column 'email' and run `bayesdrill generate` again; no sheet will change."
    if without := [student.id for student in students if "@" not in student.email]:
        named = ", ".join(abridged(without, _MOST_NAMED, "..."))
        raise UserError(f"Gradescope knows students by e-mail, and there is none for {named}. {mend}", run.folder)
    owners: dict[str, str] = {}
    for student in students:
        if (first := owners.setdefault(address(student.email), student.id)) != student.id:
            raise UserError(f"{first} and {student.id} have the same e-mail. {mend}", run.folder)


def _todays_sheet(run: Run, student: Student, edition: int, accept: bool) -> FrozenSheet:
    """Nobody on Gradescope could accept a changed key, so that is settled here."""
    frozen = run.sheets[sheet_name(student.id, edition)]
    sheet = run.plan.sheet(student, frozen, edition)
    drifts = drifts_of(sheet, frozen)
    if not drifts:
        return frozen
    if not accept:
        drift = drifts[0]
        raise UserError(
            f"a key has changed: {drift.label} ({drift.exercise}) of {student.id} was issued as {drift.stored}, "
            f"and today is {drift.today}. To grade by today's keys, add --accept."
        )
    pairs = zip(frozen, sheet.problems, strict=True)
    return tuple(replace(stored, questions=problem.variant.freeze().questions) for stored, problem in pairs)


def _events_of(classwork: Classwork, student: str, assignments: list[Assigned]) -> Iterator[Event]:
    """What bears on a student's uploads. A file is known by its hash alone there."""
    for event in classwork.routing.histories[student]:
        if isinstance(event, Reissued | KeysReleased | Chosen | Override):
            yield event
    keys = {name for file in classwork.standing(student).files for name in (file.key, file.sha256)}
    for decision in assignments:
        if decision.file in keys:
            yield replace(decision, file=decision.file.partition("@")[0], reason="")


def _distributions(imports: tuple[str, ...]) -> list[str]:
    """The names under which the allowed libraries came from a package index."""
    owners = metadata.packages_distributions() if imports else {}
    for name in imports:
        # What was installed from a path or an address may have a namesake on the index.
        if name not in owners or any(metadata.distribution(each).read_text("direct_url.json") for each in owners[name]):
            raise UserError(f"allow_libraries: {name!r} must be installed here, from a package index, to be exported")
    return sorted({owner for name in imports for owner in owners[name]})
