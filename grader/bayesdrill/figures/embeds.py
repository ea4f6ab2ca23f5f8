"""Putting tables, figures and users' text into Markdown.

An embed is a fenced block of JSON, which each output draws directly.
"""

import re
from collections.abc import Iterable, Sequence

import msgspec

FENCE_NAME = "bayesdrill"

_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|$&#~!]|^[-+=:]|(?<=[0-9])[.)](?= |$)")
_TEX_SIGNS = str.maketrans(
    {sign: "\\" + sign for sign in "{}$%&#_"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)
_LINE_BREAK_OR_TAB = re.compile(r"\s*[\n\r\t]\s*")


class Embed(msgspec.Struct, frozen=True, tag=True):
    """A block that a template prints with `{{ ... }}`, on a line of its own."""

    def __str__(self) -> str:
        return f"\n\n```{FENCE_NAME}\n{msgspec.json.encode(self).decode()}\n```\n\n"


class Table(Embed, frozen=True):
    """Cells and caption are inline Markdown."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    row_headers: bool = False
    caption: str = ""


class Figure(Embed, frozen=True):
    """A drawing, and the plain text that stands for it where it cannot be seen."""

    svg: str
    alt: str


def table(header: Sequence[str], rows: Iterable[Sequence[str]], *, row_headers: bool = False, caption: str = "") -> str:
    """A table's embed. With `row_headers`, the first cell of each row names that row."""
    cells = tuple(tuple(map(str, row)) for row in rows)
    for number, row in enumerate(cells, 1):
        if header and len(row) != len(header):
            raise ValueError(f"row {number} of the table has {len(row)} cells, and its header has {len(header)}")
    return str(Table(tuple(map(str, header)), cells, row_headers, caption))


def escape(text: str) -> str:
    """Markdown that shows `text` as it is, on one line."""
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", _LINE_BREAK_OR_TAB.sub(" ", text).strip())


def escape_math(text: str) -> str:
    r"""The same, for the inside of `\text{...}` in a formula."""
    return _LINE_BREAK_OR_TAB.sub(" ", text).translate(_TEX_SIGNS)
