"""One general plot: axes, ticks, titles and a legend around any marks."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import SupportsFloat

from bayesdrill.basics.language import Lang
from bayesdrill.basics.numbers import with_mark
from bayesdrill.figures import svg
from bayesdrill.figures.embeds import Figure
from bayesdrill.figures.marks import Area, Bars, Frame, Mark
from bayesdrill.figures.svg import Pair, Point

# Places on an axis, or places with their own labels.
Ticks = Sequence[SupportsFloat] | Mapping[float, str]

_WIDE = (320, 180)
_SQUARE = (220, 220)
_LINE = 19
_SECOND_LINE = 16
_TITLE_GAP = 10  # keeps an axis's title clear of its ticks in a wide font too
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
    x_range = _given_range(x) if x is not None else _fitted_range(_x_values(marks))
    y_range = _given_range(y) if y is not None else _fitted_range(_y_values(marks))
    across = _ticks(x_ticks, x_range, lang)
    up = _ticks(y_ticks, y_range, lang)
    width, height = _SQUARE if square else _WIDE
    left = round(12 + (_LINE + _TITLE_GAP if y_title else 0) + max(map(svg.text_width, up.values()), default=4))
    legend, legend_height = _legend(marks, left, width + 12)
    top = legend_height + 20
    frame = Frame(left=left, top=top, right=left + width, bottom=top + height, x=x_range, y=y_range)
    axes = _Axes(frame, across, up)

    elements = [legend]
    if grid:
        elements.append(axes.grid())
    elements.append(axes.lines())
    elements += [mark.draw(frame) for mark in marks]
    elements += axes.labels()
    bottom = axes.bottom_of_labels()
    if x_title:
        elements.append(svg.text(left + width / 2, bottom + 7 + _TITLE_GAP / 2, x_title))
        bottom += _LINE + _TITLE_GAP / 2
    if y_title:
        elements.append(svg.text(11, top + height / 2, y_title, upright=False))
    return svg.picture(frame.right + 20, bottom, elements, alt)


class _Axes:
    """The two axes of a frame, with the labels of their ticks by value."""

    def __init__(self, frame: Frame, across: dict[float, str], up: dict[float, str]) -> None:
        self._frame = frame
        self._width = frame.right - frame.left
        self._height = frame.bottom - frame.top
        self._x_labels = list(across.values())
        self._y_labels = list(up.values())
        self._columns = [x for x, _ in frame.place((tick, 0) for tick in across)]
        self._rows = [y for _, y in frame.place((0, tick) for tick in up)]
        widest = max(map(svg.text_width, self._x_labels), default=0)
        self._crowded = widest + 3 > self._width / max(len(across), 1)  # the labels then take two lines by turns

    def grid(self) -> str:
        vertical = [f"M{x:.1f} {self._frame.top}v{self._height}" for x in self._columns]
        horizontal = [f"M{self._frame.left} {y:.1f}h{self._width}" for y in self._rows]
        return svg.stroke("".join(vertical + horizontal), "#c8c8c8", 0.8)

    def lines(self) -> str:
        frame = self._frame
        notches = [f"M{x:.1f} {frame.bottom}v4" for x in self._columns]
        notches += [f"M{frame.left} {y:.1f}h-4" for y in self._rows]
        return svg.stroke(f"M{frame.left} {frame.top}v{self._height}h{self._width}{''.join(notches)}")

    def labels(self) -> Iterator[str]:
        for place, (x, label) in enumerate(zip(self._columns, self._x_labels, strict=True)):
            drop = _SECOND_LINE if self._crowded and place % 2 else 0
            yield svg.text(x, self._frame.bottom + 15 + drop, label)
        for y, label in zip(self._rows, self._y_labels, strict=True):
            yield svg.text(self._frame.left - 8, y, label, "end")

    def bottom_of_labels(self) -> float:
        bottom = self._frame.bottom + 8
        if any(self._x_labels):
            bottom += _LINE
        if self._crowded:
            bottom += _SECOND_LINE
        return bottom


def number(value: SupportsFloat, lang: Lang) -> str:
    """A tick's label, with the language's decimal mark and thin spaces between thousands."""
    rounded = float(f"{float(value):.6g}") + 0.0
    written = f"{rounded:,.0f}".replace(",", "\u202f") if 1e4 <= abs(rounded) < 1e9 else f"{rounded:g}"
    return with_mark(written, lang).replace("-", "−")


def _given_range(given: Pair) -> Point:
    low, high = map(float, given)
    if not low < high:
        raise ValueError(f"a plot's range must rise, and {low:g} to {high:g} does not")
    return low, high


def _x_values(marks: Sequence[Mark]) -> Iterator[float]:
    for mark in marks:
        half_width = float(mark.width) / 2 if isinstance(mark, Bars) else 0
        for x, _ in mark.points:
            yield float(x) - half_width
            yield float(x) + half_width


def _y_values(marks: Sequence[Mark]) -> Iterator[float]:
    for mark in marks:
        if isinstance(mark, Area | Bars):  # these rise from the axis
            yield 0
        for _, y in mark.points:
            yield float(y)


def _fitted_range(values: Iterable[float]) -> Point:
    """The range between round numbers that holds the values."""
    values = list(filter(math.isfinite, values)) or [0, 1]
    low, high = min(values), max(values)
    if math.isclose(low, high, rel_tol=1e-6):  # values that are equal but for rounding leave no room for ticks
        return (low - 1, high + 1) if low else (0, 1)
    step = _step(high - low)
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


def _step(span: float) -> float:
    """The round distance between ticks."""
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
    """The marks' labels in lines above the plot, where they hide nothing; and the height that they take."""
    labelled = [mark for mark in marks if mark.label]
    if not labelled:
        return "", 0
    elements = []
    used = 0.0  # of the line
    line = 0
    for mark in sorted(labelled, key=lambda mark: isinstance(mark, Area)):
        needed = 28 + svg.text_width(str(mark.label))
        if used and used + needed > width:
            used = 0
            line += 1
        middle = 12 + _LINE * line
        elements.append(mark.sample(left + used + 11, middle))
        elements.append(svg.text(left + used + 28, middle, str(mark.label), "start"))
        used += needed + 14
    return "".join(elements), _LINE * (line + 1)
