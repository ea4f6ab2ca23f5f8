"""Who is in the class, from a spreadsheet or an LMS's own list."""

import re
from pathlib import Path

import msgspec

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.spreadsheets import Table, read_table
from bayesdrill.intake.students import Student, clean_id
from bayesdrill.platforms.class_lists import ClassList, names_a_column
from bayesdrill.platforms.registry import class_list

LONGEST_ID = 100

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\u2028\u2029]|^\.|\.$|\s#')
_RESERVED_BY_WINDOWS = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)


class Roster(msgspec.Struct, frozen=True):
    students: list[Student]
    id_column: str


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    """The students in a roster file, in its order, and which column gave their ids."""
    table = read_table(path, lambda cells: names_a_column(cells, id_column))
    if table.dialect:
        table.refuse_long_rows()
    listed = class_list(table)
    place = table.column(id_column) if id_column else _id_place(listed)
    title = table.header.cells[place]
    if reason := listed.why_no_id(place):
        raise UserError(f"{title!r} is no id. {reason} Choose another column.", path, table.header.line)
    if not listed.student_rows:
        raise UserError("this roster has a header and no students", path, table.header.line)

    students = []
    lines: dict[str, int] = {}
    for row in listed.student_rows:
        student = Student(
            id=clean_id(row.cells[place]), name=listed.name(row), email=listed.email(row), lms_id=listed.account(row)
        )
        if fault := _fault(student.id, title) or _swallowed_rows(table, listed.raw_name(row)):
            raise UserError(fault, path, row.line)
        first = lines.setdefault(student.id.casefold(), row.line)
        if first != row.line:
            raise UserError(f"duplicate id {student.id!r}: line {first} has it too (case aside)", path, row.line)
        students.append(student)
    return Roster(students=students, id_column=title)


def is_fit_id(student_id: str) -> bool:
    return _fault(student_id, title="") is None


def _id_place(listed: ClassList) -> int:
    table, rows = listed.table, listed.student_rows
    for places in listed.id_candidates():
        by_content = {tuple(row.cells[place] for row in rows): place for place in reversed(places)}
        usable = sorted(place for cells, place in by_content.items() if any(cells) or not rows)
        if len(usable) == 1:
            return usable[0]
        if usable:
            titles = " and ".join(repr(table.header.cells[place]) for place in usable)
            message = f"the columns {titles} could each be the id. Choose one with --id-column."
            raise UserError(message, table.path, table.header.line)
    found = ", ".join(repr(title[:40]) for title in table.header.cells[:20])
    message = f"no column holds the students' ids (found {found}). Head one 'id', or name it with --id-column."
    raise UserError(f"{message} {listed.why_no_id(None)}".rstrip(), table.path, table.header.line)


def _fault(student_id: str, title: str) -> str | None:
    if not student_id:
        return f"the id is empty in column {title!r}. Fill it in, or choose another column with --id-column."
    if len(student_id.encode()) > LONGEST_ID:
        return f"the id {student_id[:20]!r}... is over {LONGEST_ID} bytes long"
    if _UNSAFE.search(student_id) or _RESERVED_BY_WINDOWS.fullmatch(student_id):
        return (
            f"the id {student_id!r} is not a safe folder name. "
            'Avoid < > : " / \\ | ? * #, a dot at either end, and names that Windows reserves, such as CON.'
        )
    if _ROUNDED_BY_A_SPREADSHEET.fullmatch(student_id):
        return f"the id {student_id!r} was rounded by a spreadsheet. Format the column as text and fill it in again."
    return None


def _swallowed_rows(table: Table, name: str) -> str | None:
    if table.dialect and re.search(rf"[\r\n].*{re.escape(table.dialect.separator)}", name):
        return 'a quotation mark (") in this name takes in the rows below it'
    return None
