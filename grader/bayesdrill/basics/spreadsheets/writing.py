"""Writing tables in which text never becomes a formula."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cache

import msgspec

Cell = str | int | float | Decimal | None

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"-|[+-]?\d+([.,]\d+)?")
_WIDEST_COLUMN = 400  # pixels


class Dialect(msgspec.Struct, frozen=True):
    """How a CSV file was written, so that it can be written back in the same way."""

    separator: str = ","
    line_end: str = "\n"
    byte_order_mark: bool = False


def csv_text(rows: Iterable[Iterable[Cell]], dialect: Dialect | None = None) -> str:
    """CSV in which text that a spreadsheet would run as a formula stands behind an apostrophe."""
    dialect = dialect or Dialect()
    lines = ["\ufeff"] if dialect.byte_order_mark else []
    for row in rows:
        cells = [csv_cell(cell, dialect.separator) for cell in row]
        lines.append(dialect.separator.join(cells) + dialect.line_end)
    return "".join(lines)


def csv_cell(cell: Cell, separator: str) -> str:
    """One cell as `csv_text` writes it."""
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return str(cell)
    if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell):
        cell = f"'{cell}"
    if _needing_quotes(separator).search(cell):
        return '"' + cell.replace('"', '""') + '"'
    return cell


@cache
def _needing_quotes(separator: str) -> re.Pattern[str]:
    # A spreadsheet may split at another separator than ours, so a cell that holds any of them is quoted.
    return re.compile(rf'[",;\t\r\n{re.escape(separator)}]')


def xlsx_bytes(sheets: Mapping[str, Iterable[Sequence[Cell]]], *, wrap: bool = False) -> bytes:
    """A workbook with a sheet per entry, whose first row is the header. Text stays text, also when typed in later."""
    from xlsxwriter import Workbook

    content = io.BytesIO()
    layout = {"text_wrap": True, "valign": "top"} if wrap else {}
    with Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        as_heading = book.add_format({"bold": True, "bottom": 1})
        as_number = book.add_format(layout)
        as_text = book.add_format({"num_format": "@", **layout})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for down, row in enumerate(rows):
                for across, cell in enumerate(row):
                    if cell == "":
                        sheet.write_blank(down, across, None, as_text)
                    elif isinstance(cell, str):
                        sheet.write_string(down, across, cell, as_text if down else as_heading)
                    elif cell is not None:
                        sheet.write_number(down, across, float(cell), as_number)
            sheet.freeze_panes(1, 0)
            sheet.autofit(_WIDEST_COLUMN)
    return content.getvalue()
