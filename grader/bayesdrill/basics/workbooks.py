"""The cells of an xlsx, xls or ods file, as text."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE

LARGEST_UNPACKED = 500 * MEGABYTE
MOST_CELLS = 20_000_000

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"([^>/]*)>')
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError, ValueError, OSError)

Grid = list[list[str]]


def read_workbook(content: bytes, path: Path) -> dict[str, Grid]:
    """Each visible sheet, from its cell A1 on."""
    try:
        padded = _inspect(zipfile.ZipFile(io.BytesIO(content)), path) if content.startswith(b"PK") else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {}
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
                grid = grids[sheet.name] = [
                    [cell if type(cell) is str else _text(cell) for cell in row] for row in rows
                ]
                for down, across, digits in padded.get(sheet.name, ()):
                    if down < len(grid) and across < len(grid[down]) and grid[down][across].isdigit():
                        grid[down][across] = grid[down][across].zfill(digits)
    except _DAMAGE as error:
        raise UserError(f"cannot read this workbook ({error}). Save it again as xlsx or CSV.", path) from error
    return grids


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits; the rest is binary noise.
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e15 else f"{cell:.15g}"
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(getattr(cell, "value", cell))


def _inspect(archive: zipfile.ZipFile, path: Path) -> dict[str, list[tuple[int, int, int]]]:
    """Refuse what would not fit in memory. Return, by sheet, the row, column and width of numbers shown as 007."""
    if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
        raise UserError(f"this workbook unpacks to over the limit of {LARGEST_UNPACKED // MEGABYTE} MB", path)
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    digits_by_style = _zero_padded_styles(archive)
    targets = {link.get("Id"): link.get("Target", "") for link in _xml(archive, "xl/_rels/workbook.xml.rels")}
    padded = {}
    for sheet in _xml(archive, "xl/workbook.xml").iterfind(".//{*}sheet"):
        target = next((targets[value] for key, value in sheet.items() if key.endswith("}id")), "")
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        extent = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', xml[:4096])
        if not digits_by_style and extent and _column_number(extent[1]) * int(extent[2]) <= MOST_CELLS:
            continue
        cells = [(int(row), _column_number(column), rest) for column, row, rest in _FILLED_CELL.findall(xml)]
        if cells and max(cell[0] for cell in cells) * max(cell[1] for cell in cells) > MOST_CELLS:
            raise UserError(f"a sheet spans over {MOST_CELLS:,} cells. Delete the cells far from the table.", path)
        padded[sheet.get("name", "")] = [
            (row - 1, column - 1, digits_by_style[style[1]])
            for row, column, rest in cells
            if b't="s"' not in rest and (style := re.search(rb' s="(\d+)"', rest)) and style[1] in digits_by_style
        ]
    return padded


def _zero_padded_styles(archive: zipfile.ZipFile) -> dict[bytes, int]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _xml(archive, "xl/styles.xml")
    codes = {form.get("numFmtId"): form.get("formatCode", "") for form in styles.iterfind(".//{*}numFmt")}
    used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number: len(code) for number, code in enumerate(used) if re.fullmatch("00+", code)}


def _xml(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(name))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
