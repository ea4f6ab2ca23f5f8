"""The keys of the exercises that count parameters, against the sizes of real arrays."""

import numpy as np
import pytest

from drawn_exercises import drawn


def free(*shape):
    """The entries of a table whose last axis adds up to 1."""
    return np.empty(shape)[..., :-1].size


def evaluated(formula, **values):
    return formula.subs({symbol: values[symbol.name] for symbol in formula.free_symbols})


def gaussian(dimensions):
    return dimensions + len(np.triu_indices(dimensions)[0])


@pytest.mark.parametrize("priors", [True, False])
def test_parameter_count(priors):
    for it in drawn("parameter-count", priors=priors):
        k, d, for_priors = it.classes, it.binary, priors * free(it.classes)
        assert (it.one_table, it.full) == (free(2**d), free(k, 2**d) + for_priors)
        assert it.naive == free(k, d, 2) + for_priors == evaluated(it.formula, K=k, d=d)
        new = sum(free(k, size) for size in it.sizes) + np.empty((k, it.gaussian, 2)).size
        assert (k * it.added, it.mixed) == (new, free(k, d, 2) + new + for_priors)


@pytest.mark.parametrize("priors", [True, False])
def test_gaussian_model_size(priors):
    for it in drawn("gaussian-model-size", seeds=40, priors=priors):
        k, d, for_priors = it.classes, it.dimensions, priors * free(it.classes)
        assert it.matrix + d == gaussian(d) == evaluated(it.formula, d=d)
        assert it.full == k * gaussian(d) + for_priors
        assert it.shared == gaussian(d) + (k - 1) * d + for_priors
        assert it.diagonal == 2 * k * d + for_priors
        assert it.affordable == max(m for m in range(60) if k * gaussian(m) + for_priors <= it.budget)
        assert 2 <= it.affordable < d
