"""Drawing a Bayesian network. Points are complex numbers here."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from bayesdrill.authoring.embeds import Figure
from bayesdrill.authoring.figures import svg
from bayesdrill.authoring.figures.layers import Edge, Layers, Slot

RADIUS = 16
_MARGIN = 6
_LANE = 2
_BETWEEN_LAYERS = 32
_CLEARANCE = 6
_ARROW = 9
_PHONE_WIDTH = 400
_OBSERVED = "#c4c4c4"


class _Node(NamedTuple):
    """A pill, which for one letter is a circle."""

    centre: complex
    width: float

    def distance(self, point: complex) -> float:
        away = point - self.centre
        return abs(complex(max(abs(away.real) - self.width / 2 + RADIUS, 0), away.imag)) - RADIUS

    def rim(self, towards: complex) -> complex:
        inside, outside = self.centre, towards
        for _ in range(10):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if self.distance(middle) < 0 else (inside, middle)
        return outside


class _Layout(NamedTuple):
    size: complex
    nodes: dict[str, _Node]
    arrows: str


def network(
    parents: Mapping[str, Iterable[str]],
    *,
    alt: str = "",
    observed: Collection[str] = (),
    labels: Mapping[str, str] | None = None,
) -> Figure:
    """A directed acyclic graph, given as each node's parents. `labels` renames nodes, and observed ones are shaded.

    The text alternative lists the arrows unless `alt` is given.
    """
    edges = tuple(dict.fromkeys((parent, child) for child, above in parents.items() for parent in above))
    shown = {name: str((labels or {}).get(name, name)) for name in (*parents, *(parent for parent, _ in edges))}
    if not shown or not shown.keys() >= set(observed):
        raise ValueError(f"a network needs nodes, among them the observed ones: {', '.join(observed)}")
    widths = tuple(
        (name, 2 * RADIUS if (width := svg.text_width(label)) < 24 else width + 20) for name, label in shown.items()
    )
    layout = _layout(widths, edges)
    elements = [layout.arrows]
    for name, (centre, width) in layout.nodes.items():
        fill = _OBSERVED if name in observed else "#fff"
        elements.append(svg.box(centre.real - width / 2, centre.imag - RADIUS, width, 2 * RADIUS, fill, RADIUS, 1.3))
        elements.append(svg.text(centre.real, centre.imag, shown[name]))
    linked = {name for edge in edges for name in edge}
    listed = [f"{shown[parent]} → {shown[child]}" for parent, child in edges]
    alt = alt or ", ".join(listed + [label for name, label in shown.items() if name not in linked])
    return svg.picture(layout.size.real, layout.size.imag, elements, alt)


@lru_cache(512)
def _layout(widths: tuple[tuple[str, float], ...], edges: tuple[Edge, ...]) -> _Layout:
    """Downwards, unless that is too wide or tall for a phone and sideways is better."""
    layers = Layers([name for name, _ in widths], edges)
    down = _place(layers, dict(widths), sideways=False)
    if down.size.real <= _PHONE_WIDTH and len(layers.rows) <= 4:
        return down
    across = _place(layers, dict(widths), sideways=True)
    return across if across.size.real < max(down.size.real, _PHONE_WIDTH) else down


def _place(layers: Layers, widths: Mapping[str, float], *, sideways: bool) -> _Layout:
    forwards, along = (1 + 0j, 1j) if sideways else (1j, 1 + 0j)
    extents: dict[Slot, tuple[float, float]] = {slot: (_LANE, 0) for row in layers.rows for slot in row}
    extents.update({name: (2 * RADIUS, width) if sideways else (width, 2 * RADIUS) for name, width in widths.items()})
    centres = layers.spread({slot: breadth for slot, (breadth, _) in extents.items()}, 12 if sideways else 24)
    first = min(centres[slot] - breadth / 2 for slot, (breadth, _) in extents.items()) - _MARGIN
    last = max(centres[slot] + breadth / 2 for slot, (breadth, _) in extents.items()) + _MARGIN
    gap = max(_BETWEEN_LAYERS, (last - first) / 7)
    depths = [max(extents[slot][1] for slot in row) for row in layers.rows]
    starts = list(accumulate((depth + gap for depth in depths), initial=float(_MARGIN)))

    # Where each slot's layer begins and ends. No node lies between two layers, so an edge may bend there.
    gates = {
        slot: (at := (centres[slot] - first) * along + start * forwards, at + depth * forwards)
        for row, start, depth in zip(layers.rows, starts, depths, strict=False)
        for slot in row
    }
    nodes = {name: _Node(sum(gates[name]) / 2, width) for name, width in widths.items()}
    arrows = "".join(
        _straight(nodes, parent, child) or _bent(nodes[parent], nodes[child], [gates[slot] for slot in route], forwards)
        for (parent, child), route in layers.routes.items()
    )
    return _Layout((last - first) * along + (starts[-1] - gap + _MARGIN) * forwards, nodes, arrows)


def _straight(nodes: Mapping[str, _Node], parent: str, child: str) -> str:
    """The straight arrow, or nothing if it would graze another node."""
    start, tip = nodes[parent].rim(nodes[child].centre), nodes[child].rim(nodes[parent].centre)
    steps = int(abs(tip - start) / _CLEARANCE) + 1
    for name, node in nodes.items():
        step = 0.0
        while name not in (parent, child) and step <= steps:
            distance = node.distance(start + (tip - start) * step / steps)
            if distance < _CLEARANCE:
                return ""
            step += max(distance / _CLEARANCE - 1, 0.5)
    return _arrow(f"M{_xy(start)}", tip, (tip - start) / abs(tip - start))


def _bent(parent: _Node, child: _Node, gates: list[tuple[complex, complex]], forwards: complex) -> str:
    tip = child.rim(gates[-1][0] - forwards)
    path = f"M{_xy(parent.rim(gates[0][1] + forwards))}"
    gates[-1] = (gates[-1][0] - _ARROW * forwards, tip)
    for (_, leave), (enter, _) in pairwise(gates):
        half = ((enter - leave) / forwards).real / 2 * forwards
        path += f"L{_xy(leave)}C{_xy(leave + half)} {_xy(enter - half)} {_xy(enter)}"
    return _arrow(path, tip, forwards)


def _arrow(path: str, tip: complex, heading: complex) -> str:
    neck = tip - _ARROW * heading
    head = f'<polygon points="{_xy(tip)} {_xy(neck + 3.6j * heading)} {_xy(neck - 3.6j * heading)}"/>'
    return svg.stroke(f"{path}L{_xy(neck)}", width=1.3) + head


def _xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"
