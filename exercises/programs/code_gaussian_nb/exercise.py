from collections.abc import Iterator
from random import Random
from typing import Any

import mpmath
import numpy as np

import exactbayes as eb
from bayesdrill.authoring.program import Arguments, Group, Program, function

from ..common import (
    Array,
    by_class,
    class_labels,
    column_of,
    normalised,
    numbers,
    shares,
    softmax,
    underflow_case,
)

Feature = dict[str, Any]
_HEIGHT = {"mean": [1.0, 3.0], "variance": [1.0, 2.0]}
_COLOUR = {"red": [0.7, 0.2], "blue": [0.3, 0.8]}
_whole_number_case = Group("whole numbers as data", "dados inteiros")
_missing_value_case = Group("missing values", "valores ausentes")


class GaussianNaiveBayes(Program):
    file = "gaussian_nb.py"
    level = "intermediate"

    @function((1.0, 0.0, 4.0))
    def log_density(self, x: float, mean: float, variance: float) -> Any:
        # sympy is slow to simplify the exact logarithm, and only a float is compared.
        return float(mpmath.log(eb.approximate(eb.normal_density(x, mean, variance))))

    @log_density.cases
    def points(self, rng: Random) -> Iterator[Arguments]:
        for low, high in ((2, 9), (0.01, 0.1), (20, 90)):
            yield *numbers(rng, -1, 1, 2).tolist(), round(rng.uniform(low, high), 2)
        yield underflow_case(float(rng.randint(90, 200)), 0.0, float(rng.randint(2, 4)))

    @log_density.bug
    def variance_as_deviation(self, x: float, mean: float, variance: float) -> Any:
        return _log_normal(x, mean, variance**2)

    @log_density.bug
    def half_left_out(self, x: float, mean: float, variance: float) -> Any:
        return _log_normal(x, mean, variance) - (x - mean) ** 2 / (2 * variance)

    @log_density.bug
    def constant_left_out(self, x: float, mean: float, variance: float) -> Any:
        return -((x - mean) ** 2) / (2 * variance)

    @log_density.bug
    def variance_outside_root(self, x: float, mean: float, variance: float) -> Any:
        return _log_normal(x, mean, variance) - np.log(variance) / 2

    @log_density.bug
    def log_taken_last(self, x: float, mean: float, variance: float) -> Any:
        return np.log(np.exp(_log_normal(x, mean, variance)))

    @function((np.array([[1.0], [3.0], [4.0], [6.0], [8.0]]), np.array(["a", "a", "b", "b", "b"])))
    def fit_gaussian(self, x: Array, y: Array) -> Any:
        groups = by_class(x, y)
        moments = [[eb.Moments.of(column) for column in rows.T.tolist()] for rows in groups]
        means = [[each.mean for each in row] for row in moments]
        variances = [[each.variance("sample") for each in row] for row in moments]
        return np.unique(y), eb.frequencies(list(map(len, groups))), means, variances

    @fit_gaussian.cases
    def tables(self, rng: Random) -> Iterator[Arguments]:
        for classes, features in (([0, 1], 1), (class_labels(rng, 2, text=True), 2), (class_labels(rng, 3), 3)):
            y = column_of(rng, classes)
            yield numbers(rng, 0, 20, len(y), features, digits=1), y
        y = column_of(rng, class_labels(rng, 2), least=3)
        yield _whole_number_case(numbers(rng, 0, 30, len(y), 2, digits=0).astype(int), y)

    @fit_gaussian.bug
    def variance_over_n(self, x: Array, y: Array) -> Any:
        return _fitted(x, y, lambda rows: rows.var(axis=0))

    @fit_gaussian.bug
    def deviation_for_variance(self, x: Array, y: Array) -> Any:
        return _fitted(x, y, lambda rows: rows.std(axis=0, ddof=1))

    @fit_gaussian.bug
    def classes_pooled(self, x: Array, y: Array) -> Any:
        return _fitted(x, y, lambda rows: x.var(axis=0, ddof=1))

    @function((np.array([0.5, 0.5]), [_HEIGHT, _COLOUR], [2.0, "red"]), weight=2)
    def mixed_posterior(self, prior: Array, features: list[Feature], x: list[Any]) -> Any:
        def factor(feature: Feature, value: Any, label: int) -> Any:
            if isinstance(value, str):
                return feature[value][label]
            return eb.normal_density(value, feature["mean"][label], feature["variance"][label])

        known = [pair for pair in zip(features, x, strict=True) if pair[1] is not None]
        likelihoods = [eb.likelihood(factor(*pair, label) for pair in known) for label in range(len(prior))]
        return eb.bayes_rule(list(prior), likelihoods)

    @mixed_posterior.cases
    def queries(self, rng: Random) -> Iterator[Arguments]:
        def gaussian(classes: int) -> Feature:
            return {"mean": numbers(rng, 0, 3, classes).tolist(), "variance": numbers(rng, 0.5, 4, classes).tolist()}

        def categorical(classes: int) -> Feature:
            return dict(
                zip(
                    ("red", "green", "blue"),
                    np.transpose([shares(rng, 3) for _ in range(classes)]).tolist(),
                    strict=True,
                )
            )

        def prior(classes: int) -> Array:
            return np.array(shares(rng, classes))

        yield _missing_value_case(prior(2), [gaussian(2)], [0.0])  # a zero is not one
        yield prior(2), [gaussian(2), categorical(2)], [rng.randint(1, 30) / 10, "green"]
        features = [categorical(3), gaussian(3), gaussian(3)]
        yield prior(3), features, ["blue", rng.randint(1, 30) / 10, rng.randint(1, 30) / 10]
        yield _missing_value_case(prior(3), features, ["blue", None, rng.randint(1, 30) / 10])
        yield _missing_value_case(prior(2), [categorical(2), gaussian(2)], [None, rng.randint(1, 30) / 10])
        alike = {"mean": [0.0, 0.02], "variance": [1.0, 1.0]}
        yield underflow_case(prior(2), [alike], [float(rng.randint(45, 70))])

    @mixed_posterior.bug
    def no_prior(self, prior: Array, features: list[Feature], x: list[Any]) -> Any:
        return softmax(_log_likelihoods(features, x))

    @mixed_posterior.bug
    def underflow(self, prior: Array, features: list[Feature], x: list[Any]) -> Any:
        return normalised(prior * np.exp(_log_likelihoods(features, x)))

    @mixed_posterior.bug
    def zero_taken_for_missing(self, prior: Array, features: list[Feature], x: list[Any]) -> Any:
        return softmax(np.log(prior) + _log_likelihoods(features, [value or None for value in x]))

    @mixed_posterior.bug
    def probability_added_to_logs(self, prior: Array, features: list[Feature], x: list[Any]) -> Any:
        raw = [each if "mean" in each else {key: np.exp(row) for key, row in each.items()} for each in features]
        return softmax(np.log(prior) + _log_likelihoods(raw, x))


def _log_normal(x: Any, mean: Any, variance: Any) -> Any:
    return -(np.log(2 * np.pi * variance) + (x - mean) ** 2 / variance) / 2


def _fitted(x: Array, y: Array, spread: Any) -> Any:
    groups = by_class(x, y)
    priors, means = [len(rows) / len(y) for rows in groups], [rows.mean(axis=0) for rows in groups]
    return np.unique(y), priors, means, list(map(spread, groups))


def _log_likelihoods(features: list[Feature], x: list[Any]) -> Any:
    return sum(
        np.log(each[value]) if isinstance(value, str) else _log_normal(value, *map(np.array, each.values()))
        for each, value in zip(features, x, strict=True)
        if value is not None
    )
