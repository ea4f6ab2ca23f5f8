"""Random inputs that several programming exercises use."""

from collections.abc import Iterable, Mapping
from itertools import product
from random import Random
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import exactbayes as eb
from bayesdrill.authoring import split
from bayesdrill.authoring.program import AnyOf, Group

Array: TypeAlias = NDArray[Any]
Net: TypeAlias = dict[str, dict[str, Any]]
Assignment: TypeAlias = dict[str, Any]

WORDS = ("cash", "free", "goal", "lunch", "match", "notes", "offer", "prize", "team", "win")
_CLASS_NAMES = ("ham", "news", "spam", "sport", "work")
_VALUES = (["no", "yes"], ["off", "on"], [False, True], ["low", "mid", "high"])

underflow_case = Group("very small probabilities", "probabilidades muito pequenas")
text_label_case = Group("text as labels", "texto como rótulo")

RAIN: Net = {
    "Rain": {"values": ["yes", "no"], "parents": [], "table": {(): [0.2, 0.8]}},
    "Wet": {"values": ["yes", "no"], "parents": ["Rain"], "table": {("yes",): [0.9, 0.1], ("no",): [0.25, 0.75]}},
}


def shares(rng: Random, size: int, least: int = 5) -> list[float]:
    """Probabilities, in hundredths, that sum to 1."""
    return [share / 100 for share in split(rng, 100, size, least)]


def numbers(rng: Random, low: float, high: float, *shape: int, digits: int = 2) -> Array:
    return np.array([round(rng.uniform(low, high), digits) for _ in range(int(np.prod(shape)))]).reshape(shape)


def class_labels(rng: Random, size: int, text: bool = False) -> list[Any]:
    """Sorted labels that are not 0, 1, 2..."""
    return sorted(rng.sample(_CLASS_NAMES, size)) if text else sorted(rng.sample(range(3, 10), size))


def column_of(rng: Random, classes: list[Any], least: int = 2) -> Array:
    """Labels for a training set, whose classes differ in size and do not appear in sorted order."""
    sizes = rng.sample(range(least, least + len(classes) + 1), len(classes))
    column = [label for label, size in zip(classes, sizes, strict=True) for _ in range(size)]
    last = column.pop()
    return np.array([last, *rng.sample(column, len(column))])


def documents(rng: Random, count: int, words: Iterable[str]) -> list[list[str]]:
    pool = list(words)
    return [rng.choices(pool, k=rng.randint(2, 5)) for _ in range(count)]


def by_class(rows: Array, y: Array) -> list[Array]:
    return [rows[y == label] for label in np.unique(y)]


def any_least(risks: Mapping[Any, Any]) -> AnyOf:
    return AnyOf(eb.minimisers(risks))


def softmax(scores: Array) -> Array:
    weights: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return normalised(weights)


def normalised(weights: Array) -> Array:
    result: Array = weights / weights.sum(axis=-1, keepdims=True)
    return result


def network(rng: Random, parents: Mapping[str, str], wide: str = "") -> Net:
    """`parents` gives each one-letter node its parents' letters. Nodes in `wide` have three values."""
    values = {name: _VALUES[3] if name in wide else rng.choice(_VALUES[:3]) for name in parents}
    return {
        name: {
            "values": values[name],
            "parents": list(above),
            "table": {row: shares(rng, len(values[name])) for row in product(*(values[each] for each in above))},
        }
        for name, above in parents.items()
    }


def observed(rng: Random, net: Net, names: Iterable[str]) -> Assignment:
    return {name: rng.choice(net[name]["values"]) for name in names}


def exact_network(net: Net) -> eb.Network:
    return eb.Network([eb.Node.of(name, node["values"], node["table"], node["parents"]) for name, node in net.items()])


def entry(net: Net, name: str, assignment: Assignment) -> float:
    """One table entry, for writing bugs."""
    node = net[name]
    row = node["table"][tuple(assignment[parent] for parent in node["parents"])]
    return float(row[node["values"].index(assignment[name])])


def completions(net: Net, partial: Assignment) -> list[Assignment]:
    choices = ([partial[name]] if name in partial else node["values"] for name, node in net.items())
    return [dict(zip(net, values, strict=True)) for values in product(*choices)]
