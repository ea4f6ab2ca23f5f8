"""`reissue`: new numbers for one student."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.course.grades.classwork import Classwork, IssuedClass
from bayesdrill.course.grades.shared_keys import SharedKeys
from bayesdrill.course.issue.reissuing import draw_again
from bayesdrill.course.issue.sources import todays_source
from bayesdrill.course.sheet import labelled_parts
from bayesdrill.course.storage.run import Run
from bayesdrill.platforms.paper.entries import merged
from bayesdrill.rounds.grading import grade_as_stored, regrade
from bayesdrill.rounds.handouts import formats_of, put_away_handout, write_handouts
from bayesdrill.rounds.options import GradeOptions


@dataclass(frozen=True, kw_only=True)
class Reissue:
    folder: Path  # of the new handout
    notices: list[str]


def reissue(run: Run, student: str, reason: str, options: GradeOptions) -> Reissue:
    """New numbers for one student. Their old sheet stays in the run, so work on it is recognised."""
    student, now = run.student(student).id, datetime.now(UTC)
    if not reason.strip():
        raise UserError("a reissue needs a reason")
    if student in merged(run.workbooks.values()):
        raise UserError(f"{student} sat this exam on paper. Empty their row of the workbook first.")
    # The extension that goes with a reissue is usually in the assignment's file by now.
    before = regrade(IssuedClass(run), todays_source(run), options).grading

    edition, formats = run.edition_of(student), formats_of(run, student) or {"html"}
    put_away_handout(run, student, edition)
    draw_again(run, student, reason.strip(), now)
    write_handouts(run, formats, options.progress, students=[student])
    after = grade_as_stored(run, options).grading

    notices = [*before.told_moves(), *after.told_moves()]
    return Reissue(folder=run.handouts_folder / student, notices=notices + _cautions(run, student, now))


def _cautions(run: Run, student: str, now: datetime) -> list[str]:
    classwork, cautions = Classwork.of(run), []
    parts = labelled_parts(classwork.issued.outline(classwork.issued.sheet_for(student)))
    if known := list(SharedKeys(classwork).given_away(student, parts, before=now)):
        cautions.append(
            f"A new sheet cannot change the keys of {', '.join(known)}, which have gone out. "
            "Where they earn points, they will wait for you."
        )
    due = classwork.standing(student).due
    if due and due < now:
        cautions.append(f"The deadline of {student} has passed: give them an extension, and run `generate` again.")
    return cautions
