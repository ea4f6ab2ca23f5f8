"""`term`: read each run's final grades, and write the term's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from msgspec import structs

from bayesdrill.authoring.topics import topics
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.listing import listed
from bayesdrill.basics.spreadsheets import csv_text, xlsx_bytes
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.keys import KeyPolicy
from bayesdrill.course.grades.listings import read_gradebook
from bayesdrill.course.results import StudentResult
from bayesdrill.course.storage.opening import open_run
from bayesdrill.course.storage.privacy import keep_out_of_git
from bayesdrill.course.storage.run import Run
from bayesdrill.course.term import Points, RunGrades, Term, close_term
from bayesdrill.course.term_file import read_course
from bayesdrill.exports.gradebooks import Scaling, filled_in
from bayesdrill.exports.outgoing import Export
from bayesdrill.render.markup import to_text
from bayesdrill.render.results.term import term_notices, term_page, term_rows
from bayesdrill.rounds.releasing import final_classwork
from bayesdrill.rounds.zeros import files_that_may_be_missed, missing_among, with_a_running_extension

_MOST_NAMED = 10
_SHEET = Phrase("Term", "Semestre")


@dataclass(frozen=True, kw_only=True)
class Closed:
    term: Term
    lang: Lang
    notices: list[str]


def work_out_term(path: Path) -> Closed:
    course, now = read_course(path), datetime.now(UTC)
    lang, dated = course.language, []
    notices: list[str] = []
    for name in course.runs:
        with open_run(path.parent / name) as run:
            classwork = final_classwork(run)
            lang = lang or run.assignment.language
            grades, doubts = _with_doubtful_zeros_waiting(classwork, _grades_of(run, name, lang), now)
            dated.append((run.assignment.deadline or next((event.at for event in classwork.log), now), grades))
            notices += doubts
    try:
        term = close_term(course, [grades for _, grades in sorted(dated, key=lambda pair: pair[0])])
    except UserError as error:
        raise UserError(error.message, path) from None
    return Closed(term=term, lang=lang or "en", notices=[*notices, *term_notices(term)])


def term_table(closed: Closed, *, as_workbook: bool) -> Export:
    rows = term_rows(closed.term)
    content = xlsx_bytes({_SHEET(closed.lang): rows}) if as_workbook else csv_text(rows).encode()
    return Export(name="term.csv", content=content, written=len(closed.term.students))


def term_gradebook(closed: Closed, into: Path, column: str | None) -> Export:
    """An LMS's own file, with the final terms in one column."""
    term = closed.term
    gradebook = read_gradebook(into, [each.student for each in term.students])
    grades = {each.student.id: each.grade for each in term.students}
    place = gradebook.table.grade_column(column, term.course.title)
    export = filled_in(gradebook, place, grades, Scaling(), datetime.now(UTC))
    export.name = f"term-{export.name}"
    return export


def save_term(closed: Closed, export: Export, path: Path) -> Path:
    """Writes the page beside the file, and returns where it is."""
    page = path.with_suffix(".html")
    write_whole(path, export.content)
    write_whole(page, term_page(closed.term, closed.lang))
    keep_out_of_git(path)
    keep_out_of_git(page)
    return page


def _with_doubtful_zeros_waiting(classwork: Classwork, run: RunGrades, now: datetime) -> tuple[RunGrades, list[str]]:
    """The run's grades, and what to tell of its missing work."""
    missing, notices = missing_among(run.grades), []
    waiting = with_a_running_extension(classwork, run.grades, now)
    if waiting:
        notices.append(f"An extension is still running in {run.name} for {listed(waiting, _MOST_NAMED)}.")
    if files := files_that_may_be_missed(classwork, run.grades):
        waiting = missing
        notices.append(
            f"{len(files)} file(s) in {run.name} fit nobody, and may be the work of a student who would get 0. "
            f"Settle them with: bayesdrill review {classwork.issued.run.folder}"
        )
    if any(map(KeyPolicy(classwork, run.grades, now).may_hand_in, set(missing) - set(waiting))):
        notices.append(f"{run.name} is still open, and counts 0 for those who have yet to hand in.")
    in_doubt = {student: structs.replace(run.grades[student], status="needs_review") for student in waiting}
    return replace(run, grades={**run.grades, **in_doubt}), notices


def _grades_of(run: Run, name: str, lang: Lang) -> RunGrades:
    grades = run.grades()
    if not all(grade.max_score for grade in grades.values()):
        raise UserError(
            "this run is worth no points, so it has no share to give. Leave it out of the term.", run.folder
        )
    names: dict[str, str] = {}  # of each exercise's topic
    points = {}
    for result in run.results.values():
        if result.status == "graded" and result.used:
            for exercise in result.exercises:
                if exercise.exercise not in names:
                    names[exercise.exercise] = _topic(run, result.sheet, exercise.number, lang)
            points[result.student] = _points_by_topic(result, names)
    return RunGrades(name=name, students=dict(run.students.items()), grades=grades, topics=points)


def _topic(run: Run, sheet: str, number: int, lang: Lang) -> str:
    """An exercise of the instructor's own is a topic by itself."""
    variant = run.plan.problem(number, run.sheets[sheet][number - 1]).variant
    return topics()[variant.entry.topic].name(lang) if variant.entry.built_in else to_text(variant.title())


def _points_by_topic(result: StudentResult, names: Mapping[str, str]) -> dict[str, Points]:
    """Before any penalty."""
    points: dict[str, Points] = {}
    for exercise in result.exercises:
        parts = [part for part in exercise.parts if part.max_points and not (part.is_bonus or part.is_given)]
        if parts:
            topic = names[exercise.exercise]
            earned, most = points.get(topic, (0.0, 0.0))
            points[topic] = Points(
                earned=earned + sum(float(part.points) for part in parts),
                most=most + sum(float(part.max_points) for part in parts),
            )
    return points
