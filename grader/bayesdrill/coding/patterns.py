"""What a function is expected to return, and whether some plain data fits that."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-9
FALSE_ALARM_CHANCE = 1e-9  # of one case, so that even a thousand stay under one in a million


@dataclass(frozen=True)
class AnyOf:
    """Any one of these, such as either side of a tie."""

    options: Any


@dataclass(frozen=True)
class Between:
    """A number from `low` up to `high`."""

    low: Any
    high: Any


@dataclass(frozen=True)
class Raises:
    """An exception of this class, or of a subclass."""

    name: str


@dataclass(frozen=True)
class Sample:
    """`size` independent draws from `chances`, which pairs each possible outcome with its probability.

    They come as a list of outcomes or, with `columns`, as one list for each place in an outcome, like `(y, X)`.
    """

    chances: Any
    size: int
    columns: bool = False


def as_pattern(value: Any) -> Any:
    """An author's answer, with exact numbers as floats and every sequence as a list."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    match value:
        case Raises():
            return value
        case AnyOf():
            options = as_pattern(value.options)
            return options[0] if len(options) == 1 else AnyOf(options)
        case Between():
            return Between(low=as_pattern(value.low), high=as_pattern(value.high))
        case Sample():
            return Sample(chances=as_pattern(value.chances), size=value.size, columns=value.columns)
    return _as_plain_data(value)


def _as_plain_data(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return as_pattern(value.tolist())
    if isinstance(value, Mapping):
        return {_as_key(key): as_pattern(inner) for key, inner in value.items()}
    if isinstance(value, set):
        return as_pattern(sorted(value, key=repr))
    if isinstance(value, Iterable):
        return [as_pattern(item) for item in value]
    if getattr(value, "is_Rational", False):
        return value.p / value.q
    from exactbayes import approximate

    return float(approximate(value))


def _as_key(key: Any) -> Any:
    return key.item() if hasattr(key, "item") else key


def fits(pattern: Any, got: Any) -> bool:
    """Whether a program's value is one that the pattern stands for. Numbers need only be close."""
    if type(pattern) in (int, float, str) and pattern == got:
        return True
    if isinstance(pattern, AnyOf):
        return any(fits(option, got) for option in pattern.options)
    if isinstance(pattern, Sample):
        return sample_misfit(pattern, got) is None
    if isinstance(got, list):
        return _list_fits(pattern, got)
    if isinstance(pattern, dict):
        return _dict_fits(pattern, got)
    if isinstance(got, int | float):
        return _number_fits(pattern, got)
    return bool(pattern == got)


def _list_fits(pattern: Any, got: list[Any]) -> bool:
    if isinstance(pattern, list) and len(pattern) == len(got):
        return all(map(fits, pattern, got))
    # A needless dimension of length one, as `keepdims` leaves, is forgiven.
    return len(got) == 1 and fits(pattern, got[0])


def _dict_fits(pattern: dict[Any, Any], got: Any) -> bool:
    if not isinstance(got, dict) or pattern.keys() != got.keys():
        return False
    return all(fits(inner, got[key]) for key, inner in pattern.items())


def _number_fits(pattern: Any, got: float) -> bool:
    if isinstance(pattern, Between):
        return bool(pattern.low <= got < pattern.high)
    if not isinstance(pattern, int | float):
        return False
    try:
        close = math.isclose(pattern, got, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
        return close or (math.isnan(pattern) and math.isnan(got))
    except OverflowError:  # a whole number too large for a float
        return False


@dataclass(frozen=True)
class SampleMisfit:
    """An outcome that came up too often or too seldom. Without one, the sample's size or form is wrong."""

    outcome: Any = None
    count: int = 0
    chance: float | None = None


def sample_misfit(sample: Sample, got: Any) -> SampleMisfit | None:
    """None unless a right sampler would stray this far with less than `FALSE_ALARM_CHANCE`.

    By Chernoff's bound, a count strays to the share f on one side with a chance below exp(-n KL(f, p)), at any n.
    """
    draws = _draws_in(got, sample)
    if draws is None:
        return SampleMisfit()
    outcomes = [outcome for outcome, _ in sample.chances]
    chances = [chance for _, chance in sample.chances]
    counts = [0] * len(outcomes)
    likeliest = 0
    for draw, count in _tally(draws):
        place = _place_of(draw, outcomes, likeliest)
        if place is None:
            return SampleMisfit(outcome=draw, count=count, chance=0)
        counts[place] += count
        likeliest = place

    surprises = [_surprise(count, sample.size, chance) for count, chance in zip(counts, chances, strict=True)]
    worst = surprises.index(max(surprises))
    if surprises[worst] <= math.log(2 * len(counts) / FALSE_ALARM_CHANCE):
        return None
    return SampleMisfit(outcome=outcomes[worst], count=counts[worst], chance=chances[worst])


def _draws_in(got: Any, sample: Sample) -> list[Any] | None:
    """The outcomes that were drawn, or None if their number or form is not the sample's."""
    if not isinstance(got, list):
        return None
    if sample.columns:
        if not all(isinstance(column, list) and len(column) == sample.size for column in got):
            return None
        got = [list(row) for row in zip(*got, strict=True)]
    return got if len(got) == sample.size else None


def _tally(draws: list[Any]) -> list[tuple[Any, int]]:
    """Each different draw with its count, sorted so that neighbours mostly belong to one outcome."""
    texts = list(map(repr, draws))  # lists cannot be hashed
    draw_written_as = dict(zip(texts, draws, strict=True))
    return [(draw_written_as[text], count) for text, count in sorted(Counter(texts).items())]


def _place_of(draw: Any, outcomes: list[Any], likeliest: int) -> int | None:
    if fits(outcomes[likeliest], draw):
        return likeliest
    return next((place for place, outcome in enumerate(outcomes) if fits(outcome, draw)), None)


def _surprise(count: int, size: int, chance: float) -> float:
    """n KL(f, p), for the share f = count / size."""
    total = 0.0
    for seen, probability in ((count, chance), (size - count, 1 - chance)):
        if seen:
            total += seen * math.log(seen / (size * probability)) if probability > 0 else math.inf
    return total


def instance(pattern: Any, rng: Random | None = None) -> Any:
    """A value that fits. A sample is drawn with `rng`; without one, it has just the expected counts."""
    match pattern:
        case AnyOf():
            return instance(rng.choice(pattern.options) if rng else pattern.options[0], rng)
        case Between():
            return pattern.low if math.isfinite(pattern.low) else pattern.high - 1
        case Sample():
            return _sample_instance(pattern, rng)
        case dict():
            return {key: instance(inner, rng) for key, inner in pattern.items()}
        case list():
            return [instance(inner, rng) for inner in pattern]
    return pattern


def _sample_instance(sample: Sample, rng: Random | None) -> list[Any]:
    outcomes = [instance(outcome) for outcome, _ in sample.chances]
    chances = [chance for _, chance in sample.chances]
    if rng:
        draws = rng.choices(outcomes, chances, k=sample.size)
    else:
        draws = []
        for outcome, chance in zip(outcomes, chances, strict=True):
            draws += [outcome] * math.ceil(chance * sample.size)
        del draws[sample.size :]
    if sample.columns:
        return [list(column) for column in zip(*draws, strict=True)]
    return draws
