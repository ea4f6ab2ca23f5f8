"""`generate` and `reissue`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from bayesdrill.answers.answer_file import parse_answer_file
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import decode
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.grades.changes import moves_text
from bayesdrill.course.grades.classwork import Classwork, IssuedClass
from bayesdrill.course.grades.grading import Grading
from bayesdrill.course.grades.shared_keys import SharedKeys
from bayesdrill.course.issue.handouts import ANSWER_FILE
from bayesdrill.course.issue.issuing import draw_again, enrol, new_header, require_same_run
from bayesdrill.course.issue.sources import Source, require_known_extensions, todays_source
from bayesdrill.course.sheet import Plan
from bayesdrill.course.storage.opening import RESTORE
from bayesdrill.course.storage.run import Header, Run
from bayesdrill.intake.students import Student
from bayesdrill.platforms.paper.entries import merged
from bayesdrill.rounds.grading import GradeOptions, grade_as_stored, regrade, stale_copy_notices
from bayesdrill.rounds.handouts import NewPages, formats_of, put_away_handout, write_handouts


@dataclass(frozen=True, kw_only=True)
class Generated:
    newcomers: list[Student]
    rewritten: list[str]  # the students whose sheets were out of date
    notices: list[str]


@dataclass(frozen=True, kw_only=True)
class Reissue:
    folder: Path  # of the new handout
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
        source = Source(plan=run.plan_with(assignment), path=path)
        grading = regrade(IssuedClass(run), source, options).grading
        notices += [*_moves_in(grading), *filter(None, [grading.offer_to_reissue])]
        rewritten += write_handouts(run, formats, options.progress)
    notices += stale_copy_notices(run)
    new = {student.id for student in newcomers}
    return Generated(
        newcomers=newcomers, rewritten=[it for it in dict.fromkeys(rewritten) if it not in new], notices=notices
    )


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

    notices = [*_moves_in(before), *_moves_in(after)]
    return Reissue(folder=run.handouts_folder / student, notices=notices + _cautions(run, student, now))


def _moves_in(grading: Grading) -> Iterator[str]:
    if grading.accepted:
        yield f"Applied:\n{grading.accepted}"
    if grading.moves:
        yield moves_text(grading.moves)


def _start(run: Run, header: Header, path: Path) -> None:
    """Old handouts under new keys would have right answers marked wrong."""
    for answer_file in run.handouts_folder.glob(f"*/{ANSWER_FILE}"):
        named = parse_answer_file(decode(answer_file.read_bytes()) or "").run
        if named != header.id:
            message = f"these handouts were issued by a run whose store is gone, and with it their keys. {RESTORE}"
            raise UserError(f"{message} To issue new sheets, choose another folder with -o.", run.handouts_folder)
    run.create(header)
    run.adopt(Plan(assignment=header.assignment, folder=path.parent), path)


def _cautions(run: Run, student: str, now: datetime) -> list[str]:
    classwork, cautions = Classwork.of(run), []
    sheet = classwork.issued.sheet_for(student)
    if known := list(SharedKeys(classwork).given_away(sheet, before=datetime.now(UTC))):
        cautions.append(
            f"New numbers do not change the keys of {', '.join(known)}, which have gone out. They still earn points, "
            "unless you `override` them."
        )
    due = classwork.standing(student).due
    if due and due < now:
        cautions.append(f"The deadline of {student} has passed: give them an extension, and run `generate` again.")
    return cautions
