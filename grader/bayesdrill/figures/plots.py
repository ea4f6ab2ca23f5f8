"""One general plot: axes, ticks, titles and a legend around any marks."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import SupportsFloat

from bayesdrill.basics.language import Lang
from bayesdrill.figures import svg
from bayesdrill.figures.embeds import Figure
from bayesdrill.figures.marks import Area, Bars, Frame, Mark
from bayesdrill.figures.svg import Pair, Point

# Places on an axis, or places with their own labels.
Ticks = Sequence[SupportsFloat] | Mapping[float, str]

_WIDE = (320, 180)
_SQUARE = (220, 220)
_LINE = 19
_MOST_STEPS = 7


def plot(
    marks: Iterable[Mark],
    *,
    alt: str,
    lang: Lang,
    x: Pair | None = None,
    y: Pair | None = None,
    x_title: str = "",
    y_title: str = "",
    x_ticks: Ticks | None = None,
    y_ticks: Ticks | None = None,
    square: bool = False,
    grid: bool = False,
) -> Figure:
    """Marks drawn in order. The ranges `x` and `y` fit the marks unless given, and labelled marks get a legend."""
    marks = list(marks)
    x_range, y_range = _range(x, marks, 0), _range(y, marks, 1)
    across, up = _ticks(x_ticks, x_range, lang), _ticks(y_ticks, y_range, lang)
    width, height = _SQUARE if square else _WIDE
    left = round(12 + (_LINE if y_title else 0) + max(map(svg.text_width, up.values()), default=4))
    labelled = sorted((mark for mark in marks if mark.label), key=lambda mark: isinstance(mark, Area))
    legend, legend_height = _legend(labelled, left, width + 12)
    top = legend_height + 20
    frame = Frame(left, top, left + width, top + height, x_range, y_range)

    columns = [at for at, _ in frame.place((tick, 0) for tick in across)]
    rows = [at for _, at in frame.place((0, tick) for tick in up)]
    elements = [legend]
    if grid:
        lines = [f"M{at:.1f} {top}v{height}" for at in columns] + [f"M{left} {at:.1f}h{width}" for at in rows]
        elements.append(svg.stroke("".join(lines), "#c8c8c8", 0.8))
    notches = [f"M{at:.1f} {frame.bottom}v4" for at in columns] + [f"M{left} {at:.1f}h-4" for at in rows]
    elements.append(svg.stroke(f"M{left} {top}v{height}h{width}{''.join(notches)}"))
    elements += [mark.draw(frame) for mark in marks]

    # Labels too wide for their places take two lines by turns.
    crowded = max(map(svg.text_width, across.values()), default=0) + 3 > width / max(len(across), 1)
    for place, (at, label) in enumerate(zip(columns, across.values(), strict=True)):
        elements.append(svg.text(at, frame.bottom + 15 + 16 * (crowded and place % 2), label))
    elements += [svg.text(left - 8, at, label, "end") for at, label in zip(rows, up.values(), strict=True)]
    bottom = frame.bottom + 8 + _LINE * any(across.values()) + 16 * crowded
    if x_title:
        elements.append(svg.text(left + width / 2, bottom + 7, x_title))
    if y_title:
        elements.append(svg.text(11, top + height / 2, y_title, upright=False))
    return svg.picture(frame.right + 20, bottom + (_LINE if x_title else 0), elements, alt)


def number(value: SupportsFloat, lang: Lang) -> str:
    """A tick's label, with the language's decimal mark and thin spaces between thousands."""
    rounded = float(f"{float(value):.6g}") + 0.0
    written = f"{rounded:,.0f}".replace(",", "\u202f") if 1e4 <= abs(rounded) < 1e9 else f"{rounded:g}"
    return written.replace(".", "," if lang == "pt" else ".").replace("-", "−")


def _range(given: Pair | None, marks: Sequence[Mark], axis: int) -> Point:
    if given is not None:
        low, high = map(float, given)
        if not low < high:
            raise ValueError(f"a plot's range must rise, and {low:g} to {high:g} does not")
        return low, high
    values = [float(point[axis]) for mark in marks for point in mark.points]
    for mark in marks:
        if axis == 1 and isinstance(mark, Area | Bars):
            values.append(0)
        elif isinstance(mark, Bars):
            values += [float(centre) + side * float(mark.width) / 2 for centre, _ in mark.points for side in (-1, 1)]
    values = list(filter(math.isfinite, values)) or [0, 1]
    low, high = min(values), max(values)
    if low == high:
        return (low - 1, high + 1) if low else (0, 1)
    step = _step(high - low)
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


def _step(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / _MOST_STEPS))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if span / (power * factor) <= _MOST_STEPS)


def _ticks(given: Ticks | None, span: Point, lang: Lang) -> dict[float, str]:
    if isinstance(given, Mapping):
        return {float(at): str(label) for at, label in given.items()}
    if given is None:
        low, high = span
        step = _step(high - low)
        given = [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    return {float(at): number(at, lang) for at in given}


def _legend(marks: Sequence[Mark], left: float, width: float) -> tuple[str, int]:
    """Entries in lines above the plot, where they hide nothing; and the height that they take."""
    elements, used, line = [], 0.0, 0
    for mark in marks:
        needed = 28 + svg.text_width(str(mark.label))
        if used and used + needed > width:
            used, line = 0, line + 1
        middle = 12 + _LINE * line
        elements += [
            mark.sample(left + used + 11, middle),
            svg.text(left + used + 28, middle, str(mark.label), "start"),
        ]
        used += needed + 14
    return "".join(elements), _LINE * (line + 1) if marks else 0
