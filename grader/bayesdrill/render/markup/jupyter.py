"""The Markdown that Jupyter and Colab show, with TeX between dollar signs."""

import re
from collections.abc import Sequence
from textwrap import indent
from typing import ClassVar

from bayesdrill.figures.embeds import Figure, Table
from bayesdrill.render.markup.tex import as_mathjax
from bayesdrill.render.markup.tex.tree import Row
from bayesdrill.render.markup.writer import Writer

_SIGNS = re.compile(r"[\\`*_\[\]|~#]|^[-+](?= )|(?<=\d)[.)](?= )")
# In an element of its own, a dollar sign opens no formula.
_REPLACED = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": r"<span>\$</span>"})
_RULES = {"left": ":--", "right": "--:"}


class JupyterWriter(Writer):
    forms: ClassVar[dict[str, str]] = {
        "paragraph": "{}",
        "heading": "#### {}",  # under those of the exercise and its parts
        "blockquote": "<blockquote>\n\n{}\n\n</blockquote>",
        "em": "*{}*",
        "strong": "**{}**",
        "softbreak": " ",
        "hardbreak": "<br>",
        "hr": "***",
    }
    between_blocks = "\n\n"

    def text(self, text: str) -> str:
        return _SIGNS.sub(r"\\\g<0>", text).translate(_REPLACED)

    def code(self, code: str, kind: str) -> str:
        ticks = "`" * (max(map(len, re.findall("`+", code)), default=0) + 1)
        if kind == "fence":
            return f"``{ticks}\n{code}\n``{ticks}"
        return f"{ticks} {code} {ticks}" if "`" in code else f"`{code}`"

    def formula(self, row: Row, display: bool) -> str:
        # A bar would end a table's cell, and `<` open a tag.
        tex = as_mathjax.source(row).replace(r"\|", r"\Vert ").replace("|", r"\vert ")
        tex = tex.replace("<", r"\lt ").replace(">", r"\gt ").strip()
        return f"$${tex}$$" if display else f"${tex}$"

    def table(self, table: Table, alignments: Sequence[str]) -> str:
        width = max(map(len, (table.header, *table.rows)))
        rows = [list(row) for row in table.rows]
        for row in rows:
            if table.row_headers and row[0]:
                row[0] = f"<b>{row[0]}</b>"
        rules = [_RULES.get(side, ":-:") for side in alignments or [""] * width]
        lines = [f"| {' | '.join(cells)} |" for cells in (table.header or [""] * width, rules, *rows)]
        return "\n\n".join(filter(None, [table.caption, "\n".join(lines)]))

    def figure(self, figure: Figure) -> str:
        return self.text(figure.alt)

    def link(self, address: str, label: str) -> str:
        return f"[{label}](<{address}>)"

    def listing(self, items: list[str], start: int | None) -> str:
        lines = []
        for place, item in enumerate(items):
            marker = "- " if start is None else f"{start + place}. "
            lines.append(marker + indent(item, " " * len(marker)).lstrip())
        return "\n".join(lines)
