from typing import Any

Network = dict[str, dict[str, Any]]
Assignment = dict[str, Any]


def joint_probability(network: Network, assignment: Assignment) -> float:
    raise NotImplementedError


def event_probability(network: Network, event: Assignment) -> float:
    raise NotImplementedError


def query(network: Network, variable: str, evidence: Assignment) -> dict[Any, float]:
    raise NotImplementedError
