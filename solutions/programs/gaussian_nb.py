"""Gaussian and mixed Naive Bayes."""

import numpy as np

Model = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
Feature = dict[str, list[float]]


def log_density(x: float, mean: float, variance: float) -> float:
    return float(-0.5 * np.log(2 * np.pi * variance) - (x - mean) ** 2 / (2 * variance))


def fit_gaussian(X: np.ndarray, y: np.ndarray) -> Model:
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0, ddof=1) for label in classes])
    return classes, sizes / len(y), means, variances


def mixed_posterior(prior: np.ndarray, features: list[Feature], x: list[float | str | None]) -> np.ndarray:
    scores = np.log(prior)
    for feature, value in zip(features, x, strict=True):
        if isinstance(value, str):
            scores += np.log(feature[value])
        elif value is not None:
            means, variances = np.array(feature["mean"]), np.array(feature["variance"])
            scores -= (np.log(2 * np.pi * variances) + (value - means) ** 2 / variances) / 2
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores)))
