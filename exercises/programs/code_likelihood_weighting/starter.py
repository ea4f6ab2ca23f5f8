from typing import Any

import numpy as np

Network = dict[str, dict[str, Any]]
Assignment = dict[str, Any]


def sample_weight(network: Network, sample: Assignment, evidence: Assignment) -> float:
    raise NotImplementedError


def draw_samples(network: Network, evidence: Assignment, n: int, rng: np.random.Generator) -> list[Assignment]:
    raise NotImplementedError


def weighted_estimate(samples: list[Assignment], weights: list[float], variable: str, value: Any) -> float:
    raise NotImplementedError
