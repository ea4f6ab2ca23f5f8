"""What a plot can show. Each `style`, from 0 to 3, has its own colour and also its own dashes, shape or shade."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, SupportsFloat

from bayesdrill.figures import svg
from bayesdrill.figures.svg import Pair, Point

_COLOURS = ("#0b4f8a", "#b4470b", "#1d6b3a", "#6a3d9a")
_DASHES = ("", "7 4", "2 3", "9 3 2 3")
_SHADES = ("#7fa6cc", "#f8dcc4", "#4f8f68", "#ffffff")
_SHAPES = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "m-3.7-3.7h7.4v7.4h-7.4z",
    "m0-5 4.8 8.5h-9.6z",
    "m0-5.2 5.2 5.2-5.2 5.2-5.2-5.2z",
)
_GUIDE = "#555"
_ELLIPSE_STEPS = 48


class Frame(NamedTuple):
    """The rectangle of the picture in which data are drawn, and the ranges that it spans."""

    left: float
    top: float
    right: float
    bottom: float
    x: Point
    y: Point

    def place(self, points: Iterable[Pair]) -> list[Point]:
        """Where data points stand in the picture."""
        left, top, right, bottom, (x0, x1), (y0, y1) = self
        across, up = (right - left) / (x1 - x0), (bottom - top) / (y1 - y0)
        return [(left + (float(x) - x0) * across, bottom - (float(y) - y0) * up) for x, y in points]

    def holds(self, x: float, y: float) -> bool:
        return self.left - 0.5 <= x <= self.right + 0.5 and self.top - 0.5 <= y <= self.bottom + 0.5

    def clamp(self, x: float, y: float) -> Point:
        return min(max(x, self.left), self.right), min(max(y, self.top), self.bottom)

    def path(self, points: Iterable[Pair]) -> str:
        """Path data for the parts of a line that lie inside. A point that is not finite breaks the line."""
        placed = self.place(points)
        if all(self.holds(x, y) for x, y in placed):
            return svg.trace(placed) if placed else ""
        runs: list[list[Point]] = []
        for start, end in pairwise(placed):
            inside = self._clip(start, end)
            if not inside:
                continue
            if runs and math.dist(runs[-1][-1], inside[0]) < 0.01:
                runs[-1].append(inside[1])
            else:
                runs.append(inside)
        return "".join(map(svg.trace, runs))

    def _clip(self, start: Point, end: Point) -> list[Point]:
        """The two ends of the part of a segment that lies inside, or nothing (Liang and Barsky's method)."""
        if not math.isfinite(sum(start + end)):
            return []
        enters, leaves = 0.0, 1.0
        for a, b, low, high in zip(start, end, (self.left, self.top), (self.right, self.bottom), strict=True):
            if a != b:
                first, last = sorted([(low - 0.01 - a) / (b - a), (high + 0.01 - a) / (b - a)])
                enters, leaves = max(enters, first), min(leaves, last)
            elif not low - 0.01 <= a <= high + 0.01:
                return []
        (x0, y0), (x1, y1) = start, end
        return [(x0 + (x1 - x0) * t, y0 + (y1 - y0) * t) for t in (enters, leaves)] if enters < leaves else []


class Curve(NamedTuple):
    """A line through points. A `dashed` one is a thin grey guide."""

    points: Sequence[Pair]
    label: str = ""
    style: int = 0
    dashed: bool = False

    def draw(self, frame: Frame) -> str:
        return self._stroke(frame.path(self.points))

    def sample(self, x: float, y: float) -> str:
        return self._stroke(f"M{x - 11:.1f} {y}h22")

    def _stroke(self, path: str) -> str:
        if self.dashed:
            return svg.stroke(path, _GUIDE, 1.2, "4 4")
        return svg.stroke(path, _COLOURS[self.style % 4], 2, _DASHES[self.style % 4])


class Markers(NamedTuple):
    """Points, each with its name beside it if `names` are given."""

    points: Sequence[Pair]
    label: str = ""
    style: int = 0
    names: Sequence[str] = ()

    def draw(self, frame: Frame) -> str:
        placed = frame.place(self.points)
        elements = [self.sample(x, y) for x, y in placed if frame.holds(x, y)]
        for (x, y), name in zip(placed, map(str, self.names), strict=False):
            fits = x + 7 + svg.text_width(name) < frame.right
            height = y + 11 if y + 18 < frame.bottom else y - 11
            if frame.holds(x, y):
                elements.append(svg.text(x + (7 if fits else -7), height, name, "start" if fits else "end"))
        return "".join(elements)

    def sample(self, x: float, y: float) -> str:
        colour = _COLOURS[self.style % 4]
        paint = f'fill="{"#fff" if self.style % 2 else colour}" stroke="{colour}" stroke-width="1.4"'
        return f'<path d="M{x:.1f} {y:.1f}{_SHAPES[self.style % 4]}" {paint}/>'


class Area(NamedTuple):
    """The shaded region between a line and the horizontal axis."""

    points: Sequence[Pair]
    label: str = ""
    style: int = 0

    def draw(self, frame: Frame) -> str:
        if not self.points:
            return ""
        outline = frame.place([(self.points[0][0], 0), *self.points, (self.points[-1][0], 0)])
        return f'<path d="{svg.trace(frame.clamp(x, y) for x, y in outline)}z" fill="{_SHADES[self.style % 3]}"/>'

    def sample(self, x: float, y: float) -> str:
        return svg.box(x - 9, y - 6, 18, 12, _SHADES[self.style % 3], line=0.6)


class Bars(NamedTuple):
    """A bar for each (centre, height), with its name above it if `names` are given."""

    points: Sequence[Pair]
    label: str = ""
    style: int = 0
    width: SupportsFloat = 0.7
    names: Sequence[str] = ()

    def draw(self, frame: Frame) -> str:
        elements = []
        half = float(self.width) / 2
        for place, (x, y) in enumerate(self.points):
            corners = frame.place([(float(x) - half, max(float(y), 0)), (float(x) + half, min(float(y), 0))])
            (left, top), (right, bottom) = (frame.clamp(*corner) for corner in corners)
            elements.append(svg.box(left, top, right - left, bottom - top, _SHADES[self.style % 4], line=0.8))
            if self.names:
                elements.append(svg.text((left + right) / 2, top - 9, str(self.names[place])))
        return "".join(elements)

    def sample(self, x: float, y: float) -> str:
        return svg.box(x - 9, y - 6, 18, 12, _SHADES[self.style % 4], line=0.8)


class Ellipse(NamedTuple):
    """A Gaussian's contour, `radius` standard deviations from its mean."""

    mean: Pair
    covariance: Sequence[Sequence[SupportsFloat]]
    label: str = ""
    style: int = 0
    radius: float = 1

    @property
    def points(self) -> list[Point]:
        x, y = map(float, self.mean)
        (xx, xy), (_, yy) = (map(float, row) for row in self.covariance)
        a = math.sqrt(xx)  # the Cholesky factor maps the unit circle onto the contour
        b, c = xy / a, math.sqrt(max(yy - xy * xy / xx, 0))
        angles = [step * math.tau / _ELLIPSE_STEPS for step in range(_ELLIPSE_STEPS + 1)]
        circle = [(self.radius * math.cos(angle), self.radius * math.sin(angle)) for angle in angles]
        return [(x + a * u, y + b * u + c * v) for u, v in circle]

    def draw(self, frame: Frame) -> str:
        return Curve(self.points, style=self.style).draw(frame)

    def sample(self, x: float, y: float) -> str:
        return Curve((), style=self.style).sample(x, y)


class Rule(NamedTuple):
    """A dashed line across the plot at `x`, or else at `y`, with its name written at its end."""

    x: SupportsFloat | None = None
    y: SupportsFloat | None = None
    name: str = ""
    label: str = ""

    @property
    def points(self) -> list[Pair]:
        return [(math.nan if self.x is None else self.x, math.nan if self.y is None else self.y)]

    def draw(self, frame: Frame) -> str:
        [(x, y)] = frame.place(self.points)
        if self.x is None:
            path = f"M{frame.left} {y:.1f}H{frame.right}"
            name = svg.text(frame.right - 3, y - 10, self.name, "end")
        else:
            path = f"M{x:.1f} {frame.top}V{frame.bottom}"
            name = svg.text(x, frame.top - 9, self.name)
        return svg.stroke(path, svg.INK, 1.3, "5 3") + name

    def sample(self, x: float, y: float) -> str:
        return svg.stroke(f"M{x - 11:.1f} {y}h22", svg.INK, 1.3, "5 3")


class Contour(NamedTuple):
    """A heavy black line in loose pieces, as a decision boundary is."""

    pieces: Sequence[Sequence[Pair]]
    label: str = ""

    @property
    def points(self) -> list[Pair]:
        return [point for piece in self.pieces for point in piece]

    def draw(self, frame: Frame) -> str:
        return svg.stroke("".join(map(frame.path, self.pieces)), width=2.4)

    def sample(self, x: float, y: float) -> str:
        return svg.stroke(f"M{x - 11:.1f} {y}h22", width=2.4)


Mark = Curve | Markers | Area | Bars | Ellipse | Rule | Contour
