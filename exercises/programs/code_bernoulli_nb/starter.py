import numpy as np

Model = tuple[np.ndarray, np.ndarray, np.ndarray]


def laplace(count: int, total: int, k: int, alpha: float = 1.0) -> float:
    raise NotImplementedError


def posterior(log_prior: np.ndarray, log_lik: np.ndarray) -> np.ndarray:
    raise NotImplementedError


def fit(X: np.ndarray, y: np.ndarray, alpha: float = 1.0) -> Model:
    raise NotImplementedError


def predict(model: Model, X: np.ndarray) -> np.ndarray:
    raise NotImplementedError
