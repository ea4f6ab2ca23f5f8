"""Typst markup. The functions that it calls are in `templates/pdf/markup.typ`."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import ClassVar

from bayesdrill.figures.embeds import Figure, Table
from bayesdrill.render.markup.tex import as_typst
from bayesdrill.render.markup.tex.as_typst import rough_length, string
from bayesdrill.render.markup.tex.tree import Row
from bayesdrill.render.markup.writer import Writer

_SIGN = re.compile(r"[\\#$*_`<>@\[\]~/=+-]|(?<=[0-9])\.(?![0-9])")
_SURELY_FITS = 80  # characters
_LINE_END = re.compile(r"[\x00-\x1f\x85\u2028\u2029]")


class TypstWriter(Writer):
    forms: ClassVar[dict[str, str]] = {
        "paragraph": "{}",
        "heading": "#subtitle[{}];",
        "blockquote": "#quote(block: true)[{}];",
        "em": "#emph[{}];",
        "strong": "#strong[{}];",
        "softbreak": " ",
        "hardbreak": "#linebreak();",
        "hr": "#line(length: 100%, stroke: 0.4pt);",
    }
    between_blocks = "\n\n"

    def text(self, text: str) -> str:
        return _SIGN.sub(r"\\\g<0>", _LINE_END.sub(" ", text))

    def code(self, code: str, kind: str) -> str:
        lines = "".join(string(line) + "," for line in code.expandtabs(4).split("\n"))
        return f'#raw(({lines}).join("\\n"), block: {"true" if kind == "fence" else "false"});'

    def formula(self, row: Row, display: bool) -> str:
        return as_typst.write(row, display)

    def table(self, table: Table, alignments: Sequence[str]) -> str:
        header, rows = _cells(table.header), "".join(map(_cells, table.rows))
        sides = "".join(f"{side or 'center'}," for side in alignments)
        options = f"sides: ({sides}), row-headers: {str(table.row_headers).lower()}, caption: [{table.caption}]"
        columns = zip_longest(table.header, *table.rows, fillvalue="")
        wide = sum(max(map(rough_length, set(column))) + 3 for column in columns) > _SURELY_FITS
        return f"#data({header} ({rows}), {options}, wide: {str(wide).lower()});"

    def figure(self, figure: Figure) -> str:
        return f"#drawing({string(figure.svg)}, {string(figure.alt)});"

    def link(self, address: str, label: str) -> str:
        return f"#link({string(address)})[{label}];"

    def listing(self, items: list[str], start: int | None) -> str:
        body = "".join(f"[{item}]," for item in items)
        return f"#list({body});" if start is None else f"#enum(start: {start}, {body});"


def _cells(row: Sequence[str]) -> str:
    return "(" + "".join(f"[{cell}]," for cell in row) + "),"
