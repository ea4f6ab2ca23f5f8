"""grades.csv, results.json and files.csv."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from bayesdrill.basics.spreadsheets import Cell, csv_text
from bayesdrill.course.grades.ledger import LedgerLine
from bayesdrill.course.results import Grade, PartResult, StudentResult, rounded
from bayesdrill.intake.students import Student

RESULTS_FORMAT = 1


def exercise_points(result: StudentResult) -> list[int | float | None]:
    return [] if result.score is None else [rounded(exercise.points) for exercise in result.exercises]


def grades_csv(rows: Iterable[tuple[Student, Grade, Sequence[int | float | None]]], exercises: int) -> str:
    """Each row has a student, their grade and their `exercise_points`."""
    columns = [f"exercise_{number}" for number in range(1, exercises + 1)]
    table: list[list[Cell]] = [["id", "name", "score", "max_score", "status", *columns, "days_late", "note"]]
    for student, grade, points in rows:
        notes = [*grade.errors, *grade.concerns]
        if grade.waiting:
            notes.append(f"to review: {', '.join(grade.waiting)}")
        row: list[Cell] = [student.id, student.name, rounded(grade.score), rounded(grade.max_score), grade.status]
        table.append([*row, *(points or [None] * exercises), grade.days_late or None, "; ".join(notes)])
    return csv_text(table)


def files_csv(lines: Iterable[LedgerLine]) -> str:
    by_path = sorted(lines, key=lambda line: line.path)  # the same whether the files came at once or bit by bit
    rows = ([line.path, line.student, line.outcome, line.note.en, line.sha256] for line in by_path)
    return csv_text([["file", "student", "outcome", "note", "sha256"], *rows])


def results_json(run: str, title: str, students: Mapping[str, bytes]) -> bytes:
    """`students` has each one's `student_json`."""
    inserted = {student: msgspec.Raw(encoded) for student, encoded in students.items()}
    return msgspec.json.encode({"format": RESULTS_FORMAT, "run": run, "title": title, "students": inserted})


def student_json(result: StudentResult) -> bytes:
    return msgspec.json.encode(
        {
            "score": rounded(result.score),
            "max_score": rounded(result.max_score),
            "status": result.status,
            "days_late": result.days_late,
            "late_penalty": rounded(result.penalty),
            "concerns": [*result.errors, *result.concerns],
            "parts": {part.label: _part(part) for part in result.parts},
        }
    )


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
