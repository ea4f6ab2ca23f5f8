"""Canvas: "Download Submissions", and the gradebook."""

import re
from collections.abc import Sequence
from functools import cached_property

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.spreadsheets import Row, Table
from bayesdrill.intake.hand_ins import Late, OnTime, ReceivedFile, Sender
from bayesdrill.intake.tree import Node
from bayesdrill.platforms.class_lists import ID, GradeList, heading, headings
from bayesdrill.platforms.platform import Platform, Postmark

NAME = "canvas"

# Of a student's name Canvas keeps every word character: letters, digits, underscores and combining marks.
_NAME = r"(?P<name>[\w\x80-\U0010ffff]+?)"  # Python's \w lacks the marks
_ENTRY = re.compile(
    rf"(?:(?P<late_anonymous>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]{{5}})|{_NAME}(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*))"
    r"_(?:(?:0|[1-9]\d*)_(?P<file>.+)|(?P<typed>text\.html)|link\.html)"
)
# answers_2026_11_20.txt has the form of a name, a user's number and a file's number.
_DATE = re.compile(
    r"20\d\d_\d\d?_\d\d?(?!\d)|\d\d?_\d\d?_(?:20\d\d|\d\d)(?!\d)|20\d\d[01]\d[0-3]\d_\d{4,6}_|\d+_20\d\d_\d\d?(?!\d)"
)

_OWN_COLUMNS = headings("sis user id, sis login id, id do usuário sis, id de login sis")
_SECTION = headings("section, seção")
_POINTS_POSSIBLE = headings("points possible, pontos possíveis")
_TEST_STUDENT = ({"student", "test"}, {"aluno", "teste"}, {"aluno", "testar"}, {"estudante", "teste"})
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)")
_EXCUSED = ("EX", "N/A")


class Canvas(Platform):
    name = NAME

    def postmarks(self, entries: Sequence[Node]) -> dict[str, Postmark]:
        """One name could be any student's invention, so most of the folder has to be named as Canvas names."""
        matches = filter(None, (_ENTRY.fullmatch(entry.name) for entry in entries))
        marks = {match[0]: _postmark(match) for match in matches if _could_be_canvas(match)}
        return marks if 2 * len(marks) > len(entries) else {}

    def grade_list(self, table: Table) -> "Gradebook | None":
        gradebook = Gradebook(table)
        has_its_columns = gradebook.places(_OWN_COLUMNS) or (
            gradebook.places(_SECTION) and gradebook.titles[0] in {"student", "lastname"}
        )
        return gradebook if has_its_columns and gradebook.account_place is not None else None


def _could_be_canvas(match: re.Match[str]) -> bool:
    if match["anonymous"]:
        return True
    return match["name"] == match["name"].lower() and not _DATE.match(match[0], match.start("id"))


def _postmark(match: re.Match[str]) -> Postmark:
    sender = Sender(
        platform=NAME,
        account=match["id"] or f"anon_{match['anonymous']}",
        account_is_for_life=not match["anonymous"],
        name=match["name"] or "",
    )
    return Postmark(
        sender=sender,
        timing=Late() if match["late"] or match["late_anonymous"] else OnTime(),
        name=match["file"] or match["typed"] or "link.html",
        form="titled text box" if match["typed"] else "file",
    )


def upload_in(file: ReceivedFile) -> str | None:
    """The name of the upload that a file came in. Canvas takes a reply under that name, and none to typed text."""
    for name in file.path.split("/"):
        if match := _ENTRY.fullmatch(name):
            return name if match["file"] else None
    return None


class Gradebook(GradeList):
    platform = NAME
    accounts_are_for_life = True
    upload_step = 'In Canvas\'s gradebook, choose "Import" and give it {path}'

    @cached_property
    def account_place(self) -> int | None:
        return self.place(headings("id"))

    @cached_property
    def id_places(self) -> list[int]:
        return [place for place in self.places(ID) if place != self.account_place]

    def id_candidates(self) -> list[list[int]]:
        institutions, *others = super().id_candidates()
        return [institutions, self.places(headings("id"))[:1], *others]

    def account(self, row: Row) -> str:
        return row.cells[self.account_place or 0]

    def is_a_student(self, row: Row) -> bool:
        words = set(map(heading, re.split(r"[\s,]+", self.name(row)))) - {""}
        if words in _TEST_STUDENT:
            return False
        return bool(self.account(row)) or (bool(words) and row != self._points_possible)

    def grade_column(self, wanted: str | None, title: str) -> int:
        """The named assignment, else the one with this title, else the only one, provided that it has no grades."""
        header = self.table.header
        matches = {place: _ASSIGNMENT.fullmatch(cell) for place, cell in enumerate(header.cells)}
        assignments = {place: match for place, match in matches.items() if match}
        sought = heading(wanted or title)
        fitting = [place for place, match in assignments.items() if sought in map(heading, match.group(0, 1, 2))]
        if len(fitting) == 1:
            return fitting[0]
        if len(assignments) == 1 and not wanted:
            (place,) = assignments
            if not any(row.cells[place] for row in self.student_rows):
                return place

        known = ", ".join(repr(match[0]) for match in assignments.values())
        fault = "several assignments are" if fitting else "no assignment is"
        raise UserError(
            f"{fault} called {wanted or title!r}. Choose one with --column. "
            f"Here are: {known or 'none; create it in Canvas and export again'}.",
            self.table.path,
            header.line,
        )

    def stated_maximum(self, row: Row, column: int) -> str:
        return self._points_possible.cells[column] if self._points_possible else ""

    def is_excused(self, row: Row, column: int) -> bool:
        return row.cells[column].upper() in _EXCUSED

    @cached_property
    def _points_possible(self) -> Row | None:
        rows = (row for row in self.table.rows[:3] if _POINTS_POSSIBLE.intersection(map(heading, row.cells)))
        return next(rows, None)
