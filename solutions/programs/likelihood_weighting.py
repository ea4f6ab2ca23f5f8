"""Approximate inference in a Bayesian network, by likelihood weighting."""

from typing import Any

import numpy as np

Network = dict[str, dict[str, Any]]
Assignment = dict[str, Any]


def _row(node: dict[str, Any], sample: Assignment) -> list[float]:
    return list(node["table"][tuple(sample[parent] for parent in node["parents"])])


def sample_weight(network: Network, sample: Assignment, evidence: Assignment) -> float:
    weight = 1.0
    for name, value in evidence.items():
        weight *= _row(network[name], sample)[network[name]["values"].index(value)]
    return weight


def draw_samples(network: Network, evidence: Assignment, n: int, rng: np.random.Generator) -> list[Assignment]:
    samples = [dict(evidence) for _ in range(n)]
    for name, node in network.items():
        if name not in evidence:
            totals = np.cumsum([_row(node, sample) for sample in samples], axis=1)
            places = (totals[:, :-1] <= rng.random((n, 1))).sum(axis=1)
            for sample, place in zip(samples, places, strict=True):
                sample[name] = node["values"][place]
    return samples


def weighted_estimate(samples: list[Assignment], weights: list[float], variable: str, value: Any) -> float:
    return float(np.average([sample[variable] == value for sample in samples], weights=weights))
