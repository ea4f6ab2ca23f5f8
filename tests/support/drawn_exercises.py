"""Variants of a built-in exercise, for tests that recompute its keys."""

from random import Random

import numpy as np

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe


def drawn_with(exercise, seed, **options):
    return Recipe(find(exercise), options).draw(Random(seed), "en").exercise


def drawn(exercise, seeds=15, **options):
    return [drawn_with(exercise, seed, **options) for seed in range(seeds)]


def floats(values):
    return np.array(values, dtype=float)
