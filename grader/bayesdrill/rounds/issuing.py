"""`generate`: a sheet for each student, which says what is in force."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from bayesdrill.answers.answer_file import parse_answer_file
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import decode
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.issue.handouts import ANSWER_FILE
from bayesdrill.course.issue.issuing import enrol, new_header, require_same_run
from bayesdrill.course.issue.sources import Source, require_known_extensions
from bayesdrill.course.sheet import Plan
from bayesdrill.course.storage.copies import notices_on_copies
from bayesdrill.course.storage.opening import RESTORE
from bayesdrill.course.storage.run import Header, Run
from bayesdrill.intake.students import Student
from bayesdrill.rounds.handouts import NewPages, write_handouts
from bayesdrill.rounds.options import GradeOptions


@dataclass(frozen=True, kw_only=True)
class Generated:
    newcomers: list[Student]
    rewritten: list[str]  # the students whose sheets were out of date
    notices: list[str]


def generate(
    run: Run,
    assignment: Assignment,
    path: Path,
    students: Sequence[Student],
    *,
    seed: str | None = None,
    formats: Collection[str] = ("html",),
    options: GradeOptions,
) -> Generated:
    """Start the run or add to it, and bring every sheet up to date with the assignment in the file at `path`."""
    has_grades = run.exists and run.last_grading is not None
    with NewPages(run, formats) as pages, run.transaction():
        if run.exists:
            require_same_run(run, assignment, path, seed)
        else:
            _start(run, new_header(assignment, seed), path)
        # Where grades have been given, changed settings must first pass rule 2.
        run.adopt(run.plan if has_grades else run.plan_with(assignment), path)
        newcomers = enrol(run, students)
        require_known_extensions(run, assignment, path)
        pages.draw(newcomers, options.progress)
    rewritten = write_handouts(run, formats, options.progress)

    notices = list(run.plan.notes()) if newcomers else []
    if run.assignment != assignment:
        notices += _apply_settings(run, Source(plan=run.plan_with(assignment), path=path), options)
        rewritten += write_handouts(run, formats, options.progress)
    notices += notices_on_copies(run)
    new = {student.id for student in newcomers}
    return Generated(
        newcomers=newcomers, rewritten=[it for it in dict.fromkeys(rewritten) if it not in new], notices=notices
    )


def _apply_settings(run: Run, source: Source, options: GradeOptions) -> list[str]:
    from bayesdrill.course.grades.classwork import IssuedClass
    from bayesdrill.rounds.grading import regrade

    grading = regrade(IssuedClass(run), source, options).grading
    return [*grading.told_moves(), *filter(None, [grading.offer_to_reissue])]


def _start(run: Run, header: Header, path: Path) -> None:
    """Old handouts under new keys would have right answers marked wrong."""
    for answer_file in run.handouts_folder.glob(f"*/{ANSWER_FILE}"):
        named = parse_answer_file(decode(answer_file.read_bytes()) or "").run
        if named != header.id:
            message = f"these handouts were issued by a run whose store is gone, and with it their keys. {RESTORE}"
            raise UserError(f"{message} To issue new sheets, choose another folder with -o.", run.handouts_folder)
    run.create(header)
    run.adopt(Plan(assignment=header.assignment, folder=path.parent), path)
