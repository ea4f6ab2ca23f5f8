"""Drawing a Bayesian network. Points are complex numbers here."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, pairwise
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
_BISECTIONS = 10
_WIDEST_IN_A_CIRCLE = 24
_PHONE_WIDTH = 400
_OBSERVED = "#c4c4c4"


class _Node(NamedTuple):
    """A pill, which for one letter is a circle."""

    centre: complex
    width: float

    def distance(self, point: complex) -> float:
        """From the outline; negative inside."""
        away = point - self.centre
        return abs(complex(max(abs(away.real) - self.width / 2 + RADIUS, 0), away.imag)) - RADIUS

    def rim(self, towards: complex, *, sideways: bool = False) -> complex:
        """Where an arrow meets the outline. One that runs sideways aims at the pill's nearer end."""
        reach = self.width / 2 - RADIUS if sideways else 0
        inside = self.centre + (reach if towards.real > self.centre.real else -reach)
        outside = towards
        for _ in range(_BISECTIONS):
            middle = (inside + outside) / 2
            if self.distance(middle) < 0:
                inside = middle
            else:
                outside = middle
        return outside

    def draw(self, label: str, fill: str) -> str:
        x, y = self.centre.real, self.centre.imag
        outline = svg.box(x - self.width / 2, y - RADIUS, self.width, 2 * RADIUS, fill, radius=RADIUS, line=1.3)
        return outline + svg.text(x, y, label)


class _Gate(NamedTuple):
    """Where a slot's layer begins and ends. No node lies between two layers, so an edge may bend there."""

    entrance: complex
    exit: complex


class _Arc(NamedTuple):
    """An arrow along a quadratic curve."""

    start: complex
    control: complex
    tip: complex

    @classmethod
    def between(cls, parent: _Node, child: _Node, bow: float, *, sideways: bool) -> Self:
        start = parent.rim(child.centre, sideways=sideways)
        tip = child.rim(parent.centre, sideways=sideways)
        control = (start + tip) / 2 + bow * 1j * (tip - start) / abs(tip - start)
        return cls(
            start=parent.rim(control, sideways=sideways), control=control, tip=child.rim(control, sideways=sideways)
        )

    def at(self, t: float) -> complex:
        return (1 - t) ** 2 * self.start + 2 * t * (1 - t) * self.control + t**2 * self.tip

    def points(self, count: int) -> list[complex]:
        return [self.at(step / count) for step in range(1, count + 1)]

    def fits(self, size: complex) -> bool:
        return all(2 < at.real < size.real - 2 and 2 < at.imag < size.imag - 2 for at in self.points(_SAMPLES))

    def avoids(self, nodes: Iterable[_Node]) -> bool:
        """Whether it keeps clear of them all. Each step along it is too short to jump over the node."""
        top_speed = 2 * max(abs(self.control - self.start), abs(self.tip - self.control))
        for node in nodes:
            t = 0.0
            while t <= 1:
                distance = node.distance(self.at(t))
                if distance < _CLEARANCE:
                    return False
                t += (distance - _CLEARANCE / 2) / top_speed
        return True

    def closeness(self, drawn: list[complex]) -> int:
        """How much of it runs alongside the edges drawn before."""
        return sum(_is_near(point, drawn) for point in self.points(_SAMPLES))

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
    edges = _edges(parents)
    names = [*parents, *(parent for parent, _ in edges)]
    labels = labels or {}
    shown = {name: str(labels.get(name, name)) for name in names}
    if not shown or not shown.keys() >= set(observed):
        raise ValueError(f"a network needs nodes, among them the observed ones: {', '.join(observed)}")
    widths = tuple((name, _node_width(label)) for name, label in shown.items())
    layout = _layout(widths, edges)
    elements = [layout.arrows]
    for name, node in layout.nodes.items():
        elements.append(node.draw(shown[name], fill=_OBSERVED if name in observed else "#fff"))
    return svg.picture(layout.size.real, layout.size.imag, elements, alt or _in_words(edges, shown))


def _edges(parents: Mapping[str, Iterable[str]]) -> tuple[Edge, ...]:
    edges: list[Edge] = []
    for child, above in parents.items():
        edges += [(parent, child) for parent in above]
    return tuple(dict.fromkeys(edges))


def _node_width(label: str) -> float:
    width = svg.text_width(label)
    return 2 * RADIUS if width < _WIDEST_IN_A_CIRCLE else width + 20


def _in_words(edges: tuple[Edge, ...], shown: Mapping[str, str]) -> str:
    linked = set(chain.from_iterable(edges))
    arrows = [f"{shown[parent]} → {shown[child]}" for parent, child in edges]
    alone = [label for name, label in shown.items() if name not in linked]
    return ", ".join(arrows + alone)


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
    size, gates = _gates(layers, widths, sideways=sideways)
    nodes = {name: _Node(centre=sum(gates[name]) / 2, width=width) for name, width in widths.items()}
    arrows: list[str] = []
    drawn: list[complex] = []  # points along the arcs so far
    shortest_first = sorted(layers.routes, key=lambda edge: len(layers.routes[edge]))
    for parent, child in shortest_first:
        route = layers.routes[parent, child]
        arcs = _clear_arcs(parent, child, nodes, size, sideways=sideways)
        arc = next(arcs, None)
        if arc is None:
            arrows.append(_bent(nodes[parent], nodes[child], [gates[slot] for slot in route], _forwards(sideways)))
            continue
        passes_a_layer = len(route) > 2
        if passes_a_layer and arc.closeness(drawn) > 2:
            arc = min(arc, next(arcs, arc), key=lambda choice: choice.closeness(drawn))
        arrows.append(arc.draw())
        drawn += arc.points(_SAMPLES)
    return _Layout(size=size, nodes=nodes, arrows="".join(arrows))


def _forwards(sideways: bool) -> complex:
    """The direction from one layer to the next."""
    return 1 + 0j if sideways else 1j


def _gates(layers: Layers, widths: Mapping[str, float], *, sideways: bool) -> tuple[complex, dict[Slot, _Gate]]:
    """The picture's size, and each slot's gate."""
    forwards = _forwards(sideways)
    along = _forwards(not sideways)
    breadths, depths = _extents(layers, widths, sideways=sideways)
    centres = layers.spread(breadths, gap=12 if sideways else 24)
    first = min(centres[slot] - breadth / 2 for slot, breadth in breadths.items()) - _MARGIN
    last = max(centres[slot] + breadth / 2 for slot, breadth in breadths.items()) + _MARGIN
    gap = max(_BETWEEN_LAYERS, (last - first) / (4 if sideways else 7))

    gates = {}
    start = float(_MARGIN)
    for row in layers.rows:
        depth = max(depths[slot] for slot in row)
        for slot in row:
            entrance = (centres[slot] - first) * along + start * forwards
            gates[slot] = _Gate(entrance=entrance, exit=entrance + depth * forwards)
        start += depth + gap
    size = (last - first) * along + (start - gap + _MARGIN) * forwards
    return size, gates


def _extents(
    layers: Layers, widths: Mapping[str, float], *, sideways: bool
) -> tuple[dict[Slot, float], dict[Slot, float]]:
    """Each slot's breadth along its layer, and its depth across it."""
    slots = list(chain.from_iterable(layers.rows))
    breadths: dict[Slot, float] = dict.fromkeys(slots, _LANE)
    depths: dict[Slot, float] = dict.fromkeys(slots, 0)
    for name, width in widths.items():
        breadths[name] = 2 * RADIUS if sideways else width
        depths[name] = width if sideways else 2 * RADIUS
    return breadths, depths


def _clear_arcs(
    parent: str, child: str, nodes: Mapping[str, _Node], size: complex, *, sideways: bool
) -> Iterator[_Arc]:
    """The arcs that stay in the picture and off the other nodes, the straightest first."""
    others = [node for name, node in nodes.items() if name not in (parent, child)]
    for bow in _BOWS:
        arc = _Arc.between(nodes[parent], nodes[child], bow, sideways=sideways)
        if arc.fits(size) and arc.avoids(others):
            yield arc


def _bent(parent: _Node, child: _Node, gates: list[_Gate], forwards: complex) -> str:
    """The way through the edge's own lanes, which is always free."""
    tip = child.rim(gates[-1].entrance - forwards)
    path = f"M{_xy(parent.rim(gates[0].exit + forwards))}"
    last = _Gate(entrance=gates[-1].entrance - _ARROW * forwards, exit=tip)
    for before, after in pairwise([*gates[:-1], last]):
        leave, enter = before.exit, after.entrance
        half = ((enter - leave) / forwards).real / 2 * forwards
        path += f"L{_xy(leave)}C{_xy(leave + half)} {_xy(enter - half)} {_xy(enter)}"
    return _arrow(path, tip, forwards)


def _arrow(path: str, tip: complex, heading: complex) -> str:
    neck = tip - _ARROW * heading
    head = f'<polygon points="{_xy(tip)} {_xy(neck + 3.6j * heading)} {_xy(neck - 3.6j * heading)}"/>'
    return svg.stroke(f"{path}L{_xy(neck)}", width=1.3) + head


def _is_near(point: complex, others: list[complex]) -> bool:
    return any(abs(point - other) < _CLEARANCE for other in others)


def _xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"
