"""Issuing a run: a frozen sheet for every student who has none yet."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import Progress, in_batches, silently
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.sheet import Plan, Sheet, keyed_hash
from bayesdrill.course.storage.run import Handout, Header, Run
from bayesdrill.course.storage.store import encode
from bayesdrill.intake.students import Student

# Writes handouts in the process that drew their sheets, which spares restoring them.
Present = Callable[[list[Sheet]], list[Handout]]

_RUN_ID_BYTES = 4
_SECRET_BYTES = 32


def new_header(assignment: Assignment, seed: str | None) -> Header:
    secret = secrets.token_hex(_SECRET_BYTES) if seed is None else seed
    # Another release may draw other numbers from the same seed, and its keys must not mark these handouts.
    run_id = keyed_hash(secret, "run", assignment.identity.decode(), version("bayesdrill"))
    return Header(
        id=run_id[:_RUN_ID_BYTES].hex(),
        secret=secret,
        link_secret=secrets.token_hex(_SECRET_BYTES),
        assignment=assignment,
    )


def require_same_run(run: Run, assignment: Assignment, source: Path, seed: str | None) -> None:
    if assignment.identity != run.assignment.identity:
        raise UserError(
            f"the sheets in {run.folder} were issued with another title, language or list of exercises, and an issued "
            "sheet never changes. Choose a new folder with -o.",
            source,
        )
    if seed is not None and seed != run.header.secret:
        raise UserError("this run was issued with another seed. Leave --seed out, or choose a new folder.", run.folder)


def enrol(run: Run, students: Sequence[Student]) -> list[Student]:
    """Add new students and refresh the others' details. Nobody is ever removed. Returns those who are new."""
    known = {student.id.casefold(): student for student in run.students.values()}
    taken = {name.casefold() for name in run.sheets}
    newcomers, refreshed = [], []
    for student in students:
        old = known.get(student.id.casefold())
        if old is None and student.id.casefold() not in taken:
            newcomers.append(student)
        elif old is None or old.id != student.id:
            raise UserError(f"the id {student.id!r} is, but for letter case, that of an issued sheet", run.folder)
        else:
            name, email, lms_id = student.name or old.name, student.email or old.email, student.lms_id or old.lms_id
            refreshed.append(Student(id=student.id, name=name, email=email, lms_id=lms_id))
    run.students.update((student.id, student) for student in (*refreshed, *newcomers))
    return newcomers


def draw_sheets(
    run: Run, owners: Sequence[Student], progress: Progress = silently, present: Present | None = None
) -> None:
    """Draw and store a sheet for each student. A spare sheet's owner has its code as id."""
    # Until it is accepted, a change to an exercise reaches no new student either: all get the run's own copy.
    draw = partial(_draw, run.plan, run.header.secret, present)
    sheets = in_batches(draw, owners, len(owners), per_worker=run.plan.sheets_per_worker)
    with run.transaction():
        for owner, (sheet, handout) in zip(owners, progress(sheets, len(owners), "Drawing sheets"), strict=True):
            run.sheets.update_encoded([(owner.id, sheet)])
            if handout:
                run.handouts[owner.id] = handout


def _draw(
    plan: Plan, secret: str, present: Present | None, owners: list[Student]
) -> list[tuple[bytes, Handout | None]]:
    """Each owner's frozen sheet, encoded, and the record of their handout."""
    drawn = plan.draw_for_each(secret, [owner.id for owner in owners])
    frozen_by_slot = [list(map(Variant.freeze, variants)) for variants in zip(*drawn, strict=True)]
    encoded = map(encode, zip(*frozen_by_slot, strict=True))
    handouts = present(list(map(plan.sheet_of, owners, drawn))) if present else [None] * len(owners)
    return list(zip(encoded, handouts, strict=True))
