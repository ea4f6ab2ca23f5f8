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
from bayesdrill.basics.spreadsheets import MOST_CELLS

LARGEST_UNPACKED = 500 * MEGABYTE

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"([^>/]*)>')
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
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
    if "content.xml" in archive.namelist():
        _require_few(_cells_of_ods(archive), path)
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    digits_by_style = _zero_padded_styles(archive)
    targets = {link.get("Id"): link.get("Target", "") for link in _xml(archive, "xl/_rels/workbook.xml.rels")}
    padded, spanned = {}, 0
    for sheet in _xml(archive, "xl/workbook.xml").iterfind(".//{*}sheet"):
        target = next((targets[value] for key, value in sheet.items() if key.endswith("}id")), "")
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        extent = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', xml[:4096])
        declared = _column_number(extent[1]) * int(extent[2]) if extent else MOST_CELLS + 1
        if not digits_by_style and spanned + declared <= MOST_CELLS:
            spanned += declared
            continue
        cells = [(int(row), _column_number(column), rest) for column, row, rest in _FILLED_CELL.findall(xml)]
        spanned += max((cell[0] for cell in cells), default=0) * max((cell[1] for cell in cells), default=0)
        _require_few(spanned, path)
        padded[sheet.get("name", "")] = [
            (row - 1, column - 1, digits_by_style[style[1]])
            for row, column, rest in cells
            if b't="s"' not in rest and (style := re.search(rb' s="(\d+)"', rest)) and style[1] in digits_by_style
        ]
    return padded


def _require_few(cells: int, path: Path) -> None:
    if cells > MOST_CELLS:
        raise UserError(f"its sheets span over {MOST_CELLS:,} cells. Delete the cells far from the table.", path)


def _cells_of_ods(archive: zipfile.ZipFile) -> int:
    """From A1 to each sheet's last filled cell. A few bytes of ods can repeat a row a million times."""
    spanned = down = across = height = width = 0
    is_filled = False
    with archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            match element.tag.removeprefix(_ODS_TABLE):
                case "table-cell" | "covered-table-cell":
                    across += int(element.get(f"{_ODS_TABLE}number-columns-repeated", 1))
                    if len(element) or element.get(_ODS_VALUE_TYPE):
                        is_filled, width = True, max(width, across)
                case "table-row":
                    down += int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1))
                    height, across, is_filled = down if is_filled else height, 0, False
                    element.clear()
                case "table":
                    spanned, down, height, width = spanned + height * width, 0, 0, 0
    return spanned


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
