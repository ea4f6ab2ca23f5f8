import math
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from bayesdrill.coding.patterns import (
    FALSE_ALARM_CHANCE,
    AnyOf,
    Between,
    Sample,
    fits,
    instance,
)
from bayesdrill.coding.sandbox.jobs import Opaque
from bayesdrill.coding.showing import as_source, wrapped
from bayesdrill.coding.values import pack, unpack


@pytest.mark.parametrize(
    ("pattern", "got"),
    [
        (0.3, 0.1 + 0.2),
        (0.3, float(np.float32(0.3))),
        (0.0, 1e-12),
        (3, 3.0),
        (0.5, [0.5]),
        ([0.25, 0.75], [[0.25, 0.75]]),
        ([0.25, 0.75], [[0.25], [0.75]]),
        ([AnyOf([0, 1]), 1], [1, 1]),
        ({"a": 1.0, "b": 0.0}, {"b": 0, "a": 1}),
    ],
)
def test_a_sound_answer_fits(pattern, got):
    assert fits(pattern, got)


@pytest.mark.parametrize(
    ("pattern", "got"),
    [
        (0.3, 0.3001),
        (0.3, math.nan),
        (0.3, "0.3"),
        (0.3, None),
        (0.3, 10**400),
        (0.3, Opaque("Anything")),
        ([0.5, 0.5], 0.5),
        ([0.5, 0.5], [0.5]),
        ([0.5, 0.5], []),
        ([[1, 2], [3, 4]], [1, 2, 3, 4]),
        ({"a": 1.0}, {"a": 1.0, "b": 0.0}),
        (Between(0, 1), 1),
        (Sample([[0, 0.5], [1, 0.5]], 4), [0, 1]),
        (Sample([[0, 0.5], [1, 0.5]], 2), [0, 2]),
        (Sample([[[0, 0], 1]], 2, True), [[0, 0], [0]]),
    ],
)
def test_an_unsound_one_does_not(pattern, got):
    assert not fits(pattern, got)


@pytest.mark.parametrize(("size", "chance"), [(20, 0.5), (200, 0.001), (200, 0.3), (400, 0.97)])
def test_a_right_sampler_is_refused_less_often_than_promised(size, chance):
    sample = Sample([[1, chance], [0, 1 - chance]], size)
    refused = [ones for ones in range(size + 1) if not fits(sample, [1] * ones + [0] * (size - ones))]
    assert binom.pmf(refused, size, chance).sum() < FALSE_ALARM_CHANCE
    assert refused or size == 20


def test_a_biased_sampler_is_caught():
    right, biased = (Sample([[1, p], [0, 1 - p]], 3000) for p in (0.5, 0.6))
    assert all(fits(right, instance(right, Random(seed))) for seed in range(20))
    assert not any(fits(right, instance(biased, Random(seed))) for seed in range(20))


leaves = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5)
values = st.recursive(
    leaves
    | st.builds(lambda item, n, tail: [item] * n + tail, leaves, st.integers(0, 20), st.lists(leaves, max_size=2)),
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner) | st.dictionaries(st.tuples(leaves), inner, max_size=2)
    ),
    max_leaves=8,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(values)
def test_arguments_survive_storage_and_can_be_pasted(value):
    assert repr(unpack(pack(value))) == repr(value)
    assert eval(wrapped(as_source(value)), {"np": np}) == value
