"""The autograder zip for Gradescope: two scripts, our wheel, and each student's frozen sheet under their e-mail."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from importlib import metadata

import msgspec
from msgspec.structs import replace

from bayesdrill.authoring.variant import FrozenVariant
from bayesdrill.basics.archives import zipped
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.folders import TEMPLATES
from bayesdrill.basics.listing import abridged
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.course import store
from bayesdrill.course.intake import Ruling
from bayesdrill.course.results import Override
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Header, Run
from bayesdrill.course.scoring import drifts_in
from bayesdrill.course.sealing import own_exercises, require_current
from bayesdrill.course.sheet import FrozenSheet
from bayesdrill.course.store import Shelf
from bayesdrill.exports.wheel import own_wheel
from bayesdrill.lms.gradescope_results import Visibility, fault
from bayesdrill.lms.outgoing import Export

COURSE_FILE = "course.sqlite"
_SCRIPTS = ("setup.sh", "run_autograder")
_MOST_NAMED = 10


class Course(msgspec.Struct, frozen=True):
    header: Header  # without the secret
    marks_shown: Visibility


class Enrolled(msgspec.Struct, frozen=True):
    """All that marking one student takes."""

    student: Student
    sheet: FrozenSheet
    overrides: tuple[Override, ...]
    rulings: tuple[Ruling, ...]


def shelves(connection: sqlite3.Connection) -> tuple[Shelf[Course], Shelf[Enrolled]]:
    """The tables of the course's file. Students are under their `address`."""
    return Shelf(connection, "course", Course), Shelf(connection, "enrolled", Enrolled)


def address(email: str) -> str:
    return email.strip().casefold()


def autograder(
    run: Run, marks_shown: Visibility = "after_published", *, accept: bool = False, progress: Progress = silently
) -> Export:
    """With `accept`, keys that today's code gives differently from those issued are taken as today's."""
    students = list(run.students.values())
    _require_emails(run, students)
    require_current(run)
    libraries = "".join(f"{name}\n" for name in _distributions(run.assignment.allow_libraries))
    overrides, rulings = run.standing_overrides(), list(run.rulings.values())
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        course, enrolled = shelves(connection)
        course.create()
        enrolled.create()
        store.stamp(connection)
        course["course"] = Course(replace(run.header, secret="", sources=()), marks_shown)
        for student in progress(students, len(students), "Checking keys"):
            sheet = tuple(_todays_sheet(run, student, accept))
            decided = tuple(overrides.get(student.id, {}).values())
            enrolled[address(student.email)] = Enrolled(student, sheet, decided, tuple(_own(rulings, student)))
        files = {COURSE_FILE: connection.serialize()}
    # Read as text, since a checkout on Windows may have given them line ends that bash refuses.
    files |= {name: (TEMPLATES / "gradescope" / name).read_text(encoding="utf-8").encode() for name in _SCRIPTS}
    files |= {"fallback.json": fault(run.assignment.language), "libraries.txt": libraries.encode()}
    files |= dict([own_wheel()]) | own_exercises(run)
    return Export("autograder.zip", zipped(files.items(), executable=_SCRIPTS), len(students))


def _require_emails(run: Run, students: list[Student]) -> None:
    mend = "Mend the roster's column 'email' and run `bayesdrill generate` again; no sheet will change."
    if without := [student.id for student in students if "@" not in student.email]:
        named = ", ".join(abridged(without, _MOST_NAMED, "..."))
        raise UserError(f"Gradescope knows students by e-mail, and there is none for {named}. {mend}", run.folder)
    owners: dict[str, str] = {}
    for student in students:
        if (first := owners.setdefault(address(student.email), student.id)) != student.id:
            raise UserError(f"{first} and {student.id} have the same e-mail. {mend}", run.folder)


def _todays_sheet(run: Run, student: Student, accept: bool) -> Iterator[FrozenVariant]:
    """Nobody on Gradescope could accept a changed key, so that is settled here."""
    for number, frozen in enumerate(run.frozen_sheet(student.id), 1):
        problem = run.plan.problem(number, frozen)
        drifts = drifts_in(student.id, problem, frozen)
        if drifts and not accept:
            drift = drifts[0]
            raise UserError(
                f"a key has changed: {drift.label} ({drift.exercise}) of {student.id} was issued as {drift.stored}, "
                f"and today is {drift.today}. To grade by today's keys, add --accept."
            )
        yield replace(frozen, questions=problem.variant.freeze().questions) if drifts else frozen


def _own(rulings: list[Ruling], student: Student) -> Iterator[Ruling]:
    """The rulings that bear on a student's uploads, by the file's hash alone. What is another's is set aside."""
    for ruling in rulings:
        digest, bound, sender = ruling.file.partition("@")
        is_theirs = ruling.student == student.id
        if is_theirs or not bound or address(sender) in (address(student.id), address(student.email)):
            yield replace(ruling, file=digest, student=student.id if is_theirs else "", reason="")


def _distributions(imports: tuple[str, ...]) -> list[str]:
    """The names under which the allowed libraries came from a package index."""
    owners = metadata.packages_distributions() if imports else {}
    for name in imports:
        # What was installed from a path or an address may have a namesake on the index.
        if name not in owners or any(metadata.distribution(each).read_text("direct_url.json") for each in owners[name]):
            raise UserError(f"allow_libraries: {name!r} must be installed here, from a package index, to be exported")
    return sorted({owner for name in imports for owner in owners[name]})
