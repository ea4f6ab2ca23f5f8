"""Drawing a Bayesian network. Points are complex numbers here."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple, Self

from bayesdrill.figures import svg
from bayesdrill.figures.embeds import Figure
from bayesdrill.figures.layers import Edge, Layers, Slot

RADIUS = 16
_MARGIN = 6
_LANE = 14
_BETWEEN_LAYERS = 32
_CLEARANCE = 6
_ARROW = 9
_BOWS = (0, 25, -25, 45, -45, 65, -65, 90, -90, 120, -120)
_SAMPLES = 12
_PHONE_WIDTH = 400
_OBSERVED = "#c4c4c4"


class _Node(NamedTuple):
    """A pill, which for one letter is a circle."""

    centre: complex
    width: float

    def distance(self, point: complex) -> float:
        away = point - self.centre
        return abs(complex(max(abs(away.real) - self.width / 2 + RADIUS, 0), away.imag)) - RADIUS

    def rim(self, towards: complex, *, sideways: bool = False) -> complex:
        """Where an arrow meets the outline. One that runs sideways aims at the pill's nearer end."""
        reach = (self.width / 2 - RADIUS) * sideways
        inside, outside = self.centre + (reach if towards.real > self.centre.real else -reach), towards
        for _ in range(10):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if self.distance(middle) < 0 else (inside, middle)
        return outside


class _Arc(NamedTuple):
    """An arrow along a quadratic curve."""

    start: complex
    control: complex
    tip: complex

    @classmethod
    def between(cls, parent: _Node, child: _Node, bow: float, sideways: bool) -> Self:
        start, tip = parent.rim(child.centre, sideways=sideways), child.rim(parent.centre, sideways=sideways)
        control = (start + tip) / 2 + bow * 1j * (tip - start) / abs(tip - start)
        return cls(parent.rim(control, sideways=sideways), control, child.rim(control, sideways=sideways))

    def at(self, t: float) -> complex:
        return (1 - t) ** 2 * self.start + 2 * t * (1 - t) * self.control + t**2 * self.tip

    def points(self, count: int) -> list[complex]:
        return [self.at(step / count) for step in range(1, count + 1)]

    def fits(self, size: complex) -> bool:
        return all(2 < at.real < size.real - 2 and 2 < at.imag < size.imag - 2 for at in self.points(_SAMPLES))

    def avoids(self, nodes: Iterable[_Node]) -> bool:
        top_speed = 2 * max(abs(self.control - self.start), abs(self.tip - self.control))
        for node in nodes:
            t = 0.0
            while t <= 1:
                if (distance := node.distance(self.at(t))) < _CLEARANCE:
                    return False
                t += (distance - _CLEARANCE / 2) / top_speed
        return True

    def closeness(self, drawn: list[complex]) -> int:
        """How much of it runs alongside the edges drawn before."""
        return sum(
            min(map(abs, map(point.__sub__, drawn)), default=inf) < _CLEARANCE for point in self.points(_SAMPLES)
        )

    def draw(self) -> str:
        heading = (self.tip - self.control) / abs(self.tip - self.control)
        path = f"M{_xy(self.start)}Q{_xy(self.control)} {_xy(self.tip - _ARROW * heading)}"
        return _arrow(path, self.tip, heading)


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
    gap = max(_BETWEEN_LAYERS, (last - first) / (4 if sideways else 7))
    depths = [max(extents[slot][1] for slot in row) for row in layers.rows]
    starts = list(accumulate((depth + gap for depth in depths), initial=float(_MARGIN)))

    # Where each slot's layer begins and ends. No node lies between two layers, so an edge may bend there.
    gates = {
        slot: (at := (centres[slot] - first) * along + start * forwards, at + depth * forwards)
        for row, start, depth in zip(layers.rows, starts, depths, strict=False)
        for slot in row
    }
    nodes = {name: _Node(sum(gates[name]) / 2, width) for name, width in widths.items()}
    size = (last - first) * along + (starts[-1] - gap + _MARGIN) * forwards
    arrows: list[str] = []
    drawn: list[complex] = []
    for (parent, child), route in sorted(layers.routes.items(), key=lambda entry: len(entry[1])):
        arcs = (_Arc.between(nodes[parent], nodes[child], bow, sideways) for bow in _BOWS)
        others = [node for name, node in nodes.items() if name not in (parent, child)]
        clear = (arc for arc in arcs if arc.fits(size) and arc.avoids(others))
        if arc := next(clear, None):
            if len(route) > 2 and arc.closeness(drawn) > 2:
                arc = min(arc, next(clear, arc), key=lambda choice: choice.closeness(drawn))
            arrows.append(arc.draw())
            drawn += arc.points(_SAMPLES)
        else:
            arrows.append(_bent(nodes[parent], nodes[child], [gates[slot] for slot in route], forwards))
    return _Layout(size, nodes, "".join(arrows))


def _bent(parent: _Node, child: _Node, gates: list[tuple[complex, complex]], forwards: complex) -> str:
    """The way through the edge's own lanes, which is always free."""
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
