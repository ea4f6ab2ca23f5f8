from collections.abc import Iterator
from math import prod
from random import Random
from typing import Any

import exactbayes as eb
from bayesdrill.authoring.program import AnyOf, Arguments, Group, Program, edge_case, function

from ..common import (
    RAIN,
    Assignment,
    Net,
    completions,
    entry,
    exact_network,
    network,
    observed,
)

_PAIR = {"A": "", "B": "A"}
_CHAIN = {"A": "", "B": "A", "C": "B"}
_COLLIDER = {"A": "", "B": "", "C": "BA"}
_DIAMOND = {"A": "", "B": "A", "C": "A", "D": "BC", "E": "D"}
_parent_order_case = Group("parents in any order", "pais em qualquer ordem")


class Enumeration(Program):
    file = "enumeration.py"
    level = "intermediate"

    @function((RAIN, {"Rain": "no", "Wet": "yes"}))
    def joint_probability(self, net: Net, assignment: Assignment) -> Any:
        return exact_network(net).terms(assignment)[0].value

    @joint_probability.cases
    def worlds(self, rng: Random) -> Iterator[Arguments]:
        for shape, wide in ((_PAIR, ""), (_CHAIN, "B"), (_DIAMOND, "D")):
            net = network(rng, shape, wide)
            yield net, observed(rng, net, reversed(net))
        world = {"A": "low", "B": rng.choice(["mid", "high"]), "C": "high"}
        yield _parent_order_case(network(rng, _COLLIDER, "ABC"), world)

    @joint_probability.bug
    def entries_added(self, net: Net, assignment: Assignment) -> Any:
        return sum(entry(net, name, assignment) for name in net)

    @joint_probability.bug
    def first_entry_always(self, net: Net, assignment: Assignment) -> Any:
        return prod(entry(net, name, assignment | {name: net[name]["values"][0]}) for name in net)

    @joint_probability.bug
    def parents_misordered(self, net: Net, assignment: Assignment) -> Any:
        return _joint({name: node | {"parents": sorted(node["parents"])} for name, node in net.items()}, assignment)

    @function((RAIN, {"Wet": "yes"}))
    def event_probability(self, net: Net, event: Assignment) -> Any:
        return eb.total(term.value for term in exact_network(net).terms(event))

    @event_probability.cases
    def events(self, rng: Random) -> Iterator[Arguments]:
        for shape, wide, names in ((_PAIR, "", "B"), (_CHAIN, "A", "C"), (_COLLIDER, "", "AC"), (_DIAMOND, "C", "BE")):
            net = network(rng, shape, wide)
            yield net, observed(rng, net, names)
        yield edge_case(network(rng, _PAIR), {})

    @event_probability.bug
    def hidden_fixed(self, net: Net, event: Assignment) -> Any:
        worlds = completions(net, event)
        return AnyOf([_joint(net, worlds[0]), _joint(net, worlds[-1])])

    @event_probability.bug
    def greatest_term(self, net: Net, event: Assignment) -> Any:
        return max(_joint(net, world) for world in completions(net, event))

    @event_probability.bug
    def two_values_assumed(self, net: Net, event: Assignment) -> Any:
        hidden = net.keys() - event.keys()
        kept = (w for w in completions(net, event) if all(w[name] in net[name]["values"][:2] for name in hidden))
        return sum(_joint(net, world) for world in kept)

    @function((RAIN, "Rain", {"Wet": "yes"}))
    def query(self, net: Net, variable: str, evidence: Assignment) -> Any:
        return eb.condition(exact_network(net).enumerate(variable, evidence))

    @query.cases
    def questions(self, rng: Random) -> Iterator[Arguments]:
        asked = ((_PAIR, "A", "B"), (_CHAIN, "B", "AC"), (_COLLIDER, "A", "BC"), (_DIAMOND, "B", "E"))
        for shape, variable, names in asked:
            net = network(rng, shape, "" if shape is _PAIR else "B")
            yield net, variable, observed(rng, net, names)
        yield edge_case(network(rng, _PAIR), "B", {})

    @query.bug
    def unnormalised(self, net: Net, variable: str, evidence: Assignment) -> Any:
        return _scores(net, variable, evidence)

    @query.bug
    def evidence_ignored(self, net: Net, variable: str, evidence: Assignment) -> Any:
        return _scores(net, variable, {})

    @query.bug
    def inverted(self, net: Net, variable: str, evidence: Assignment) -> Any:
        prior = _scores(net, variable, {})
        return {value: score / prior[value] for value, score in _scores(net, variable, evidence).items()}


def _joint(net: Net, world: Assignment) -> float:
    return prod(entry(net, name, world) for name in net)


def _scores(net: Net, variable: str, evidence: Assignment) -> dict[Any, float]:
    worlds = completions(net, evidence)
    return {v: sum(_joint(net, w) for w in worlds if w[variable] == v) for v in net[variable]["values"]}
