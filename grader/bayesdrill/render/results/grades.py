"""grades.csv and results.json."""

from collections.abc import Iterator
from typing import Any

import msgspec

from bayesdrill.basics.files import write_whole
from bayesdrill.basics.spreadsheets import Cell, csv_text
from bayesdrill.course.results import PartResult, StudentResult, rounded
from bayesdrill.course.run import Run

RESULTS_FORMAT = 1


def grade_rows(run: Run) -> Iterator[list[Cell]]:
    """A header, then a row per student in the roster's order."""
    numbers = range(1, len(run.assignment.slots) + 1)
    yield ["id", "name", "score", "max_score", "status", *(f"exercise_{n}" for n in numbers), "days_late", "note"]
    for student in run.students.values():
        if (result := run.results.get(student.id)) is None:
            continue
        marked = [rounded(exercise.points) for exercise in result.exercises if result.score is not None]
        waiting = [part.label for part in result.parts if part.waits]
        notes = [*result.errors, *result.concerns, *([f"to review: {', '.join(waiting)}"] if waiting else [])]
        summary: list[Cell] = [
            student.id,
            student.name,
            rounded(result.score),
            rounded(result.max_score),
            result.status,
        ]
        yield [*summary, *(marked or [None] * len(numbers)), result.days_late or None, "; ".join(notes)]


def write_grades(run: Run) -> None:
    write_whole(run.results_folder / "grades.csv", csv_text(grade_rows(run)))
    students = {result.student: msgspec.Raw(msgspec.json.encode(_student(result))) for result in run.results.values()}
    document = {"format": RESULTS_FORMAT, "run": run.header.id, "title": run.assignment.title, "students": students}
    write_whole(run.results_folder / "results.json", msgspec.json.encode(document))
    files = ([fate.path, fate.student, fate.outcome, fate.note, fate.sha256] for fate in run.ledger.values())
    write_whole(run.results_folder / "files.csv", csv_text([["file", "student", "outcome", "note", "sha256"], *files]))


def _student(result: StudentResult) -> dict[str, Any]:
    return {
        "score": rounded(result.score),
        "max_score": rounded(result.max_score),
        "status": result.status,
        "days_late": result.days_late,
        "late_penalty": rounded(result.penalty),
        "concerns": [*result.errors, *result.concerns],
        "parts": {part.label: _part(part) for part in result.parts},
    }


def _part(part: PartResult) -> dict[str, Any]:
    mark = part.mark
    return {
        "verdict": mark.verdict,
        "points": float(part.points),
        "max_points": float(part.max_points),
        "mistake": next(iter(mark.mistakes), None),
        "mistakes": mark.mistakes,
        "typed": mark.typed,
        "read_as": mark.read_as,
        "override": part.override and part.override.reason,
    }
