"""Plain text, for the terminal and for comments in an answer file."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import ClassVar

from bayesdrill.figures.embeds import Figure, Table
from bayesdrill.render.markup.tex import as_text
from bayesdrill.render.markup.tex.tree import Row
from bayesdrill.render.markup.writer import Writer

# Widths depend on the digits, so a table is written with this mark before each cell and aligned last.
_CELL = "\x1f"
_RULE = "\x1e"
_TABLE = re.compile(f"{_CELL}.*(?:\n *{_CELL}.*)*")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# A displayed formula stands between \v and \f until it is given lines of its own.
_DISPLAY = re.compile(r" *\v([^\f]*)\f *")


class TextWriter(Writer):
    forms: ClassVar[dict[str, str]] = {
        **dict.fromkeys(("paragraph", "heading", "blockquote", "fence", "code_inline", "em", "strong"), "{}"),
        "softbreak": " ",
        "hardbreak": "\n",
        "hr": "---",
    }
    between_blocks = "\n\n"

    def document(self, markdown: str, figure: Callable[[Figure], str] | None = None) -> str:
        text = super().document(markdown, figure)
        if _CELL in text:
            text = _TABLE.sub(_align, text)
        if "\v" in text:
            text = _DISPLAY.sub(_set_apart, text)
        return text.strip("\n")

    def text(self, text: str) -> str:
        return _CONTROL.sub("\ufffd", text)

    def formula(self, row: Row, display: bool) -> str:
        text = self.text(as_text.write(row))
        if not display:
            return text.replace("\n", "; ")
        return "\v    " + text.replace("\n", "\n    ") + "\f"

    def table(self, table: Table, alignments: Sequence[str]) -> str:
        rows = (table.header, (_RULE,) * len(table.header), *table.rows)
        lines = ["".join(_CELL + cell.replace("\n", " ") for cell in row) for row in rows if row]
        return "\n".join(filter(None, [table.caption, *lines]))

    def figure(self, figure: Figure) -> str:
        return f"[{self.text(figure.alt)}]"

    def link(self, address: str, label: str) -> str:
        return label if label == address.removeprefix("mailto:") else f"{label} ({address})"

    def listing(self, items: list[str], start: int | None) -> str:
        markers = ["- " if start is None else f"{start + place}. " for place in range(len(items))]
        return "\n".join(
            marker + re.sub("\n(?=.)", "\n" + " " * len(marker), item)
            for marker, item in zip(markers, items, strict=True)
        )


def _set_apart(display: re.Match[str]) -> str:
    before, after = display.string[display.start() - 1], display.string[display.end() : display.end() + 1]
    return ("" if before in "\n\f" else "\n") + display[1] + ("" if after == "\n" else "\n")


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(not unicodedata.combining(letter) for letter in text)


def _align(table: re.Match[str]) -> str:
    lines = [line.split(_CELL) for line in re.sub("\v *|\f", "", table[0]).split("\n")]
    widths = [max(map(_width, column)) for column in zip_longest(*(line[1:] for line in lines), fillvalue="")]

    def padded(cell: str, width: int) -> str:
        return "-" * width if cell == _RULE else cell + " " * (width - _width(cell))

    return "\n".join(indent + "  ".join(map(padded, cells, widths)).rstrip() for indent, *cells in lines)
