"""A user's table of losses."""

from collections.abc import Collection
from pathlib import Path

from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.spreadsheets import TableStream, stream_table
from bayesdrill.solving.data import Data
from bayesdrill.solving.names import matching
from bayesdrill.solving.quantities import Reading, readings
from bayesdrill.solving.solution import Note

Loss = dict[str, dict[str, Expr]]
"""Read as `loss[action][state]`."""

MOST_LOSSES = 2500

_ROW_NAMES = ""  # their column often has no heading
_SHAPE = f"expected a row per action and a column per state, with at most {MOST_LOSSES} losses"
_REMARKS = Phrase(
    "The column {column} holds no number, so it was taken for remarks and left out.",
    "A coluna {column} não tem números; por isso, foi lida como observações e descartada.",
)


def read_losses(path: Path, named_states: Collection[str], reading: Reading) -> tuple[Loss, list[Note]]:
    """A row per action and a column per state, or the other way round if only the rows name the states."""

    def names_a_state(names: Collection[str]) -> bool:
        return any(matching(state, names) for state in named_states)

    def is_header(cells: list[str]) -> bool:
        return len(cells) > 2 and names_a_state(cells[1:])

    table = stream_table(path, is_header)
    corner = _corner(table)
    headings = list(filter(None, table.header.cells[corner + 1 :]))
    if len(headings) > MOST_LOSSES:
        raise UserError(_SHAPE, path)
    data = Data(table, {_ROW_NAMES: corner} | {name: table.column(name) for name in headings}, reading)
    row_names = data.cells(_ROW_NAMES)
    column_names = [name for name in headings if data.holds_a_number(name) or names_a_state([name])]
    _note_remarks(data, [name for name in headings if name not in column_names])
    if not column_names or len(column_names) * len(row_names) > MOST_LOSSES:
        raise UserError(_SHAPE, path)
    _require_named_rows(data)

    by_column = {}
    for name in column_names:
        by_column[name] = dict(zip(row_names, map(eb.exact, data.filled_numbers(name)), strict=True))
    if names_a_state(row_names) and not names_a_state(column_names):
        return by_column, data.notes
    return _transposed(by_column), data.notes


def _transposed(table: Loss) -> Loss:
    transposed: Loss = {}
    for outer, entries in table.items():
        for inner, loss in entries.items():
            transposed.setdefault(inner, {})[outer] = loss
    return transposed


def _require_named_rows(data: Data) -> None:
    seen = set()
    for line, name in zip(data.lines, data.cells(_ROW_NAMES), strict=True):
        if not name or name in seen:
            raise UserError("each row needs a name of its own in its first cell", data.table.path, line)
        seen.add(name)


def _note_remarks(data: Data, remarks: list[str]) -> None:
    if remarks and all(map(readings, data.cells(_ROW_NAMES))):
        message = f"the first column holds numbers. If {remarks[0]!r} names the rows, put it first. If not, delete it."
        raise UserError(message, data.table.path, data.table.header.line)
    data.notes += [Note(_REMARKS, {"column": name}) for name in remarks]


def _corner(table: TableStream) -> int:
    """The place of the column that names the rows: the first that holds anything."""
    for place in range(len(table.header.cells)):
        if any(any(row.cells[place : place + 1]) for row in table.first_rows):
            return place
    return 0
