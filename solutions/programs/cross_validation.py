"""Cross-validation that fits nothing on the held-out fold."""

import numpy as np

Label = int | str


def make_folds(n: int, k: int) -> list[list[int]]:
    return [fold.tolist() for fold in np.array_split(np.arange(n), k)]


def standardise(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    return np.asarray((test - train.mean(axis=0)) / train.std(axis=0))


def held_out_probabilities(
    documents: list[list[str]], labels: list[Label], folds: list[list[int]], alpha: float
) -> np.ndarray:
    found = np.zeros(len(documents))
    for fold in folds:
        training = [i for i in range(len(documents)) if i not in fold]
        vocabulary = sorted({word for i in training for word in documents[i]})
        counts = np.array([[document.count(word) for word in vocabulary] for document in documents])
        y = np.array(labels)[training]
        classes, sizes = np.unique(y, return_counts=True)
        words = (classes[:, None] == y) @ counts[training] + alpha
        log_theta = np.log(words / words.sum(axis=1, keepdims=True))
        for i in fold:
            scores = np.log(sizes) + log_theta @ counts[i]
            found[i] = np.exp(scores[list(classes).index(labels[i])] - np.logaddexp.reduce(scores))
    return found
