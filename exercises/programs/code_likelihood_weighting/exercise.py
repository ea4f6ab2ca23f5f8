from collections.abc import Callable, Iterator
from math import prod
from random import Random
from typing import Any

import numpy as np

import exactbayes as eb
from bayesdrill.authoring.program import Arguments, Program, Sample, edge_case, function

from ..common import (
    RAIN,
    Assignment,
    Net,
    completions,
    entry,
    exact_network,
    network,
    numbers,
    observed,
)

DRAWS = 2000
_CHAIN = {"A": "", "B": "A", "C": "B"}
_COLLIDER = {"A": "", "B": "", "C": "AB"}


class LikelihoodWeighting(Program):
    file = "likelihood_weighting.py"
    level = "advanced"
    cpu_seconds = 6

    @function((RAIN, {"Rain": "no", "Wet": "yes"}, {"Wet": "yes"}))
    def sample_weight(self, net: Net, sample: Assignment, evidence: Assignment) -> Any:
        return eb.sample_weight(exact_network(net), sample, evidence)

    @sample_weight.cases
    def samples(self, rng: Random) -> Iterator[Arguments]:
        for shape, names in ((_CHAIN, "C"), (_CHAIN, "AC"), (_COLLIDER, "BC"), (_CHAIN, "")):
            net = network(rng, shape, "B" * (shape is _COLLIDER))
            sample = observed(rng, net, net)
            evidence = {name: sample[name] for name in names}
            yield (net, sample, evidence) if evidence else edge_case(net, sample, evidence)

    @sample_weight.bug
    def sampled_nodes_included(self, net: Net, sample: Assignment, evidence: Assignment) -> Any:
        return _product(net, sample, net)

    @sample_weight.bug
    def roots_skipped(self, net: Net, sample: Assignment, evidence: Assignment) -> Any:
        return _product(net, sample, [name for name in evidence if net[name]["parents"]])

    @sample_weight.bug
    def last_factor_only(self, net: Net, sample: Assignment, evidence: Assignment) -> Any:
        return _product(net, sample, list(evidence)[-1:])

    @function((RAIN, {"Wet": "yes"}, 1000, np.random.default_rng(0)), weight=2)
    def draw_samples(self, net: Net, evidence: Assignment, n: int, rng: object) -> Any:
        exact = exact_network(net)
        drawn = [exact[name] for name in net if name not in evidence]
        worlds = completions(net, evidence)
        return Sample([(world, eb.product(node.probability(world) for node in drawn)) for world in worlds], n)

    @draw_samples.cases
    def networks(self, rng: Random) -> Iterator[Arguments]:
        for shape, names in (({"A": "", "B": "A"}, "B"), (_CHAIN, "A"), (_COLLIDER, "B")):
            net = network(rng, shape, "C" * (shape is _COLLIDER))
            if shape is not _COLLIDER:  # strong links, so that a wrong sampler shows
                for node in list(net.values())[1:]:
                    p, q = rng.randint(85, 95), rng.randint(5, 15)
                    node["table"] = dict(
                        zip(node["table"], ([p / 100, (100 - p) / 100], [q / 100, (100 - q) / 100]), strict=True)
                    )
                net["A"]["table"] = {(): rng.choice([[0.4, 0.6], [0.45, 0.55], [0.6, 0.4]])}
            yield net, observed(rng, net, names), DRAWS, np.random.default_rng(rng.getrandbits(32))

    @draw_samples.bug
    def evidence_sampled(self, net: Net, evidence: Assignment, n: int, rng: object) -> Any:
        return _sample(net, {}, n, lambda world: _product(net, world, net))

    @draw_samples.bug
    def evidence_set_afterwards(self, net: Net, evidence: Assignment, n: int, rng: object) -> Any:
        worlds = completions(net, {})
        return _sample(
            net, evidence, n, lambda kept: sum(_product(net, w, net) for w in worlds if w | evidence == kept)
        )

    @draw_samples.bug
    def rejection(self, net: Net, evidence: Assignment, n: int, rng: object) -> Any:
        return _sample(net, evidence, n, lambda world: _product(net, world, net))

    @draw_samples.bug
    def uniform(self, net: Net, evidence: Assignment, n: int, rng: object) -> Any:
        return _sample(net, evidence, n, lambda world: 1)

    @function(([{"Rain": "yes"}, {"Rain": "no"}, {"Rain": "no"}], [0.9, 0.25, 0.25], "Rain", "yes"))
    def weighted_estimate(self, samples: list[Assignment], weights: list[float], variable: str, value: Any) -> Any:
        return eb.weighted_estimate(samples, weights, {variable: value})

    @weighted_estimate.cases
    def tallies(self, rng: Random) -> Iterator[Arguments]:
        for size, value in ((3, "low"), (6, "mid"), (4, "high")):
            levels = ["low", "mid", *rng.choices(["low", "mid"], k=size - 2)]
            samples = [{"A": rng.choice(["low", "mid"]), "B": level} for level in levels]
            arguments = samples, numbers(rng, 0.05, 0.9, size).tolist(), "B", value
            yield arguments if value in levels else edge_case(*arguments)

    @weighted_estimate.bug
    def weights_ignored(self, samples: list[Assignment], weights: list[float], variable: str, value: Any) -> Any:
        return np.mean([sample[variable] == value for sample in samples])

    @weighted_estimate.bug
    def divided_by_count(self, samples: list[Assignment], weights: list[float], variable: str, value: Any) -> Any:
        return np.dot(weights, [sample[variable] == value for sample in samples]) / len(samples)


def _product(net: Net, world: Assignment, names: Any) -> float:
    return prod(entry(net, name, world) for name in names)


def _sample(net: Net, fixed: Assignment, n: int, score: Callable[[Assignment], float]) -> Sample:
    worlds = completions(net, fixed)
    total = sum(map(score, worlds))
    return Sample([(world, score(world) / total) for world in worlds], n)
