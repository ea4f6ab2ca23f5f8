"""TOML files that users write, read into typed records, with each slip reported at its line."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import read_text

T = TypeVar("T")
Place = Sequence[str | int]


class TomlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_text(path)
        try:
            self.data = tomllib.loads("\n".join(self.text.splitlines()))
        except RecursionError:
            raise UserError("brackets are nested too deeply", path) from None
        except tomllib.TOMLDecodeError as error:
            reason, _, where = str(error).partition(" (at ")
            line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(self.text.splitlines())
            raise UserError(f"this is not valid TOML: {reason}.{self._advice(line)}", path, line) from None

    def convert(self, record: type[T], data: Any = None) -> T:
        try:
            return msgspec.convert(self.data if data is None else data, record, strict=False)
        except msgspec.ValidationError as error:
            reason, _, where = str(error).partition(" - at `$")
            place = [int(step) if step.isdigit() else step for step in re.findall(r"\w+", where)]
            known = _names_in(inspect.type_info(record), place)
            if unknown := re.fullmatch("Object contains unknown field `(.*)`", reason):
                raise self.error(
                    f"unknown setting {unknown[1]!r}.{suggest(unknown[1], known)}", *place, unknown[1]
                ) from None
            if missing := re.fullmatch("Object missing required field `(.*)`", reason):
                raise self.error(f"the setting {missing[1]!r} is missing", *place) from None
            if value := re.fullmatch("Invalid enum value '(.*)'", reason):
                reason = f"{value[1]!r} is not a choice.{suggest(value[1], known)}"
            name = next((f"{step}: " for step in reversed(place) if isinstance(step, str)), "")
            raise self.error(name + reason, *place) from None

    def error(self, message: str, *place: str | int) -> UserError:
        return UserError(message, self.path, self._line_of(place))

    def _line_of(self, place: Place) -> int | None:
        """The line of a setting such as ("exercise", 2, "points"), or of the nearest table above it."""
        lines = self.text.splitlines()
        line = None
        for step, following in zip(place, [*place[1:], None], strict=False):
            if isinstance(step, str):
                pattern = re.compile(rf"""(^|[{{,.\[])\s*["']?{re.escape(step)}["']?\s*[=.\]]""")
                found = [
                    n for n, text in enumerate(lines, 1) if n >= (line or 1) and pattern.search(text.split("#")[0])
                ]
                skipped = following if isinstance(following, int) and following < len(found) else 0
                line = found[skipped] if found else line
        return line

    def _advice(self, line: int) -> str:
        text = "".join(self.text.splitlines()[line - 1 : line])
        if re.search("[“”‘’]", text):
            return ' Use straight quotes ("), not curly ones.'
        if re.search(r"=\s*\d+,\d", text):
            return " Write decimals with a point here."
        if re.search(r"=\s*\".*\\", text):
            return " Text with a backslash goes in 'single quotes'."
        if re.search(r"=\s*\d+[/.]\d+[/.]\d", text):
            return " Write dates as 2027-03-31 23:59:00."
        if re.search(r"=\s*[^\W\d]", text):
            return ' Text goes in "quotes", and true and false are in lower case.'
        return ""


def _names_in(shape: inspect.Type, place: Place) -> list[str]:
    """The field names or choices that are valid at a place in a record."""
    if isinstance(shape, inspect.UnionType):
        return [name for member in shape.types for name in _names_in(member, place)]
    if isinstance(shape, inspect.CollectionType) and place:
        return _names_in(shape.item_type, place[1:])
    if isinstance(shape, inspect.StructType):
        fields = {field.encode_name: field.type for field in shape.fields}
        return _names_in(fields[str(place[0])], place[1:]) if place and place[0] in fields else list(fields)
    return [str(value) for value in shape.values] if isinstance(shape, inspect.LiteralType) else []
