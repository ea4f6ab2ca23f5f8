"""Exact inference in a Bayesian network, by enumeration."""

from itertools import product
from typing import Any

Network = dict[str, dict[str, Any]]
Assignment = dict[str, Any]


def joint_probability(network: Network, assignment: Assignment) -> float:
    probability = 1.0
    for name, node in network.items():
        row = node["table"][tuple(assignment[parent] for parent in node["parents"])]
        probability *= row[node["values"].index(assignment[name])]
    return probability


def event_probability(network: Network, event: Assignment) -> float:
    hidden = [name for name in network if name not in event]
    settings = product(*(network[name]["values"] for name in hidden))
    return sum(joint_probability(network, event | dict(zip(hidden, values, strict=True))) for values in settings)


def query(network: Network, variable: str, evidence: Assignment) -> dict[Any, float]:
    scores = {value: event_probability(network, evidence | {variable: value}) for value in network[variable]["values"]}
    total = sum(scores.values())
    return {value: score / total for value, score in scores.items()}
