"""Metrics of classification and of calibration."""

import numpy as np

Label = int | str


def confusion_matrix(y_true: np.ndarray, y_pred: np.ndarray, labels: list[Label]) -> np.ndarray:
    return np.array([[np.sum((y_true == row) & (y_pred == column)) for column in labels] for row in labels])


def precision_recall_f1(y_true: np.ndarray, y_pred: np.ndarray, positive: Label) -> tuple[float, float, float]:
    actual, flagged = y_true == positive, y_pred == positive
    hits = np.sum(actual & flagged)
    if hits == 0:
        return 0.0, 0.0, 0.0
    precision, recall = hits / flagged.sum(), hits / actual.sum()
    return precision, recall, 2 * precision * recall / (precision + recall)


def macro_f1(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    labels = np.unique(y_true)[:, None]
    actual, flagged = y_true == labels, y_pred == labels
    return float(np.mean(2 * (actual & flagged).sum(axis=1) / (actual.sum(axis=1) + flagged.sum(axis=1))))


def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    return float(-np.log(np.where(y == 1, p, 1 - p)).mean())


def brier_score(y: np.ndarray, p: np.ndarray) -> float:
    return float(np.mean((p - y) ** 2))


def calibration_error(y: np.ndarray, p: np.ndarray, bins: int) -> float:
    places = np.minimum((p * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(places, weights=p - y)).sum() / len(y))
