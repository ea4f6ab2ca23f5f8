"""The workbook for typing in paper exams: a page of answers and a page of marks, with a row per student."""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from bayesdrill.answers import Function
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.language import Phrase, fold
from bayesdrill.basics.listing import abridged
from bayesdrill.basics.spreadsheets import Row, read_sheets, xlsx_bytes
from bayesdrill.course.codes import SPARES, VERSIONS, issued_codes
from bayesdrill.course.entries import Entry
from bayesdrill.course.results import rounded
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import FrozenSheet, keyed_hash, points_by_letter, stored_parts

T = TypeVar("T")

LEFT_BLANK = "-"

_FORMAT = 1
_STAMP = re.compile(r"bayesdrill (answers|marks) (\d+) (\w+) (\w+)")
_COLUMN = re.compile(r"(\d+[a-z]?)(?: ?\((\d+(?:[.,]\d+)?)\))?")
_MARK = re.compile(r"(\d{1,9}(?:[.,]\d{1,20})?|[.,]\d{1,20}) ?(%?)")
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


def entry_workbook(run: Run) -> bytes:
    """The empty workbook."""
    lang = run.assignment.language
    worth: dict[str, set[Fraction]] = {}
    typed = set()
    for sheet in run.sheets.values():
        typed |= {label for label, asked in stored_parts(sheet) if not isinstance(asked.kind, Function)}
        for label, points in maxima(run, sheet).items():
            worth.setdefault(label, set()).add(points)
    labels = sorted(worth, key=lambda label: (int(label.rstrip("abcdefghijklmnopqrstuvwxyz")), label))

    def with_points(label: str) -> str:
        points, *others = worth[label]
        return label if others else f"{label} ({rounded(points, 2)})".replace(".", "," if lang == "pt" else ".")

    columns = {"answers": [label for label in labels if label in typed], "marks": list(map(with_points, labels))}
    pages = {
        _PAGES[page](lang): [
            [_ID, _NAME(lang), _CODE(lang), *headings, _stamp(run, page)],
            *([student.id, student.name, *[""] * (len(headings) + 1)] for student in run.students.values()),
        ]
        for page, headings in columns.items()
    }
    return xlsx_bytes(pages | {Phrase("help", "ajuda")(lang): [[line] for line in _HELP(lang).split("\n")]})


def read_entries(run: Run, path: Path) -> dict[str, Entry]:
    """What a workbook, or one of its pages saved as CSV, says of each student. Any slip refuses the whole file."""
    try:
        sheets, _ = read_sheets(path)
    except UserError as error:
        raise OtherWorkbook(error.message, path) from error
    pages = [page for name, rows in sheets.items() for page in _pages(run, path, name, rows)]
    if not pages:
        raise OtherWorkbook("this is not a workbook that `bayesdrill print` wrote", path)
    reader = _Reader(run)
    for step in (reader.read_code, reader.read_cells):
        for page in pages:
            for row in page.rows:
                try:
                    step(page, row)
                except ValueError as slip:
                    reader.slips[f"  {page.name or page.kind}, row {row.line}: {slip}"] = None
    if slips := list(reader.slips):
        shown = abridged(slips, _MOST_SLIPS_LISTED, "  and {} more")
        raise UserError("\n".join(["nothing was taken in. Mend these:", *shown]), path)
    return reader.entries


def _stamp(run: Run, page: str) -> str:
    """Only the run's secret makes its last word, so no student can hand in marks of their own."""
    return f"bayesdrill {page} {_FORMAT} {run.header.id} {keyed_hash(run.header.secret, 'entry', page)[:8].hex()}"


def maxima(run: Run, sheet: FrozenSheet) -> dict[str, Fraction]:
    """The points of each exercise, as "2", and of each part, as "2a"."""
    worth: dict[str, Fraction] = {}
    for number, (slot, variant) in enumerate(zip(run.assignment.slots, sheet, strict=True), 1):
        parts = {f"{number}{part}": points for part, points in points_by_letter(slot, variant.questions).items()}
        worth |= {str(number): sum(parts.values(), Fraction(0)), **parts}
    return worth


class _Page:
    def __init__(self, name: str, kind: str, headings: list[str], rows: list[Row]) -> None:
        self.name, self.kind, self.rows = name, kind, rows
        self.places = {cell: place for place, cell in enumerate(headings)}
        self.columns = [(at, found) for at, cell in enumerate(headings) if (found := _COLUMN.fullmatch(cell))]

    def cell(self, row: Row, names: Collection[str]) -> str:
        return next(
            (row.cells[at] for name in names if (at := self.places.get(fold(name), len(row.cells))) < len(row.cells)),
            "",
        )

    def filled(self, row: Row) -> list[tuple[str, str | None, str]]:
        """The label, the heading's points and the text of each cell that holds something."""
        return [(head[1], head[2], row.cells[at]) for at, head in self.columns if "".join(row.cells[at : at + 1])]


def _pages(run: Run, path: Path, name: str, rows: list[Row]) -> Iterator[_Page]:
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        headings = list(map(fold, row.cells))
        if stamp := next(filter(None, map(_STAMP.fullmatch, headings)), None):
            if int(stamp[2][:9]) > _FORMAT:
                raise OtherRunsWorkbook("this workbook is from a newer bayesdrill: upgrade to read it", path, row.line)
            if stamp[0] != _stamp(run, stamp[1]):
                raise OtherRunsWorkbook(
                    f"this workbook was not made for this run, which is {run.header.id}", path, row.line
                )
            yield _Page(name, stamp[1], headings, rows[place + 1 :])
            return


class _Reader:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.students = {student.casefold(): student for student in run.students.keys()}  # noqa: SIM118
        self.codes = {code.replace("-", ""): code for code in issued_codes(run, VERSIONS) + issued_codes(run, SPARES)}
        self.entries: dict[str, Entry] = {}
        self.slips: dict[str, None] = {}

    def read_code(self, page: _Page, row: Row) -> None:
        if not (typed := page.cell(row, _CODE)):
            return
        student = self._student(page, row)
        own = typed.casefold() == student.casefold()
        if (code := student if own else self.codes.get(re.sub(r"\W", "", typed.upper()))) is None:
            raise ValueError(f"no sheet has the code {typed!r}.{suggest(typed, self.codes.values())}")
        if (earlier := self.entries.setdefault(student, Entry(code, {}, {})).code) != code:
            raise ValueError(f"{student} has the code {code} here and {earlier} elsewhere")

    def read_cells(self, page: _Page, row: Row) -> None:
        if not (cells := page.filled(row)):
            return
        student = self._student(page, row)
        entry = self.entries.setdefault(student, Entry("", {}, {}))
        worth = maxima(self.run, self.run.sheets[entry.code] if entry.code else self.run.frozen_sheet(student))
        for label, heading_points, text in cells:
            blank = text in (LEFT_BLANK, "–", "—", "−")
            parts = [part for part in worth if not part.isdigit() and label in (part, part[:-1])]
            if not parts and not blank:
                raise ValueError(f"{student}'s sheet has no part {label}")
            if _DATE.fullmatch(text):
                raise ValueError(f"{label} was turned into a date. Format the cell as text and type it again.")
            for part in parts:
                if blank or page.kind == "answers":
                    self._enter(entry.answers, part, "" if blank else text)
                else:
                    self._enter(entry.credits, part, _credit(label, text, worth[label], heading_points))

    def _student(self, page: _Page, row: Row) -> str:
        typed = page.cell(row, [_ID])
        if (student := self.students.get(typed.casefold())) is None:
            hint = suggest(typed, self.students.values()) or " Add them to the roster and run `generate` again."
            raise ValueError(f"no student has the id {typed!r}.{hint}" if typed else "the id is missing")
        return student

    @staticmethod
    def _enter(given: dict[str, T], part: str, value: T) -> None:
        if given.setdefault(part, value) != value:
            raise ValueError(f"{part} is given twice, differently")


def _credit(label: str, text: str, points: Fraction, heading_points: str | None) -> Fraction:
    """The share that a mark stands for. It is out of the heading's points, even if the assignment has changed since."""
    if not (mark := _MARK.fullmatch(text)):
        raise ValueError(f"{label} holds {text!r}. A mark is a number of points, a share such as 50%, or {LEFT_BLANK}.")
    if heading_points and (printed := Fraction(heading_points.replace(",", "."))) != round(points, 2):
        points = printed
    given, most = Fraction(mark[1].replace(",", ".")), Fraction(100) if mark[2] else points
    if round(given, 2) == round(most, 2):
        return Fraction(1)
    if given > most:
        raise ValueError(f"{label} has the mark {text}, and is worth {rounded(points, 2)}")
    return given / most
