"""Bernoulli Naive Bayes."""

import numpy as np

Model = tuple[np.ndarray, np.ndarray, np.ndarray]


def laplace(count: int, total: int, k: int, alpha: float = 1.0) -> float:
    if alpha < 0:
        raise ValueError(f"alpha is {alpha}, and cannot be negative")
    return (count + alpha) / (total + k * alpha)


def posterior(log_prior: np.ndarray, log_lik: np.ndarray) -> np.ndarray:
    scores = log_prior + np.sum(log_lik, axis=1)
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores)))


def fit(X: np.ndarray, y: np.ndarray, alpha: float = 1.0) -> Model:
    classes = np.unique(y)
    members = (classes[:, None] == y).astype(float)
    sizes = members.sum(axis=1)
    theta = (members @ X + alpha) / (sizes[:, None] + 2 * alpha)
    return classes, sizes / len(y), theta


def predict(model: Model, X: np.ndarray) -> np.ndarray:
    classes, prior, theta = model
    factors = np.where(X[:, None, :] == 1, theta, 1 - theta)
    scores = np.log(prior) + np.log(factors).sum(axis=2)
    return np.asarray(classes[np.argmax(scores, axis=1)])
