"""TOML files that users write, read into typed records, with each slip reported at its line."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import msgspec
import tomli  # the source of tomllib, whose errors know their line only from Python 3.14 on

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import read_text
from bayesdrill.basics.formats import format_of_text

T = TypeVar("T")
Place = Sequence[str | int]

_ADVICE = {
    "\xa0": "This line has a no-break space, as pasted text may: type its spaces again.",
    r"^\s*```": "Leave out the lines of backticks around it.",
    "[“”‘’]": 'Use straight quotes ("), not curly ones.',
    r"=\s*\d+,\d": "Write decimals with a point here.",
    r"=\s*\".*\\": "Text with a backslash goes in 'single quotes'.",
    r"=\s*\d+[/.]\d+[/.]\d": "Write dates as 2027-03-31 23:59:00.",
    r"=\s*[^\W\d]": 'Text goes in "quotes", and true and false are in lower case.',
}


class TomlFile:
    """A user's TOML file. `data` holds its values as written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines = read_text(path).splitlines()
        text = "\n".join(self._lines)
        try:
            self.data = tomli.loads(text)
        except RecursionError:
            raise UserError("brackets are nested too deeply", path) from None
        except tomli.TOMLDecodeError as error:
            if seeming := format_of_text(text):
                raise UserError(
                    f'this is not TOML: it seems to be {seeming}. Write lines such as title = "A".', path
                ) from None
            message = f"this is not valid TOML: {error.msg}.{_advice(self._lines[error.lineno - 1])}"
            raise UserError(message, path, error.lineno) from None

    def convert(self, record: type[T], data: Any = None) -> T:
        """The file's values, or else `data`, as a record."""
        data = self.data if data is None else data
        try:
            return msgspec.convert(data, record, strict=False)
        except msgspec.ValidationError:
            slip = next(_slips(data, record, place=()))
            raise self.error(slip.message, *slip.place) from None

    def error(self, message: str, *place: str | int) -> UserError:
        """An error at a setting such as ("exercise", 2, "points"), or at the nearest table above it."""
        line = None
        for step, following in zip_longest(place, place[1:]):
            if isinstance(step, int):
                continue
            lines = self._lines_naming(step, start=line or 1)
            if isinstance(following, int) and following < len(lines):
                line = lines[following]
            elif lines:
                line = lines[0]
        return UserError(message, self.path, line)

    def _lines_naming(self, key: str, start: int) -> list[int]:
        as_a_key = re.compile(rf"""(^|[{{,.\[])\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
        numbered = enumerate(self._lines[start - 1 :], start)
        return [line for line, text in numbered if as_a_key.search(text.partition("#")[0])]


def _advice(line: str) -> str:
    for slip, advice in _ADVICE.items():
        if re.search(slip, line):
            return f" {advice}"
    return ""


class _Slip(NamedTuple):
    message: str
    place: Place


def _slips(value: Any, wanted: Any, place: Place) -> Iterator[_Slip]:
    """Why a value is not of the wanted type, the innermost cause first.

    msgspec says where a slip is only in prose, so each part of the value is tried by itself.
    """
    try:
        msgspec.convert(value, wanted, strict=False)
    except msgspec.ValidationError as error:
        for alternative in _alternatives(wanted):
            yield from _slips_within(value, alternative, place)
        yield _Slip(_naming(place, str(error)), place)


def _slips_within(value: Any, wanted: Any, place: Place) -> Iterator[_Slip]:
    origin, arguments = get_origin(wanted), get_args(wanted)
    if origin is Literal and isinstance(value, str):
        yield _Slip(_naming(place, f"{value!r} is not a choice.{suggest(value, map(str, arguments))}"), place)
    elif origin in (list, tuple) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _slips(item, arguments[0], (*place, index))
    elif origin is dict and isinstance(value, dict):
        for key, item in value.items():
            yield from _slips(key, arguments[0], place)
            yield from _slips(item, arguments[1], place)
    elif isinstance(wanted, msgspec.StructMeta) and isinstance(value, dict):
        yield from _slips_in_table(value, wanted, place)


def _slips_in_table(table: dict[str, Any], record: Any, place: Place) -> Iterator[_Slip]:
    fields = {field.encode_name: field for field in msgspec.structs.fields(record)}
    for name, value in table.items():
        if name in fields:
            yield from _slips(value, fields[name].type, (*place, name))
        elif record.__struct_config__.forbid_unknown_fields:
            yield _Slip(f"unknown setting {name!r}.{suggest(name, fields)}", (*place, name))
    for name, field in fields.items():
        if field.required and name not in table:
            yield _Slip(f"the setting {name!r} is missing", place)


def _alternatives(wanted: Any) -> Iterator[Any]:
    """The members of a union, or else the type itself, without their constraints."""
    if get_origin(wanted) is Annotated:
        yield from _alternatives(get_args(wanted)[0])
    elif get_origin(wanted) in (Union, UnionType):
        for member in get_args(wanted):
            yield from _alternatives(member)
    else:
        yield wanted


def _naming(place: Place, reason: str) -> str:
    """The reason, after the name of the setting that it is about."""
    names = [step for step in place if isinstance(step, str)]
    return f"{names[-1]}: {reason}" if names else reason
