"""The few SVG elements that browsers and Typst draw alike. Nothing has an id, so figures can share a page."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import SupportsFloat

from bayesdrill.figures.embeds import Figure

Point = tuple[float, float]
Pair = tuple[SupportsFloat, SupportsFloat]

INK = "#1a1a1a"
FONT_SIZE = 15
_FONTS = "Libertinus Serif, Times New Roman, Liberation Serif, serif"
_SYMBOL = re.compile(r"(?<!\w)([^\W\d_])_(\w{1,3})\b")
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")


def picture(width: float, height: float, elements: Iterable[str], alt: str) -> Figure:
    """The white ground keeps it readable on a dark page."""
    size = f'width="{width:.0f}" height="{height:.0f}"'
    return Figure(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:.0f} {height:.0f}" font-family="{_FONTS}" '
        f'font-size="{FONT_SIZE}" fill="{INK}"><rect {size} rx="4" fill="#fff"/>{"".join(elements)}</svg>',
        " ".join(alt.split()),
    )


def text(x: float, y: float, label: str, anchor: str = "middle", *, upright: bool = True) -> str:
    """A label whose middle is at height `y`."""
    content = escape(_NOT_IN_XML.sub(" ", label), quote=False)
    if "_" in content:
        content = _SYMBOL.sub(
            r'<tspan font-style="italic">\1</tspan><tspan font-size="11" baseline-shift="-3">\2</tspan>', content
        )
    slant = ' font-style="italic"' if len(label) == 1 and label.isalpha() else ""
    turn = "" if upright else f' transform="rotate(-90 {x:.1f} {y:.1f})"'
    return f'<text x="{x:.1f}" y="{y + FONT_SIZE / 3:.1f}" text-anchor="{anchor}"{slant}{turn}>{content}</text>'


def text_width(label: str) -> float:
    """A generous guess, since the reader's font is unknown."""
    shown = _SYMBOL.sub(r"\1\2", label) if "_" in label else label
    return FONT_SIZE * sum(map(_ems, shown))


@cache
def _ems(character: str) -> float:
    if character in "mwMW":
        return 0.9
    if character.isupper():
        return 0.7
    return 0.3 if character in "iljtf .,()|" else 0.5


def trace(points: Iterable[Point]) -> str:
    """Path data through the points."""
    return "M" + " ".join([f"{x:.1f} {y:.1f}" for x, y in points])


def stroke(path: str, colour: str = INK, width: float = 1, dashes: str = "") -> str:
    pattern = f' stroke-dasharray="{dashes}"' if dashes else ""
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"{pattern}/>'


def box(x: float, y: float, width: float, height: float, fill: str, radius: float = 0, line: float = 1) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="{radius:g}" fill="{fill}" '
        f'stroke="{INK}" stroke-width="{line}"/>'
    )
