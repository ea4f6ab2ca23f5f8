"""Issuing a run: a frozen sheet for every student who has none yet."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.parallel import Progress, in_parallel, silently
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Header, Run
from bayesdrill.course.sheet import FrozenSheet, Plan, Sheet, keyed_hash

_RUN_ID_BYTES = 4


def issue(
    run: Run,
    assignment: Assignment,
    source: Path,
    students: Sequence[Student],
    seed: str | None = None,
    progress: Progress = silently,
    present: Callable[[Sheet], object] | None = None,
) -> list[Student]:
    """Start the run or add to it, all or nothing. Returns the students who are new.

    `present` gets each sheet in the process that drew it, before it is stored, which spares restoring it.
    """
    with run.transaction():
        if run.exists:
            _require_same_run(run, assignment, source, seed)
        else:
            secret = secrets.token_hex(32) if seed is None else seed
            run_id = keyed_hash(secret, "run", assignment.identity.decode())[:_RUN_ID_BYTES].hex()
            run.create(Header(run_id, secret, assignment, ()))
            run.adopt(Plan(assignment, source.parent), source)
        newcomers = _enrol(run, students)
        require_known_extensions(run, assignment, source)
        draw_sheets(run, newcomers, progress, present)
    return newcomers


def draw_sheets(
    run: Run, owners: Sequence[Student], progress: Progress = silently, present: Callable[[Sheet], object] | None = None
) -> None:
    """Draw and store a sheet for each student. A spare sheet's owner has its code as id."""
    # Until it is accepted, a change to an exercise reaches no new student either: all get the run's own copy.
    draw = partial(_draw, run.plan, run.header.secret, present)
    sheets = in_parallel(draw, owners, len(owners), per_worker=run.plan.sheets_per_worker)
    run.sheets.add(progress(sheets, len(owners), "Drawing sheets"))


def require_known_extensions(run: Run, assignment: Assignment, source: Path | None) -> None:
    for student in assignment.extensions:
        if run.students.get(student) is None:
            hint = suggest(student, run.students.keys())
            raise UserError(f"there is an extension for {student!r}, who is not on the roster.{hint}", source)


def _draw(
    plan: Plan, secret: str, present: Callable[[Sheet], object] | None, owner: Student
) -> tuple[str, FrozenSheet]:
    variants = plan.draw(secret, owner.id)
    if present:
        present(plan.sheet_of(owner, variants))
    return owner.id, tuple(variant.freeze() for variant in variants)


def _require_same_run(run: Run, assignment: Assignment, source: Path, seed: str | None) -> None:
    if assignment.identity != run.assignment.identity:
        raise UserError(
            f"the sheets in {run.folder} were issued with another title, language or list of exercises, and an issued "
            "sheet never changes. Choose a new folder with -o.",
            source,
        )
    if seed is not None and seed != run.header.secret:
        raise UserError("this run was issued with another seed. Leave --seed out, or choose a new folder.", run.folder)
    run.adopt(run.plan, source)  # changed settings wait for `grade`, which shows who gains and who loses


def _enrol(run: Run, students: Sequence[Student]) -> list[Student]:
    """Add new students and refresh the others' details. Nobody is ever removed."""
    known = {student.id.casefold(): student for student in run.students.values()}
    taken = {code.casefold() for code in run.sheets.keys()}  # noqa: SIM118
    newcomers, refreshed = [], []
    for student in students:
        old = known.get(student.id.casefold())
        if old is None and student.id.casefold() not in taken:
            newcomers.append(student)
        elif old is None or old.id != student.id:
            raise UserError(f"the id {student.id!r} is, but for letter case, that of an issued sheet", run.folder)
        else:
            details = (student.name or old.name, student.email or old.email, student.lms_id or old.lms_id)
            refreshed.append(Student(student.id, *details))
    run.students.update((student.id, student) for student in (*refreshed, *newcomers))
    return newcomers
