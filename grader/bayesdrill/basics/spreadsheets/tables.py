"""The one reader of users' tables: it finds the header, and gives the rows under it one at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

import msgspec

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import decode, read_bytes
from bayesdrill.basics.formats import Format, format_of_bytes, format_of_text
from bayesdrill.basics.language import fold
from bayesdrill.basics.spreadsheets.arff import ArffSheet
from bayesdrill.basics.spreadsheets.delimited import CsvSheet
from bayesdrill.basics.spreadsheets.sheet import (
    LARGEST_TABLE,
    MOST_CELLS,
    MOST_LINES,
    Row,
    Sheet,
    over_the_limit,
    without_empty_end,
)
from bayesdrill.basics.spreadsheets.writing import Dialect

_SAMPLED_ROWS = 200  # the header is among so many

IsHeader = Callable[[list[str]], bool]


class _Headed(msgspec.Struct, frozen=True, kw_only=True):
    """What is known of a table once its header is found."""

    path: Path
    sheet: Sheet
    header: Row  # up to its last heading
    width: int  # of the header as written, with the columns at its end that have no heading
    first_rows: list[Row]

    @property
    def dialect(self) -> Dialect | None:
        """None unless the file is CSV."""
        return self.sheet.dialect

    def column(self, name: str) -> int:
        """The place of a column, whatever its case and accents."""
        headings = self.header.cells
        places = [place for place, heading in enumerate(headings) if heading == name]
        if not places:
            places = [place for place, heading in enumerate(headings) if fold(heading) == fold(name)]
        if len(places) == 1:
            return places[0]
        if places:
            raise UserError(f"{len(places)} columns are called {name!r}. Rename one.", self.path, self.header.line)
        advice = suggest(name, filter(None, headings))
        if self._header_seems_to_be_data():
            advice = " This row seems to be data. The table needs a row of headings above it."
        raise UserError(f"there is no column {name!r}.{advice}", self.path, self.header.line)

    def _header_seems_to_be_data(self) -> bool:
        """Whether a heading comes again as a value of its column."""
        for row in self.first_rows:
            pairs = zip(self.header.cells, row.cells, strict=False)
            if row.cells != self.header.cells and any(cell and cell == heading for heading, cell in pairs):
                return True
        return False

    def refuse_if_long(self, row: Row) -> None:
        """In CSV, a cell too many usually means an unquoted separator, which shifts the cells after it."""
        if len(row.cells) > self.width and self.dialect:
            message = (
                f"this row has {len(row.cells)} cells and the header {self.width}. "
                f"Put quotes around a cell that holds {self.dialect.separator!r}."
            )
            raise UserError(message, self.path, row.line)


class TableStream(_Headed, frozen=True, kw_only=True):
    """A table whose rows can be read once. None is empty, but one may be shorter or longer than the header."""

    rows: Iterator[Row]


class Table(_Headed, frozen=True, kw_only=True):
    """A table held whole. No row is empty or shorter than the header, but one may be longer."""

    rows: list[Row]

    def refuse_long_rows(self) -> None:
        for row in self.rows:
            self.refuse_if_long(row)

    def with_cells(self, changes: Mapping[tuple[int, int], str]) -> bytes:
        """The whole file as CSV in UTF-8, with new cells at each (line, column place) and all else as it came."""
        by_line: dict[int, dict[int, str]] = {}
        for (line, place), cell in changes.items():
            by_line.setdefault(line, {})[place] = cell
        return self.sheet.as_csv(by_line).encode()


def stream_table(path: Path, is_header: IsHeader | None = None, *, percentages: bool = False) -> TableStream:
    """The table in a file, with its cells as trimmed text and without the title rows above it.

    The header is the first row that `is_header` accepts, on any visible sheet. Failing that, it is the first row that
    is as wide as the first sheet's table. With `percentages`, a cell that shows 0.5 as 50% is read as "50%".
    """
    guess = None
    for sheet in _open_sheets(path, percentages):
        rows = _filled_rows(sheet)
        sample = list(islice(rows, _SAMPLED_ROWS))
        for place, row in enumerate(sample):
            if is_header and is_header(without_empty_end(row.cells)):
                return _table_from(path, sheet, sample[place:], rows)
        if sample and not guess:
            guess = _table_from(path, sheet, sample[_first_full_row(sample) :], rows)
        if guess and not is_header:
            break
    if not guess:
        raise UserError("this table is empty", path)
    return guess


def read_table(path: Path, is_header: IsHeader | None = None, *, percentages: bool = False) -> Table:
    """`stream_table`, held whole: for a table of modest size."""
    stream = stream_table(path, is_header, percentages=percentages)
    rows = list(stream.rows)
    for row in rows:
        row.cells.extend([""] * (len(stream.header.cells) - len(row.cells)))
    return Table(
        path=path, sheet=stream.sheet, header=stream.header, width=stream.width, first_rows=stream.first_rows, rows=rows
    )


def read_sheets(path: Path, *, percentages: bool = False) -> tuple[dict[str, list[Row]], Dialect | None]:
    """Every row that holds something, up to its last filled cell, by sheet. A CSV file is one sheet, named ""."""
    rows = {}
    dialect = None
    for sheet in _open_sheets(path, percentages):
        rows[sheet.name] = [Row(line, without_empty_end(cells)) for line, cells in _filled_rows(sheet)]
        dialect = sheet.dialect
    return rows, dialect


def _open_sheets(path: Path, percentages: bool) -> list[Sheet]:
    content = read_bytes(path, LARGEST_TABLE)
    seeming = format_of_bytes(content)
    if seeming is Format.WORKBOOK:
        from bayesdrill.basics.spreadsheets.workbooks import open_workbook

        return open_workbook(path, content, percentages=percentages)
    text = None if seeming else decode(content)
    if text is None:
        raise _not_a_table(path, seeming or Format.BINARY)
    text = text.removeprefix("\ufeff")  # some programs write two
    seeming = format_of_text(text)
    if seeming is Format.ARFF:
        return [ArffSheet(path, text)]
    if seeming:
        raise _not_a_table(path, seeming)
    return [CsvSheet(path, text, byte_order_mark=content.startswith(b"\xef\xbb\xbf"))]


def _not_a_table(path: Path, seeming: Format) -> UserError:
    return UserError(f"this is not a table: it seems to be {seeming}. Give the table as CSV or xlsx.", path)


def _filled_rows(sheet: Sheet) -> Iterator[Row]:
    for line, untrimmed in sheet.rows():
        cells = list(map(str.strip, untrimmed))
        if any(cells):
            yield Row(line, cells)


def _first_full_row(sample: list[Row]) -> int:
    """The place of the first row that is as wide as most are, and is more than a title in one cell."""
    widths = [len(without_empty_end(row.cells)) for row in sample]
    filled = [sum(map(bool, row.cells)) for row in sample]
    frequency = Counter(widths)
    usual = max(frequency, key=lambda width: (frequency[width], width))
    fullest = max(count for count, width in zip(filled, widths, strict=True) if width == usual)
    return next(place for place, width in enumerate(widths) if width >= usual and filled[place] >= min(2, fullest))


def _table_from(path: Path, sheet: Sheet, sample: list[Row], rest: Iterator[Row]) -> TableStream:
    """The table whose header is the first row of the sample."""
    header, *first_rows = sample
    headings = without_empty_end(header.cells)
    return TableStream(
        path=path,
        sheet=sheet,
        header=Row(header.line, headings),
        width=len(header.cells),
        first_rows=[Row(line, without_empty_end(cells)) for line, cells in first_rows],
        rows=_rows_under(len(headings), chain(first_rows, rest), path),
    )


def _rows_under(headings: int, rows: Iterable[Row], path: Path) -> Iterator[Row]:
    """The rows, of which only those that hold something past the last heading go on past it."""
    most_rows = min(MOST_LINES, MOST_CELLS // headings)  # a short row counts as a whole one
    for count, row in enumerate(rows, 1):
        if count > most_rows:
            raise over_the_limit(path)
        if len(row.cells) > headings and not any(row.cells[headings:]):
            del row.cells[headings:]
        yield row
