"""The plots that a course on classifiers keeps drawing."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, product
from typing import SupportsFloat

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.figures.embeds import Figure
from bayesdrill.figures.marks import Area, Bars, Contour, Curve, Ellipse, Mark, Markers, Rule
from bayesdrill.figures.plots import number, plot
from bayesdrill.figures.svg import Pair, Point

Function = Callable[[float], SupportsFloat]
Gaussian = tuple[Pair, Sequence[Sequence[SupportsFloat]]]

_DENSITY = Phrase("density", "densidade")
_FALSE_POSITIVES = Phrase("false positive rate", "taxa de falsos positivos")
_TRUE_POSITIVES = Phrase("true positive rate", "taxa de verdadeiros positivos")
_PREDICTED = Phrase("predicted probability", "probabilidade prevista")
_OBSERVED = Phrase("observed frequency", "frequência observada")
_CALIBRATED = Phrase("perfect calibration", "calibração perfeita")
_BOUNDARY = Phrase("boundary", "fronteira")
_UNIT = (0, 1)
_DIAGONAL = ((0, 0), (1, 1))
_CONTOUR_CELLS = 22


def normal(mean: SupportsFloat, deviation: SupportsFloat, weight: SupportsFloat = 1) -> Function:
    """A Gaussian density to draw, times `weight`."""
    centre, spread = float(mean), float(deviation)
    peak = float(weight) / (spread * math.sqrt(math.tau))
    return lambda x: peak * math.exp(-(((x - centre) / spread) ** 2) / 2)


def beta(a: SupportsFloat, b: SupportsFloat, weight: SupportsFloat = 1) -> Function:
    """A Beta density to draw, times `weight`, for `a` and `b` of at least 1."""
    p, q = float(a), float(b)
    scale = float(weight) * math.exp(math.lgamma(p + q) - math.lgamma(p) - math.lgamma(q))
    return lambda x: scale * x ** (p - 1) * (1 - x) ** (q - 1) if 0 <= x <= 1 else 0


def sampled(function: Function, span: Pair, steps: int = 64) -> list[Point]:
    """Points on a function's graph, for a `Curve` or an `Area`."""
    return [(x, float(function(x))) for x in _evenly(span, steps)]


def densities(
    classes: Mapping[str, Function],
    *,
    x: Pair,
    alt: str,
    lang: Lang,
    cut: SupportsFloat | None = None,
    cut_name: str = "",
    errors: tuple[str, str] | None = None,
    x_title: str = "x",
    y_title: str | None = None,
) -> Figure:
    """Class densities by name. `errors` names and shades the first one's tail above the cut and the second's below."""
    curves = []
    for style, (name, density) in enumerate(classes.items()):
        curves.append(Curve(sampled(density, x), label=name, style=style))
    marks: list[Mark] = []
    if errors and cut is not None:
        first, second = classes.values()
        first_error, second_error = errors
        marks.append(Area(sampled(first, (cut, x[1]), steps=32), label=first_error, style=0))
        marks.append(Area(sampled(second, (x[0], cut), steps=32), label=second_error, style=1))
    marks += curves
    if cut is not None:
        marks.append(Rule(x=cut, name=cut_name))
    peak = max(float(height) for curve in curves for _, height in curve.points)
    y_title = _DENSITY(lang) if y_title is None else y_title
    return plot(marks, alt=alt, lang=lang, x=x, y=(0, 1.06 * peak), x_title=x_title, y_title=y_title, y_ticks=())


def boundary(
    classes: Mapping[str, Gaussian],
    *,
    x: Pair,
    y: Pair,
    alt: str,
    lang: Lang,
    line: tuple[SupportsFloat, SupportsFloat, SupportsFloat] | None = None,
    score: Callable[[float, float], SupportsFloat] | None = None,
    points: Mapping[str, Pair] | None = None,
    x_title: str = "x_1",
    y_title: str = "x_2",
) -> Figure:
    """Gaussian classes as (mean, covariance) by name, and named points.

    The boundary is the `line` w1 x1 + w2 x2 + w0 = 0, given as (w1, w2, w0), or else where `score(x1, x2)` is 0.
    """
    marks: list[Mark] = []
    for style, (name, (mean, covariance)) in enumerate(classes.items()):
        marks += [Ellipse(mean, covariance, name, style), Markers([mean], style=style)]
    if line is not None:
        w1, w2, w0 = map(float, line)
        marks.append(Contour(_zeros(lambda x1, x2: w1 * x1 + w2 * x2 + w0, x, y, 1), _BOUNDARY(lang)))
    elif score is not None:
        marks.append(Contour(_zeros(score, x, y, _CONTOUR_CELLS), _BOUNDARY(lang)))
    if points:
        marks.append(Markers(list(points.values()), style=len(classes), names=list(points)))
    return plot(marks, alt=alt, lang=lang, x=x, y=y, x_title=x_title, y_title=y_title, square=True, grid=True)


def roc(points: Sequence[Pair], *, alt: str, lang: Lang, names: Sequence[str] = (), shaded: bool = False) -> Figure:
    """An ROC curve through (false positive rate, true positive rate) points. With none, empty axes to draw on."""
    curve = sorted([(0.0, 0.0), *((float(x), float(y)) for x, y in points), (1.0, 1.0)]) if points else []
    marks: list[Mark] = [Area(curve if shaded else (), style=1), Curve(_DIAGONAL, dashed=True), Curve(curve)]
    return _unit_square([*marks, Markers(points, names=names)], alt, lang, _FALSE_POSITIVES, _TRUE_POSITIVES)


def reliability(points: Sequence[Pair], *, alt: str, lang: Lang, names: Sequence[str] = ()) -> Figure:
    """A reliability diagram through (mean predicted probability, observed frequency) points."""
    marks: list[Mark] = [Curve(_DIAGONAL, _CALIBRATED(lang), dashed=True), Curve(points), Markers(points, names=names)]
    return _unit_square(marks, alt, lang, _PREDICTED, _OBSERVED)


def histogram_grid(
    bins: int,
    *,
    alt: str,
    lang: Lang,
    classes: Mapping[str, Sequence[Pair]] | None = None,
    x_title: str = "x_1",
    y_title: str = "x_2",
) -> Figure:
    """The unit square cut into `bins` by `bins` cells, with each class's points."""
    marks = [Markers(points, name, style) for style, (name, points) in enumerate((classes or {}).items())]
    edges = dict.fromkeys(_evenly(_UNIT, int(bins)), "")
    return plot(
        marks,
        alt=alt,
        lang=lang,
        x=_UNIT,
        y=_UNIT,
        x_title=x_title,
        y_title=y_title,
        x_ticks=edges,
        y_ticks=edges,
        square=True,
        grid=True,
    )


def bars(
    heights: Mapping[str, SupportsFloat],
    *,
    alt: str,
    lang: Lang,
    y: Pair | None = None,
    x_title: str = "",
    y_title: str = "",
    values: bool = False,
) -> Figure:
    """A bar for each name. With `values`, its height is written above it to three digits."""
    names = [number(float(f"{float(height):.3g}"), lang) for height in heights.values()] if values else []
    marks = [Bars(list(enumerate(heights.values())), names=names)]
    ticks = {float(place): name for place, name in enumerate(heights)}
    span = (-0.6, len(heights) - 0.4)
    return plot(marks, alt=alt, lang=lang, x=span, y=y, x_title=x_title, y_title=y_title, x_ticks=ticks)


def _unit_square(marks: Sequence[Mark], alt: str, lang: Lang, across: Phrase, up: Phrase) -> Figure:
    return plot(
        marks, alt=alt, lang=lang, x=_UNIT, y=_UNIT, x_title=across(lang), y_title=up(lang), square=True, grid=True
    )


def _evenly(span: Pair, steps: int) -> list[float]:
    low, high = map(float, span)
    return [low + (high - low) * step / steps for step in range(steps)] + [high]


def _zeros(score: Callable[[float, float], SupportsFloat], x: Pair, y: Pair, cells: int) -> list[list[Point]]:
    """Where a function changes sign, as a piece of line in each cell of a grid (marching squares)."""
    columns, rows = _evenly(x, cells), _evenly(y, cells)
    value = {corner: float(score(*corner)) for corner in product(columns, rows)}
    pieces = []
    for (left, right), (low, high) in product(pairwise(columns), pairwise(rows)):
        crossings = []
        for a, b in pairwise([(left, low), (right, low), (right, high), (left, high), (left, low)]):
            if (value[a] < 0) != (value[b] < 0):
                share = value[a] / (value[a] - value[b])
                crossings.append((a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])))
        pieces += [crossings[start : start + 2] for start in range(0, len(crossings), 2)]
    return pieces
