"""Placing a directed acyclic graph in layers, with few crossings."""

from collections.abc import Hashable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise

Edge = tuple[str, str]
# A node's name, or (edge, layer) for the lane that a long edge keeps free in a layer that it passes.
Slot = Hashable
_SWEEPS = 4


class Layers:
    def __init__(self, names: Sequence[str], edges: Sequence[Edge]) -> None:
        depth = _depths(names, edges)
        self.rows: list[list[Slot]] = [[] for _ in range(max(depth.values()) + 1)]
        for name in names:
            self.rows[depth[name]].append(name)
        self.routes: dict[Edge, list[Slot]] = {}
        for parent, child in edges:
            lanes = [((parent, child), layer) for layer in range(depth[parent] + 1, depth[child])]
            for lane in lanes:
                self.rows[lane[1]].append(lane)
            self.routes[parent, child] = [parent, *lanes, child]
        self._links = [link for route in self.routes.values() for link in pairwise(route)]
        self._above: dict[Slot, list[Slot]] = {slot: [] for row in self.rows for slot in row}
        self._below: dict[Slot, list[Slot]] = {slot: [] for slot in self._above}
        for upper, lower in self._links:
            self._above[lower].append(upper)
            self._below[upper].append(lower)
        self._untangle()

    def spread(self, breadth: Mapping[Slot, float], gap: float) -> dict[Slot, float]:
        """Each slot's centre along its layer: near its neighbours, and at least `gap` clear of the next."""
        centres = dict.fromkeys(self._above, 0.0)
        both = {slot: self._above[slot] + self._below[slot] for slot in centres}
        passes = [(self.rows, {}), (self.rows, self._above), (self.rows[::-1], self._below)]
        for rows, neighbours in [*passes, (self.rows, both), (self.rows, self._above), (self.rows[::-1], self._below)]:
            for row in rows:
                wishes = [_mean([centres[other] for other in neighbours.get(slot) or [slot]]) for slot in row]
                offsets = [0.0]
                for left, right in pairwise(row):
                    offsets.append(offsets[-1] + (breadth[left] + breadth[right]) / 2 + gap)
                fitted = _nearest_rising([wish - offset for wish, offset in zip(wishes, offsets, strict=True)])
                centres.update({slot: at + offset for slot, at, offset in zip(row, fitted, offsets, strict=True)})
        return centres

    def _untangle(self) -> None:
        best, fewest = [row[:] for row in self.rows], self._crossings()
        for sweep in range(_SWEEPS):
            if not fewest:
                break
            rows, neighbours = (self.rows[::-1], self._below) if sweep % 2 else (self.rows, self._above)
            for row in rows:
                places = self._places()
                row.sort(key={slot: _mean([places[o] for o in neighbours[slot] or [slot]]) for slot in row}.__getitem__)
            if (crossings := self._crossings()) < fewest:
                best, fewest = [row[:] for row in self.rows], crossings
        self.rows = best

    def _places(self) -> dict[Slot, float]:
        return {slot: place - len(row) / 2 for row in self.rows for place, slot in enumerate(row)}

    def _crossings(self) -> int:
        places = self._places()
        return sum(
            (places[a] - places[c]) * (places[b] - places[d]) < 0
            for row in self.rows
            for (a, b), (c, d) in combinations([(upper, lower) for upper in row for lower in self._below[upper]], 2)
        )


def _depths(names: Sequence[str], edges: Sequence[Edge]) -> dict[str, int]:
    parents = {name: [parent for parent, child in edges if child == name] for name in names}
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        raise ValueError(f"a network may hold no cycle: {' → '.join(error.args[1])}") from None
    depth: dict[str, int] = {}
    for name in order:
        depth[name] = max((depth[parent] + 1 for parent in parents[name]), default=0)
    for name in order:
        if not parents[name]:  # a root sits just above its first child
            depth[name] = min((depth[child] - 1 for parent, child in edges if parent == name), default=0)
    return depth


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
