"""Decimal marks and thousands: what one typed number means."""

import re
from enum import Enum, auto
from fractions import Fraction

from bayesdrill.answers.causes import TooLargeError, UnreadableError
from bayesdrill.answers.digits import localise, scaled
from bayesdrill.answers.expressions import Numeral
from bayesdrill.answers.limits import MOST_CHARACTERS, MOST_DIGITS
from bayesdrill.basics.language import Lang
from bayesdrill.basics.numbers import AMBIGUOUS, decimal_mark

_ONE_MARK = re.compile(r"(?P<whole>[0-9]*)(?:[.,](?P<places>[0-9]*|[0-9]{3}(?: [0-9]{3})*(?: [0-9]{1,3})))?")
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[., ])[0-9]{3}(?:(?P=mark)[0-9]{3})*)(?:(?!(?P=mark))[.,](?P<places>[0-9]+))?"
)

FOR_PAGES = {"numerals": (_ONE_MARK, _GROUPED), "ambiguous": AMBIGUOUS}


class Marks(Enum):
    """How to take the one ambiguous shape, d.ddd."""

    DECIMAL = auto()
    THOUSANDS = auto()
    BY_LANGUAGE = auto()


def read_numeral(typed: str, marks: Marks, lang: Lang) -> Numeral:
    """An unsigned number. Raises UnreadableError if it is malformed, or could be either of two."""
    if marks is not Marks.DECIMAL and AMBIGUOUS.fullmatch(typed):
        typed = _settled(typed, marks, lang)
    found = _ONE_MARK.fullmatch(typed) or _GROUPED.fullmatch(typed)
    if not found:
        raise UnreadableError("bad_number", number=typed)
    whole = found["whole"].replace(".", "").replace(",", "").replace(" ", "").lstrip("0") or "0"
    places = (found["places"] or "").replace(" ", "")
    if places:
        return Numeral(Fraction(int(whole + places), 10 ** len(places)), f"{whole}.{places}")
    return Numeral(Fraction(int(whole)), whole)


def _settled(typed: str, marks: Marks, lang: Lang) -> str:
    """A number of the shape d.ddd, spelt for its one sensible reading. Where it has two, the student is asked."""
    whole, mark, places = typed[:-4], typed[-4], typed[-3:]
    is_own_mark = mark == decimal_mark(lang)
    if marks is Marks.BY_LANGUAGE and is_own_mark:
        return typed
    could_be_a_whole_decimal = is_own_mark and places == "000"
    if marks is Marks.THOUSANDS and not could_be_a_whole_decimal:
        return whole + places
    decimal = whole if places == "000" else localise(f"{whole}.{places.rstrip('0')}", lang)
    raise UnreadableError("ambiguous", typed=typed, one=decimal, other=whole + places)


def ambiguous_readings(lang: Lang) -> dict[str, dict[str, str]]:
    """For each sort of `Marks`, how each form of d.ddd is taken: as "decimal", "thousands" or "ambiguous"."""

    def taken(typed: str, marks: Marks) -> str:
        try:
            return "decimal" if read_numeral(typed, marks, lang).value < 2 else "thousands"
        except UnreadableError:
            return "ambiguous"

    forms = ("1.234", "1,234", "1.000", "1,000")
    return {marks.name: {typed: taken(typed, marks) for typed in forms} for marks in Marks}


def in_scientific_notation(mantissa: Numeral, exponent: int) -> Numeral:
    if abs(exponent) > MOST_DIGITS + MOST_CHARACTERS:
        raise TooLargeError
    return Numeral(mantissa.value * scaled(1, exponent), mantissa.figures, exponent)
