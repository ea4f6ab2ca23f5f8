"""Small categorical training tables. Their words, in each language, are in tables.en.j2 and tables.pt.j2."""

from collections.abc import Sequence
from random import Random
from typing import Any

import exactbayes as eb

from .prediction import CLASSES

TABLE_STORIES = ("loan", "delivery", "crop", "churn")
LEVELS = (3, 2, 3, 2)  # how many values each feature has, in every story

# Each feature as the place of its value, and then the class as its place in CLASSES.
Row = tuple[int, ...]


def draw_rows(rng: Random, size: int, features: int) -> tuple[Row, ...]:
    """Rows of two classes of unequal size, each with its own leaning towards some values."""
    smaller = rng.randint(size // 3, (size - 1) // 2)
    rows: list[Row] = []
    for label, count in enumerate(rng.sample((smaller, size - smaller), 2)):
        columns = [
            rng.choices(range(levels), rng.choices((1, 2, 3), k=levels), k=count) for levels in LEVELS[:features]
        ]
        rows += zip(*columns, [label] * count, strict=True)
    rng.shuffle(rows)
    return tuple(rows)


def fit(rows: Sequence[Row], **smoothing: Any) -> eb.NaiveBayes:
    """Naive Bayes on such rows. Columns are named by their place, and classes are 0 and 1."""
    features = len(rows[0]) - 1
    values = {place: range(levels) for place, levels in enumerate((*LEVELS[:features], len(CLASSES)))}
    return eb.NaiveBayes.fit(rows, features, columns=range(features + 1), values=values, **smoothing)
