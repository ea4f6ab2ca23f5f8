"""The assignment's file and the instructor's own exercises as they are today, beside what the run has stored."""

from dataclasses import dataclass
from pathlib import Path

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.assignment_file import read_assignment, read_settings
from bayesdrill.course.sheet import Plan
from bayesdrill.course.storage.run import Run


@dataclass(frozen=True, kw_only=True)
class Source:
    plan: Plan
    path: Path | None = None  # of the assignment's file, unless the stored settings stand in for it
    notice: str = ""  # why they do


def todays_source(run: Run, named: Path | None = None) -> Source:
    """`named` is the assignment's file, when that has moved."""
    path = named or run.source()
    if path is None:
        gone = "is gone, so the run's stored settings were used. If it has moved, name it with --assignment."
        return Source(plan=run.plan, notice=f"{run.header.sources[-1]} {gone}" if run.header.sources else "")
    try:
        assignment = read_assignment(path, issued=True)
    except UserError as error:
        if named or "no exercise at" not in error.message:
            raise
        return _stored(run, path, error.message)
    if assignment.identity != run.assignment.identity:
        reason = "this assignment has another title, language or list of exercises than the run"
        if named:
            raise UserError(reason, path)
        return _stored(run, path, reason)
    require_known_extensions(run, assignment, path)
    return Source(plan=Plan(assignment=assignment, folder=path.parent, run=run.header.id), path=path)


def require_adopted(run: Run, remedy: str = "grade") -> None:
    """An extension or an edit that `grade` has not seen would make a grade, a sheet or the release of keys wrong."""
    source = todays_source(run)
    edited = next(run.edited_files(source.plan), None)
    if edited or source.plan.assignment != run.assignment:
        command = "generate" if remedy == "generate" and not edited else f"grade {run.folder}"
        message = f"this has changed since the last grading: run `bayesdrill {command}` first"
        raise UserError(message, edited or source.path)


def require_known_extensions(run: Run, assignment: Assignment, path: Path | None) -> None:
    for student in assignment.extensions:
        if student not in run.students:
            hint = suggest(student, run.students)
            raise UserError(f"there is an extension for {student!r}, who is not on the roster.{hint}", path)


def _stored(run: Run, path: Path, reason: str) -> Source:
    """The file cannot be this run's. If it also has new settings, it is no use guessing whether they are meant."""
    changed = [name for name in read_settings(path).differing_from(run.assignment) if name not in ("title", "language")]
    if changed:
        raise UserError(
            f"{reason}, and it also changes {', '.join(changed)}. Issued sheets keep their title, language and "
            "exercises: put those back. If this file now serves another run, rename it.",
            path,
        )
    return Source(plan=run.plan, notice=f"{path}: {reason}, so the run's stored settings and exercises were used.")
