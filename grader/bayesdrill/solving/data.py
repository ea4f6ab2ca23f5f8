"""A user's table, read column by column as labels or as numbers."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import repeat
from operator import is_
from pathlib import Path

from msgspec.structs import replace

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase, fold
from bayesdrill.basics.listing import abridged
from bayesdrill.basics.spreadsheets import Table, read_table
from bayesdrill.solving.names import matching
from bayesdrill.solving.quantities import Quantity, Reading, Unreadable, read_numbers
from bayesdrill.solving.solution import Note

MOST_CLASSES = 200

_MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "#N/D", "NaN", "nan", "NULL", "null"})
_NO_NUMBER = _MISSING | {"-", "–", "—"}
_TOTALS = frozenset({"total", "total:", "totals", "totais", "grand total", "total geral"})
_MOST_NAMED = 5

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


class Data:
    """The table under the row that names one of `headings`. `notes` gathers what was done to it."""

    def __init__(self, path: Path, headings: Iterable[str], reading: Reading) -> None:
        wanted = set(map(fold, headings))
        table = read_table(path, lambda cells: len(cells) > 1 and not wanted.isdisjoint(map(fold, cells)))
        table.refuse_long_rows()
        # Files joined end to end repeat their header.
        self.table: Table = replace(table, rows=[row for row in table.rows if row.cells != table.header.cells])
        self.reading = reading
        self.notes: list[Note] = []
        if self.table.rows and fold(self.table.rows[-1].cells[0]) in _TOTALS:
            last = self.table.rows[-1]
            if sum(row.cells[0] == last.cells[0] for row in self.table.rows) == 1:
                self.notes.append(Note(_TOTAL_ROW, {"line": self.table.rows.pop().line}))
        if not self.table.rows:
            raise UserError("there are no rows under the header", path, table.header.line)

    def name(self, typed: str) -> str:
        """A column's name as the file spells it."""
        return self.table.header.cells[self.table.column(typed)]

    def first_of(self, names: Iterable[str]) -> str | None:
        return next(filter(None, (matching(name, self.table.header.cells) for name in names)), None)

    def cells(self, column: str) -> list[str]:
        place = self.table.column(column)
        return [cells[place] for _, cells in self.table.rows]

    def error(self, message: str, column: str, cell: str) -> UserError:
        """An error at the first row that holds a cell."""
        return UserError(f"{column}: {message}", self.table.path, self.table.rows[self.cells(column).index(cell)].line)

    def require(self, column: str) -> None:
        """Leave out the rows that have nothing in a column."""
        place, rows = self.table.column(column), self.table.rows
        if lacking := [row.line for row in rows if row.cells[place] in _MISSING]:
            if len(lacking) == len(rows):
                raise UserError(f"the column {column!r} is empty", self.table.path)
            self.notes.append(Note(_LEFT_OUT, {"column": column, "count": len(lacking), "line": lacking[0]}))
            self.table = replace(self.table, rows=[row for row in rows if row.cells[place] not in _MISSING])

    def labels(self, column: str, meant: Collection[str] = ()) -> list[str | None]:
        """Each cell in its commonest spelling, or None if missing. A text in `meant`, such as NA, is a value."""
        cells = self.cells(column)
        spellings: dict[str, list[str]] = {}
        for cell, _ in Counter(cells).most_common():
            if cell not in _MISSING or cell in meant:
                spellings.setdefault(cell if self.reading.exact_names else fold(cell).rstrip("."), []).append(cell)
        if merged := [" = ".join(alike) for alike in spellings.values() if len(alike) > 1]:
            listed = "; ".join(abridged(merged, _MOST_NAMED, "…"))
            self.notes.append(Note(_MERGED, {"column": column, "spellings": listed}))
        usual = {cell: alike[0] for alike in spellings.values() for cell in alike}
        labels = list(map(usual.get, cells))
        self._note_gaps(column, labels)
        return labels

    def classes(self, column: str) -> list[str]:
        """The labels of a column that every row has, and that has few values."""
        labels = [label for label in self.labels(column) if label is not None]
        if (count := len(set(labels))) > MOST_CLASSES:
            message = (
                f"{column!r} has {count:,} values, over the limit of {MOST_CLASSES} classes. Is it the right column?"
            )
            raise UserError(message, self.table.path)
        return labels

    def numbers(self, column: str, *, counts: bool = False) -> list[Quantity | None]:
        cells, dialect = self.cells(column), self.table.dialect
        try:
            found = read_numbers(
                (cell for cell in cells if cell not in _NO_NUMBER),
                # A workbook's own numbers come with a point, whatever it shows.
                self.reading.decimal_mark if dialect or any("," in cell for cell in cells) else ".",
                point_is_usual=not counts and (dialect is None or dialect.separator == ","),
            )
        except Unreadable as error:
            raise self.error(str(error), column, error.text) from None
        numbers = list(map(found.get, cells))
        self._note_gaps(column, numbers)
        return numbers

    def filled_numbers(self, column: str, *, counts: bool = False) -> list[Quantity]:
        numbers = self.numbers(column, counts=counts)
        for cell, number in zip(self.cells(column), numbers, strict=True):
            if number is None:
                raise self.error("a number is missing", column, cell)
        return [number for number in numbers if number is not None]

    def _note_gaps(self, column: str, values: Sequence[object]) -> None:
        if gaps := sum(map(is_, values, repeat(None))):
            self.notes.append(Note(_GAPS, {"column": column, "count": gaps}))
