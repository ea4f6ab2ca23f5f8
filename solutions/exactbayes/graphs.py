"""What a network's graph says without its numbers."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from math import inf, prod
from typing import Any, Literal, Self, TypeAlias

from msgspec import Struct
from sympy import Expr

from exactbayes.arithmetic import Number, total
from exactbayes.errors import TooWide
from exactbayes.sizes import joint_parameters, table_parameters

Junction: TypeAlias = Literal["chain", "fork", "collider"]
Sizes: TypeAlias = Mapping[Any, Number] | Number
"""How many values each node has, or one number for all."""


class EliminationPlan(Struct, frozen=True):
    """An order of elimination, with the variables and the entries of the product formed at each step."""

    order: tuple[Any, ...]
    scopes: tuple[tuple[Any, ...], ...]
    """Each scope starts with the variable summed out; the rest are those of the new factor."""
    entries: tuple[int, ...]

    @property
    def width(self) -> int:
        """The most variables in a factor left by summing out: one less than in the largest product."""
        return max((len(scope) - 1 for scope in self.scopes), default=0)

    @property
    def largest(self) -> int:
        """The entries of the largest product."""
        return max(self.entries, default=0)


def _group(nodes: Any) -> tuple[Any, ...]:
    return tuple(nodes) if isinstance(nodes, Collection) and not isinstance(nodes, str) else (nodes,)


def _size(sizes: Sizes, node: Any) -> Number:
    return sizes[node] if isinstance(sizes, Mapping) else sizes


class Dag(Struct, frozen=True, dict=True):
    """A directed acyclic graph, as each node's parents. Nodes come back in the order in which they are listed here."""

    parents: Mapping[Any, Sequence[Any]]

    def __post_init__(self) -> None:
        for node, parents in self.parents.items():
            self._known(parents)
            if len(set(parents)) < len(parents):
                raise ValueError(f"{node} lists a parent twice")
        try:
            TopologicalSorter(self.parents).prepare()
        except CycleError as error:
            raise ValueError(f"the arrows form a cycle: {' -> '.join(map(str, error.args[1]))}") from None

    @classmethod
    def from_edges(cls, edges: Iterable[Sequence[Any]], nodes: Iterable[Any] = ()) -> Self:
        """From (parent, child) pairs. `nodes` fixes the order, and adds those without arrows."""
        parents: dict[Any, tuple[Any, ...]] = dict.fromkeys(nodes, ())
        for parent, child in edges:
            parents.setdefault(parent, ())
            parents[child] = (*parents.get(child, ()), parent)
        return cls(parents)

    def _known(self, nodes: Iterable[Any]) -> set[Any]:
        chosen = set(nodes)
        if unknown := [node for node in chosen if node not in self.parents]:
            raise ValueError(f"there is no node {unknown[0]!r}; the nodes are {list(self.parents)}")
        return chosen

    def _listed(self, nodes: Collection[Any]) -> tuple[Any, ...]:
        return tuple(node for node in self.parents if node in nodes)

    def _reach(self, nodes: Iterable[Any], links: Mapping[Any, Iterable[Any]]) -> set[Any]:
        """These nodes and all that the links lead to."""
        found = self._known(nodes)
        waiting = list(found)
        while waiting:
            for step in links[waiting.pop()]:
                if step not in found:
                    found.add(step)
                    waiting.append(step)
        return found

    @property
    def nodes(self) -> tuple[Any, ...]:
        return tuple(self.parents)

    @property
    def edges(self) -> tuple[tuple[Any, Any], ...]:
        return tuple((parent, node) for node, parents in self.parents.items() for parent in parents)

    @cached_property
    def children(self) -> dict[Any, tuple[Any, ...]]:
        children: dict[Any, tuple[Any, ...]] = dict.fromkeys(self.parents, ())
        for parent, child in self.edges:
            children[parent] += (child,)
        return children

    @cached_property
    def order(self) -> tuple[Any, ...]:
        """The nodes with parents before children: as listed, if that will do."""
        place = {node: at for at, node in enumerate(self.parents)}
        if all(place[parent] < place[child] for parent, child in self.edges):
            return self.nodes
        return tuple(TopologicalSorter(self.parents).static_order())

    def ancestors(self, node: Any) -> tuple[Any, ...]:
        return self._listed(self._reach([node], self.parents) - {node})

    def descendants(self, node: Any) -> tuple[Any, ...]:
        return self._listed(self._reach([node], self.children) - {node})

    def relevant(self, nodes: Iterable[Any]) -> tuple[Any, ...]:
        """These nodes and their ancestors. In a question about them, every other table sums to 1."""
        return self._listed(self._reach(nodes, self.parents))

    def markov_blanket(self, node: Any) -> tuple[Any, ...]:
        """Parents, children, and the children's other parents."""
        self._known([node])
        co_parents = (parent for child in self.children[node] for parent in self.parents[child])
        return self._listed({*self.parents[node], *self.children[node], *co_parents} - {node})

    def without_edge(self, parent: Any, child: Any) -> "Dag":
        if (parent, child) not in self.edges:
            raise ValueError(f"there is no arrow from {parent!r} to {child!r}")
        return Dag.from_edges((edge for edge in self.edges if edge != (parent, child)), self.nodes)

    def with_edge(self, parent: Any, child: Any) -> "Dag":
        return Dag.from_edges((*self.edges, (parent, child)), self.nodes)

    def node_parameters(self, node: Any, sizes: Sizes = 2) -> Expr:
        """The free parameters of one node's table."""
        self._known([node])
        return table_parameters(_size(sizes, node), (_size(sizes, parent) for parent in self.parents[node]))

    def parameters(self, sizes: Sizes = 2) -> Expr:
        """The free parameters of all the tables."""
        return total(self.node_parameters(node, sizes) for node in self.parents)

    def joint_parameters(self, sizes: Sizes = 2) -> Expr:
        """The free parameters of the full joint table."""
        return joint_parameters(_size(sizes, node) for node in self.parents)

    def paths(self, start: Any, end: Any) -> tuple[tuple[Any, ...], ...]:
        """Every path between two nodes, whichever way its arrows point, shortest first. For small graphs."""
        self._known([start, end])

        def extend(path: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
            if path[-1] == end:
                yield path
                return
            for step in (*self.parents[path[-1]], *self.children[path[-1]]):
                if step not in path:
                    yield from extend((*path, step))

        return tuple(sorted(extend((start,)), key=len))

    def junction(self, before: Any, node: Any, after: Any) -> Junction:
        """How the arrows meet at `node`, on a path through these three."""
        if not {before, after} <= {*self.parents[node], *self.children[node]}:
            raise ValueError(f"{before}, {node}, {after} is not a path")
        arrows_in = (before in self.parents[node]) + (after in self.parents[node])
        if arrows_in == 2:
            return "collider"
        return "chain" if arrows_in else "fork"

    def blockers(self, path: Sequence[Any], given: Any = ()) -> tuple[Any, ...]:
        """The nodes that block a path: observed chains and forks, and colliders with nothing observed at or below."""
        observed = _group(given)
        opened = self._reach(observed, self.parents)
        blockers = []
        for before, node, after in zip(path, path[1:], path[2:], strict=False):
            is_collider = self.junction(before, node, after) == "collider"
            blocks = node not in opened if is_collider else node in observed
            if blocks:
                blockers.append(node)
        return tuple(blockers)

    def _moral(self, nodes: Iterable[Any], observed: Collection[Any]) -> dict[Any, set[Any]]:
        """Link the unobserved nodes that share a table."""
        links: dict[Any, set[Any]] = {node: set() for node in nodes if node not in observed}
        for node in nodes:
            family = {member for member in (node, *self.parents[node]) if member not in observed}
            for member in family:
                links[member] |= family - {member}
        return links

    def d_separated(self, a: Any, b: Any, given: Any = ()) -> bool:
        """Whether every path between a and b is blocked. Each argument is a node or a collection of nodes."""
        left, right, observed = _group(a), _group(b), _group(given)
        if len({*left, *right, *observed}) < len(left) + len(right) + len(observed):
            raise ValueError("the two sides and the given nodes must not overlap")
        links = self._moral(self.relevant((*left, *right, *observed)), observed)
        return self._reach(left, links).isdisjoint(right)

    def elimination_plan(
        self,
        query: Any,
        given: Any = (),
        order: Sequence[Any] | None = None,
        *,
        sizes: Mapping[Any, int] | int = 2,
        prune: bool = True,
        most_entries: float = inf,
    ) -> EliminationPlan:
        """The factors that elimination would form. Without an `order`, each step adds the fewest new links.

        With `prune`, nodes that are not `relevant` are dropped first, even if `order` names them.
        Raises `TooWide` as soon as the products pass `most_entries`, since the rest of such a plan is slow to find.
        """
        asked, observed = _group(query), _group(given)
        relevant = self.relevant((*asked, *observed))
        links = self._moral(relevant if prune else self.nodes, observed)
        hidden = [node for node in links if node not in asked]
        graph = _EliminationGraph(links, sizes)
        turns = graph.cheapest_first(hidden) if order is None else self._in_order(hidden, order)
        scopes, entries = [], []
        all_entries = 0
        for node in turns:
            scopes.append((node, *self._listed(graph.links[node])))
            entries.append(graph.entries(node))
            all_entries += entries[-1]
            if all_entries > most_entries:
                raise TooWide(max(map(len, scopes)) - 1, all_entries)
            graph.eliminate(node)
        return EliminationPlan(order=tuple(scope[0] for scope in scopes), scopes=tuple(scopes), entries=tuple(entries))

    def _in_order(self, hidden: Sequence[Any], order: Sequence[Any]) -> list[Any]:
        self._known(order)
        ordered = [node for node in order if node in hidden]
        if len(ordered) != len(hidden) or set(ordered) != set(hidden):
            raise ValueError(f"the order must name each of {hidden} once")
        return ordered


class _EliminationGraph:
    """Links between the variables that share a factor, as elimination goes on."""

    def __init__(self, links: dict[Any, set[Any]], sizes: Sizes) -> None:
        self.links = links
        self.sizes = sizes

    def entries(self, node: Any) -> int:
        """The size of the product that eliminating a node would form."""
        return prod(int(_size(self.sizes, member)) for member in (node, *self.links[node]))

    def eliminate(self, node: Any) -> None:
        neighbours = self.links.pop(node)
        for other in neighbours:
            self.links[other] = (self.links[other] | neighbours) - {other, node}

    def cheapest_first(self, nodes: Iterable[Any]) -> Iterator[Any]:
        """The node that adds the fewest links, again and again. Each is to be eliminated before the next is taken."""
        costs = {node: self._cost(node) for node in nodes}
        while costs:
            node = min(costs, key=costs.__getitem__)
            del costs[node]
            neighbours = self.links[node]
            yield node
            for other in neighbours & costs.keys():
                costs[other] = self._cost(other)

    def _cost(self, node: Any) -> tuple[int, int]:
        neighbours = self.links[node]
        new_links = sum(len(neighbours - self.links[other]) - 1 for other in neighbours)
        return new_links, self.entries(node)
