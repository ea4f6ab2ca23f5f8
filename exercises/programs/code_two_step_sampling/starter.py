import numpy as np

Sample = tuple[np.ndarray, np.ndarray]


def pick(probabilities: np.ndarray, u: float) -> int:
    raise NotImplementedError


def sample_bernoulli(prior: np.ndarray, theta: np.ndarray, n: int, rng: np.random.Generator) -> Sample:
    raise NotImplementedError


def sample_mixture(
    prior: np.ndarray, means: np.ndarray, variances: np.ndarray, n: int, rng: np.random.Generator
) -> Sample:
    raise NotImplementedError
