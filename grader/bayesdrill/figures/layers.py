"""Placing a directed acyclic graph in layers, with few crossings."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import chain, combinations, pairwise

Edge = tuple[str, str]
# A node's name, or (edge, layer) for the lane that a long edge keeps free in a layer that it passes.
Slot = Hashable
_Neighbours = dict[Slot, list[Slot]]
_SWEEPS = 4


class Layers:
    """A graph's slots in `rows`, top to bottom, and the `routes` by which each edge goes through them."""

    def __init__(self, names: Sequence[str], edges: Sequence[Edge]) -> None:
        depth = _depths(names, edges)
        self.rows: list[list[Slot]] = [[] for _ in range(max(depth.values()) + 1)]
        self.routes: dict[Edge, list[Slot]] = {}
        self._above: _Neighbours = defaultdict(list)
        self._below: _Neighbours = defaultdict(list)
        for name in names:
            self.rows[depth[name]].append(name)
        for parent, child in edges:
            self._add_route(parent, child, passing=range(depth[parent] + 1, depth[child]))
        self._untangle()

    def spread(self, breadth: Mapping[Slot, float], gap: float) -> dict[Slot, float]:
        """Each slot's centre along its layer: near its neighbours, and at least `gap` clear of the next."""
        centres = dict.fromkeys(chain.from_iterable(self.rows), 0.0)
        nobody: _Neighbours = defaultdict(list)
        both = {slot: self._above[slot] + self._below[slot] for slot in centres}
        downwards = (self.rows, self._above)
        upwards = (self.rows[::-1], self._below)
        for rows, neighbours in [(self.rows, nobody), downwards, upwards, (self.rows, both), downwards, upwards]:
            for row in rows:
                wishes = [_amid_neighbours(slot, neighbours, centres) for slot in row]
                centres.update(zip(row, _kept_apart(wishes, [breadth[slot] for slot in row], gap), strict=True))
        return centres

    def _add_route(self, parent: str, child: str, passing: range) -> None:
        route: list[Slot] = [parent]
        for layer in passing:
            lane = ((parent, child), layer)
            self.rows[layer].append(lane)
            route.append(lane)
        route.append(child)
        self.routes[parent, child] = route
        for upper, lower in pairwise(route):
            self._above[lower].append(upper)
            self._below[upper].append(lower)

    def _untangle(self) -> None:
        """Sort the rows by their neighbours, down and up by turns, and keep the order with the fewest crossings."""
        best = [row.copy() for row in self.rows]
        fewest = self._crossings()
        for sweep in range(_SWEEPS):
            if not fewest:
                break
            if sweep % 2 == 0:
                self._sort(self.rows, self._above)
            else:
                self._sort(self.rows[::-1], self._below)
            crossings = self._crossings()
            if crossings < fewest:
                best = [row.copy() for row in self.rows]
                fewest = crossings
        self.rows = best

    def _sort(self, rows: list[list[Slot]], neighbours: _Neighbours) -> None:
        for row in rows:
            row.sort(key=partial(_amid_neighbours, neighbours=neighbours, places=self._places()))

    def _places(self) -> dict[Slot, float]:
        """Each slot's place in its row, counted from the middle."""
        places = {}
        for row in self.rows:
            for place, slot in enumerate(row):
                places[slot] = place - len(row) / 2
        return places

    def _crossings(self) -> int:
        places = self._places()
        count = 0
        for row in self.rows:
            links = []
            for upper in row:
                links += [(places[upper], places[lower]) for lower in self._below[upper]]
            for (top, bottom), (other_top, other_bottom) in combinations(links, 2):
                count += (top - other_top) * (bottom - other_bottom) < 0
        return count


def _depths(names: Sequence[str], edges: Sequence[Edge]) -> dict[str, int]:
    """Each node's layer: just below its lowest parent or, for a root, just above its highest child."""
    parents: dict[str, list[str]] = {name: [] for name in names}
    children = defaultdict(list)
    for parent, child in edges:
        parents[child].append(parent)
        children[parent].append(child)
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        raise ValueError(f"a network may hold no cycle: {' → '.join(error.args[1])}") from None
    depth: dict[str, int] = {}
    for name in order:
        depth[name] = max((depth[parent] + 1 for parent in parents[name]), default=0)
    for name in order:
        if not parents[name]:
            depth[name] = min((depth[child] - 1 for child in children[name]), default=0)
    return depth


def _amid_neighbours(slot: Slot, neighbours: _Neighbours, places: Mapping[Slot, float]) -> float:
    """Where a slot would rather be. One without neighbours stays where it is."""
    return _mean([places[other] for other in neighbours[slot] or [slot]])


def _kept_apart(wishes: list[float], breadths: list[float], gap: float) -> list[float]:
    """The centres nearest to the wished ones that keep the row's order and its gaps."""
    offsets = [0.0]  # the centres when the row is packed tight
    for left, right in pairwise(breadths):
        offsets.append(offsets[-1] + (left + right) / 2 + gap)
    shifts = _nearest_rising([wish - offset for wish, offset in zip(wishes, offsets, strict=True)])
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def _nearest_rising(values: Sequence[float]) -> list[float]:
    """The closest sequence that never falls, by pooling adjacent violators."""
    pools: list[list[float]] = []
    for value in values:
        pools.append([value])
        while len(pools) > 1 and _mean(pools[-2]) > _mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [_mean(pool) for pool in pools for _ in pool]
