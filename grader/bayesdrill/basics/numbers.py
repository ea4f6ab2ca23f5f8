"""Plain numbers as people write them in either language: 1.5, 1,5, 1.234,50, 2e-3.

Cells, points and marks are read here, and every number gets its decimal mark here. A student's answer is an
expression, whose grammar is in `answers/`.
"""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from bayesdrill.basics.language import Lang

DecimalMark = Literal[".", ","]

# One to three digits, a mark and three digits: a decimal to some readers, thousands to others.
AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")

_MOST_CHARACTERS = 60


def _grammar(mark: DecimalMark, between_thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{between_thousands}\s'’]\d{{3}})+"
    omitted = rf"(?=[{mark}]\d)"  # as in .5
    return re.compile(
        rf"(?P<sign>[+-]?)(?P<whole>\d+|{grouped}|{omitted})"
        rf"(?:[{mark}](?P<places>\d*))?(?P<exponent>[eE][+-]?\d{{1,3}})?"
    )


_GRAMMARS: dict[DecimalMark, re.Pattern[str]] = {".": _grammar(".", ","), ",": _grammar(",", ".")}


class NumberError(ValueError):
    """A text that cannot be read as one number. The message quotes it and says why."""

    def __init__(self, text: str, reason: str) -> None:
        super().__init__(f"{text!r} {reason}")
        self.text = text


class AmbiguousNumberError(NumberError):
    """A text such as 1.234, where nothing says which the decimal mark is."""


def decimal_mark(convention: Lang | DecimalMark) -> DecimalMark:
    """A language's decimal mark. A mark stands for itself."""
    return "," if convention in ("pt", ",") else "."


def readings(text: str) -> dict[DecimalMark, Decimal]:
    """What a text means under each decimal mark that it can have: none if it is no number.

    >>> readings("1.234")
    {'.': Decimal('1.234'), ',': Decimal('1234')}
    >>> readings("1,5")
    {',': Decimal('1.5')}
    """
    text = text.strip().replace("−", "-")
    if len(text) > _MOST_CHARACTERS:
        return {}
    meanings = {}
    for mark, grammar in _GRAMMARS.items():
        if found := grammar.fullmatch(text):
            sign, whole, places, exponent = found.groups("")
            digits = "".join(filter(str.isdigit, whole))
            meanings[mark] = Decimal(f"{sign}{digits}.{places}{exponent}")
    return meanings


def mark_shown(text: str) -> DecimalMark | None:
    """The decimal mark that a number proves its writer to use: 1,5 and 1.234,5 show a comma; 12 and 1.234, nothing."""
    marks = list(readings(text))
    return marks[0] if len(marks) == 1 else None


def read_number(text: str, convention: Lang | DecimalMark | None = None, *, small: bool = False) -> Fraction:
    """A number with either decimal mark. Raises NumberError.

    Only a text such as 1.234 has two readings. It is a decimal if the number is known to be `small`, as a share or a
    part's points are. Otherwise the language or decimal mark decides, and with neither it is refused.

    >>> read_number("1,5", "en"), read_number("1.234", "pt"), read_number("1.250", small=True)
    (Fraction(3, 2), Fraction(1234, 1), Fraction(5, 4))
    """
    meanings = readings(text)
    if not meanings:
        raise NumberError(text, "is not a number")
    values = sorted(set(meanings.values()), key=abs)
    if len(values) == 1 or small:
        return Fraction(values[0])
    if convention is None:
        raise AmbiguousNumberError(text, f"could be {float(values[0]):g} or {float(values[1]):g}")
    return Fraction(meanings[decimal_mark(convention)])


def with_mark(figures: str, convention: Lang | DecimalMark) -> str:
    """A number that Python has formatted, with the language's decimal mark for its point."""
    return figures.replace(".", decimal_mark(convention))


def write_number(value: Fraction | float, convention: Lang | DecimalMark, *, places: int = 2, pad: bool = False) -> str:
    """A number rounded to so many decimal places. Zeros at the end are dropped, unless it is to be `pad`ded.

    >>> write_number(Fraction(5, 2), "pt"), write_number(7, ".", pad=True)
    ('2,5', '7.00')
    """
    near = Decimal(round(Fraction(value) * 10**places)).scaleb(-places)
    figures = f"{near:.{places}f}"
    if places and not pad:
        figures = figures.rstrip("0").removesuffix(".")
    return with_mark(figures, convention)
