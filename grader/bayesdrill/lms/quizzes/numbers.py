"""Our rule for decimals, as the intervals that an LMS compares a typed number with."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import Any

from sympy import Rational

from bayesdrill.answers import Count, Kind, LogScore, Probability, precision
from bayesdrill.answers.numerals import as_fraction, is_infinite, magnitude, round_significant, scaled
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS, LARGE_COUNT, last_place
from bayesdrill.lms.quizzes.model import Span, Target

LOG_OF_ZERO = -99999  # typed in place of minus infinity
WRITTEN_DIGITS = 10
_SLACK = 1e-9  # keeps an interval's own ends inside it, once they are written as floats of so many digits
_FLOAT_MAGNITUDE = 300


def power_of_ten(keys: Sequence[Any], target: Target) -> int:
    """By which power of ten a part's numbers are multiplied, so that the LMS can tell them from their neighbours.

    A list has one power, a multiple of three, which therefore says little of each entry and nothing of their order.
    """
    sizes = [abs(as_fraction(key)) for key in keys if not is_infinite(key) and key != 0]
    if not sizes or target.smallest <= min(sizes) <= max(sizes) < target.largest:
        return 0
    return -3 * ((magnitude(min(sizes)) + 1) // 3)


def as_typed(value: Any, power: int) -> float:
    """What goes in the box for a value."""
    if is_infinite(value):
        return float(LOG_OF_ZERO if value < 0 else -LOG_OF_ZERO)
    size = as_fraction(value) * scaled(1, power) if power else as_fraction(value)
    return float(max(-(10**_FLOAT_MAGNITUDE), min(size, 10**_FLOAT_MAGNITUDE)))


@lru_cache(maxsize=4096)
def accepted(kind: Kind, key: Any, tolerance: Fraction, power: int, places: int | None) -> tuple[Span, ...]:
    """The band around the key, and then each correct rounding that lies outside it."""
    if is_infinite(key):
        return (Span(LOG_OF_ZERO, LOG_OF_ZERO),)
    size, scale = as_fraction(key), scaled(1, power)
    low, high = _band(kind, size, tolerance)
    roundings = [
        (rounding, rounding)
        for rounding in dict.fromkeys(_roundings_outside(size, low, high))
        if not isinstance(kind, Count) and kind.accepts(Rational(rounding), key, rounded=True, tolerance=tolerance)
    ]
    return tuple(_span(start * scale, end * scale, places) for start, end in ((low, high), *roundings))


def is_accepted(value: float, spans: Sequence[Span], places: int | None) -> bool:
    read = value if places is None else round(value, places)
    return any(read in span or value in span for span in spans)


def rounded(value: float, digits: int) -> float:
    """Ties go up, as by hand."""
    return float(f"{value * (1 + 1e-12):.{digits}g}")


def reach_of_mistake(kind: Kind, value: float, tolerance: Fraction, spans: Sequence[Span]) -> float:
    """How far from a mistake's value its feedback is still given. It stops short of all that is accepted."""
    if isinstance(kind, Count) and abs(value) < LARGE_COUNT and value.is_integer():
        return 0
    reach = 1.001 * max(float(tolerance) * abs(value), abs(rounded(value, FEWEST_DIGITS) - value))
    return min(reach, *(0.99 * max(span.low - value, value - span.high) for span in spans))


def _band(kind: Kind, key: Fraction, tolerance: Fraction) -> tuple[Fraction, Fraction]:
    if isinstance(kind, Count):
        return _same_leading_digits(key) if key >= LARGE_COUNT else (key, key)
    reach = tolerance * abs(key)
    if isinstance(kind, Probability) and key > precision.NEAR_ONE:
        reach = Fraction(0) if key == 1 else min(reach, precision.NEAR_ONE_MARGIN)
    elif isinstance(kind, LogScore):
        reach = min(reach, precision.LOG_MARGIN)
    return key - reach, key + reach


def _same_leading_digits(count: Fraction) -> tuple[Fraction, Fraction]:
    """The whole numbers that share a count's first three digits, once rounded."""
    place = last_place(count, ASKED_DIGITS)
    low, high = min(_roundings(count, place)), round_significant(count, ASKED_DIGITS)
    return low - last_place(low - 1, ASKED_DIGITS) / 2, high + last_place(high, ASKED_DIGITS) / 2 - 1


def _roundings(key: Fraction, place: Fraction) -> set[Fraction]:
    """The nearest multiple of `place`, or both in a tie."""
    steps, half = key / place, Fraction(1, 2)
    return {ceil(steps - half) * place, floor(steps + half) * place}


def _roundings_outside(key: Fraction, low: Fraction, high: Fraction) -> Iterator[Fraction]:
    for digits in range(FEWEST_DIGITS, WRITTEN_DIGITS) if key else ():
        place = last_place(key, digits)
        if place <= 2 * (high - key) or not key % place:
            return
        yield from sorted(rounding for rounding in _roundings(key, place) if not low <= rounding <= high)


def _span(start: Fraction, end: Fraction, places: int | None) -> Span:
    low, high = float(start), float(end)
    if low != high or float(f"{low:.{WRITTEN_DIGITS}g}") != low:
        low, high = low - _SLACK * abs(low), high + _SLACK * abs(high)
    if places is not None:  # an accepted number must stay so when the LMS has rounded it
        low, high = min(low, round(low, places)), max(high, round(high, places))
    return Span(low, high)
