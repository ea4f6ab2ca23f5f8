"""Copies of a run that grade by themselves, in CI or on Gradescope, and whether they still grade as it does."""

from collections.abc import Iterator
from pathlib import Path

from bayesdrill.basics.files import relative_path
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.events import Decided, Reissued, Vouched


def note_copy(run: Run, path: Path) -> None:
    place = relative_path(path.resolve(), run.folder) or str(path.resolve())
    run.amend_header(copies=run.header.copies | {place: _rules_of(run)})


def notices_on_copies(run: Run) -> Iterator[str]:
    """One for each that is out of date, and still lies where it was written."""
    for place, rules in run.header.copies.items():
        path = (run.folder / place).resolve()
        if path.is_file() and rules != _rules_of(run):
            yield f"{path} still grades by earlier settings, students or decisions. Write it again, or delete it."


def _rules_of(run: Run) -> str:
    decisions = [
        it.serial for it in run.log.events if isinstance(it, Decided | Reissued) and not isinstance(it, Vouched)
    ]
    return fingerprint(run.assignment, list(run.students.values()), decisions, run.own_exercises())
