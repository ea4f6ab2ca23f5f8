"""Networks for the stories of networks.en.j2 and networks.pt.j2.

Every story has two causes (A, B), two conditions (C, D), two signs (G, H) and two outcomes (J, K), and an arrow makes
its child likelier. So any graph that follows the layers suits any story, and the alphabet puts parents first.
There is no E, which is "and" in Portuguese, and no F, which is a value.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise, product
from random import Random

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Chance, Exercise, Label, decimal, require

NETWORK_STORIES = ("shop", "clinic", "farm", "factory")
LAYERS = ("AB", "CD", "GH", "JK")
BOTH = (True, False)
TRUTH = Label(("true", "false"))

Parents = dict[str, tuple[str, ...]]
State = dict[str, bool]
Tables = dict[str, tuple[Chance, ...]]
"""P(node is true) for each setting of its parents, in the order TT, TF, FT, FF."""

_ROOT = (("0.1", "0.45"),)
_ONE_PARENT = (("0.6", "0.9"), ("0.05", "0.3"))
_TWO_PARENTS = (("0.8", "0.95"), ("0.35", "0.75"), ("0.35", "0.75"), ("0.05", "0.2"))
_SHORTCUTS = {"D": "C", "G": "AB", "H": "ABG"}  # possible parents besides the layer above


def draw_graph(rng: Random, layers: int, arrows: int) -> Parents:
    """A connected graph on the first layers, with at most two parents to a node."""
    sources = {
        child: above + _SHORTCUTS.get(child, "") for above, below in pairwise(LAYERS[:layers]) for child in below
    }
    colliders = rng.sample(list(sources), arrows - len(sources))
    parents: Parents = {"A": (), "B": ()}
    for node, allowed in sources.items():
        first = rng.choice(allowed[:2])
        parents[node] = (
            tuple(sorted((first, rng.choice(allowed.replace(first, ""))))) if node in colliders else (first,)
        )
    require(eb.Dag(parents).paths("A", "B"), "the graph would fall in two")
    return parents


def mirrored(rng: Random, **shape: str) -> tuple[Parents, dict[str, str]]:
    """A graph such as `A="", C="A"` with each layer's letters swapped at random, and what each letter became."""
    letter = {old: new for layer in LAYERS for old, new in zip(layer, rng.sample(layer, 2), strict=True)}
    parents = {letter[node]: tuple(sorted(map(letter.__getitem__, above))) for node, above in shape.items()}
    return dict(sorted(parents.items())), letter


def draw_tables(rng: Random, parents: Parents) -> Tables:
    ranges = (_ROOT, _ONE_PARENT, _TWO_PARENTS)
    return {
        node: tuple(decimal(rng, low, high, step="0.05") for low, high in ranges[len(above)])
        for node, above in parents.items()
    }


def _draw_uniform(rng: Random, twentieths: range) -> Rational:
    """A number of hundredths, within these twentieths of the unit interval, that equals no entry of a table."""
    return Rational(5 * rng.choice(twentieths) + rng.randint(1, 4), 100)


def draw_uniforms(rng: Random, parents: Parents, tables: Tables, fixed: State) -> tuple[Rational, ...]:
    """The numbers for one sample, such that every sample is as likely as any other and none can be guessed."""
    sample, uniforms = dict(fixed), []
    for node in sorted(parents.keys() - fixed.keys()):
        row = settings(parents[node]).index(tuple(sample[parent] for parent in parents[node]))
        cut = int(20 * tables[node][row])
        sample[node] = rng.choice(BOTH)
        uniforms.append(_draw_uniform(rng, range(cut) if sample[node] else range(cut, 20)))
    return tuple(uniforms)


def simulate(rng: Random, parents: Parents, tables: Tables, count: int, fixed: State) -> list[State]:
    """Samples for a sheet to print. They need not be exact, and this is far quicker than the engine's sampler."""
    samples = [dict(fixed) for _ in range(count)]
    for node in sorted(parents.keys() - fixed.keys()):
        chances = {row: p.p / p.q for row, p in zip(settings(parents[node]), tables[node], strict=True)}
        for sample in samples:
            sample[node] = rng.random() < chances[tuple(sample[parent] for parent in parents[node])]
    return samples


def settings(nodes: Iterable[str]) -> list[tuple[bool, ...]]:
    return list(product(*(BOTH for _ in nodes)))


def as_labels(values: Iterable[bool]) -> tuple[str, ...]:
    return tuple(TRUTH.options[not value] for value in values)


def without_co_parents(dag: eb.Dag, node: str) -> tuple[str, ...]:
    """The usual mistake for a Markov blanket."""
    return (*dag.parents[node], *dag.children[node])


def _network(parents: Parents, tables: Mapping[str, Iterable[Expr]]) -> eb.Network:
    return eb.Network(
        [
            eb.Node.binary(node, dict(zip(settings(above), tables[node], strict=True)), above)
            for node, above in sorted(parents.items())
        ]
    )


class NetworkExercise(Exercise):
    """An exercise on a network of true-or-false variables."""

    story: str
    parents: Parents
    tables: Tables

    @cached_property
    def network(self) -> eb.Network:
        return _network(self.parents, self.tables)

    def sampled_in_reverse(self, uniforms: Iterable[Expr], fixed: State) -> tuple[str, ...]:
        """What is sampled by one who takes a number above the probability for true."""
        complements = {node: [1 - p for p in table] for node, table in self.tables.items()}
        sample = eb.forward_sample(_network(self.parents, complements), [1 - u for u in uniforms], fixed=fixed)
        return as_labels(value for node, value in sample.items() if node not in fixed)
