from collections.abc import Iterator
from itertools import pairwise, product
from math import inf
from random import Random
from statistics import NormalDist
from typing import Any

import numpy as np

import exactbayes as eb
from bayesdrill.authoring.program import Arguments, Between, Program, Sample, edge_case, function

from ..common import Array, numbers, shares

DRAWS = 3000
_EVEN = np.array([0.5, 0.5])


class TwoStepSampling(Program):
    file = "two_step_sampling.py"
    level = "intermediate"
    minutes = 40

    @function((np.array([0.2, 0.5, 0.3]), 0.65))
    def pick(self, probabilities: Array, u: float) -> Any:
        return eb.pick(probabilities.tolist(), u)

    @pick.cases
    def uniforms(self, rng: Random) -> Iterator[Arguments]:
        yield np.array([0.3, 0.3, 0.4]), rng.randint(41, 59) / 100
        yield edge_case(np.array([0.0, 0.25, 0.75]), 0.0)
        yield np.array(shares(rng, 2)), 0.999
        for size in (3, 4, 5, 6):
            yield np.array(shares(rng, size)), (10 * rng.randrange(100) + 5) / 1000

    @pick.bug
    def not_accumulated(self, probabilities: Array, u: float) -> Any:
        return int(np.argmax(u < probabilities)) if u < probabilities.max() else len(probabilities) - 1

    @pick.bug
    def edge_goes_below(self, probabilities: Array, u: float) -> Any:
        return np.searchsorted(np.cumsum(probabilities), u)

    @pick.bug
    def most_probable(self, probabilities: Array, u: float) -> Any:
        return probabilities.argmax()

    @function((_EVEN, np.array([[0.9, 0.8], [0.1, 0.3]]), 1000, np.random.default_rng(0)), weight=2)
    def sample_bernoulli(self, prior: Array, theta: Array, n: int, rng: object) -> Any:
        rows = list(product((False, True), repeat=theta.shape[1]))
        chances = [
            ((c, list(map(int, x))), eb.score(prior[c], map(eb.bernoulli_factor, theta[c], x)))
            for c in range(len(prior))
            for x in rows
        ]
        return Sample(chances, n, columns=True)

    @sample_bernoulli.cases
    def bernoulli_models(self, rng: Random) -> Iterator[Arguments]:
        theta = np.vstack([numbers(rng, 0.6, 0.8, 2), numbers(rng, 0.15, 0.3, 2)])
        yield _uneven(rng), theta, DRAWS, np.random.default_rng(rng.getrandbits(32))
        yield (
            np.array(shares(rng, 3, 15)),
            numbers(rng, 0.1, 0.9, 3, 3),
            DRAWS,
            np.random.default_rng(rng.getrandbits(32)),
        )

    @sample_bernoulli.bug
    def classes_uniform(self, prior: Array, theta: Array, n: int, rng: object) -> Any:
        return _binary(np.full(len(prior), 1 / len(prior)), theta, n)

    @sample_bernoulli.bug
    def comparison_reversed(self, prior: Array, theta: Array, n: int, rng: object) -> Any:
        return _binary(prior, 1 - theta, n)

    @sample_bernoulli.bug
    def class_not_used(self, prior: Array, theta: Array, n: int, rng: object) -> Any:
        return _binary(prior, np.tile(prior @ theta, (len(prior), 1)), n)

    @sample_bernoulli.bug
    def one_number_for_all(self, prior: Array, theta: Array, n: int, rng: object) -> Any:
        stretches = [(c, *ends) for c, row in enumerate(theta) for ends in pairwise(sorted({0, *row, 1}))]
        return Sample([((c, 1 * (low < theta[c])), prior[c] * (high - low)) for c, low, high in stretches], n, True)

    @function((_EVEN, np.array([0.0, 5.0]), np.array([1.0, 4.0]), 1000, np.random.default_rng(0)), weight=2)
    def sample_mixture(self, prior: Array, means: Array, variances: Array, n: int, rng: object) -> Any:
        def below(x: float, c: int) -> float:
            return float(x > 0 if np.isinf(x) else eb.approximate(eb.normal_cdf(x, means[c], variances[c])))

        return _binned(prior, means, variances, n, below)

    @sample_mixture.cases
    def mixtures(self, rng: Random) -> Iterator[Arguments]:
        for prior in (_uneven(rng), np.array(shares(rng, 3, 20))):
            means = numbers(rng, -1, 1, len(prior), digits=1) + 8 * np.arange(len(prior))
            variances = np.array(rng.sample([0.04, 0.09, 9.0, 16.0], len(prior)))
            yield prior, means.round(1), variances, DRAWS, np.random.default_rng(rng.getrandbits(32))

    @sample_mixture.bug
    def variance_as_deviation(self, prior: Array, means: Array, variances: Array, n: int, rng: object) -> Any:
        return _binned(prior, means, variances, n, lambda x, c: _below(x, means[c], variances[c] ** 2))

    @sample_mixture.bug
    def mixture_classes_uniform(self, prior: Array, means: Array, variances: Array, n: int, rng: object) -> Any:
        even = np.full(len(prior), 1 / len(prior))
        return _binned(even, means, variances, n, lambda x, c: _below(x, means[c], variances[c]))

    @sample_mixture.bug
    def components_averaged(self, prior: Array, means: Array, variances: Array, n: int, rng: object) -> Any:
        return _binned(prior, means, variances, n, lambda x, c: _below(x, prior @ means, prior**2 @ variances))


def _below(x: float, mean: Any, variance: Any) -> float:
    return NormalDist(mean, variance**0.5).cdf(x)


def _uneven(rng: Random) -> Array:
    first = rng.randint(75, 85)
    return np.array([first / 100, (100 - first) / 100])


def _binary(prior: Array, theta: Array, n: int) -> Sample:
    cells = product(range(len(prior)), product((0, 1), repeat=theta.shape[1]))
    return Sample([((c, x), prior[c] * np.where(x, theta[c], 1 - theta[c]).prod()) for c, x in cells], n, columns=True)


def _binned(prior: Array, means: Array, variances: Array, n: int, below: Any) -> Sample:
    """Each class's values, counted between cuts that stand so many standard deviations from its mean."""
    chances = []
    for c, share in enumerate(prior):
        cuts = (means[c] + variances[c] ** 0.5 * np.array([-2, -1, 0, 1, 2])).round(2).tolist()
        for low, high in pairwise([-inf, *cuts, inf]):
            chances.append(((c, Between(low, high)), share * (below(high, c) - below(low, c))))
    return Sample(chances, n, columns=True)
