"""The digits of a fraction: its magnitude, its roundings and its figures, in exact arithmetic."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from bayesdrill.basics.language import Lang
from bayesdrill.basics.numbers import AMBIGUOUS, with_mark

_MOST_DIGITS_TRANSPOSED = 6


def magnitude(value: Fraction) -> int:
    """The power of ten of the leading digit of a number other than 0."""
    top, bottom = value.as_integer_ratio()
    top = abs(top)
    power = (top.bit_length() - bottom.bit_length() + 1) * 30103 // 100_000 + 1  # never too low
    while top < bottom * 10**power if power >= 0 else top * 10**-power < bottom:
        power -= 1
    return power


@lru_cache(maxsize=4096)
def scaled(whole: int, power: int) -> Fraction:
    """whole × 10^power."""
    return Fraction(whole * 10**power) if power >= 0 else Fraction(whole, 10**-power)


def leading_digits(value: Fraction, digits: int) -> tuple[int, int]:
    """The size of a number as whole × 10^power, where whole has just so many digits. Ties go up, as by hand."""
    if digits < 1:
        raise ValueError("A number needs at least one significant digit.")
    power = magnitude(value) - digits + 1
    top, bottom = abs(value.numerator) * 10 ** max(-power, 0), value.denominator * 10 ** max(power, 0)
    whole = (2 * top + bottom) // (2 * bottom)
    return (whole // 10, power + 1) if whole == 10**digits else (whole, power)


def round_significant(value: Fraction, digits: int) -> Fraction:
    """Round to so many significant digits, ties away from zero."""
    if not value:
        return value
    whole, power = leading_digits(value, digits)
    return scaled(whole if value.numerator > 0 else -whole, power)


def _decimal_places(number: Fraction) -> int | None:
    """How many it has. None if it is no short decimal."""
    fitting = (places for places in range(_MOST_DIGITS_TRANSPOSED) if (number * 10**places).denominator == 1)
    return next(fitting, None)


def transpositions(number: Fraction) -> Iterator[Fraction]:
    """A short decimal with each two neighbouring digits exchanged."""
    places = _decimal_places(number)
    if places is None:
        return
    digits = str(int(abs(number) * 10**places)).zfill(places)
    for place in range(min(len(digits), _MOST_DIGITS_TRANSPOSED) - 1):
        changed = digits[:place] + digits[place + 1] + digits[place] + digits[place + 2 :]
        yield Fraction(int(changed), 10**places) * (1 if number > 0 else -1)


def localise(number: str, lang: Lang) -> str:
    """An unsigned number written with a point, in the language's own mark and open to one reading only."""
    if AMBIGUOUS.fullmatch(number):
        number += "0"
    return with_mark(number, lang)


def write_whole(whole: int) -> str:
    """Every digit, also past the 4,300 at which str() gives up."""
    return f"{Decimal(whole):f}"
