"""Weka's ARFF. scipy's reader would refuse columns of text and values with accents, and names no line."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.spreadsheets.sheet import Sheet, require_within_limits

_WORD = re.compile(
    r"""'(?P<in_single_quotes>(?:\\.|[^'\\])*+)'
    | "(?P<in_double_quotes>(?:\\.|[^"\\])*+)"
    | %.*  # a comment
    | (?P<bare>[{}]|[^\s,{}%]+)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED_LETTERS = {"n": "\n", "r": "\r", "t": "\t"}


class ArffSheet(Sheet):
    """The attributes' names as a header, and then the data."""

    def __init__(self, path: Path, text: str) -> None:
        require_within_limits(text, ",", path)
        self.path = path
        self._content = text.encode()

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        lines = self._lines()
        header_line, names = self._attributes(lines)
        yield header_line, names
        for line, values in lines:
            if "{" in values:
                message = "this row is sparse or weighted ({...}). Write a plain value for every attribute."
                raise UserError(message, self.path, line)
            if len(values) != len(names):
                message = (
                    f"this row has {len(values)} values for {len(names)} attributes. "
                    "Write ? for a missing value, and put quotes around one that holds a space."
                )
                raise UserError(message, self.path, line)
            yield line, values

    def _lines(self) -> Iterator[tuple[int, list[str]]]:
        """The words of each line that has any."""
        for line, text in enumerate(io.TextIOWrapper(io.BytesIO(self._content), encoding="utf-8"), 1):
            words = [_unescaped(word[word.lastgroup]) for word in _WORD.finditer(text) if word.lastgroup]
            if words:
                yield line, words

    def _attributes(self, lines: Iterator[tuple[int, list[str]]]) -> tuple[int, list[str]]:
        """Read up to the data. Returns the line of the first attribute, and the names of all."""
        names: dict[int, str] = {}
        declared = {}
        for line, (keyword, *rest) in lines:
            if keyword.lower() == "@attribute" and rest:
                names[line] = rest[0]
                if rest[1:2] == ["{"]:
                    declared[rest[0].strip()] = [word.strip() for word in rest[2:] if word != "}"]
            elif keyword.lower() == "@data" and names:
                self.declared_values = declared
                return min(names), list(names.values())
        raise UserError("this seems to be ARFF, which needs @attribute lines and then a line @data", self.path)


def _unescaped(word: str) -> str:
    if "\\" not in word:
        return word
    return _ESCAPE.sub(lambda escape: _ESCAPED_LETTERS.get(escape[1], escape[1]), word)
