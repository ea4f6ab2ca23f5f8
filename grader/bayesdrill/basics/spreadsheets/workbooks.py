"""The visible sheets of an xlsx, xls or ods file, with their cells as text.

One library reads the cells, once. That is calamine, unless the file needs what only openpyxl has.
Which cells show percentages is told by openpyxl for xlsx, by xlrd for xls, and by the cells' own type in ods.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE
from bayesdrill.basics.spreadsheets.ods import percentages_in_ods, size_of_ods
from bayesdrill.basics.spreadsheets.sheet import MOST_CELLS, Sheet, without_empty_end

LARGEST_UNPACKED = 500 * MEGABYTE

_ZEROS = "00+"  # the number format that shows 7 as 007
_LITERAL = r'"[^"]*"|\\.'  # in a number format
_PERCENT_FORMAT = re.compile(rb'numFmtId="(?:9|10)"|formatCode="[^"]*%')  # two are built in
_STATED_SIZE = re.compile(rb'<dimension ref="(?:\w+:)?(?P<column>[A-Z]{1,3})(?P<row>\d{1,7})"')
_SHEET_OPENING = 4096  # bytes, within which a sheet states its size
_STYLES_OPENING = 4 * MEGABYTE  # the number formats come first

_Grid = Callable[[], Iterator[list[str]]]
"""Reads a sheet's rows, from its cell A1 on."""
_Places = Callable[[str, int, int], bool]
"""Picks out cells by their sheet's name, and their row and column from 0."""


def open_workbook(path: Path, content: bytes, *, percentages: bool = False) -> list[Sheet]:
    with _reporting_damage(path):
        grids = _grids(path, content, percentages)
    spans: dict[str, int] = {}
    return [_WorkbookSheet(path, name, grid, spans) for name, grid in grids.items()]


class _WorkbookSheet(Sheet):
    """`spans` is shared by a workbook's sheets, and holds how many cells of each have been passed."""

    def __init__(self, path: Path, name: str, grid: _Grid, spans: dict[str, int]) -> None:
        self.path = path
        self.name = name
        self._grid = grid
        self._spans = spans

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        passed = 0
        width = 0
        with _reporting_damage(self.path):
            for line, cells in enumerate(self._grid(), 1):
                passed += len(cells) or 1  # empty cells take time too
                filled = without_empty_end(cells)
                width = max(width, len(filled))
                self._spans[self.name] = max(passed, line * width if filled else 0)
                _require_few(sum(self._spans.values()), self.path)
                yield line, filled


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # on a damaged file, the libraries raise errors of every kind
        raise UserError(f"cannot read this workbook ({error}). Save it again as xlsx or CSV.", path) from error


def _require_few(cells: int, path: Path) -> None:
    if cells > MOST_CELLS:
        raise UserError(f"its sheets span over {MOST_CELLS:,} cells. Delete the cells far from the table.", path)


def _require_small(unpacked_bytes: int, path: Path) -> None:
    if unpacked_bytes > LARGEST_UNPACKED:
        raise UserError(f"this workbook unpacks to over the limit of {LARGEST_UNPACKED // MEGABYTE} MB", path)


def _grids(path: Path, content: bytes, percentages: bool) -> dict[str, _Grid]:
    """Calamine is five times as quick. But it knows no number formats, and holds each sheet's whole rectangle."""
    if not content.startswith(b"PK"):
        return _grids_by_calamine(content, _percentages_in_xls(content) if percentages else None)
    archive = zipfile.ZipFile(io.BytesIO(content))
    _require_small(sum(member.file_size for member in archive.infolist()), path)
    if "content.xml" in archive.namelist():
        cells, characters = size_of_ods(archive)
        _require_few(cells, path)
        _require_small(characters, path)
        return _grids_by_calamine(content, percentages_in_ods(archive) if percentages else None)
    if percentages and "xl/workbook.bin" in archive.namelist():
        raise UserError("in the xlsb format, a mark of 50% cannot be told from 0.5 points. Save it as xlsx.", path)
    if _shows_zeros(archive) or _may_be_vast(archive) or (percentages and _shows_percentages(archive)):
        return _grids_by_openpyxl(content, percentages)
    return _grids_by_calamine(content)


def _grids_by_calamine(content: bytes, shows_a_percentage: _Places | None = None) -> dict[str, _Grid]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    def grid(name: str) -> Iterator[list[str]]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            return
        margin = [""] * sheet.start[1]  # it gives the empty rows above the table, but not the columns to its left
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for row, values in enumerate(rows):
            cells = margin + [value if type(value) is str else _as_shown(value) for value in values]
            if shows_a_percentage:
                for column, value in enumerate(values, len(margin)):
                    if isinstance(value, int | float) and shows_a_percentage(name, row, column):
                        cells[column] = _as_percentage(value)
            yield cells

    return {
        sheet.name: partial(grid, sheet.name)
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    }


def _grids_by_openpyxl(content: bytes, percentages: bool) -> dict[str, _Grid]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    warnings.filterwarnings("ignore", module="openpyxl")  # they are about what it would lose in saving
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)

    def text(cell: Any) -> str:
        if cell.value is None:
            return ""
        if isinstance(cell.value, str):
            return str(unescape(cell.value))
        if percentages and type(cell.value) in (int, float) and _is_a_percentage(cell.number_format):
            return _as_percentage(cell.value)
        shown = _as_shown(cell.value)
        if shown.isdigit() and re.fullmatch(_ZEROS, cell.number_format):
            return shown.zfill(len(cell.number_format))
        return shown

    def grid(sheet: Any) -> Iterator[list[str]]:
        sheet.reset_dimensions()  # or the rows past a size that is stated wrongly would be lost
        for cells in sheet.iter_rows():
            yield list(map(text, cells))

    return {sheet.title: partial(grid, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _as_shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return f"{value + 0.0:.15g}"  # a spreadsheet shows 15 digits, and the rest is binary noise
    if isinstance(value, datetime) and value.time() == time.min:
        return str(value.date())
    if isinstance(value, CellError):
        return value.value
    return str(value)


def _as_percentage(share: float) -> str:
    return f"{_as_shown(100 * share)}%"


def _percentages_in_xls(content: bytes) -> _Places:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def shows_one(sheet: str, row: int, column: int) -> bool:
        style = book.xf_list[book.sheet_by_name(sheet).cell_xf_index(row, column)]
        return _is_a_percentage(book.format_map[style.format_key].format_str or "")

    return shows_one


def _is_a_percentage(number_format: str) -> bool:
    return "%" in re.sub(_LITERAL, "", number_format)


def _shows_zeros(archive: zipfile.ZipFile) -> bool:
    return re.search(f'formatCode="{_ZEROS}"'.encode(), _styles_of(archive)) is not None


def _shows_percentages(archive: zipfile.ZipFile) -> bool:
    return _PERCENT_FORMAT.search(_styles_of(archive)) is not None


def _styles_of(archive: zipfile.ZipFile) -> bytes:
    if "xl/styles.xml" not in archive.namelist():
        return b""
    with archive.open("xl/styles.xml") as styles:
        return styles.read(_STYLES_OPENING)


def _may_be_vast(archive: zipfile.ZipFile) -> bool:
    """Whether the sheets of an xlsx file fail to state sizes that are within the limit."""
    cells = 0
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with archive.open(name) as sheet:
                size = _STATED_SIZE.search(sheet.read(_SHEET_OPENING))
            if not size:
                return True
            cells += int(size["row"]) * _column_number(size["column"])
    return cells > MOST_CELLS


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
