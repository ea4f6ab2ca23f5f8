"""What a function is expected to return, and whether some plain data fits that."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from msgspec import Struct

RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-9
FALSE_ALARM_CHANCE = 1e-9  # of one case, so that even a thousand stay under one in a million


class AnyOf(Struct, frozen=True):
    """Any one of these, such as either side of a tie."""

    options: Any


class Between(Struct, frozen=True):
    """A number from `low` up to `high`."""

    low: Any
    high: Any


class Raises(Struct, frozen=True):
    """An exception of this class, or of a subclass."""

    name: str


class Sample(Struct, frozen=True):
    """`size` independent draws from `chances`, which pairs each possible outcome with its probability.

    They come as a list of outcomes or, with `columns`, as one list for each place in an outcome, like `(y, X)`.
    """

    chances: Any
    size: int
    columns: bool = False


def as_pattern(value: Any) -> Any:
    """An author's answer, with exact numbers as floats and every sequence as a list."""
    if isinstance(value, Raises) or value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, AnyOf):
        options = as_pattern(value.options)
        return options[0] if len(options) == 1 else AnyOf(options)
    if isinstance(value, Between):
        return Between(as_pattern(value.low), as_pattern(value.high))
    if isinstance(value, Sample):
        return Sample(as_pattern(value.chances), value.size, value.columns)
    if hasattr(value, "tolist"):
        return as_pattern(value.tolist())
    if isinstance(value, Mapping):
        return {key.item() if hasattr(key, "item") else key: as_pattern(inner) for key, inner in value.items()}
    if isinstance(value, Iterable):
        return [as_pattern(item) for item in (sorted(value, key=repr) if isinstance(value, set) else value)]
    from exactbayes import approximate

    return value.p / value.q if getattr(value, "is_Rational", False) else float(approximate(value))


def fits(pattern: Any, got: Any) -> bool:
    """Numbers need only be close. A needless dimension of length one, as `keepdims` leaves, is forgiven."""
    if type(pattern) in (int, float, str) and pattern == got:
        return True
    if isinstance(pattern, AnyOf):
        return any(fits(option, got) for option in pattern.options)
    if isinstance(pattern, Sample):
        return sample_misfit(pattern, got) is None
    if isinstance(pattern, list) and isinstance(got, list) and len(pattern) == len(got):
        return all(map(fits, pattern, got))
    if isinstance(got, list):
        return len(got) == 1 and fits(pattern, got[0])
    if isinstance(pattern, dict):
        same_keys = isinstance(got, dict) and pattern.keys() == got.keys()
        return same_keys and all(fits(inner, got[key]) for key, inner in pattern.items())
    if isinstance(pattern, Between):
        return isinstance(got, int | float) and bool(pattern.low <= got < pattern.high)
    if isinstance(pattern, int | float) and isinstance(got, int | float):
        try:
            close = math.isclose(pattern, got, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
            return close or (math.isnan(pattern) and math.isnan(got))
        except OverflowError:
            return False
    return bool(pattern == got)


class SampleMisfit(Struct, frozen=True):
    """An outcome that came up too often or too seldom. Without one, the sample's size or form is wrong."""

    outcome: Any = None
    count: int = 0
    chance: float | None = None


def sample_misfit(sample: Sample, got: Any) -> SampleMisfit | None:
    """None unless a right sampler would stray this far with less than `FALSE_ALARM_CHANCE`.

    By Chernoff's bound, a count strays to the share f on one side with a chance below exp(-n KL(f, p)), at any n.
    """
    if sample.columns:
        if not (isinstance(got, list) and all(isinstance(each, list) and len(each) == sample.size for each in got)):
            return SampleMisfit()
        got = [list(row) for row in zip(*got, strict=True)]
    if not isinstance(got, list) or len(got) != sample.size:
        return SampleMisfit()
    texts = list(map(repr, got))
    drawn, tally = dict(zip(texts, got, strict=True)), Counter(texts)
    counts = [0] * len(sample.chances)
    place: int | None = 0
    for text in sorted(tally):  # so that neighbours mostly belong to one outcome
        if not fits(sample.chances[place][0], drawn[text]):
            place = next((at for at, (outcome, _) in enumerate(sample.chances) if fits(outcome, drawn[text])), None)
        if place is None:
            return SampleMisfit(drawn[text], tally[text], 0)
        counts[place] += tally[text]
    surprises = [_surprise(count, sample.size, p) for count, (_, p) in zip(counts, sample.chances, strict=True)]
    worst = surprises.index(max(surprises))
    if surprises[worst] <= math.log(2 * len(counts) / FALSE_ALARM_CHANCE):
        return None
    return SampleMisfit(sample.chances[worst][0], counts[worst], sample.chances[worst][1])


def _surprise(count: int, size: int, chance: float) -> float:
    sides = ((count, chance), (size - count, 1 - chance))
    return sum(n * math.log(n / (size * p)) if p > 0 else math.inf for n, p in sides if n)


def instance(pattern: Any, rng: Random | None = None) -> Any:
    """A value that fits. A sample is drawn with `rng`; without one, it has just the expected counts."""
    if isinstance(pattern, AnyOf):
        return instance(rng.choice(pattern.options) if rng else pattern.options[0], rng)
    if isinstance(pattern, Between):
        return pattern.low if math.isfinite(pattern.low) else pattern.high - 1
    if isinstance(pattern, Sample):
        outcomes, chances = [instance(each) for each, _ in pattern.chances], [p for _, p in pattern.chances]
        if rng:
            rows = rng.choices(outcomes, chances, k=pattern.size)
        else:
            rows = [each for each, p in zip(outcomes, chances, strict=True) for _ in range(math.ceil(p * pattern.size))]
            rows = rows[: pattern.size]
        return [list(column) for column in zip(*rows, strict=True)] if pattern.columns else rows
    if isinstance(pattern, dict):
        return {key: instance(inner, rng) for key, inner in pattern.items()}
    return [instance(inner, rng) for inner in pattern] if isinstance(pattern, list) else pattern
