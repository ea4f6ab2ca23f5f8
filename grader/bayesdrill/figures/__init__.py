"""Figures for statements and solutions, as small SVG that stays legible in grey print and on a phone.

A template calls `{{ figures.network(parents, alt="...") }}` on a line of its own; plots also take `lang=lang`.
`alt` says in plain text all that a reader who cannot see the figure needs. Labels are plain text too, where `x_1` gets
a subscript. Numbers may be exact.
"""

from bayesdrill.figures.charts import (
    bars,
    beta,
    boundary,
    densities,
    histogram_grid,
    normal,
    reliability,
    roc,
    sampled,
)
from bayesdrill.figures.embeds import Figure
from bayesdrill.figures.graphs import network
from bayesdrill.figures.marks import Area, Bars, Curve, Ellipse, Markers, Rule
from bayesdrill.figures.plots import plot

__all__ = [
    "Area",
    "Bars",
    "Curve",
    "Ellipse",
    "Figure",
    "Markers",
    "Rule",
    "bars",
    "beta",
    "boundary",
    "densities",
    "histogram_grid",
    "network",
    "normal",
    "plot",
    "reliability",
    "roc",
    "sampled",
]
