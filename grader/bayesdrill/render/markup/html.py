"""HTML that needs no script, network or style sheet. Pages add looks through `.table`, `.formula` and `figure`."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import ClassVar

from bayesdrill.figures.embeds import Figure, Table
from bayesdrill.render.markup.tex import as_mathjax, as_mathml
from bayesdrill.render.markup.tex.tree import Row
from bayesdrill.render.markup.writer import Writer

_MATH, _CLOSING = "<math>(?:[^<]++|<(?!/math>))*+</math>", r"[.,;:?!)\]”]"
_FORMULA_AND_SIGN = re.compile(rf"[(\[“]++{_MATH}{_CLOSING}*+|{_MATH}{_CLOSING}++")
_FORMULA_AS_HEADING = re.compile(rf"<th [^>]*+>(?:</?span[^>]*+>|<wbr>|{_MATH})++</th>")


def _named(heading: re.Match[str]) -> str:
    """A screen reader announces a cell with its headings' names, and MathML alone gives a heading none."""
    return re.sub(_MATH, lambda phrase: as_mathml.with_a_name(phrase[0]), heading[0])


def _column_heading(cell: str, style: str) -> str:
    """An empty corner heads nothing, and a screen reader must not announce it."""
    return f'<th scope="col"{style}>{cell}</th>' if cell else "<td></td>"


class HtmlWriter(Writer):
    forms: ClassVar[dict[str, str]] = {
        "paragraph": "<p>{}</p>",
        "heading": "<h{level}>{}</h{level}>",
        "blockquote": "<blockquote>{}</blockquote>",
        "fence": "<pre><code>{}</code></pre>",
        "code_inline": "<code>{}</code>",
        "em": "<em>{}</em>",
        "strong": "<strong>{}</strong>",
        "softbreak": "\n",
        "hardbreak": "<br>",
        "hr": "<hr>",
    }
    table_tag = "<table>"

    def document(self, markdown: str, figure: Callable[[Figure], str] | None = None) -> str:
        return _FORMULA_AS_HEADING.sub(_named, super().document(markdown, figure))

    def text(self, text: str) -> str:
        return escape(text, quote=False)

    def _with_formulas(self, convert: Callable[[str], str], markdown: str) -> str:
        # A browser would let a line break between a formula and its bracket or full stop.
        page = super()._with_formulas(convert, markdown)
        return _FORMULA_AND_SIGN.sub(r'<span style="white-space:nowrap">\g<0></span>', page)

    def formula(self, row: Row, display: bool) -> str:
        return as_mathml.write(row, display)

    def table(self, table: Table, alignments: Sequence[str]) -> str:
        styles = [f' style="text-align:{side}"' if side else "" for side in alignments]
        styles = styles or [""] * max(map(len, (table.header, *table.rows)))
        head = "".join(map(_column_heading, table.header, styles))
        lines = []
        for row in table.rows:
            cells = [f"<td{style}>{cell}</td>" for style, cell in zip(styles, row, strict=False)]
            if table.row_headers:
                cells[0] = f'<th scope="row">{row[0]}</th>'
            lines.append(f"<tr>{''.join(cells)}</tr>")
        caption = f"<caption>{table.caption}</caption>" if table.caption else ""
        thead = f"<thead><tr>{head}</tr></thead>" if head else ""
        return (
            f'<div class="table" tabindex="0" style="overflow:auto hidden;padding-bottom:.2em">{self.table_tag}'
            f"{caption}{thead}<tbody>{''.join(lines)}</tbody></table></div>"
        )

    def figure(self, figure: Figure) -> str:
        opening = f'<svg role="img" aria-label="{escape(figure.alt)}" style="max-width:100%;height:auto"'
        return f"<figure>{opening}{figure.svg.removeprefix('<svg')}</figure>"

    def link(self, address: str, label: str) -> str:
        return f'<a href="{escape(address)}" rel="noreferrer">{label}</a>'

    def listing(self, items: list[str], start: int | None) -> str:
        body = "".join(f"<li>{item}</li>" for item in items)
        if start is None:
            return f"<ul>{body}</ul>"
        return f"<ol>{body}</ol>" if start == 1 else f'<ol start="{start}">{body}</ol>'


class MathJaxWriter(HtmlWriter):
    """For an LMS, which typesets TeX itself and loads none of our styles."""

    table_tag = '<table border="1" cellpadding="5" style="border-collapse:collapse;text-align:center">'

    def text(self, text: str) -> str:
        # An empty element between the two signs keeps MathJax from taking users' text for a formula.
        return super().text(text).replace("\\", "\\<span></span>").replace("$$", "$<span></span>$")

    def formula(self, row: Row, display: bool) -> str:
        return as_mathjax.write(row, display)
