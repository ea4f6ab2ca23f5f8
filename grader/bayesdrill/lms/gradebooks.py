"""Grades out: Moodle's worksheet or Canvas's gradebook filled in, or a workbook."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.spreadsheets import Cell, Row, csv_text, xlsx_bytes
from bayesdrill.course.columns import Columns, heading, headings
from bayesdrill.course.results import StudentResult, rounded
from bayesdrill.course.run import Run
from bayesdrill.lms.class_lists import NO_ROW, match_rows, read_class_list
from bayesdrill.lms.outgoing import Export, results_of, why_ungraded

_GRADE = headings("grade, nota")
_MAXIMUM = headings("maximum grade, nota máxima")
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)")
_NUMBER = re.compile(r"(?P<whole>\d{1,3}(?:[., ]\d{3})+(?=[.,])|\d{1,9})(?:(?P<mark>[.,])(?P<decimals>\d{1,9}))?")
_EXEMPT = ("EX", "N/A")
_SHEET = Phrase("Grades", "Notas")


def workbook(run: Run, *, out_of: float | None = None, missing_as_zero: bool = False) -> Export:
    """A row per student, with the score and each exercise's points."""
    export, results = Export("grades.xlsx"), results_of(run)
    numbers = range(1, len(run.assignment.slots) + 1)
    rows: list[list[Cell]] = [
        ["id", "name", "score", "max_score", "status", "days_late", "penalty", *map(str, numbers)]
    ]
    for student in run.students.values():
        result = results[student.id]
        share = _share(export, student.id, result, missing_as_zero)
        row: list[Cell] = [student.id, student.name]
        top = result.max_score if out_of is None else Fraction(str(out_of))
        row += [None if share is None else rounded(share * top), rounded(top), result.status]
        if result.status == "graded":
            scale = top / (result.max_score or 1)
            points = [result.penalty, *(exercise.points for exercise in result.exercises)]
            row += [result.days_late, *(rounded(each * scale) for each in points)]
        export.written += share is not None
        rows.append(row)
    export.content = xlsx_bytes({_SHEET(run.assignment.language): rows})
    return export


def fill_in(
    run: Run, path: Path, *, column: str | None = None, out_of: float | None = None, missing_as_zero: bool = False
) -> Export:
    """The LMS's own file with one column filled in, scaled to its maximum and written in its own number format."""
    results, columns = results_of(run), read_class_list(path)
    table, moodle = columns.table, columns.participant is not None
    export = Export("moodle-grades.csv" if moodle else "canvas-grades.csv")
    place = _moodle_column(columns, column) if moodle else _canvas_column(columns, column, run.assignment.title)
    rows = match_rows(run, columns)
    for student in run.students.keys():  # noqa: SIM118
        row, result = rows.get(student), results[student]
        if row is None:
            export.leave_out(student, NO_ROW)
        elif row.cells[place].upper() in _EXEMPT:
            export.leave_out(student, "Excused or not assigned in the LMS")
        elif row.cells[place] and result.final_score is None:
            export.leave_out(student, "No final grade here, so the LMS keeps the one it has")
            row.cells[place] = "" if moodle else row.cells[place]  # Moodle skips an empty cell, but Canvas erases
        elif (share := _share(export, student, result, missing_as_zero)) is not None:
            top, mark = _maximum(columns, row, place, out_of)
            hundredths = min(round(share * top * 100), int(top * 100))  # an LMS skips a grade above its maximum
            row.cells[place] = f"{hundredths // 100}{mark}{hundredths % 100:02}"
            export.written += 1
    taken = {row.line for row in rows.values()}
    for row in columns.student_rows():
        if row.line not in taken:
            export.leave_out(
                columns.name(row) or f"line {row.line}", "In this file but not in the run, and left as they were"
            )
    if (points := columns.points_possible()) and points.cells[0][:1].isalpha():
        points.cells[0] = f"    {points.cells[0]}"  # as Canvas writes it
    export.content = csv_text([table.header.cells, *(row.cells for row in table.rows)], table.dialect).encode()
    return export


def _share(export: Export, student: str, result: StudentResult, missing_as_zero: bool) -> Fraction | None:
    if result.final_score is not None:
        return result.final_score / (result.max_score or 1)
    if result.status == "missing":
        if missing_as_zero:
            return Fraction(0)
        export.leave_out(student, f"{why_ungraded(result)} (--missing-as-zero gives 0)")
    else:
        export.leave_out(student, why_ungraded(result))
    return None


def _moodle_column(columns: Columns, wanted: str | None) -> int:
    place = columns.table.column(wanted) if wanted else columns.place(_GRADE)
    if place is None:
        raise UserError("no column is called Grade or Nota. Name it with --column.", columns.table.path)
    return place


def _canvas_column(columns: Columns, wanted: str | None, title: str) -> int:
    """The named assignment, else the one with this title, else the only one, provided that it has no grades."""
    header = columns.table.header
    assignments = {place: match for place, cell in enumerate(header.cells) if (match := _ASSIGNMENT.fullmatch(cell))}
    fitting = [
        place for place, match in assignments.items() if heading(wanted or title) in map(heading, match.group(0, 1, 2))
    ]
    if len(fitting) == 1:
        return fitting[0]
    if len(assignments) == 1 and not wanted:
        (place,) = assignments
        if not any(row.cells[place] for row in columns.student_rows()):
            return place
    known = ", ".join(repr(match[0]) for match in assignments.values()) or "none; create it in Canvas and export again"
    fault = "several assignments are" if fitting else "no assignment is"
    message = f"{fault} called {wanted or title!r}. Choose one with --column. Here are: {known}."
    raise UserError(message, columns.table.path, header.line)


def _maximum(columns: Columns, row: Row, place: int, out_of: float | None) -> tuple[Fraction, str]:
    """The LMS's top grade, and the decimal mark that it reads."""
    stated = next(_stated_maxima(columns, row, place), "")
    match = _NUMBER.fullmatch(stated)
    portuguese = "identificador" in map(heading, columns.table.header.cells)
    mark = (match and match["mark"]) or ("," if portuguese else ".")
    top = match and Fraction(f"{re.sub('[., ]', '', match['whole'])}.{match['decimals'] or 0}")
    if top and out_of is not None and top != Fraction(str(out_of)):
        raise UserError(f"this file's maximum is {stated}. Leave --out-of out.", columns.table.path, row.line)
    if top:
        return top, mark
    if out_of is None:
        message = "this file gives no maximum grade. Grade the assignment in points in the LMS, or give --out-of."
        raise UserError(message, columns.table.path, row.line)
    return Fraction(str(out_of)), mark


def _stated_maxima(columns: Columns, row: Row, place: int) -> Iterator[str]:
    if columns.participant is not None:
        yield from (row.cells[maximum] for maximum in columns.places(_MAXIMUM))
    elif points := columns.points_possible():
        yield points.cells[place]
