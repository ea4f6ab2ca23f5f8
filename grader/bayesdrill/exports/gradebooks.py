"""Grades out: an LMS's own worksheet or gradebook filled in, or a workbook."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.numbers import DecimalMark, NumberError, mark_shown, read_number, write_number
from bayesdrill.basics.spreadsheets import Cell, Row, xlsx_bytes
from bayesdrill.course.assignment import Assignment, exactly
from bayesdrill.course.grades.listings import NO_ROW, Gradebook
from bayesdrill.course.results import Grade, StudentResult, rounded
from bayesdrill.exports.outgoing import Export, why_ungraded
from bayesdrill.intake.students import Student
from bayesdrill.platforms.class_lists import GradeList

_ONLY_NAMES_FIT = (
    "Do not upload {path}. Its names fit the roster, but its ids or addresses do not: give the roster a column "
    "'email' with the LMS's addresses, and run `bayesdrill generate` again."
)
_SHEET = Phrase("Grades", "Notas")


@dataclass(frozen=True, kw_only=True)
class Scaling:
    out_of: float | None = None  # where no file gives a maximum
    missing_as_zero: bool = False
    still_due: Collection[str] = ()  # the students who get no such 0, since their extension is running


def grades_workbook(
    assignment: Assignment, results: Iterable[tuple[Student, StudentResult]], scaling: Scaling
) -> Export:
    """A row per student, with the score and each exercise's points."""
    export = Export(name="grades.xlsx")
    numbers = [str(number) for number in range(1, len(assignment.slots) + 1)]
    rows: list[list[Cell]] = [["id", "name", "score", "max_score", "status", "days_late", "penalty", *numbers]]
    for student, result in results:
        share = _share(export, result, scaling)
        top = result.max_score if scaling.out_of is None else exactly(scaling.out_of)
        score = None if share is None else rounded(share * top)
        row: list[Cell] = [student.id, student.name, score, rounded(top), result.status]
        if result.status == "graded":
            scale = top / (result.max_score or 1)
            points = [result.penalty, *(exercise.points for exercise in result.exercises)]
            row += [result.days_late, *(rounded(each * scale) for each in points)]
        export.written += share is not None
        rows.append(row)
    export.content = xlsx_bytes({_SHEET(assignment.language): rows})
    return export


def filled_in(listing: Gradebook, column: int, grades: Mapping[str, Grade], scaling: Scaling, now: datetime) -> Export:
    """The LMS's own file with one column filled in, scaled to its maximum and written in its own number format."""
    table = listing.table
    export = Export(name=f"{table.platform}-grades.csv", next_step=table.upload_step)
    if not listing.rows:
        export.next_step = _ONLY_NAMES_FIT
    cells: dict[int, str | None] = {}
    for student, grade in grades.items():
        row = listing.rows.get(student)
        if row is None:
            export.leave_out(student, NO_ROW)
        elif table.is_excused(row, column):
            export.leave_out(student, "Excused or not assigned in the LMS")
        elif student in listing.contradicted:
            export.leave_out(student, listing.contradicted[student])
            cells[row.line] = None
        elif row.cells[column] and grade.final_score is None:
            export.leave_out(student, "No final grade here, so the LMS keeps the one it has")
            cells[row.line] = None
        elif (share := _share(export, grade, scaling)) is not None:
            cells[row.line] = written = _written(share, *_maximum(table, row, column, scaling))
            export.written += 1
            if _grade_in(row.cells[column]) not in (None, _grade_in(written)):
                export.leave_out(f"{student} ({row.cells[column]} -> {written})", "Replaces another grade in the LMS")

    taken = {row.line for row in listing.rows.values()}
    for row in table.student_rows:
        if row.line not in taken:
            name = table.name(row) or f"line {row.line}"
            export.leave_out(name, "In this file but not in the run, and left as they were")
    export.content = table.filled_in(column, cells, now)
    return export


def _share(export: Export, grade: Grade, scaling: Scaling) -> Fraction | None:
    if grade.final_score is not None:
        return grade.final_score / (grade.max_score or 1)
    if grade.student in scaling.still_due:
        export.leave_out(grade.student, "Handed in nothing yet, and have an extension")
        return None
    if grade.status == "missing" and scaling.missing_as_zero:
        return Fraction(0)
    hint = " (--missing-as-zero gives 0)" if grade.status == "missing" else ""
    export.leave_out(grade.student, why_ungraded(grade) + hint)
    return None


def _grade_in(cell: str) -> Fraction | None:
    """The grade in a cell, if it holds one."""
    try:
        return read_number(cell, mark_shown(cell) or ".")
    except NumberError:
        return None


def _written(share: Fraction, maximum: Fraction, mark: DecimalMark) -> str:
    hundredths = min(round(share * maximum * 100), int(maximum * 100))  # an LMS skips a grade above its maximum
    return write_number(Fraction(hundredths, 100), mark, pad=True)


def _maximum(table: GradeList, row: Row, column: int, scaling: Scaling) -> tuple[Fraction, DecimalMark]:
    """The LMS's top grade, and the decimal mark that it reads."""
    stated = table.stated_maximum(row, column)
    mark = mark_shown(stated) or table.usual_decimal_mark()
    wanted = None if scaling.out_of is None else exactly(scaling.out_of)
    try:
        top = read_number(stated, mark)
    except NumberError:
        top = Fraction(0)
    if top > 0 and wanted in (None, top):
        return top, mark
    if top > 0:
        raise UserError(f"this file's maximum is {stated}. Leave --out-of out.", table.table.path, row.line)
    if wanted is None:
        message = "this file gives no maximum grade. Grade the assignment in points in the LMS, or give --out-of."
        raise UserError(message, table.table.path, row.line)
    return wanted, mark
