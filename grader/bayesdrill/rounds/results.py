"""Writing RUN/results after a grading. What belongs to a student whose result has not changed is not made again."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from bayesdrill.analysis.extracts import Numbers, Paper, paper_of, with_shared_names
from bayesdrill.analysis.signals import Signal
from bayesdrill.analysis.spares import spare_keys
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.listing import listed
from bayesdrill.basics.parallel import Progress, in_parallel
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.grading import Grading
from bayesdrill.course.grades.keys import KeyPolicy
from bayesdrill.course.grades.ledger import LedgerLine
from bayesdrill.course.grades.programs import program_files
from bayesdrill.course.results import Grade, StudentResult
from bayesdrill.course.sheet import Plan
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.privacy import make_private
from bayesdrill.course.storage.run import Run
from bayesdrill.course.storage.store import encode
from bayesdrill.intake.students import Student
from bayesdrill.render.results.feedback import FeedbackJob, feedback_page
from bayesdrill.render.results.grades import exercise_points, files_csv, grades_csv, results_json, student_json
from bayesdrill.render.results.report import report_page

Row = TypeVar("Row")
Evidence = TypeVar("Evidence")

_MOST_NAMED = 20


class _Row(msgspec.Struct, frozen=True, kw_only=True):
    """What grades.csv and results.json need of one result."""

    json: bytes
    points: list[int | float | None]


class _Evidence(msgspec.Struct, frozen=True, kw_only=True):
    """What the report needs of it."""

    paper: Paper
    model_copies: list[str]  # the exercises for which their program is the public model solution


class _Extract(msgspec.Struct, Generic[Row, Evidence], frozen=True, kw_only=True):
    """Both, as the run keeps them until that student is marked again.

    A large class is read one half at a time, with `msgspec.Raw` in the place of the other.
    """

    row: Row
    evidence: Evidence


def write_results(run: Run, grading: Grading, files: Sequence[LedgerLine], progress: Progress) -> None:
    """Adds to the grading's notices."""
    folder, students, grades = run.results_folder, grading.classwork.issued.directory.students, grading.grades
    make_private(folder)
    _store_extracts(run, grading.classwork)
    _write_grades(run, students, grades)
    write_whole(folder / "files.csv", files_csv(files))

    policy = KeyPolicy(grading.classwork, grades, datetime.now(UTC))
    grading.notices += _write_feedback(run, grading, policy, progress)
    grading.offer_to_reissue = _offer_to_reissue(run, policy)
    if any(policy.held(student) and not policy.holds_all(student) for student in grades):
        grading.notices.append(_why_shared_keys_stay_back(run, policy))

    papers, copies = [], []
    extracts = run.extracts.read_as(_Extract[msgspec.Raw, _Evidence])
    for student in students:
        evidence = extracts[student].evidence
        papers.append(with_shared_names(evidence.paper))
        copies += [(student, exercise) for exercise in evidence.model_copies]
    signals = _copy_signals(run, papers)
    write_whole(
        folder / "report.html", report_page(run, students, grades, papers, signals=signals, model_copies=copies)
    )
    if signals or copies:
        grading.notices.append(f"the report lists {len(signals) + len(copies)} copy signal(s)")


def feedback_job(run: Run, student: str, held: frozenset[str]) -> FeedbackJob:
    result = run.results[student]
    pictures = {digest: picture for digest, _ in result.pages if (picture := run.files.get(digest))}
    sheet = run.sheets[result.sheet]
    return FeedbackJob(student=run.students[student], sheet=sheet, result=result, held=held, pictures=pictures)


def _write_grades(run: Run, students: Mapping[str, Student], grades: Mapping[str, Grade]) -> None:
    folder, extracts = run.results_folder, run.extracts.read_as(_Extract[_Row, msgspec.Raw])
    rows = {student: extracts[student].row for student in students}
    table = ((students[student], grade, rows[student].points) for student, grade in grades.items())
    write_whole(folder / "grades.csv", grades_csv(table, len(run.assignment.slots)))
    each = {student: row.json for student, row in rows.items()}
    write_whole(folder / "results.json", results_json(run.header.id, run.assignment.title, each))


def _store_extracts(run: Run, classwork: Classwork) -> None:
    def extract(student: str) -> bytes:
        result = run.results[student]
        row = _Row(json=student_json(result), points=exercise_points(result))
        copies = list(_model_copies(run, classwork, result))
        evidence = _Evidence(paper=paper_of(result, run.sheets[result.sheet]), model_copies=copies)
        return encode(_Extract(row=row, evidence=evidence))

    kept = {student for student, _ in run.extracts.encoded_items()}  # a damaged one is not among these
    lacking = [student for student in classwork.issued.directory.students if student not in kept]
    run.extracts.update_encoded((student, extract(student)) for student in lacking)


def _model_copies(run: Run, classwork: Classwork, result: StudentResult) -> Iterator[str]:
    attempts = [contender.attempt for contender in classwork.standing(result.student).contenders]
    marked = next((attempt for attempt in attempts if attempt.programs and attempt.code <= set(result.used)), None)
    if marked is None:
        return
    from bayesdrill.coding.trial import matches_model_solution

    files = program_files(classwork.issued, marked)
    for exercise in result.exercises:
        if matches_model_solution(run.plan.entry(exercise.number, exercise.exercise), files):
            yield f"{exercise.number}. {exercise.exercise}"


def _copy_signals(run: Run, papers: Sequence[Paper]) -> list[Signal]:
    if not any(paper.could_show_copying for paper in papers):
        return []
    from bayesdrill.analysis.copying import copy_signals

    return copy_signals(papers, partial(_spare_keys, run))


def _spare_keys(run: Run, number: int, count: int) -> list[Numbers]:
    """They are dear to draw, so the run keeps them, by the exercise's number."""
    kept = run.spare_keys.get(str(number)) or []
    if len(kept) < count:
        kept += spare_keys(run.plan, number, count, len(kept))
        run.spare_keys[str(number)] = kept
    return kept[:count]


def _write_feedback(run: Run, grading: Grading, policy: KeyPolicy, progress: Progress) -> list[str]:
    """A page for everyone who handed something in. Returns what went wrong, for the students whose page failed."""
    folder = run.results_folder / "feedback"
    due = _pages_due(run, grading, policy, folder)
    run.log.append(policy.releases(due, "results/feedback"))

    jobs = (feedback_job(run, student, policy.held(student)) for student in due)
    write = partial(_write_page, run.plan, folder)
    outcomes = progress(
        in_parallel(write, jobs, len(due), per_worker=run.plan.sheets_per_worker), len(due), "Writing feedback"
    )
    faults = dict(zip(due, outcomes, strict=True))
    run.pages.update((student, due[student]) for student in due if not faults[student])
    return [f"no feedback for {student}: {fault}" for student, fault in faults.items() if fault]


def _pages_due(run: Run, grading: Grading, policy: KeyPolicy, folder: Path) -> dict[str, str]:
    """The students whose page must be written, each with a hash of what it is made from besides their result.

    The run keeps that hash until the student is marked again. Pages that should no longer be there are removed.
    """
    students, written = grading.classwork.issued.directory.students, dict(run.pages.items())
    pages = {path.name: path for path in folder.glob("*.html")}
    due = {}
    for student, grade in grading.grades.items():
        if grade.status in ("missing", "excused"):
            continue
        made_from = fingerprint(policy.held(student), students[student])
        is_there = pages.pop(f"{student}.html", None)
        if not is_there or written.get(student) != made_from:
            due[student] = made_from
    for stale in pages.values():
        stale.unlink()
    return due


def _write_page(plan: Plan, folder: Path, job: FeedbackJob) -> str:
    path = folder / f"{job.student.id}.html"
    try:
        write_whole(path, feedback_page(job.restored(plan), job.result, job.held, job.pictures))
    except UserError as error:
        path.unlink(missing_ok=True)
        return str(error)
    return ""


def _why_shared_keys_stay_back(run: Run, policy: KeyPolicy) -> str:
    notice = f"keys that students share now stay back for the sake of {listed(policy.awaited, _MOST_NAMED)}"
    if run.assignment.deadline is not None:
        return notice
    return (
        f"{notice}, who may still hand in. To release them, set a deadline, or "
        f'feedback = "full", in the assignment and grade again.'
    )


def _offer_to_reissue(run: Run, policy: KeyPolicy) -> str:
    students = policy.with_keys_out_too_soon()
    if not students:
        return ""
    return (
        f"The keys of {listed(students, _MOST_NAMED)} have gone out, so new work on those numbers will wait. "
        f"Give each new numbers with: bayesdrill reissue {run.folder} {students[0]} --reason TEXT"
    )
