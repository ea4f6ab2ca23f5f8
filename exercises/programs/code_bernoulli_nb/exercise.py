from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

import exactbayes as eb
from bayesdrill.authoring.program import AnyOf, Arguments, Program, Raises, edge_case, error_case, function

from ..common import (
    Array,
    by_class,
    class_labels,
    column_of,
    normalised,
    numbers,
    shares,
    softmax,
    text_label_case,
    underflow_case,
)

Model = tuple[Array, Array, Array]


class BernoulliNaiveBayes(Program):
    file = "bernoulli_nb.py"

    @function((2, 20, 10), (3, 9, 2, 0.5), (1, 5, 2, -1))
    def laplace(self, count: int, total: int, k: int, alpha: float = 1) -> Any:
        return Raises("ValueError") if alpha < 0 else eb.lidstone(count, total, k, alpha)

    @laplace.cases
    def counts(self, rng: Random) -> Iterator[Arguments]:
        def counts() -> Arguments:
            return rng.randint(1, 9), rng.randint(31, 60), rng.randint(2, 6)

        yield rng.randint(1, 4), rng.randint(21, 40), rng.randint(3, 5)
        yield 0, rng.randint(3, 30), rng.randint(3, 9)
        for alpha in (rng.choice([0.1, 0.25, 0.5]), rng.randint(2, 5)):
            yield *counts(), alpha
        yield edge_case(0, 0, rng.randint(3, 9))
        yield edge_case(*counts(), 0)
        yield error_case(*counts(), -rng.choice([0.5, 1, 2]))

    @laplace.bug
    def k_left_out(self, count: int, total: int, k: int, alpha: float = 1) -> Any:
        return None if alpha < 0 else (count + alpha) / (total + alpha)

    @laplace.bug
    def alpha_left_out_below(self, count: int, total: int, k: int, alpha: float = 1) -> Any:
        return None if alpha < 0 else (count + alpha) / (total + k)

    @laplace.bug
    def always_two_values(self, count: int, total: int, k: int, alpha: float = 1) -> Any:
        return None if alpha < 0 else (count + alpha) / (total + 2 * alpha)

    @laplace.bug
    def denominator_unsmoothed(self, count: int, total: int, k: int, alpha: float = 1) -> Any:
        return None if alpha < 0 else (count + alpha) / total

    @laplace.bug
    def alpha_ignored(self, count: int, total: int, k: int, alpha: float = 1) -> Any:
        return None if alpha < 0 else (count + 1) / (total + k)

    @laplace.bug
    def negative_alpha_accepted(self, count: int, total: int, k: int, alpha: float = 1) -> Any:
        return (count + alpha) / (total + alpha * k) if alpha < 0 else None

    @function((np.array([-0.7, -0.7]), np.array([[-1.0, -2.0], [-2.0, -2.0]])))
    def posterior(self, log_prior: Array, log_lik: Array) -> Any:
        scores = [None if -np.inf in row else eb.total([p, *row]) for p, row in zip(log_prior, log_lik, strict=True)]
        return eb.normalise_logs([eb.log(0) if score is None else score for score in scores])

    @posterior.cases
    def logs(self, rng: Random) -> Iterator[Arguments]:
        def log_prior(classes: int) -> Array:
            return np.log(shares(rng, classes))

        for classes, features in ((2, 1), (2, 2), (3, 2), (4, 5)):
            yield log_prior(classes), numbers(rng, -3, -0.1, classes, features)
        yield underflow_case(log_prior(2), numbers(rng, -1, 0, 2, 2) - rng.randint(500, 900))
        yield edge_case(log_prior(3), np.array([[-np.inf, -1], *numbers(rng, -3, -0.1, 2, 2)]))

    @posterior.bug
    def underflow(self, log_prior: Array, log_lik: Array) -> Any:
        return normalised(np.exp(log_prior + log_lik.sum(axis=1)))

    @posterior.bug
    def no_prior(self, log_prior: Array, log_lik: Array) -> Any:
        return softmax(log_lik.sum(axis=1))

    @posterior.bug
    def prior_per_feature(self, log_prior: Array, log_lik: Array) -> Any:
        return softmax((log_prior[:, None] + log_lik).sum(axis=1))

    @posterior.bug
    def unnormalised(self, log_prior: Array, log_lik: Array) -> Any:
        scores = log_prior + log_lik.sum(axis=1)
        return AnyOf([np.exp(scores), np.exp(scores - scores.max())])

    @posterior.bug
    def logs_normalised(self, log_prior: Array, log_lik: Array) -> Any:
        return normalised(log_prior + log_lik.sum(axis=1))

    @function((np.array([[1, 0], [1, 1], [0, 1]]), np.array([0, 0, 1])))
    def fit(self, x: Array, y: Array, alpha: float = 1) -> Any:
        groups = by_class(x, y)
        theta = [[eb.lidstone(ones, len(rows), 2, alpha) for ones in rows.sum(axis=0).tolist()] for rows in groups]
        return np.unique(y), eb.frequencies(list(map(len, groups))), theta

    @fit.cases
    def tables(self, rng: Random) -> Iterator[Arguments]:
        def table(classes: list[Any], features: int) -> Arguments:
            y = column_of(rng, classes)
            return np.array([[rng.randint(0, 1) for _ in range(features - 1)] + [0] for _ in y]), y

        yield table([0, 1], 3)
        yield table(class_labels(rng, 2), 3)
        yield *table(class_labels(rng, 3), 4), rng.choice([0.1, 0.5])
        yield text_label_case(*table(class_labels(rng, 2, text=True), 5), rng.randint(2, 3))

    @fit.bug
    def theta_unsmoothed(self, x: Array, y: Array, alpha: float = 1) -> Any:
        return _fitted(x, y, 0, 0)

    @fit.bug
    def one_alpha_below(self, x: Array, y: Array, alpha: float = 1) -> Any:
        return _fitted(x, y, alpha, alpha)

    @fit.bug
    def features_for_values(self, x: Array, y: Array, alpha: float = 1) -> Any:
        return _fitted(x, y, alpha, alpha * x.shape[1])

    @fit.bug
    def fit_ignores_alpha(self, x: Array, y: Array, alpha: float = 1) -> Any:
        return _fitted(x, y, 1, 2)

    @fit.bug
    def prior_smoothed(self, x: Array, y: Array, alpha: float = 1) -> Any:
        classes, prior, theta = _fitted(x, y, alpha, 2 * alpha)
        return classes, normalised(prior * len(y) + alpha), theta

    @fit.bug
    def prior_as_counts(self, x: Array, y: Array, alpha: float = 1) -> Any:
        classes, prior, theta = _fitted(x, y, alpha, 2 * alpha)
        return classes, prior * len(y), theta

    @fit.bug
    def classes_unsorted(self, x: Array, y: Array, alpha: float = 1) -> Any:
        order = np.unique(y, return_index=True)[1].argsort()
        return [part[order] for part in _fitted(x, y, alpha, 2 * alpha)]

    @function(
        ((np.array([0, 1]), np.array([0.6, 0.4]), np.array([[0.9, 0.8], [0.2, 0.3]])), np.array([[1, 1], [0, 0]]))
    )
    def predict(self, model: Model, x: Array) -> Any:
        def scores(row: Array) -> dict[Any, Any]:
            pairs = (zip(theta.tolist(), row.tolist(), strict=True) for theta in model[2])
            factors = ([eb.bernoulli_factor(p, present) for p, present in each] for each in pairs)
            return dict(zip(model[0], map(eb.score, model[1], factors), strict=True))

        return [AnyOf(eb.maximisers(scores(row))) for row in x]

    @predict.cases
    def models(self, rng: Random) -> Iterator[Arguments]:
        def rows(count: int, features: int) -> Array:
            return np.array([[rng.randint(0, 1) for _ in range(features)] for _ in range(count)])

        for classes in ([0, 1], class_labels(rng, 2), class_labels(rng, 3, text=True)):
            size = len(classes)
            yield (np.array(classes), np.array(shares(rng, size, 20)), numbers(rng, 0.05, 0.95, size, 3)), rows(6, 3)
        # In turn, these hang on an absent feature, on the prior, and on a product too small for a float.
        low, high = rng.randint(10, 25) / 100, rng.randint(80, 95) / 100
        two, even = np.array(class_labels(rng, 2)), np.array([0.5, 0.5])
        yield (two, np.array([0.6, 0.4]), np.array([[high, high], [low, low]])), np.array([[0, 0], [1, 1]])
        yield (two, np.array([low, 1 - low]).round(2), np.array([[0.6], [0.4]])), np.array([[1], [0]])
        rare = np.repeat([[0.001], [rng.choice([0.002, 0.003])]], 140, axis=1)
        yield underflow_case((two, even, rare), np.ones((1, 140), dtype=int))

    @predict.bug
    def absent_features_skipped(self, model: Model, x: Array) -> Any:
        return model[0][(np.log(model[1]) + x @ np.log(model[2]).T).argmax(axis=1)]

    @predict.bug
    def predict_ignores_prior(self, model: Model, x: Array) -> Any:
        return model[0][_log_likelihoods(model, x).argmax(axis=1)]

    @predict.bug
    def index_for_label(self, model: Model, x: Array) -> Any:
        return (np.log(model[1]) + _log_likelihoods(model, x)).argmax(axis=1)

    @predict.bug
    def product_underflows(self, model: Model, x: Array) -> Any:
        return model[0][(model[1] * np.exp(_log_likelihoods(model, x))).argmax(axis=1)]


def _fitted(x: Array, y: Array, above: float, below: float) -> Model:
    classes, sizes = np.unique(y, return_counts=True)
    ones = np.array([rows.sum(axis=0) for rows in by_class(x, y)])
    return classes, sizes / len(y), (ones + above) / (sizes[:, None] + below)


def _log_likelihoods(model: Model, x: Array) -> Any:
    return x @ np.log(model[2]).T + (1 - x) @ np.log1p(-model[2]).T
