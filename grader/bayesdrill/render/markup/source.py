"""What is done to Markdown before the parser sees it: cutting it into blocks, and lifting formulas out."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import msgspec

from bayesdrill.basics.errors import UserError
from bayesdrill.figures.embeds import FENCE_NAME, Figure, Table

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FIRST_PLACEHOLDER = 0xE000
PLACEHOLDER = re.compile("[\ue000-\uf8ff]")
_MOST_FORMULAS = 0xF8FF - FIRST_PLACEHOLDER

_EMBED = re.compile(f"\n```{FENCE_NAME}\n(.*)\n```(?=\n)")
# An indented line, or one with a list's marker, may continue what stands above the blank line.
_BLOCK_END = re.compile(r"\n\n+(?![ \t\n]|(?:[-+*]|[0-9]+[.)])\s)")
_FORMULA = re.compile(
    r"""^[ \t>]*(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+).*?(?:\n[ \t>]*(?P=fence)|\Z)  # code and escapes hide a dollar sign
    | (?P<ticks>`++)(?:(?!\n[ \t]*\n).)+?(?<!`)(?P=ticks)(?!`) | `+ | \\[^a-zA-Z] | \b(?:R|US)\$
    | \$\$(?P<display>(?:[^\\$]|\\.)++)\$\$
    | \$(?P<inline>(?:[^\\$\n]|\\.|\n(?![ \t]*\n))++)(?!(?<=\s)\$[0-9])\$  # but "$5 or $6" is money
    | (?P<unclosed>\$\$|\$(?=[^\s$]*\\[a-zA-Z]))""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_SHAPES = "svg|g|path|rect|circle|ellipse|line|polyline|polygon|text|tspan"
_PIXELS = r'<image width="[0-9]+" height="[0-9]+" href="data:image/(?:png|jpeg);base64,[\w+/=]++"/>'
_DRAWING = re.compile(
    rf"""(?:[^<]++|{_PIXELS}|</(?:{_SHAPES})>|<(?:{_SHAPES})(?:\s+(?!(?i:on|href|style))[\w-]+="[^"<>]*+")*+\s*/?>)*+"""
)
_decode = msgspec.json.Decoder(Table | Figure).decode


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Templates indent freely, so indentation makes no code block.
    return MarkdownIt("commonmark", {"html": False, "xhtmlOut": False}).enable("table").disable(["image", "code"])


def blocks(markdown: str) -> Iterator[str | Table | Figure]:
    """Embeds, and pieces of Markdown that convert alone as they do in their place."""
    if "\r" in markdown:
        markdown = markdown.replace("\r\n", "\n").replace("\r", "\n")
    pieces = _EMBED.split(f"\n{markdown}\n")
    for place, piece in enumerate(pieces):
        if place % 2:
            yield read_embed(piece)
        elif not piece or piece.isspace():
            continue
        elif "```" in piece or "~~~" in piece or "]:" in piece:
            yield piece  # code may hold blank lines, and a link may be defined far from its use
        else:
            yield from _paragraphs(piece)


def _paragraphs(markdown: str) -> Iterator[str]:
    held: list[str] = []
    inside_formula = False
    for block in _BLOCK_END.split(markdown.strip("\n")):
        held.append(block)
        if "$$" in block:
            inside_formula ^= re.sub(r"\\.", "", block).count("$$") % 2 == 1
        if not inside_formula:
            yield "\n\n".join(held)
            held.clear()
    if held:
        yield "\n\n".join(held)


def read_embed(content: str) -> Table | Figure:
    try:
        embed: Table | Figure = _decode(content)
    except msgspec.DecodeError as error:
        raise UserError(f"a table or figure is damaged: {error}") from error
    if isinstance(embed, Figure) and not (embed.svg.startswith("<svg") and _DRAWING.fullmatch(embed.svg)):
        raise UserError(f"a figure's SVG may hold only {_SHAPES.replace('|', ', ')}, with no script, style or link")
    return embed


def lift_formulas(markdown: str) -> tuple[str, list[tuple[str, bool]]]:
    """The prose with one placeholder per formula, and each formula with whether it is displayed.

    Markdown then never sees a formula's `|`, `*` or `_`, nor takes a line of one for a list.
    """
    formulas: list[tuple[str, bool]] = []

    def lift(match: re.Match[str]) -> str:
        if match["unclosed"]:
            raise UserError(f"this formula is never closed: {markdown[match.start() :][:80].splitlines()[0]}")
        tex = match["display"] or match["inline"]
        if not tex:
            return match[0]
        if len(formulas) == _MOST_FORMULAS:
            raise UserError(f"one paragraph, list or table may hold at most {_MOST_FORMULAS} formulas")
        formulas.append((tex, match["display"] is not None))
        return chr(FIRST_PLACEHOLDER + len(formulas) - 1)

    markdown = PLACEHOLDER.sub("\ufffd", markdown)
    return (_FORMULA.sub(lift, markdown) if "$" in markdown else markdown), formulas
