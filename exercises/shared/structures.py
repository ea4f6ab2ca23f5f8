"""What the exercises share in which a student builds a network."""

from collections.abc import Iterable, Sequence

import exactbayes as eb
from bayesdrill.authoring import Exercise, shown

Edge = tuple[str, str]
Claim = tuple[str, str, tuple[str, ...]]  # two variables, and those that are observed


def reversed_edges(edges: Iterable[Edge]) -> tuple[Edge, ...]:
    return tuple((child, parent) for parent, child in edges)


def has_unmarried_parents(dag: eb.Dag) -> bool:
    """Whether two edges meet head to head from variables that no edge joins. Only then do directions matter."""
    joined = {*dag.edges, *reversed_edges(dag.edges)}
    return any(a != b and (a, b) not in joined for parents in dag.parents.values() for a in parents for b in parents)


class BuiltNetwork(Exercise):
    minutes = 12

    story: str
    letters: tuple[str, ...]  # the variables, parents first
    edges: tuple[Edge, ...]  # of the network behind the question

    @shown
    def variables(self) -> tuple[str, ...]:
        """In an order that tells nothing."""
        return tuple(sorted(self.letters))

    def dag_of(self, edges: Sequence[Edge]) -> eb.Dag:
        return eb.Dag.from_edges(edges, self.variables)
