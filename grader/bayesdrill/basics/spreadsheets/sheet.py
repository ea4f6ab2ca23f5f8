"""What every format of table gives: rows of text, each with its line."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE
from bayesdrill.basics.spreadsheets.writing import Dialect, csv_text

LARGEST_TABLE = 100 * MEGABYTE
MOST_LINES = 2_000_000
MOST_CELLS = 20_000_000

Changes = Mapping[int, Mapping[int, str]]
"""New cells, by their row's line and then by their column's place."""


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(ABC):
    """One grid of cells: a sheet of a workbook, or the whole of a text file."""

    name = ""
    dialect: Dialect | None = None  # only CSV has one
    declared_values: Mapping[str, list[str]] = {}  # by heading; only ARFF has them, once its header is read

    @abstractmethod
    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and untrimmed cells, read as they are asked for."""

    def as_csv(self, changes: Changes) -> str:
        """All the rows, with some cells changed."""
        filled = {line: cells for line, cells in self.rows() if any(cells)}
        width = max(map(len, filled.values()))
        lines = range(1, max(filled) + 1)
        return csv_text(changed(padded(filled.get(line, []), width), changes.get(line, {})) for line in lines)


def padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def changed(cells: list[str], changes: Mapping[int, str]) -> list[str]:
    """A row with new cells at some places, which may lie past its end."""
    cells = padded(cells, max(changes, default=-1) + 1)
    return [changes.get(place, cell) for place, cell in enumerate(cells)]


def without_empty_end(cells: list[str]) -> list[str]:
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return cells[:width]


def require_within_limits(text: str, separator: str, path: Path) -> None:
    """A quick count of a text file's lines and cells, before any is read."""
    lines = max(text.count("\n"), text.count("\r"))
    if lines > MOST_LINES or lines + text.count(separator) > MOST_CELLS:
        raise over_the_limit(path)


def over_the_limit(path: Path) -> UserError:
    return UserError(f"this table is over the limit of {MOST_LINES:,} lines or {MOST_CELLS:,} cells", path)
