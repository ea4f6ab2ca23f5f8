"""Variants of a built-in exercise, for tests that recompute its keys."""

from random import Random

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe


def drawn(exercise, seeds=15, **options):
    recipe = Recipe(find(exercise), options)
    return [recipe.draw(Random(seed), "en").exercise for seed in range(seeds)]
