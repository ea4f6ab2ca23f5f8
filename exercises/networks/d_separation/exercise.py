"""Reading independence off a graph: junctions, blocked paths and the Markov blanket."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import combinations
from random import Random
from typing import Self

import exactbayes as eb
from bayesdrill.authoring import Exercise, Label, ListOf, SetOf, mistake, part, require

from ...shared.networks import LAYERS, NETWORK_STORIES, Parents, draw_graph, without_co_parents

NODES = tuple("".join(LAYERS))
Nodes = tuple[str, ...]
Claim = tuple[str, str, Nodes]  # two nodes, and those that are observed


def junctions_of(dag: eb.Dag, path: Nodes) -> Nodes:
    return tuple(map(dag.junction, path, path[1:], path[2:]))


def draw_claim(rng: Random, dag: eb.Dag, pairs: Sequence[Nodes], separated: bool) -> Claim:
    while True:
        a, b = rng.choice(pairs)
        observed = tuple(sorted(rng.sample([node for node in NODES if node not in (a, b)], rng.randint(0, 2))))
        if dag.d_separated(a, b, observed) == separated:
            return a, b, observed


def draw_opened(rng: Random, dag: eb.Dag, meetings: Sequence[Nodes]) -> Claim:
    """Two parents of a collider that are connected only because a descendant of it is observed."""
    opened = [
        (a, b, (*others, below))
        for a, b, collider in meetings
        for below in dag.descendants(collider)
        for others in [(), *((node,) for node in dag.parents[a])]
        if len(dag.parents[below]) == 1 and dag.d_separated(a, b, others)
    ]
    require(opened, "no collider has a descendant that matters")
    return rng.choice(opened)


class DSeparation(Exercise):
    level = "intermediate"
    minutes = 12
    shares_stories = "networks"

    story: str
    parents: Parents
    path: Nodes
    observed: Nodes
    claims: tuple[Claim, ...]
    centre: str

    @classmethod
    def draw(cls, rng: Random) -> Self:
        dag = eb.Dag(parents := draw_graph(rng, layers=4, arrows=8))
        pairs = [(a, b) for a, b in combinations(NODES, 2) if a not in parents[b]]
        meetings = [(a, b, node) for a, b in pairs for node in NODES if a in parents[node] and b in parents[node]]
        claims = [draw_opened(rng, dag, meetings)]
        claims += [draw_claim(rng, dag, pairs, rng.random() < 2 / 3) for _ in range(3)]
        require(len({claim[:2] for claim in claims}) > 2, "the claims would repeat each other")
        rng.shuffle(claims)
        paths = [path for pair in rng.sample(pairs, 12) for path in dag.paths(*pair) if len(path) == 5]
        paths = [path for path in paths if "collider" in junctions_of(dag, path)]
        require(paths, "no path has a collider")
        path = rng.choice(paths)[:: rng.choice((1, -1))]
        return cls(
            story=rng.choice(NETWORK_STORIES),
            parents=parents,
            path=path,
            observed=(*rng.sample(path[1:-1], rng.randint(1, 2)), rng.choice([n for n in NODES if n not in path])),
            claims=tuple(claims),
            centre=rng.choice(rng.choice(meetings)[:2]),
        )

    @cached_property
    def dag(self) -> eb.Dag:
        return eb.Dag({node: self.parents[node] for node in NODES})

    def blocking(self, path: Nodes, junctions: Nodes, observed: Nodes, *, descendants: bool = True) -> list[str]:
        """The rule of `Dag.blockers`, on junctions that a student may have named wrongly."""
        opened = self.dag.relevant(observed) if descendants else observed
        inner = zip(path[1:-1], junctions, strict=True)
        return [node for node, kind in inner if (node not in opened if kind == "collider" else node in observed)]

    def judged(self, blocks: Callable[[Nodes, Nodes], object]) -> list[str]:
        every = (all(blocks(path, observed) for path in self.dag.paths(a, b)) for a, b, observed in self.claims)
        return ["yes" if blocked else "no" for blocked in every]

    def junction_at(self, path: Sequence[str], node: str) -> str:
        place = path.index(node)
        return self.dag.junction(path[place - 1], node, path[place + 1])

    def observed_below(self, node: str, observed: Collection[str]) -> list[str]:
        return [descendant for descendant in self.dag.descendants(node) if descendant in observed]

    @part(ListOf(Label(("chain", "fork", "collider"))))
    def junctions(self) -> Nodes:
        return junctions_of(self.dag, self.path)

    @part(lambda self: SetOf(self.path[1:-1]), weight=2)
    def blockers(self) -> list[str]:
        return self.blocking(self.path, self.junctions, self.observed)

    @part(ListOf(Label(("yes", "no"))), weight=2)
    def verdicts(self) -> list[str]:
        return ["yes" if self.dag.d_separated(*claim) else "no" for claim in self.claims]

    @part(SetOf(NODES), weight=3)
    def blanket(self) -> Nodes:
        return self.dag.markov_blanket(self.centre)

    blanket.mistakes(no_co_parents=lambda s: without_co_parents(s.dag, s.centre))

    @mistake(junctions)
    def fork_for_collider(self) -> list[str]:
        swapped = {"fork": "collider", "collider": "fork"}
        return [swapped.get(junction, junction) for junction in self.junctions]

    @mistake(blockers)
    def blockers_as_chains(self) -> set[str]:
        return {*self.path} & {*self.observed}

    @mistake(blockers)
    def blockers_without_descendants(self) -> list[str]:
        return self.blocking(self.path, self.junctions, self.observed, descendants=False)

    @mistake(verdicts, same_as=blockers_as_chains)
    def colliders_as_chains(self) -> list[str]:
        return self.judged(lambda path, observed: {*path} & {*observed})

    @mistake(verdicts, same_as=blockers_without_descendants)
    def descendants_ignored(self) -> list[str]:
        return self.judged(
            lambda path, seen: self.blocking(path, junctions_of(self.dag, path), seen, descendants=False)
        )
