"""CSV, with commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.spreadsheets.sheet import Changes, Sheet, changed, require_within_limits
from bayesdrill.basics.spreadsheets.writing import Dialect, csv_cell

_SEPARATORS = "\t;,|"  # a tie goes to the earlier one, since commas also stand in names and numbers
_SAMPLED_CHARACTERS = 100_000
_SAMPLED_ROWS = 200
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?(?=[\r\n])', re.IGNORECASE)
_QUOTED = r' *"(?:[^"]|"")*+"'
_BEHIND_AN_APOSTROPHE = re.compile(r"'([=+\-@].*)", re.DOTALL)
_TEXT_AS_A_FORMULA = re.compile(r'="([^"]*)"')

_Record = tuple[int, list[str], str]
"""A row's first line, its cells, and its text in the file."""


class CsvSheet(Sheet):
    """A CSV file. A quotation mark that is left open never takes in the rows below it."""

    dialect: Dialect

    def __init__(self, path: Path, text: str, *, byte_order_mark: bool) -> None:
        declaration = _DECLARED_SEPARATOR.match(text)
        cuts = [_cut(text[:_SAMPLED_CHARACTERS], mark) for mark in (declaration[1] if declaration else _SEPARATORS)]
        best = max(cuts, key=lambda cut: (cut.regular_share, cut.rows_cut))
        separator = best.separator
        require_within_limits(text, separator, path)
        self.path = path
        self._usual_width = best.usual_width
        self.dialect = Dialect(
            separator=separator, line_end="\r\n" if "\r\n" in text else "\n", byte_order_mark=byte_order_mark
        )
        self._declaration = declaration[0] if declaration else ""
        # Kept as bytes, since one emoji makes a whole string take four times the room.
        self._content = text.removeprefix(self._declaration).encode()

        between = re.escape(separator)
        bare_cell = rf"[^{between}\r\n]*+"
        sound_cell = rf'(?:{_QUOTED} *|(?! *"){bare_cell})'
        self._sound_row = re.compile(rf"{sound_cell}(?:{between}{sound_cell})*+[\r\n]*")
        self._written_cell = re.compile(rf"{between}((?:{_QUOTED})?{bare_cell})")

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for line, cells, written in self._records():
            if len(cells) == 1 and written.startswith("```"):  # Markdown's fence, copied with the table
                continue
            if "'" in written or '="' in written:
                cells = list(map(_unguarded, cells))
            yield line, cells

    def as_csv(self, changes: Changes) -> str:
        """The file's own text, but for the cells that change."""
        pieces = ["\ufeff" if self.dialect.byte_order_mark else "", self._declaration]
        for line, _, written in self._records():
            pieces.append(self._rewritten(written, changes[line]) if line in changes else written)
        return "".join(pieces)

    def _rewritten(self, written: str, changes: Mapping[int, str]) -> str:
        # The csv module forgets which cells stood in quotes, so a pattern cuts the row.
        separator = self.dialect.separator
        row = written.rstrip("\r\n")
        line_end = written[len(row) :]
        new_cells = {place: csv_cell(cell, separator) for place, cell in changes.items()}
        old_cells = self._written_cell.findall(separator + row)
        return separator.join(changed(old_cells, new_cells)) + line_end

    def _records(self) -> Iterator[_Record]:
        taken: list[str] = []  # the lines that the reader took for its latest row

        def lines() -> Iterator[str]:
            for text in io.TextIOWrapper(io.BytesIO(self._content), encoding="utf-8", newline=""):
                taken.append(text)
                yield text
            # A quotation mark that is still open on the last line takes in this one, and so shows itself.
            taken.append("")
            yield ""

        reader = csv.reader(lines(), delimiter=self.dialect.separator, skipinitialspace=True)
        line = 1
        while True:
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:  # a cell ran past the module's limit
                cells = None
            if cells is not None and len(taken) == 1:
                yield line, cells, taken[0]
            else:
                yield from self._over_several_lines(line, cells, taken)
            line += len(taken)
            taken.clear()

    def _over_several_lines(self, first_line: int, cells: list[str] | None, lines: list[str]) -> Iterator[_Record]:
        """Lines that a quotation mark holds together: one row, or rows whose quotation marks are plain text."""
        if self.dialect.separator == "\t" and _are_whole_rows(lines, self._usual_width):
            for line, written in enumerate(lines, first_line):
                yield line, written.rstrip("\r\n").split("\t"), written
            return
        if cells is None:
            message = f"a cell runs past {csv.field_size_limit():,} characters. Is a quotation mark left open?"
            raise UserError(message, self.path, first_line)
        written = "".join(lines)
        if not self._sound_row.fullmatch(written):
            message = (
                'a quotation mark (") opens a cell in this row and never closes it, so it would take in the rows '
                'below. Delete it, or put the cell in quotes and write it twice ("").'
            )
            raise UserError(message, self.path, first_line)
        yield first_line, cells, written


def _are_whole_rows(lines: list[str], width: int) -> bool:
    """Whether each line is a row by itself. Many programs write tabs between cells, and never quote one."""
    filled = [line for line in lines if line.strip()]
    if any(line.startswith("\t") for line in filled[1:]):  # indented, as a program in one cell is
        return False
    return all(len(line.split("\t")) == width for line in filled)


class _Cut(NamedTuple):
    """What one separator makes of a file's first rows."""

    separator: str
    usual_width: int = 0
    regular_share: float = 0  # of the rows, that have the usual width
    rows_cut: int = 0


def _cut(sample: str, separator: str) -> _Cut:
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    rows = list(islice(filter(None, reader), _SAMPLED_ROWS))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return _Cut(separator)
    usual_width, regular = widths.most_common(1)[0]
    return _Cut(separator, usual_width=usual_width, regular_share=regular / len(rows), rows_cut=widths.total())


def _unguarded(cell: str) -> str:
    """Undo the two ways in which CSV files keep text from being read as a formula or a number."""
    cell = cell.strip()
    if not cell.startswith(("'", "=")):
        return cell
    guarded = _BEHIND_AN_APOSTROPHE.fullmatch(cell) or _TEXT_AS_A_FORMULA.fullmatch(cell)
    return guarded[1] if guarded else cell
