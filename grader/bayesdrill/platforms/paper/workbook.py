"""The workbook for typing in paper exams: a page of answers and a page of marks, with a row per student."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, TypeVar

from bayesdrill.answers.verdicts import LEFT_BLANK
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.language import Lang, Phrase, fold
from bayesdrill.basics.listing import abridged
from bayesdrill.basics.numbers import NumberError, read_number, write_number
from bayesdrill.basics.spreadsheets import Cell, Row, read_sheets, xlsx_bytes
from bayesdrill.intake.students import Student
from bayesdrill.platforms.paper.entries import Entries, Entry

T = TypeVar("T")

_FORMAT = 1
_STAMP = re.compile(r"bayesdrill (?P<page>answers|marks) (?P<format>\d{1,9}) \w+ \w+")
_COLUMN = re.compile(r"(?P<label>\d+[a-z]?)(?: ?\((?P<points>\d+(?:[.,]\d+)?)\))?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?")
_MOST_SLIPS_LISTED = 15
_MOST_TITLE_ROWS = 50
_ID, _NAME, _CODE = "id", Phrase("name", "nome"), Phrase("sheet code", "código da prova")
_PAGES = {"answers": Phrase("answers", "respostas"), "marks": Phrase("marks", "notas")}
_HELP = Phrase(
    "How to fill this in\n"
    "For each part give either the student's answer, on the first page, or your mark, on the second.\n"
    "Type an answer as the student wrote it. It is marked as a typed answer would be.\n"
    "Type a mark in points, up to the number in the heading, or as a share such as 50%. It wins over an answer.\n"
    "A column with a bare number, such as 2, takes one mark for the whole exercise.\n"
    "Type - for a part that the student left blank. An empty cell means that the part is not typed in yet.\n"
    "Leave an absent student's row empty.\n"
    "For a spare sheet or a version, type the code that is printed on it.\n"
    "Keep the headings as they are, and keep this file from students.\n"
    "Then run: bayesdrill grade RUN entry.xlsx",
    "Como preencher\n"
    "Para cada item, digite a resposta do aluno, na primeira aba, ou a sua nota, na segunda.\n"
    "Digite a resposta como o aluno a escreveu. Ela é corrigida como qualquer resposta digitada.\n"
    "Digite a nota em pontos, até o valor do cabeçalho, ou como porcentagem, como 50%. A nota prevalece.\n"
    "Uma coluna só com o número, como 2, recebe uma nota para a questão inteira.\n"
    "Digite - no item que o aluno deixou em branco. Uma célula vazia indica que o item ainda não foi digitado.\n"
    "Deixe vazia a linha de quem faltou.\n"
    "Para uma prova extra ou uma versão, digite o código impresso nela.\n"
    "Não altere os cabeçalhos e não compartilhe este arquivo com os alunos.\n"
    "Depois execute: bayesdrill grade RUN entry.xlsx",
)


class OtherWorkbook(UserError):
    """The file is something else, such as a student's own spreadsheet."""


class OtherRunsWorkbook(OtherWorkbook):
    """It bears a stamp like ours, but not this run's."""


@dataclass(frozen=True, kw_only=True)
class Exam:
    """What a workbook is written for, and checked against."""

    run: str
    students: Sequence[Student]
    spares: Sequence[str]  # the codes of sheets that one student each may take
    versions: Sequence[str]  # and of those that many share
    points: Callable[[str], dict[str, Fraction]]  # of each exercise, as "2", and part, as "2a", by student or code
    signature: Callable[[str], str]  # of a page; it takes the run's secret, so no student can hand in their own marks

    def stamp(self, page: str) -> str:
        return f"bayesdrill {page} {_FORMAT} {self.run} {self.signature(page)}"


def empty_workbook(exam: Exam, typed_labels: Collection[str], lang: Lang) -> bytes:
    worth: dict[str, set[Fraction]] = {}
    for owner in (*(student.id for student in exam.students), *exam.spares, *exam.versions):
        for label, points in exam.points(owner).items():
            worth.setdefault(label, set()).add(points)
    labels = sorted(worth, key=lambda label: (int(label.rstrip("abcdefghijklmnopqrstuvwxyz")), label))

    def with_points(label: str) -> str:
        points, *others = worth[label]
        return label if others else f"{label} ({write_number(points, lang)})"

    columns = {"answers": [label for label in labels if label in typed_labels], "marks": list(map(with_points, labels))}
    pages: dict[str, list[list[Cell]]] = {}
    for page, headings in columns.items():
        rows = pages[_PAGES[page](lang)] = [[_ID, _NAME(lang), _CODE(lang), *headings, exam.stamp(page)]]
        rows += ([student.id, student.name, *[""] * (len(headings) + 1)] for student in exam.students)
    pages[Phrase("help", "ajuda")(lang)] = [[line] for line in _HELP(lang).split("\n")]
    return xlsx_bytes(pages)


def read_entries(exam: Exam, path: Path) -> dict[str, Entry]:
    """What a workbook, or one of its pages saved as CSV, says of each student. Any slip refuses the whole file."""
    try:
        sheets, _ = read_sheets(path, percentages=True)
    except UserError as error:
        raise OtherWorkbook(error.message, path) from error
    pages = [page for name, rows in sheets.items() for page in _stamped(exam, path, name, rows)]
    if not pages:
        raise OtherWorkbook("this is not a workbook that `bayesdrill print` wrote", path)

    reader = _Reader(exam)
    slips = []
    for step in (reader.read_code, reader.read_cells):  # the code says which sheet the cells are about
        for page in pages:
            for row in page.rows:
                try:
                    step(page, row)
                except ValueError as slip:
                    slips.append(f"  {page.name or page.kind}, row {row.line}: {slip}")
    if slips:
        shown = abridged(list(dict.fromkeys(slips)), _MOST_SLIPS_LISTED, "  and {} more")
        raise UserError("\n".join(["nothing was taken in. Mend these:", *shown]), path)
    return reader.entries


def require_sound_codes(exam: Exam, entries: Entries) -> None:
    """Over all the workbooks together."""
    uncoded = [student for student, entry in entries.items() if not entry.code]
    if exam.versions and uncoded:
        raise UserError(
            f"nothing was taken in, since the sheet code is missing for {', '.join(uncoded)}. "
            "For a sheet that bears the student's name, type their id."
        )
    takers: dict[str, str] = {}
    for student, entry in entries.items():
        first = takers.setdefault(entry.code, student)
        if first != student and entry.code in exam.spares:
            raise UserError(f"nothing was taken in, since both {first} and {student} have the spare sheet {entry.code}")


class _FilledCell(NamedTuple):
    label: str
    points: str | None  # as the heading has them
    text: str


class _Page:
    def __init__(self, name: str, kind: str, headings: list[str], rows: list[Row]) -> None:
        self.name = name
        self.kind = kind
        self.rows = rows
        self._headings = headings

    def cell(self, row: Row, names: Iterable[str]) -> str:
        cells = dict(zip(self._headings, row.cells, strict=False))
        return next((cells[name] for name in map(fold, names) if name in cells), "")

    def filled(self, row: Row) -> Iterator[_FilledCell]:
        for heading, text in zip(self._headings, row.cells, strict=False):
            column = _COLUMN.fullmatch(heading)
            if column and text:
                yield _FilledCell(label=column["label"], points=column["points"], text=text)


def _stamped(exam: Exam, path: Path, name: str, rows: list[Row]) -> Iterator[_Page]:
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        headings = list(map(fold, row.cells))
        stamp = next(filter(None, map(_STAMP.fullmatch, headings)), None)
        if stamp is None:
            continue
        if int(stamp["format"]) > _FORMAT:
            raise OtherRunsWorkbook("this workbook is from a newer bayesdrill: upgrade to read it", path, row.line)
        if stamp[0] != exam.stamp(stamp["page"]):
            raise OtherRunsWorkbook(f"this workbook was not made for this run, which is {exam.run}", path, row.line)
        yield _Page(name, stamp["page"], headings, rows[place + 1 :])
        return


class _Reader:
    """Its steps raise ValueError with the slip."""

    def __init__(self, exam: Exam) -> None:
        self._exam = exam
        self._students = {student.id.casefold(): student.id for student in exam.students}
        self._codes = {code.replace("-", ""): code for code in (*exam.versions, *exam.spares)}
        self.entries: dict[str, Entry] = {}

    def read_code(self, page: _Page, row: Row) -> None:
        typed = page.cell(row, _CODE)
        if not typed:
            return
        student = self._student(page, row)
        is_their_own = typed.casefold() == student.casefold()
        code = student if is_their_own else self._codes.get(re.sub(r"\W", "", typed.upper()))
        if code is None:
            raise ValueError(f"no sheet has the code {typed!r}.{suggest(typed, self._codes.values())}")
        earlier = self.entries.setdefault(student, Entry(code=code)).code
        if earlier != code:
            raise ValueError(f"{student} has the code {code} here and {earlier} elsewhere")

    def read_cells(self, page: _Page, row: Row) -> None:
        cells = list(page.filled(row))
        if not cells:
            return
        student = self._student(page, row)
        entry = self.entries.setdefault(student, Entry())
        worth = self._exam.points(entry.code or student)
        for cell in cells:
            is_blank = cell.text in LEFT_BLANK
            parts = [part for part in worth if not part.isdigit() and cell.label in (part, part[:-1])]
            if not parts and not is_blank:
                raise ValueError(f"{student}'s sheet has no part {cell.label}")
            if _DATE.fullmatch(cell.text):
                raise ValueError(f"{cell.label} was turned into a date. Format the cell as text and type it again.")
            for part in parts:
                if is_blank or page.kind == "answers":
                    _enter(entry.answers, part, "" if is_blank else cell.text)
                else:
                    _enter(entry.credits, part, _credit(cell, worth[cell.label]))

    def _student(self, page: _Page, row: Row) -> str:
        typed = page.cell(row, [_ID])
        if not typed:
            raise ValueError("the id is missing")
        if typed.casefold() not in self._students:
            hint = suggest(typed, self._students.values()) or " Add them to the roster and run `generate` again."
            raise ValueError(f"no student has the id {typed!r}.{hint}")
        return self._students[typed.casefold()]


def _enter(given: dict[str, T], part: str, value: T) -> None:
    if given.setdefault(part, value) != value:
        raise ValueError(f"{part} is given twice, differently")


def _credit(cell: _FilledCell, points: Fraction) -> Fraction:
    """The share that a mark stands for. It is out of the heading's points, even if the assignment has changed since."""
    try:
        given = read_number(cell.text.removesuffix("%"), small=True)
    except NumberError:
        given = None
    if given is None or given < 0:
        raise ValueError(f"{cell.label} holds {cell.text!r}. A mark is a number of points, a share such as 50%, or -.")

    printed = read_number(cell.points, small=True) if cell.points else points
    if printed != round(points, 2):
        points = printed
    most = Fraction(100) if cell.text.endswith("%") else points
    if round(given, 2) == round(most, 2):
        return Fraction(1)
    if given > most:
        raise ValueError(f"{cell.label} has the mark {cell.text}, and is worth {write_number(points, 'en')}")
    return given / most
