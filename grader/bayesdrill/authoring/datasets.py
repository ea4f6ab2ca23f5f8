"""An author's own table, as records to draw givens from."""

from functools import cache
from pathlib import Path
from typing import TypeVar, get_type_hints

import msgspec
from sympy import Rational

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.numbers import DecimalMark, NumberError, mark_shown, read_number
from bayesdrill.basics.spreadsheets import read_table

R = TypeVar("R", bound=msgspec.Struct)


@cache
def read_rows(path: Path, record: type[R]) -> tuple[R, ...]:
    """The rows of a CSV file or workbook. Each field of `record` names a column, and is `str`, `int` or `Rational`."""
    types = get_type_hints(record)
    for name, wanted in types.items():
        if wanted not in (str, int, Rational):
            raise TypeError(f"the field {name} must be a str, an int or a Rational")
    table = read_table(path)
    table.refuse_long_rows()
    columns = {field.name: table.column(field.encode_name) for field in msgspec.structs.fields(record)}
    numeric = [place for name, place in columns.items() if types[name] is not str]
    marks = {mark_shown(row.cells[place]) for row in table.rows for place in numeric} - {None}
    mark = marks.pop() if len(marks) == 1 else None
    if table.dialect is None or table.dialect.separator == ",":
        mark = mark or "."

    records = []
    for row in table.rows:
        values = {}
        for name, place in columns.items():
            try:
                values[name] = _value(row.cells[place], types[name], mark)
            except NumberError as error:
                raise UserError(f"in the column {table.header.cells[place]!r}, {error}", path, row.line) from error
        records.append(record(**values))
    return tuple(records)


def _value(cell: str, wanted: type, mark: DecimalMark | None) -> object:
    if wanted is str:
        return cell
    number = read_number(cell, mark)
    if wanted is not int:
        return Rational(number.numerator, number.denominator)
    if number.denominator != 1:
        raise NumberError(cell, "is not a whole number")
    return int(number)
