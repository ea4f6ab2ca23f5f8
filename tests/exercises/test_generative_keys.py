"""The keys of two-step sampling, against scipy's quantile functions."""

import numpy as np
from pytest import approx
from scipy import stats

from drawn_exercises import drawn


def quantile(probabilities, u):
    return int(stats.rv_discrete(values=(range(3), probabilities)).ppf(float(u)))


def test_two_step_sampling():
    for it in drawn("two-step-sampling"):
        priors, tables = np.array(it.priors, dtype=float), np.array(it.tables, dtype=float)
        classes = [quantile(priors, u) for u in it.for_class]
        values = [quantile(tables[c], v) for c, v in zip(classes, it.for_value, strict=True)]
        assert list(it.classes) == [("first", "second", "third")[c] for c in classes]
        assert list(it.categories) == [("one", "two", "three")[value] for value in values]
        for c, z, measured in zip(classes, it.normals, it.measurements, strict=True):
            assert stats.norm.cdf(float(measured), it.means[c], it.deviations[c]) == approx(stats.norm.cdf(float(z)))
        assert float(it.joint) == approx(priors[classes[0]] * tables[classes[0], values[0]])
        assert np.array(it.long_run, dtype=float) == approx(priors @ tables)
