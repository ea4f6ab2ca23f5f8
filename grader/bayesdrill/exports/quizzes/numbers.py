"""Our rule for decimals, as the intervals that an LMS compares a typed number with. Like an LMS, this uses floats."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from sympy import Rational

from bayesdrill.answers import Kind
from bayesdrill.answers.digits import magnitude, round_significant, scaled
from bayesdrill.answers.numerals import as_fraction, is_infinite
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS, LARGE_COUNT, last_place
from bayesdrill.exports.quizzes.model import Span, Target

LOG_OF_ZERO = -99999  # typed in place of minus infinity
WRITTEN_DIGITS = 10
_SLACK = 2e-9  # keeps an interval's own ends inside it, once it is written with so many digits
_TIE = 1e-12  # a float this near to a tie is one
_VAST = 1e300


def power_of_ten(keys: Sequence[Any], target: Target) -> int:
    """By which power of ten a part's numbers are multiplied, so that the LMS can tell them from their neighbours.

    A list has one power, a multiple of three, which therefore says little of each entry and nothing of their order.
    """
    scalable = [key for key in keys if not (is_infinite(key) or (key.is_Rational and not key.p))]
    if all(target.smallest <= abs(as_typed(key)) < target.largest for key in scalable):
        return 0
    smallest = min(magnitude(size) for size in map(as_fraction, scalable) if size)
    return -3 * ((smallest + 1) // 3)


def as_typed(value: Any, power: int = 0) -> float:
    """What goes in the box for a value."""
    if is_infinite(value):
        return float(LOG_OF_ZERO if value < 0 else -LOG_OF_ZERO)
    try:
        if value.is_Rational and not power:
            return float(value.p / value.q)
        return float(as_fraction(value) * scaled(1, power))
    except OverflowError:
        return _VAST if value > 0 else -_VAST


def accepted(kind: Kind, key: Any, tolerance: Fraction, power: int, places: int | None) -> tuple[Span, ...]:
    """The band around the key, and then each correct rounding that lies outside it."""
    typed = as_typed(key, power)
    if is_infinite(key) or not typed:
        return (Span(typed, typed),)
    if kind.whole:
        if as_typed(key) < LARGE_COUNT:
            return (Span(typed, typed),)
        low, high = _same_leading_digits(as_fraction(key))
        return (Span(float(low * scaled(1, power)), float(high * scaled(1, power))),)

    share, margin = float(tolerance), kind.narrower_margin(key)
    if margin is not None and as_typed(key):
        share = min(share, margin / abs(as_typed(key)))
    reach = abs(typed) * share
    band = _span(typed - reach, typed + reach, places)
    spans = [band]
    for rounding in dict.fromkeys(_roundings_outside(band, typed)):
        if margin is not None:
            unscaled = Rational(repr(rounding)) / scaled(1, power)
            if not kind.accepts(unscaled, key, rounded=True, tolerance=tolerance):
                continue
        spans.append(_span(rounding, rounding, places))
    return tuple(spans)


def is_accepted(value: float, spans: Sequence[Span], places: int | None) -> bool:
    read = value if places is None else round(value, places)
    return any(read in span or value in span for span in spans)


def rounded(value: float, digits: int, tie: float = _TIE) -> float:
    """Ties go up, as by hand, unless `tie` is negative."""
    return float(f"{value * (1 + tie):.{digits}g}")


def reach_of_mistake(kind: Kind, value: float, tolerance: Fraction, spans: Sequence[Span]) -> float:
    """How far from a mistake's value its feedback is still given. It stops short of all that is accepted."""
    if kind.whole and abs(value) < LARGE_COUNT and value.is_integer():
        return 0
    reach = 1.001 * max(float(tolerance) * abs(value), abs(rounded(value, FEWEST_DIGITS) - value))
    return min(reach, *(0.99 * max(span.low - value, value - span.high) for span in spans))


def _same_leading_digits(count: Fraction) -> tuple[Fraction, Fraction]:
    """The whole numbers that share a count's first three digits, once rounded. A tie may go either way."""
    low, high = (round_significant(near, ASKED_DIGITS) for near in (count - Fraction(1, 2), count))
    return low - last_place(low - 1, ASKED_DIGITS) / 2, high + last_place(high, ASKED_DIGITS) / 2 - 1


def _roundings_outside(band: Span, key: float) -> Iterator[float]:
    for digits in range(FEWEST_DIGITS, WRITTEN_DIGITS):
        either_way = (rounded(key, digits, _TIE), rounded(key, digits, -_TIE))
        outside = [rounding for rounding in either_way if rounding not in band]
        if not outside:
            return  # more digits only come nearer
        yield from outside


def _span(low: float, high: float, places: int | None) -> Span:
    if low != high or rounded(low, WRITTEN_DIGITS, 0) != low:
        low, high = low - _SLACK * abs(low), high + _SLACK * abs(high)
    if places is not None:  # an accepted number must stay so when the LMS has rounded it
        low, high = min(low, round(low, places)), max(high, round(high, places))
    return Span(low, high)
