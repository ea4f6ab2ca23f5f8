"""Multinomial Naive Bayes on text."""

from collections import Counter

import numpy as np

Model = tuple[np.ndarray, np.ndarray, np.ndarray]


def build_vocabulary(documents: list[list[str]]) -> list[str]:
    return sorted({word for document in documents for word in document})


def count_words(documents: list[list[str]], vocabulary: list[str]) -> np.ndarray:
    tallies = map(Counter, documents)
    return np.array([[tally[word] for word in vocabulary] for tally in tallies])


def fit_multinomial(counts: np.ndarray, y: np.ndarray, alpha: float = 1.0) -> Model:
    classes, sizes = np.unique(y, return_counts=True)
    smoothed = (classes[:, None] == y) @ counts + alpha
    return classes, sizes / len(y), smoothed / smoothed.sum(axis=1, keepdims=True)


def document_posterior(prior: np.ndarray, theta: np.ndarray, vocabulary: list[str], document: list[str]) -> np.ndarray:
    columns = [vocabulary.index(word) for word in document if word in vocabulary]
    scores = np.log(prior) + np.log(theta[:, columns]).sum(axis=1)
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores)))
