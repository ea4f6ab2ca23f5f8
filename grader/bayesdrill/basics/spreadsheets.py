"""Tables as people save them (CSV, xlsx, xls, ods), and tables of ours in which text never becomes a formula."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import MEGABYTE, decode, read_bytes
from bayesdrill.basics.language import fold

LARGEST_TABLE = 100 * MEGABYTE
MOST_LINES = 2_000_000
MOST_CELLS = 20_000_000

Cell = str | int | float | Decimal | None

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = "\t;,|"  # a tie goes to the earlier one, since commas also stand in names and numbers
_SAMPLED_ROWS = 200
_END = "\0"  # no text file holds it, so a cell that does has run past the file's end
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"-|[+-]?\d+([.,]\d+)?")
_GUARDED = re.compile(r"""'([=+\-@].*)|="([^"]*)\"""", re.DOTALL)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Dialect(msgspec.Struct, frozen=True):
    """How a CSV file was written, so that it can be written back in the same way."""

    separator: str = ","
    line_end: str = "\n"
    byte_order_mark: bool = False


class Table(msgspec.Struct, frozen=True):
    """The rows under a header. None is empty or shorter than the header, but one may be longer."""

    path: Path
    header: Row
    rows: list[Row]
    dialect: Dialect | None  # None for a workbook
    source: str | list[list[str]]  # the file's text, or the sheet's cells, as they came

    def column(self, name: str) -> int:
        """The place of a column, whatever its case and accents."""
        names = self.header.cells
        places = [place for place, cell in enumerate(names) if cell == name]
        places = places or [place for place, cell in enumerate(names) if fold(cell) == fold(name)]
        if len(places) == 1:
            return places[0]
        if places:
            raise UserError(f"{len(places)} columns are called {name!r}. Rename one.", self.path, self.header.line)
        raise UserError(f"there is no column {name!r}.{suggest(name, names)}", self.path, self.header.line)

    def refuse_long_rows(self) -> None:
        """A cell too many usually means an unquoted separator, which shifts the cells after it."""
        width = len(self.header.cells)
        for line, cells in self.rows:
            if len(cells) > width:
                advice = f" Put quotes around a cell that holds {self.dialect.separator!r}." if self.dialect else ""
                raise UserError(f"this row has {len(cells)} cells and the header {width}.{advice}", self.path, line)

    def with_cells(self, changes: Mapping[tuple[int, int], str]) -> bytes:
        """The whole file as CSV in UTF-8, with new cells at each (line, column place) and all else as it came."""
        by_line: dict[int, dict[int, str]] = {}
        for (line, place), cell in changes.items():
            by_line.setdefault(line, {})[place] = cell
        if isinstance(self.source, str):
            return _changed_csv(self.source, self.dialect or Dialect(), by_line).encode()
        rows = [_changed_row(cells, by_line.get(line, {})) for line, cells in enumerate(self.source, 1)]
        return csv_text(rows).encode()


def read_table(path: Path, is_header: Callable[[list[str]], bool] | None = None) -> Table:
    """The table in a file, with its cells as trimmed text and without the title rows above it.

    The header is the first row that `is_header` accepts, on any visible sheet. Failing that, it is the first row that
    is as wide as the first sheet's table.
    """
    sheets, dialect, sources = _read(path)
    filled = [rows for rows in sheets.values() if rows]
    if not filled:
        raise UserError("this table is empty", path)
    accepted = (
        (rows, place)
        for rows in filled
        for place, row in enumerate(rows[:_SAMPLED_ROWS])
        if is_header and is_header(row.cells)
    )
    rows, place = next(accepted, None) or (filled[0], _first_full_row(filled[0]))
    width = len(rows[place].cells)
    body = rows[place + 1 :]
    for _, cells in body:
        if len(cells) < width:
            cells.extend([""] * (width - len(cells)))
    source = next(sources[name] for name in sheets if sheets[name] is rows)
    return Table(path, rows[place], body, dialect, source)


def read_sheets(path: Path) -> tuple[dict[str, list[Row]], Dialect | None]:
    """Every row that holds something, up to its last filled cell, by sheet. A CSV file is one sheet, named ""."""
    return _read(path)[:2]


def _read(path: Path) -> tuple[dict[str, list[Row]], Dialect | None, Mapping[str, str | list[list[str]]]]:
    content = read_bytes(path, LARGEST_TABLE)
    if content.startswith(_WORKBOOK_SIGNATURES):
        from bayesdrill.basics.workbooks import read_workbook

        grids = read_workbook(content, path)
        return {name: _filled(enumerate(grid, 1)) for name, grid in grids.items()}, None, grids
    text = decode(content)
    if text is None:
        raise UserError("this is not a table: it holds binary data. Save it as CSV or xlsx.", path)
    text = text.removeprefix("\ufeff")
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', text, re.IGNORECASE)
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda mark: _regularity(text, mark))
    lines = max(text.count("\n"), text.count("\r"))
    if lines > MOST_LINES or lines + text.count(separator) > MOST_CELLS:
        raise UserError(f"this table is over the limit of {MOST_LINES:,} lines or {MOST_CELLS:,} cells", path)
    rows = _filled(_csv_rows(text[declared.end() :] if declared else text, separator, path))
    if "'" in text or '="' in text:
        rows = [Row(line, [_unguarded(cell) for cell in cells]) for line, cells in rows]
    dialect = Dialect(separator, "\r\n" if "\r\n" in text else "\n", content.startswith(b"\xef\xbb\xbf"))
    return {"": rows}, dialect, {"": text}


def _changed_row(cells: list[str], changes: Mapping[int, str]) -> list[str]:
    width = max(len(cells), max(changes, default=-1) + 1)
    padded = cells + [""] * (width - len(cells))
    return [changes.get(place, cell) for place, cell in enumerate(padded)]


def _changed_csv(text: str, dialect: Dialect, changes: Mapping[int, Mapping[int, str]]) -> str:
    """The csv module forgets which cells stood in quotes, so the rows that change are cut into cells here."""
    written_cell = re.compile(rf'(?: *"(?:[^"]|"")*+")?[^{re.escape(dialect.separator)}\r\n]*')
    line_starts = [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", text))]
    pieces = ["\ufeff" if dialect.byte_order_mark else ""]
    copied = 0
    for line in sorted(changes):
        pieces.append(text[copied : line_starts[line - 1]])
        cells, position = [], line_starts[line - 1]
        while cell := written_cell.match(text, position):
            cells.append(cell[0])
            copied, position = cell.end(), cell.end() + 1
            if not text.startswith(dialect.separator, copied):
                break
        bare = Dialect(dialect.separator, line_end="")
        written = {place: csv_text([[new]], bare) for place, new in changes[line].items()}
        pieces.append(dialect.separator.join(_changed_row(cells, written)))
    return "".join([*pieces, text[copied:]])


def csv_text(rows: Iterable[Iterable[Cell]], dialect: Dialect | None = None) -> str:
    """CSV in which text that a spreadsheet would run as a formula stands behind an apostrophe."""
    dialect = dialect or Dialect()
    # A spreadsheet may split at another separator than ours, so a cell that holds any of them is quoted.
    needs_quotes = re.compile(rf'[",;\t\r\n{re.escape(dialect.separator)}]').search

    def written(cell: Cell) -> str:
        if not isinstance(cell, str):
            return "" if cell is None else str(cell)
        if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell):
            cell = f"'{cell}"
        return '"' + cell.replace('"', '""') + '"' if needs_quotes(cell) else cell

    lines = (dialect.separator.join(map(written, row)) + dialect.line_end for row in rows)
    return ("\ufeff" if dialect.byte_order_mark else "") + "".join(lines)


def xlsx_bytes(sheets: Mapping[str, Iterable[Sequence[Cell]]], *, wrap: bool = False) -> bytes:
    """A workbook with a sheet per entry, whose first row is the header. Text stays text, also when typed in later."""
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        layout = {"text_wrap": True, "valign": "top"} if wrap else {}
        heading, number = book.add_format({"bold": True, "bottom": 1}), book.add_format(layout)
        text = book.add_format({"num_format": "@", **layout})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for down, row in enumerate(rows):
                for across, cell in enumerate(row):
                    if cell == "":
                        sheet.write_blank(down, across, None, text)
                    elif isinstance(cell, str):
                        sheet.write_string(down, across, cell, text if down else heading)
                    elif cell is not None:
                        sheet.write_number(down, across, float(cell), number)
            sheet.freeze_panes(1, 0)
            sheet.autofit(400)
    return content.getvalue()


def _csv_rows(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(chain(io.StringIO(text, newline=""), [_END]), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if reader.line_num > line:
                    raise UserError('a quotation mark (") opens in this row and never closes', path, line)
                return
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        limit = csv.field_size_limit()
        raise UserError(f"a cell runs past {limit:,} characters. Is a quotation mark left open?", path, line) from error


def _regularity(text: str, separator: str) -> tuple[float, int]:
    """The share of the first rows that this separator cuts into the usual number of cells, and how many it cuts."""
    reader = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator, skipinitialspace=True)
    rows = list(islice(filter(None, reader), _SAMPLED_ROWS))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) / (len(rows) or 1), widths.total()


def _filled(rows: Iterable[tuple[int, list[str]]]) -> list[Row]:
    filled = []
    for line, untrimmed in rows:
        cells = list(map(str.strip, untrimmed))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            filled.append(Row(line, cells))
    return filled


def _first_full_row(rows: list[Row]) -> int:
    sample = [row.cells for row in rows[:_SAMPLED_ROWS]]
    widths = Counter(map(len, sample))
    usual = max(widths, key=lambda width: (widths[width], width))
    least_filled = min(2, max(sum(map(bool, cells)) for cells in sample if len(cells) == usual))
    return next(
        place for place, cells in enumerate(sample) if len(cells) >= usual and sum(map(bool, cells)) >= least_filled
    )


def _unguarded(cell: str) -> str:
    """Undo the two ways in which CSV files keep text from being read as a formula or a number."""
    guarded = cell.startswith(("'", "=")) and _GUARDED.fullmatch(cell)
    return guarded[1] or guarded[2] or "" if guarded else cell
