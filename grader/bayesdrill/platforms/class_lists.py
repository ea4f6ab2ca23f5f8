"""Tables with a row for each student: what their columns mean, in English and Portuguese."""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property, lru_cache

from msgspec import Struct

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import fold
from bayesdrill.basics.numbers import DecimalMark
from bayesdrill.basics.spreadsheets import Row, Table
from bayesdrill.intake.hand_ins import Sender
from bayesdrill.intake.terms import Zones
from bayesdrill.platforms.times import day_comes_first, parse_time


@lru_cache(maxsize=1024)
def heading(title: str) -> str:
    """A column's title without case, accents, punctuation or linking words: "Nº de Matrícula" is "nomatricula"."""
    return "".join(word for word in re.findall(r"[^\W_]+", fold(title)) if word not in {"de", "do", "da"})


def headings(titles: str) -> frozenset[str]:
    return frozenset(map(heading, titles.split(",")))


ID = headings(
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
_KNOWN = ID | _LOGIN | _EMAIL | _NAME | _PERSON | _LAST_NAME
_TIME = headings(
    "time, sent, sent at, submitted, submitted at, submission time, submission date, timestamp, date, date and time,"
    "hora, horário, data, data e hora, data/hora, envio, enviado em, data de envio,"
    "entrega, entregue em, data de entrega, carimbo de data/hora"
)

_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_TOTAL = re.compile(r"(grand )?total\b", re.IGNORECASE)

Cells = dict[tuple[int, int], str]  # by line and column


class ListedTime(Struct, frozen=True, kw_only=True):
    """What one row says of when a student handed in."""

    who: Sender
    line: int
    time: datetime | None  # with no zone, unless the row gives one
    draft: bool = False
    extension: datetime | None = None


def names_a_column(cells: list[str], wanted: str | None = None) -> bool:
    """Whether a row is the header of a list of students, and not a title such as "Name: | Statistics" above it."""
    titles = [heading(cell) for cell in cells if cell and not cell.endswith(":")]
    if wanted:
        return heading(wanted) in titles
    return not ID.isdisjoint(titles) or sum(title in _KNOWN for title in titles) >= 2


def heads_a_list_of_times(cells: list[str]) -> bool:
    has_times = any(heading(cell) in _TIME for cell in cells)
    return len(cells) > 1 and (has_times or names_a_column(cells))


class ClassList:
    """The instructor's own roster or list of times. Each LMS's list is a subclass."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.titles = [heading(title) for title in table.header.cells]

    def places(self, titles: frozenset[str]) -> list[int]:
        return [place for place, title in enumerate(self.titles) if title in titles]

    def place(self, titles: frozenset[str]) -> int | None:
        return next(iter(self.places(titles)), None)

    def cell(self, row: Row, titles: frozenset[str]) -> str:
        place = self.place(titles)
        return "" if place is None else row.cells[place]

    @cached_property
    def id_places(self) -> list[int]:
        return self.places(ID)

    def id_candidates(self) -> list[list[int]]:
        """The columns that could hold the id, the likeliest kind first."""
        beside_a_name = [place for place in self.places(_PERSON) if place not in self._name_places]
        return [self.id_places, self.places(_LOGIN), beside_a_name, self.places(_EMAIL)[:1]]

    def why_no_id(self, place: int | None) -> str:
        """Why the column that looks most like the id cannot be, as a sentence. With None: whichever that is."""
        return ""

    @cached_property
    def student_rows(self) -> list[Row]:
        """The rows without repeated headers, rules and totals."""
        header = self.table.header.cells
        rows = [row for row in self.table.rows if row.cells != header and any(map(str.isalnum, "".join(row.cells)))]
        if rows and _TOTAL.match(next(filter(None, rows[-1].cells))):
            rows.pop()
        return [row for row in rows if self.is_a_student(row)]

    def is_a_student(self, row: Row) -> bool:
        return True

    def raw_name(self, row: Row) -> str:
        return " ".join(row.cells[place] for place in self._name_places)

    def name(self, row: Row) -> str:
        return " ".join(_CONTROL.sub(" ", self.raw_name(row)).split())

    def email(self, row: Row) -> str:
        cells = (row.cells[place] for place in self._email_places)
        return next((cell for cell in cells if "@" in cell), "")

    def account(self, row: Row) -> str:
        """The LMS's own number for the student."""
        return ""

    def who(self, row: Row) -> Sender:
        student_id, *others = [row.cells[place] for place in self.id_places] or [""]
        others += [row.cells[place] for place in self._login_places]
        # Under "student" there may stand a name or an id.
        login = next(filter(None, others), "") or self.name(row)
        return Sender(name=self.name(row), email=self.email(row), student_id=student_id, login=login)

    def times(self, zones: Zones, deadline: datetime | None) -> list[ListedTime]:
        places = self.places(_TIME)
        if not places:
            message = "no column holds the times. Head the columns 'id' and 'time'."
            raise UserError(message, self.table.path, self.table.header.line)
        written = [(row, " ".join(row.cells[place] for place in places)) for row in self.student_rows]
        day_first = day_comes_first(text for _, text in written)
        return [
            ListedTime(who=self.who(row), line=row.line, time=self.read_time(row, text, zones, day_first))
            for row, text in written
            if text.strip("- ")
        ]

    def read_time(self, row: Row, text: str, zones: Zones, day_first: bool | None = None) -> datetime | None:
        if not text.strip("- "):
            return None
        zone = (zones.platform if isinstance(self, GradeList) else None) or zones.course
        try:
            return parse_time(text, zone, day_first)
        except (ValueError, OverflowError) as error:
            message = f"cannot read the time {text[:80]!r}: {error}. Write it as 2027-03-14 21:51."
            raise UserError(message, self.table.path, row.line) from error

    @cached_property
    def _email_places(self) -> list[int]:
        return self.places(_EMAIL) or self.places(_LOGIN)

    @cached_property
    def _login_places(self) -> list[int]:
        return self.places(_LOGIN) + [place for place in self.places(_PERSON) if place not in self._name_places]

    @cached_property
    def _name_places(self) -> list[int]:
        if whole := self.places(_NAME - _FIRST_NAME):
            return whole[:1]
        if last := self.places(_LAST_NAME):
            return self.places(_FIRST_NAME)[:1] + last[:1]
        return (self.places(_NAME) or self.places(_PERSON))[:1]


class GradeList(ClassList):
    """An LMS's worksheet or gradebook: a roster that goes back with the grades filled in."""

    platform: str
    accounts_are_for_life: bool  # and not numbered anew for each assignment
    upload_step: str  # what the instructor does with the filled file, which is at {path}

    def who(self, row: Row) -> Sender:
        person = super().who(row)
        return Sender(
            platform=self.platform,
            account=self.account(row),
            account_is_for_life=self.accounts_are_for_life,
            name=person.name,
            email=person.email,
            student_id=person.student_id,
            login="" if person.login == person.name else person.login,
        )

    def has_times(self) -> bool:
        return False

    def require_individual_work(self) -> None:
        """Refuse a list that shows the assignment to be set up for groups."""

    def grade_column(self, wanted: str | None, title: str) -> int:
        """`wanted` is the column that the instructor named, and `title` the assignment's."""
        raise NotImplementedError

    def stated_maximum(self, row: Row, column: int) -> str:
        raise NotImplementedError

    def usual_decimal_mark(self) -> DecimalMark:
        return "."

    def is_excused(self, row: Row, column: int) -> bool:
        return False

    def filled_in(self, column: int, grades: Mapping[int, str | None], now: datetime) -> bytes:
        """The file to upload. `grades` are by line; None means that the LMS is to keep what it has."""
        return self.table.with_cells({(line, column): grade for line, grade in grades.items() if grade is not None})
