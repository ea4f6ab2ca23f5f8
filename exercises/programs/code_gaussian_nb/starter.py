import numpy as np

Model = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
Feature = dict[str, list[float]]


def log_density(x: float, mean: float, variance: float) -> float:
    raise NotImplementedError


def fit_gaussian(X: np.ndarray, y: np.ndarray) -> Model:
    raise NotImplementedError


def mixed_posterior(prior: np.ndarray, features: list[Feature], x: list[float | str | None]) -> np.ndarray:
    raise NotImplementedError
