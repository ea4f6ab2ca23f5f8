"""Rounding and writing numbers, in exact arithmetic."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from bayesdrill.basics.language import Lang
from bayesdrill.basics.numbers import AMBIGUOUS, with_mark

_MOST_SHORT_PLACES = 10
_PLAIN_MAGNITUDES = range(-4, 9)


def is_infinite(value: Any) -> bool:
    """Asking sympy about a whole expression would start its slow reasoning on assumptions."""
    return bool(value.is_Atom and value.is_infinite)


def as_fraction(value: Any) -> Fraction:
    """A rational exactly, and any other finite real number to 60 digits. Raises ValueError for the rest."""
    if isinstance(value, Fraction):
        return value
    if getattr(value, "is_Rational", False):
        return Fraction(value.p, value.q)
    from bayesdrill.answers.symbolic import amount_of  # which needs this module

    amount = amount_of(value)
    if amount.infinite:
        raise ValueError(f"{value} is not a finite number.")
    return amount.size


def as_float(value: Any) -> float | None:
    """For statistics and quick looks, never for a verdict. None when no float is near it."""
    try:
        return value.p / value.q if value.is_Rational else float(as_fraction(value))
    except (ValueError, OverflowError):
        return None


def magnitude(value: Fraction) -> int:
    """The power of ten of the leading digit of a number other than 0."""
    top, bottom = abs(value.numerator), value.denominator
    power = (top.bit_length() - bottom.bit_length() + 1) * 30103 // 100_000 + 1  # never too low
    while top < bottom * 10**power if power >= 0 else top * 10**-power < bottom:
        power -= 1
    return power


def scaled(whole: int, power: int) -> Fraction:
    """whole × 10^power."""
    return Fraction(whole * 10**power) if power >= 0 else Fraction(whole, 10**-power)


def _leading_digits(value: Fraction, digits: int) -> tuple[int, int]:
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
    whole, power = _leading_digits(value, digits)
    return scaled(whole if value.numerator > 0 else -whole, power)


def localise(number: str, lang: Lang) -> str:
    """An unsigned number written with a point, in the language's own mark and open to one reading only."""
    if AMBIGUOUS.fullmatch(number):
        number += "0"
    return with_mark(number, lang)


def _positional(whole: int, power: int) -> str:
    if power >= 0:
        return str(whole) + "0" * power
    figures = str(whole).rjust(1 - power, "0")
    return f"{figures[:power]}.{figures[power:]}"


def write_decimal(value: Any, lang: Lang, digits: int, *, scientific: bool = False) -> str:
    """So many significant digits, with one more where `d.ddd` would be ambiguous; `1.23e-7` when tiny or huge."""
    number = as_fraction(value)
    if not number:
        return "0"
    whole, power = _leading_digits(number, digits)
    leading = power + digits - 1
    if scientific or leading not in _PLAIN_MAGNITUDES:
        text, exponent = _positional(whole, 1 - digits), f"e{leading}"
    else:
        text, exponent = _positional(whole, power), ""
    if AMBIGUOUS.fullmatch(text):
        return write_decimal(number, lang, digits + 1, scientific=scientific)
    return ("-" if number.numerator < 0 else "") + localise(text, lang) + exponent


def write_whole(whole: int) -> str:
    """Every digit, also past the 4,300 at which str() gives up."""
    return f"{Decimal(whole):f}"


def write_exact(value: Any, lang: Lang) -> str:
    """A rational as a whole number, a short terminating decimal, or else a/b."""
    number = as_fraction(value)
    top, bottom = number.numerator, number.denominator
    if bottom == 1:
        return write_whole(top)
    if 10**_MOST_SHORT_PLACES % bottom:
        return f"{write_whole(top)}/{write_whole(bottom)}"
    whole, rest = divmod(abs(top), bottom)
    places = f"{rest * 10**_MOST_SHORT_PLACES // bottom:0{_MOST_SHORT_PLACES}}".rstrip("0")
    return ("-" if top < 0 else "") + localise(f"{write_whole(whole)}.{places}", lang)


def is_modest(value: Fraction) -> bool:
    """Whether a person would rather see this rational in full than rounded."""
    if value.denominator == 1:
        return abs(value.numerator) < 10**20
    terminates = not 10**_MOST_SHORT_PLACES % value.denominator
    return abs(value.numerator) < 10**10 if terminates else abs(value.numerator) < 10**9 and value.denominator <= 10**6
