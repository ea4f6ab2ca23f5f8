"""The keys of the geometry exercises, against scores computed directly with numpy and scipy."""

from math import e, log

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import mahalanobis
from scipy.stats import bernoulli, multivariate_normal

from drawn_exercises import drawn_with, floats

pytestmark = pytest.mark.parametrize("seed", range(6))


def gaussian_log_odds(exercise, covariances, x):
    first, second = (multivariate_normal(*pair).logpdf(x) for pair in zip(exercise.means, covariances, strict=True))
    return log(exercise.prior / (1 - exercise.prior)) + first - second


@pytest.mark.parametrize("base", ["e", 2, 10])
def test_log_odds_weights(seed, base):
    exercise = drawn_with("log-odds-weights", seed, base=base)
    prior, radix = float(exercise.prior), e if base == "e" else base

    def odds(x):
        first, second = (bernoulli(floats(p)).pmf(x).prod() for p in (exercise.if_first, exercise.if_second))
        return prior * first / ((1 - prior) * second)

    bias, at_x = log(odds([0, 0, 0]), radix), odds(exercise.x)
    assert floats(exercise.weights) == approx([log(odds(unit), radix) - bias for unit in np.eye(3)])
    assert floats([exercise.bias, exercise.score]) == approx([bias, log(at_x, radix)])
    assert float(exercise.posterior) == approx(at_x / (1 + at_x))
    assert (exercise.decision == "first") == (at_x > 1)


def test_shared_covariance(seed):
    exercise = drawn_with("shared-covariance", seed)
    matrix = floats(exercise.covariance)

    def score(x, covariances=(matrix, matrix)):
        return gaussian_log_odds(exercise, covariances, x)

    def bend(covariances, step):
        return (score(floats(step), covariances) + score(-floats(step), covariances)) / 2 - score([0, 0], covariances)

    assert floats(exercise.inverse) == approx(np.linalg.inv(matrix)[np.triu_indices(2)])
    assert floats(exercise.weights) == approx([score(unit) - score([0, 0]) for unit in np.eye(2)])
    assert floats([exercise.bias, exercise.score]) == approx([score([0, 0]), score(exercise.x)])
    assert (exercise.decision == "first") == (score(exercise.x) > 0)
    assert float(exercise.curvature) == approx(bend((exercise.scale * matrix, matrix), [1, 0]))
    changed = matrix * (np.eye(2) if exercise.change.endswith("naive") else 2 * np.eye(2) - 1)
    pair = changed, changed if exercise.change.startswith("both") else matrix
    straight = all(abs(bend(pair, step)) < 1e-9 for step in ([1, 0], [0, 1], [1, 1]))
    assert (exercise.shape == "linear") == straight


def test_full_vs_diagonal(seed):
    exercise = drawn_with("full-vs-diagonal", seed)
    full, scores = floats(exercise.covariances), {}
    for model, matrices, prefix in (("full", full, ""), ("diagonal", full * np.eye(2), "naive_")):
        determinants, distances, posterior = (
            floats(getattr(exercise, prefix + name)) for name in ("determinants", "distances", "posterior")
        )
        pairs = zip(exercise.means, np.linalg.inv(matrices), strict=True)
        assert determinants == approx(np.linalg.det(matrices))
        assert distances == approx([mahalanobis(exercise.x, *pair) ** 2 for pair in pairs])
        scores[model] = gaussian_log_odds(exercise, matrices, exercise.x)
        assert posterior == approx(1 / (1 + np.exp(-scores[model])))
    assert [decision == "first" for decision in exercise.decisions] == [score > 0 for score in scores.values()]
    assert exercise.bolder == max(scores, key=lambda model: abs(scores[model]))
