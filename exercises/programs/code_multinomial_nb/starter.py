import numpy as np

Model = tuple[np.ndarray, np.ndarray, np.ndarray]


def build_vocabulary(documents: list[list[str]]) -> list[str]:
    raise NotImplementedError


def count_words(documents: list[list[str]], vocabulary: list[str]) -> np.ndarray:
    raise NotImplementedError


def fit_multinomial(counts: np.ndarray, y: np.ndarray, alpha: float = 1.0) -> Model:
    raise NotImplementedError


def document_posterior(prior: np.ndarray, theta: np.ndarray, vocabulary: list[str], document: list[str]) -> np.ndarray:
    raise NotImplementedError
