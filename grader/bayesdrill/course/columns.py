"""What the columns of a list of students mean, in English and Portuguese, in plain lists and in an LMS's exports."""

import re
from functools import lru_cache

from bayesdrill.basics.language import fold
from bayesdrill.basics.spreadsheets import Row, Table


@lru_cache(maxsize=1024)
def heading(title: str) -> str:
    """A column's title without case, accents, punctuation or linking words: "Nº de Matrícula" is "nomatricula"."""
    return "".join(word for word in re.findall(r"[^\W_]+", fold(title)) if word not in {"de", "do", "da"})


def headings(titles: str) -> frozenset[str]:
    return frozenset(map(heading, titles.split(",")))


_ID = headings(
    "id, student id, id number, student number, student no, sid, sis user id, sis id, identifier, registration,"
    "registration number, matriculation number, roll number, roll no, RA, registro acadêmico, matrícula,"
    "número de matrícula, nº de matrícula, n de matrícula, matrícula do aluno, id do aluno, id do estudante,"
    "número de identificação, identificador, número USP, nº USP, nUSP, DRE, prontuário, código do aluno,"
    "número do aluno"
)
_LOGIN = headings(
    "username, user, user id, login, login id, sis login id, netid, identificação de usuário, usuário,"
    "nome de usuário, código"
)
_EMAIL = headings("email, email address, mail, endereço de email, email institucional, correio eletrônico")
_NAME = headings(
    "name, full name, student name, nome, nome completo, nome do aluno, nome do estudante, nome do(a) aluno(a),"
    "first name / last name, first name / surname, nome / sobrenome"
)
_PERSON = headings("student, aluno, aluna, aluno(a), estudante, discente")
_FIRST_NAME = headings("first name, given name, primeiro nome, nome, name")
_LAST_NAME = headings("last name, surname, family name, sobrenome, último nome")
_CANVAS = headings("sis user id, sis login id, id do usuário sis, id de login sis")
_SECTION = headings("section, seção")
_KNOWN = _ID | _LOGIN | _EMAIL | _NAME | _PERSON | _LAST_NAME

_PARTICIPANT = re.compile(r"participante?\s*(\d+)", re.IGNORECASE)
_POINTS_POSSIBLE = headings("points possible, pontos possíveis")
_TEST_STUDENT = headings("student test, test student, aluno de teste, teste aluno, aluno do teste, testar aluno")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_TOTAL = re.compile(r"(grand )?total\b", re.IGNORECASE)


def names_a_column(cells: list[str], wanted: str | None = None) -> bool:
    """Whether a row is the header of a list of students, and not a title such as "Name: | Statistics" above it."""
    titles = [heading(cell) for cell in cells if cell and not cell.endswith(":")]
    if wanted:
        return heading(wanted) in titles
    return not _ID.isdisjoint(titles) or sum(title in _KNOWN for title in titles) >= 2


class Columns:
    """Reads who each row of a table is about."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._titles = [heading(title) for title in table.header.cells]
        self.participant = next((place for place in self.places(_ID) if self._holds_participants(place)), None)
        canvas = self.places(_CANVAS) or (self.places(_SECTION) and self._titles[0] in {"student", "lastname"})
        self.canvas_id = self.place(headings("id")) if canvas else None
        self._email = self.places(_EMAIL)
        first, last = self.places(_FIRST_NAME), self.places(_LAST_NAME)
        whole = self.places(_NAME - _FIRST_NAME) or ([] if last else self.places(_NAME) or self.places(_PERSON))
        self._name = whole[:1] or first[:1] + last[:1]

    def places(self, titles: frozenset[str]) -> list[int]:
        return [place for place, title in enumerate(self._titles) if title in titles]

    def place(self, titles: frozenset[str]) -> int | None:
        return next(iter(self.places(titles)), None)

    def id_candidates(self) -> list[list[int]]:
        """The columns that could hold the id, the likeliest kind first."""
        ids = [place for place in self.places(_ID) if place not in (self.participant, self.canvas_id)]
        canvas = [] if self.canvas_id is None else [self.canvas_id]
        beside_a_name = [place for place in self.places(_PERSON) if place not in self._name]
        return [ids, canvas, self.places(_LOGIN), beside_a_name, self._email[:1]]

    def student_rows(self) -> list[Row]:
        """The rows without repeated headers, rules, totals, and Canvas's own rows and test student."""
        header = self.table.header.cells
        rows = [row for row in self.table.rows if row.cells != header and any(map(str.isalnum, "".join(row.cells)))]
        if self.canvas_id is not None:
            return [row for row in rows if not self._is_canvas_own(row)]
        return rows[:-1] if rows and _TOTAL.match(next(filter(None, rows[-1].cells))) else rows

    def points_possible(self) -> Row | None:
        return next(
            (row for row in self.table.rows[:3] if _POINTS_POSSIBLE.intersection(map(heading, row.cells))), None
        )

    def raw_name(self, row: Row) -> str:
        return " ".join(row.cells[place] for place in self._name)

    def name(self, row: Row) -> str:
        return " ".join(_CONTROL.sub(" ", self.raw_name(row)).split())

    def email(self, row: Row) -> str:
        cells = (row.cells[place] for place in self._email or self.places(_LOGIN))
        return next((cell for cell in cells if "@" in cell), "")

    def lms_id(self, row: Row) -> str:
        if self.participant is not None:
            return match[1] if (match := _PARTICIPANT.fullmatch(row.cells[self.participant])) else ""
        return "" if self.canvas_id is None else row.cells[self.canvas_id]

    def _holds_participants(self, place: int) -> bool:
        return any(_PARTICIPANT.fullmatch(row.cells[place]) for row in self.table.rows[:5])

    def _is_canvas_own(self, row: Row) -> bool:
        name = heading(self.name(row))
        return name in _TEST_STUDENT or (not self.lms_id(row) and (not name or row == self.points_possible()))
