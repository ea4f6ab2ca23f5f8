"""How easily an answer fits a value by chance. These rough odds decide how much agreement an explanation needs."""

from fractions import Fraction
from typing import Any

from bayesdrill.answers import Kind, Label
from bayesdrill.answers.digits import round_significant
from bayesdrill.answers.numerals import as_fraction, is_infinite
from bayesdrill.answers.precision import ASKED_DIGITS, last_place, within
from bayesdrill.marking.work import Entry

_RAREST = 1e-4  # for one entry, however many digits agree
_ONE_SET_OR_PATTERN = 1 / 8
_STRAY_ROUNDING = Fraction(1, 2000)  # what rounding a step that was not asked for may leave in a long decimal


def chance_of_value(kind: Kind, value: Any) -> float:
    """How often work on other numbers gives just this value. Everyone meets 1/2 and 3; few meet 405/2387."""
    if isinstance(kind, Label):
        return 1 / len(kind.options)
    if not kind.numeric:
        return 1 if kind.symbolic else _ONE_SET_OR_PATTERN
    if is_infinite(value):
        return 1
    number = as_fraction(value)
    return max(1 / max(abs(number.numerator), number.denominator), _RAREST)


def chance_of_fit(kind: Kind, entry: Entry, value: Any) -> float:
    """How often an unrelated answer of about this size comes as near to `value` as this entry does."""
    exactly = chance_of_value(kind, value)
    if not kind.numeric or is_infinite(value) or is_infinite(entry.typed):
        return exactly
    typed, number = as_fraction(entry.typed), as_fraction(value)
    if not (typed and number):
        return exactly
    window = 2 * abs(typed - number)
    if entry.reading.rounded:
        window = max(window, last_place(typed, max(_digits_in(typed), ASKED_DIGITS)))
    return min(max(float(window / abs(number)), exactly), 1)


def fits_closely(kind: Kind, entry: Entry, value: Any, fewest_digits: int = ASKED_DIGITS) -> bool:
    """Whether an entry that would be accepted for `value` is that very value, and does not merely lie near it."""
    if not kind.numeric or is_infinite(value) or is_infinite(entry.typed):
        return True
    typed, number = as_fraction(entry.typed), as_fraction(value)
    if not number or within(typed, number, _STRAY_ROUNDING):
        return True
    return any(2 * abs(typed - number) <= last_place(number, digits) for digits in _digits_meant(typed, fewest_digits))


def _digits_meant(typed: Fraction, fewest: int) -> list[int]:
    """To how many digits a number may have been rounded: 0.3 may stand for 0.300, and 3/7 is no rounding."""
    digits = _digits_in(typed)
    return [max(digits, fewest)] if digits <= 2 * ASKED_DIGITS else []


def _digits_in(number: Fraction) -> int:
    """Its significant digits, counted no further than people type them."""
    digits = 1
    while digits <= 2 * ASKED_DIGITS and round_significant(number, digits) != number:
        digits += 1
    return digits
