"""A user's table, read column by column as labels or as numbers."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Self

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase, fold
from bayesdrill.basics.listing import abridged
from bayesdrill.basics.numbers import NumberError
from bayesdrill.basics.spreadsheets import TableStream, stream_table
from bayesdrill.solving.names import matching
from bayesdrill.solving.quantities import Quantity, Reading, read_column, readings
from bayesdrill.solving.solution import Note

MOST_CLASSES = 200

_MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "#N/D", "NaN", "nan", "NULL", "null"})
_NO_NUMBER = _MISSING | {"-", "–", "—"}
_TOTALS = frozenset({"total", "total:", "totals", "totais", "grand total", "total geral"})
_MOST_NAMED = 5
_MOST_SHARED = 10_000  # different cells of a column that are each held only once

_MERGED = Phrase(
    "In {column}, these spellings were taken as one value (--exact-names keeps them apart): {spellings}.",
    "Em {column}, estas grafias foram lidas como um só valor (--exact-names as mantém distintas): {spellings}.",
)
_GAPS = Phrase(
    "Missing values in {column}, left out of that column's counts: {count}.",
    "Valores ausentes em {column}, fora das contagens dessa coluna: {count}.",
)
_TOTAL_ROW = Phrase(
    "Line {line} was taken for a row of totals, and left out.",
    "A linha {line} foi lida como uma linha de totais e descartada.",
)
_LEFT_OUT = Phrase(
    "Rows left out for having no {column}: {count} (the first is on line {line}).",
    "Linhas descartadas por não terem {column}: {count} (a primeira é a linha {line}).",
)
_NO_HEADING = Phrase(
    "Rows with cells past the last heading, which were not used: {count} (the first is on line {line}).",
    "Linhas com células além do último título, que não foram usadas: {count} (a primeira é a linha {line}).",
)


def open_table(path: Path, headings: Iterable[str]) -> TableStream:
    """The table under the row that names one of `headings`."""
    wanted = set(map(fold, headings))
    return stream_table(path, lambda cells: len(cells) > 1 and not wanted.isdisjoint(map(fold, cells)))


def heading(table: TableStream, typed: str) -> str:
    """A column's name as the file spells it."""
    return table.header.cells[table.column(typed)]


def first_heading(table: TableStream, names: Iterable[str]) -> str | None:
    """The first of these names that a column has, as the file spells it."""
    for name in names:
        if found := matching(name, table.header.cells):
            return found
    return None


class Data:
    """Some columns of a table, read in one pass. The others take no memory. `notes` gathers what was done to them."""

    def __init__(self, table: TableStream, places: Mapping[str, int], reading: Reading) -> None:
        """`places` holds each wanted column's place, under the name by which it will be asked for."""
        self.table = table
        self.reading = reading
        self.notes: list[Note] = []
        self.lines = array("L")
        self._columns: dict[str, list[str]] = {name: [] for name in places}
        self._read_rows(places)
        if not self.lines:
            raise UserError("there are no rows under the header", table.path, table.header.line)

    @classmethod
    def of_columns(cls, table: TableStream, headings: Iterable[str], reading: Reading) -> Self:
        return cls(table, {name: table.column(name) for name in headings}, reading)

    def _read_rows(self, places: Mapping[str, int]) -> None:
        headings = self.table.header.cells
        wanted = [(places[name], cells, dict[str, str]()) for name, cells in self._columns.items()]
        past_the_headings = array("L")
        called_total: dict[str, int | None] = {}  # the line of each such row, unless its name comes again
        for row in self.table.rows:
            line, cells = row
            if cells == headings:  # files joined end to end repeat their header
                continue
            if len(cells) > len(headings):
                self.table.refuse_if_long(row)
                past_the_headings.append(line)
            if cells[0].lower() in _TOTALS:
                called_total[cells[0]] = None if cells[0] in called_total else line
            self.lines.append(line)
            for place, column, shared in wanted:
                cell = cells[place] if place < len(cells) else ""
                column.append(shared.setdefault(cell, cell) if len(shared) < _MOST_SHARED else cell)
        if past_the_headings:
            self.notes.append(Note(_NO_HEADING, {"count": len(past_the_headings), "line": past_the_headings[0]}))
        if self.lines and self.lines[-1] in called_total.values():
            self._leave_out_the_totals()

    def _leave_out_the_totals(self) -> None:
        self.notes.append(Note(_TOTAL_ROW, {"line": self.lines.pop()}))
        for column in self._columns.values():
            column.pop()

    def cells(self, column: str) -> list[str]:
        return self._columns[column]

    def error(self, message: str, column: str, cell: str) -> UserError:
        """An error at the first row that holds a cell."""
        line = self.lines[self.cells(column).index(cell)]
        return UserError(f"{column}: {message}", self.table.path, line)

    def require(self, column: str) -> None:
        """Leave out the rows that have nothing in a column."""
        if _MISSING.isdisjoint(self.cells(column)):
            return
        kept = [cell not in _MISSING for cell in self.cells(column)]
        if not any(kept):
            raise UserError(f"the column {column!r} is empty", self.table.path)
        first_line = self.lines[kept.index(False)]
        self.notes.append(Note(_LEFT_OUT, {"column": column, "count": kept.count(False), "line": first_line}))
        self.lines = array("L", compress(self.lines, kept))
        self._columns = {name: list(compress(cells, kept)) for name, cells in self._columns.items()}

    def labels(self, column: str, meant: Collection[str] = ()) -> list[str | None]:
        """Each cell in its commonest spelling, or None if missing. A text in `meant`, such as NA, is a value."""
        usual_spelling = {}
        merged = []
        for spellings in self._spellings(column, meant):
            usual_spelling.update(dict.fromkeys(spellings, spellings[0]))
            if len(spellings) > 1:
                merged.append(" = ".join(spellings))
        if merged:
            listed = "; ".join(abridged(merged, _MOST_NAMED, "…"))
            self.notes.append(Note(_MERGED, {"column": column, "spellings": listed}))
        labels = list(map(usual_spelling.get, self.cells(column)))
        self._note_gaps(column, labels)
        return labels

    def _spellings(self, column: str, meant: Collection[str]) -> Iterable[list[str]]:
        """The spellings of each value of a column, the commonest first."""
        by_value: dict[str, list[str]] = {}
        for cell, _ in Counter(self.cells(column)).most_common():
            if cell not in _MISSING or cell in meant:
                value = cell if self.reading.exact_names else fold(cell).rstrip(".")
                by_value.setdefault(value, []).append(cell)
        return by_value.values()

    def classes(self, column: str) -> list[str]:
        """The labels of a column that every row has, and that has few values."""
        labels = [label for label in self.labels(column) if label is not None]
        count = len(set(labels))
        if count > MOST_CLASSES:
            message = f"{column!r} has {count:,} values, over the limit of {MOST_CLASSES} classes."
            raise UserError(f"{message} Is it the right column?", self.table.path)
        return labels

    def holds_a_number(self, column: str) -> bool:
        return any(map(readings, self.cells(column)))

    def numbers(self, column: str, *, counts: bool = False) -> list[Quantity | None]:
        """Each cell's number, or None if missing. In a column of `counts`, 1.234 is not taken for a decimal unasked."""
        cells, dialect = self.cells(column), self.table.dialect
        mark = self.reading.decimal_mark
        if dialect is None and not any("," in cell for cell in cells):
            mark = "."  # a workbook's own numbers come with a point, whatever it shows
        commas_part_cells = dialect is None or dialect.separator == ","
        try:
            numbers = read_column(cells, _NO_NUMBER, mark, point_is_usual=commas_part_cells and not counts)
        except NumberError as error:
            raise self.error(str(error), column, error.text) from None
        self._note_gaps(column, numbers)
        return numbers

    def filled_numbers(self, column: str, *, counts: bool = False) -> list[Quantity]:
        """`numbers`, where none may be missing."""
        filled = []
        for cell, number in zip(self.cells(column), self.numbers(column, counts=counts), strict=True):
            if number is None:
                raise self.error("a number is missing", column, cell)
            filled.append(number)
        return filled

    def _note_gaps(self, column: str, values: Sequence[object]) -> None:
        gaps = sum(1 for value in values if value is None)
        if gaps:
            self.notes.append(Note(_GAPS, {"column": column, "count": gaps}))
