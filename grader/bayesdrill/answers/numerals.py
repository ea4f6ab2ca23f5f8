"""Keys and other exact values as fractions, and as text for students."""

from fractions import Fraction
from typing import Any

from bayesdrill.answers.digits import leading_digits, localise, write_whole
from bayesdrill.answers.symbolic import amount_of
from bayesdrill.basics.language import Lang
from bayesdrill.basics.numbers import AMBIGUOUS

_MOST_SHORT_PLACES = 10
_PLAIN_MAGNITUDES = range(-4, 9)


def is_infinite(value: Any) -> bool:
    """Asking sympy about a whole expression would start its slow reasoning on assumptions."""
    return bool(value.is_Atom and value.is_infinite)


def as_fraction(value: Any) -> Fraction:
    """A rational exactly, and any other finite real number to 60 digits. Raises ValueError for the rest."""
    if type(value) is Fraction:
        return value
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
    whole, power = leading_digits(number, digits)
    leading = power + digits - 1
    if scientific or leading not in _PLAIN_MAGNITUDES:
        text, exponent = _positional(whole, 1 - digits), f"e{leading}"
    else:
        text, exponent = _positional(whole, power), ""
    if AMBIGUOUS.fullmatch(text):
        return write_decimal(number, lang, digits + 1, scientific=scientific)
    return ("-" if number.numerator < 0 else "") + localise(text, lang) + exponent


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
    terminates = 10**_MOST_SHORT_PLACES % value.denominator == 0
    if terminates:
        return abs(value.numerator) < 10**10
    return abs(value.numerator) < 10**9 and value.denominator <= 10**6
