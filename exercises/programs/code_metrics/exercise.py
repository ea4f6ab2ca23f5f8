from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

import exactbayes as eb
from bayesdrill.authoring.program import Arguments, Program, edge_case, function

from ..common import Array, class_labels, numbers, text_label_case

_TRUE, _PREDICTED = np.array(["a", "a", "a", "b", "b"]), np.array(["a", "b", "b", "b", "b"])
_OUTCOMES, _FORECASTS = np.array([1, 0, 1, 1]), np.array([0.9, 0.2, 0.7, 0.4])


class Metrics(Program):
    file = "metrics.py"

    @function((_TRUE, _PREDICTED, ["a", "b"]))
    def confusion_matrix(self, truth: Array, predicted: Array, labels: list[Any]) -> Any:
        matrix = eb.ConfusionMatrix.from_labels(truth.tolist(), predicted.tolist(), labels)
        return [[matrix[row, column] for column in labels] for row in labels]

    @confusion_matrix.cases
    def labelled(self, rng: Random) -> Iterator[Arguments]:
        for labels in ([0, 1], class_labels(rng, 2)[::-1], class_labels(rng, 3, text=True)):
            yield *_predictions(rng, labels), labels
        labels = class_labels(rng, 3)
        yield edge_case(*_predictions(rng, labels[1:]), labels)

    @confusion_matrix.bug
    def transposed(self, truth: Array, predicted: Array, labels: list[Any]) -> Any:
        return _matrix(truth, predicted, labels).T

    @confusion_matrix.bug
    def labels_ignored(self, truth: Array, predicted: Array, labels: list[Any]) -> Any:
        return _matrix(truth, predicted, np.union1d(truth, predicted))

    @function((_TRUE, _PREDICTED, "b"))
    def precision_recall_f1(self, truth: Array, predicted: Array, positive: Any) -> Any:
        counts = eb.ConfusionMatrix.from_labels(truth.tolist(), predicted.tolist()).outcomes(positive)
        return counts.precision if counts.tp + counts.fp else 0, counts.recall, counts.f1

    @precision_recall_f1.cases
    def positives(self, rng: Random) -> Iterator[Arguments]:
        for labels in ([0, 1], class_labels(rng, 2), class_labels(rng, 3, text=True)):
            yield *_predictions(rng, labels), labels[0]
        rare, common = class_labels(rng, 2)
        yield edge_case(np.array([rare, common, common]), np.array([common] * 3), rare)

    @precision_recall_f1.bug
    def swapped(self, truth: Array, predicted: Array, positive: Any) -> Any:
        return _scores(predicted, truth, positive)

    @precision_recall_f1.bug
    def arithmetic_mean(self, truth: Array, predicted: Array, positive: Any) -> Any:
        precision, recall, _ = _scores(truth, predicted, positive)
        return precision, recall, (precision + recall) / 2

    @precision_recall_f1.bug
    def factor_two_lost(self, truth: Array, predicted: Array, positive: Any) -> Any:
        return np.multiply(_scores(truth, predicted, positive), [1, 1, 0.5])

    @precision_recall_f1.bug
    def zero_over_zero(self, truth: Array, predicted: Array, positive: Any) -> Any:
        return None if positive in predicted else [np.nan, 0, np.nan]

    @function((_TRUE, _PREDICTED))
    def macro_f1(self, truth: Array, predicted: Array) -> Any:
        return eb.ConfusionMatrix.from_labels(truth.tolist(), predicted.tolist()).macro("f1")

    @macro_f1.cases
    def classes(self, rng: Random) -> Iterator[Arguments]:
        for labels in ([0, 1], class_labels(rng, 3)):
            yield _predictions(rng, labels)
        common = [1] * rng.randint(4, 8)  # so that weighting by the classes' sizes always shows
        yield np.array([*common, 0, 0]), np.array([*common, 1, 0])
        yield text_label_case(*_predictions(rng, class_labels(rng, 4, text=True)))

    @macro_f1.bug
    def micro(self, truth: Array, predicted: Array) -> Any:
        return np.mean(truth == predicted)

    @macro_f1.bug
    def weighted(self, truth: Array, predicted: Array) -> Any:
        return np.mean([_scores(truth, predicted, label)[2] for label in truth])

    @macro_f1.bug
    def f1_of_means(self, truth: Array, predicted: Array) -> Any:
        precision, recall, _ = np.mean([_scores(truth, predicted, label) for label in np.unique(truth)], axis=0)
        return 2 * precision * recall / (precision + recall)

    @function((_OUTCOMES, _FORECASTS))
    def log_loss(self, y: Array, p: Array) -> Any:
        return eb.log_loss(p.tolist(), y.tolist())

    @log_loss.cases
    def forecasts(self, rng: Random) -> Iterator[Arguments]:
        yield from (_forecasts(rng, size) for size in (2, 5, 12))
        yield edge_case(np.array([1, 0, 1]), np.array([1.0, 0.0, rng.randint(1, 5) / 10]))

    @log_loss.bug
    def other_base(self, y: Array, p: Array) -> Any:
        return -np.log2(np.where(y, p, 1 - p)).mean()

    @log_loss.bug
    def summed(self, y: Array, p: Array) -> Any:
        return -np.log(np.where(y, p, 1 - p)).sum()

    @log_loss.bug
    def sign_lost(self, y: Array, p: Array) -> Any:
        return np.log(np.where(y, p, 1 - p)).mean()

    @log_loss.bug
    def zero_times_log_zero(self, y: Array, p: Array) -> Any:
        return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))

    @function((_OUTCOMES, _FORECASTS))
    def brier_score(self, y: Array, p: Array) -> Any:
        return eb.brier_score(p.tolist(), y.tolist())

    @brier_score.cases
    def more_forecasts(self, rng: Random) -> Iterator[Arguments]:
        yield from (_forecasts(rng, size) for size in (3, 5, 12))
        yield edge_case(np.array([1, 0, 1]), np.array([0.0, 0.0, rng.randint(1, 5) / 10]))

    @brier_score.bug
    def both_classes(self, y: Array, p: Array) -> Any:
        return 2 * np.mean((p - y) ** 2)

    @brier_score.bug
    def not_squared(self, y: Array, p: Array) -> Any:
        return np.abs(p - y).mean()

    @function((_OUTCOMES, _FORECASTS, 2))
    def calibration_error(self, y: Array, p: Array, bins: int) -> Any:
        points = eb.reliability(p.tolist(), y.tolist(), bins=bins)
        return eb.calibration_error([point.gap for point in points], [point.count for point in points])

    @calibration_error.cases
    def binned(self, rng: Random) -> Iterator[Arguments]:
        for size, bins in ((5, 2), (14, 4), (9, 10)):
            y, p = _forecasts(rng, size)
            yield y, (p + 0.003).round(3), bins  # off every edge, where floats would decide the bin
        yield edge_case(np.array([0, 1, 1]), np.array([1.0, rng.randint(6, 9) / 10, rng.randint(1, 4) / 10]), 2)

    @calibration_error.bug
    def bins_unweighted(self, y: Array, p: Array, bins: int) -> Any:
        return np.mean([abs(gaps.mean()) for gaps in _gaps(y, p, bins, bins - 1)])

    @calibration_error.bug
    def gaps_cancel(self, y: Array, p: Array, bins: int) -> Any:
        return np.mean(p - y)

    @calibration_error.bug
    def certainty_dropped(self, y: Array, p: Array, bins: int) -> Any:
        return sum(abs(gaps.sum()) for gaps in _gaps(y[p < 1], p[p < 1], bins, bins - 1)) / len(y)

    @calibration_error.bug
    def certainty_in_extra_bin(self, y: Array, p: Array, bins: int) -> Any:
        return sum(abs(gaps.sum()) for gaps in _gaps(y, p, bins, bins)) / len(y)


def _predictions(rng: Random, labels: list[Any]) -> tuple[Array, Array]:
    """Every class is found at least once, and the first is missed more often than it is wrongly predicted."""
    pairs = [(label, label) for label in labels] + [(labels[0], labels[1])] * 3
    pairs += [(rng.choice(labels), rng.choice(labels)) for _ in range(2)] + [(labels[-1],) * 2] * rng.randint(0, 2)
    truth, predicted = np.transpose(rng.sample(pairs, len(pairs)))
    return truth, predicted


def _forecasts(rng: Random, size: int) -> tuple[Array, Array]:
    return np.array([0, 1, *rng.choices([0, 1], k=size - 2)]), numbers(rng, 0.02, 0.98, size)


def _matrix(truth: Array, predicted: Array, labels: Any) -> Array:
    return np.array([[np.sum((truth == row) & (predicted == column)) for column in labels] for row in labels])


def _scores(truth: Array, predicted: Array, positive: Any) -> tuple[float, float, float]:
    actual, flagged = truth == positive, predicted == positive
    hits = np.sum(actual & flagged)
    return hits / max(flagged.sum(), 1), hits / max(actual.sum(), 1), 2 * hits / (actual.sum() + flagged.sum())


def _gaps(y: Array, p: Array, bins: int, last: int) -> list[Array]:
    places = np.minimum((p * bins).astype(int), last)
    return [(p - y)[places == place] for place in np.unique(places)]
