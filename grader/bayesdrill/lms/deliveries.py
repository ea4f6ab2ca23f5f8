"""What each student is sent: their handout, or their feedback."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import partial
from typing import Literal

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import Progress, in_parallel
from bayesdrill.course.results import StudentResult
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import FrozenSheet, Plan
from bayesdrill.lms.outgoing import Export, results_of, why_ungraded
from bayesdrill.lms.plain_text import feedback_text, sheet_text
from bayesdrill.render.results.feedback import feedback_page, is_held
from bayesdrill.render.sheets.answer_file import ANSWER_FILE

What = Literal["sheets", "feedback"]
Files = dict[str, bytes]

FEEDBACK_PAGE = "feedback.html"


def recipients(run: Run, what: What, export: Export) -> list[Student]:
    """Everyone gets a sheet, and those whose grade is final get feedback."""
    students = list(run.students.values())
    if what == "sheets":
        return students
    results, graded = results_of(run), []
    for student in students:
        result = results[student.id]
        if result.status == "graded":
            graded.append(student)
        else:
            export.leave_out(student.id, why_ungraded(result))
    return graded


def deliveries(
    run: Run, what: What, as_text: Mapping[Student, bool], export: Export, progress: Progress
) -> Iterator[tuple[Student, Files]]:
    """Each student's files, or one file of plain text where they cannot be sent anything else."""
    total = len(as_text)
    made: Iterator[Files]
    if what == "sheets":
        made = (_sheet(run, student, plain) for student, plain in as_text.items())
    else:
        made = _feedback(run, as_text, export)
    yield from zip(as_text, progress(made, total, f"Packing {what}"), strict=True)
    export.written = total


def handout(run: Run, student: Student) -> Files:
    folder = run.handouts / student.id
    if not (folder / ANSWER_FILE).is_file():
        raise UserError("this handout is missing: run `bayesdrill generate` again to restore it", folder)
    paths = (path for path in sorted(folder.iterdir()) if path.is_file() and not path.is_symlink())
    return {path.name: path.read_bytes() for path in paths if not path.name.startswith(".")}


def _sheet(run: Run, student: Student, plain: bool) -> Files:
    return {ANSWER_FILE: sheet_text(run.sheet(student)).encode()} if plain else handout(run, student)


def _feedback(run: Run, as_text: Mapping[Student, bool], export: Export) -> Iterator[Files]:
    """Written afresh, since whether keys may be shown depends on the hour."""
    now = datetime.now(UTC)

    def jobs() -> Iterator[tuple[Student, FrozenSheet, StudentResult, bool, bool]]:
        for student, plain in as_text.items():
            result = run.results[student.id]
            if held := is_held(run.plan, result, now):
                export.leave_out(student.id, "Verdicts only, with keys and solutions held back")
            yield student, run.frozen_sheet(student.id), result, held, plain

    yield from in_parallel(partial(_written, run.plan), jobs(), len(as_text))


def _written(plan: Plan, job: tuple[Student, FrozenSheet, StudentResult, bool, bool]) -> Files:
    student, frozen, result, held, plain = job
    name, write = ("feedback.txt", feedback_text) if plain else (FEEDBACK_PAGE, feedback_page)
    return {name: write(plan.sheet(student, frozen), result, held=held).encode()}
