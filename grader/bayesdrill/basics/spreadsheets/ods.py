"""What calamine does not tell of an ods file: how large it would be to read, and which cells are percentages."""

import zipfile
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree import ElementTree

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class _Block(NamedTuple):
    """A filled cell, with all the places where it is repeated. A few bytes can repeat one a million times."""

    sheet: ElementTree.Element
    rows: range
    columns: range
    cell: ElementTree.Element


def size_of_ods(archive: zipfile.ZipFile) -> tuple[int, int]:
    """Its cells, from A1 to each sheet's last filled one, and their characters."""
    heights: dict[ElementTree.Element, int] = {}
    widths: dict[ElementTree.Element, int] = {}
    characters = 0
    for sheet, rows, columns, cell in _blocks(archive):
        heights[sheet] = max(heights.get(sheet, 0), rows.stop)
        widths[sheet] = max(widths.get(sheet, 0), columns.stop)
        characters += (rows.stop - rows.start) * (columns.stop - columns.start) * _characters_in(cell)
    return sum(heights[sheet] * widths[sheet] for sheet in heights), characters


def percentages_in_ods(archive: zipfile.ZipFile) -> Callable[[str, int, int], bool]:
    """Whether a cell is one, by its sheet's name, row and column. Only for a file whose size is within the limits."""
    spans: dict[tuple[str, int], list[range]] = {}
    for block in _blocks(archive):
        if block.cell.get(_VALUE_TYPE) == "percentage":
            for row in block.rows:
                spans.setdefault((block.sheet.get(f"{_TABLE}name", ""), row), []).append(block.columns)
    return lambda sheet, row, column: any(column in columns for columns in spans.get((sheet, row), ()))


def _blocks(archive: zipfile.ZipFile) -> Iterator[_Block]:
    sheet, rows, across = ElementTree.Element("table"), range(0), 0
    with archive.open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            match event, element.tag.removeprefix(_TABLE):
                case "start", "table":
                    sheet, rows = element, range(0)
                case "start", "table-row":
                    rows = range(rows.stop, rows.stop + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
                    across = 0
                case "end", "table-cell" | "covered-table-cell":
                    columns = range(across, across + int(element.get(f"{_TABLE}number-columns-repeated", 1)))
                    across = columns.stop
                    if len(element) or element.get(_VALUE_TYPE):
                        yield _Block(sheet=sheet, rows=rows, columns=columns, cell=element)
                case "end", "table-row":
                    element.clear()


def _characters_in(cell: ElementTree.Element) -> int:
    characters = sum(map(len, cell.itertext()))
    for spaces in cell.iter(f"{_TEXT}s"):
        characters += int(spaces.get(f"{_TEXT}c", 1))
    return characters
