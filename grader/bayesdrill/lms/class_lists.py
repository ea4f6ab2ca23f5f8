"""A Moodle worksheet or a Canvas gradebook, and which student each of its rows is about."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.spreadsheets import Row, read_table
from bayesdrill.course.columns import Columns, names_a_column
from bayesdrill.course.intake.directory import Directory, Ids
from bayesdrill.course.intake.downloads import postmark
from bayesdrill.course.run import Run

NO_ROW = "No row of their own in the LMS's file"


class Upload(NamedTuple):
    lms_id: str
    name: str  # of the file or folder in the download


def read_class_list(path: Path) -> Columns:
    columns = Columns(read_table(path, names_a_column))
    if columns.participant is None and columns.canvas_id is None:
        message = (
            "this is neither Moodle's grading worksheet nor Canvas's gradebook. Give the file as it was downloaded."
        )
        raise UserError(message, path, columns.table.header.line)
    columns.table.refuse_long_rows()
    return columns


def match_rows(run: Run, columns: Columns) -> dict[str, Row]:
    """Each student's row: by an id or e-mail address, else by name, else by the LMS's id on the work they sent.

    A student whom two rows fit equally well gets neither, so that no grade or sheet goes to a namesake.
    """
    students = list(run.students.values())
    rows, matched = columns.student_rows(), dict[str, Row]()

    def match(claims: Iterable[tuple[Row, Ids]]) -> list[Row]:
        claimants: dict[str, list[Row]] = {}
        for row, found in claims:
            if len(found) == 1 and found[0] not in matched:
                claimants.setdefault(found[0], []).append(row)
        matched.update({student: own[0] for student, own in claimants.items() if len(own) == 1})
        taken = {row.line for row in matched.values()}
        return [row for row in rows if row.line not in taken]

    # A participant number on the roster may be another assignment's, so it comes after the name.
    lms = "canvas" if columns.participant is None else "moodle"
    nameless = [replace(student, name="", lms_id=student.lms_id if lms == "canvas" else "") for student in students]
    for directory in (Directory(nameless), Directory(students)):
        rows = match((row, directory.in_row(columns, row)) for row in rows)
    if rows and len(matched) < len(students):
        senders = {upload.lms_id: (student,) for student, upload in uploads(run, lms).items()}
        match((row, senders.get(columns.lms_id(row), ())) for row in rows)
    if not matched:
        raise UserError("no row here is about a student of this run. Is it another course's?", columns.table.path)
    return matched


def uploads(run: Run, lms: str) -> dict[str, Upload]:
    """Where each student's marked work came from, unless the LMS knows that sender as somebody else."""
    directory, found = Directory(run.students.values()), dict[str, Upload]()
    for fate in sorted(run.ledger.values(), key=lambda fate: fate.outcome != "used"):
        name, mark = next(((name, mark) for name in fate.path.split("/") if (mark := postmark(name))), ("", None))
        if mark and mark.sender.lms == lms and fate.student and fate.outcome in ("used", "duplicate"):
            senders, _ = directory.sent_by(mark.sender)
            if fate.student in senders or (not senders and fate.outcome == "used"):
                found.setdefault(fate.student, Upload(mark.sender.lms_id, name))
    claims = Counter(upload.lms_id for upload in found.values())
    return {student: upload for student, upload in found.items() if claims[upload.lms_id] == 1}
