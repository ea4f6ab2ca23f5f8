"""Sampling from a generative classifier: first the class, then the features."""

import numpy as np

Sample = tuple[np.ndarray, np.ndarray]


def pick(probabilities: np.ndarray, u: float) -> int:
    return int(np.sum(np.cumsum(probabilities)[:-1] <= u))


def sample_bernoulli(prior: np.ndarray, theta: np.ndarray, n: int, rng: np.random.Generator) -> Sample:
    y = rng.choice(len(prior), size=n, p=prior)
    return y, (rng.random((n, theta.shape[1])) < theta[y]).astype(int)


def sample_mixture(
    prior: np.ndarray, means: np.ndarray, variances: np.ndarray, n: int, rng: np.random.Generator
) -> Sample:
    y = rng.choice(len(prior), size=n, p=prior)
    return y, rng.normal(means[y], np.sqrt(variances[y]))
