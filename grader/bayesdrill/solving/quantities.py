"""Quantities as they stand in cells and options: a plain number, or one such as 12%, R$ 40, (15) or 3/8."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from msgspec import Struct
from sympy import Expr

import exactbayes as eb
from bayesdrill.basics import numbers
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang
from bayesdrill.basics.numbers import AmbiguousNumberError, DecimalMark, NumberError

Quantity: TypeAlias = Decimal | Fraction
Readings: TypeAlias = dict[DecimalMark, Quantity]

_LONGEST = 60
_MOST_SHARED = 10_000  # numbers of a column that are held once, however often they come
_CURRENCY = re.compile(r"^([+-]?)\s*(?:R\$|US\$|[$€£])\s*|\s*€$")
_BRACKETED = re.compile(r"\((.*)\)")  # an accountant's minus
_FRACTION = re.compile(r"([+-]?\d+)\s*/\s*(0*[1-9]\d*)")
_AS_PYTHON_WRITES = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?(?:[eE][+-]?\d{1,3})?")


def readings(text: str) -> Readings:
    """What the text means under each decimal mark that it can have."""
    if len(text) > _LONGEST:
        return {}
    text = _CURRENCY.sub(r"\1", text.replace("−", "-"))
    if negative := _BRACKETED.fullmatch(text):
        text = "-" + _CURRENCY.sub(r"\1", negative[1])
    if fraction := _FRACTION.fullmatch(text):
        value = Fraction(int(fraction[1]), int(fraction[2]))
        return {".": value, ",": value}
    if text.endswith("%"):
        return {mark: Fraction(percent) / 100 for mark, percent in numbers.readings(text[:-1]).items()}
    return {**numbers.readings(text)}


def read_column(
    cells: Sequence[str], missing: Collection[str], mark: DecimalMark | None, *, point_is_usual: bool
) -> list[Quantity | None]:
    """Each cell's number, with one decimal mark for all: the given one, or else the one that the cells show.

    `point_is_usual` says that 1.234 is a decimal unless another cell shows otherwise. Raises NumberError.
    """
    point_is_expected = mark == "." or (mark is None and point_is_usual)
    if point_is_expected and all(cell in missing or _AS_PYTHON_WRITES.fullmatch(cell) for cell in cells):
        # The usual column, in a fraction of the time and memory.
        read = lru_cache(_MOST_SHARED)(Decimal)
        return [None if cell in missing else read(cell) for cell in cells]
    possible = {text: readings(text) for text in dict.fromkeys(cells) if text not in missing}
    mark = mark or _mark_shown(possible.values())
    found = {text: _choose(text, possible[text], mark, point_is_usual=point_is_usual) for text in possible}
    return list(map(found.get, cells))


def _mark_shown(column: Collection[Readings]) -> DecimalMark | None:
    """The decimal mark of the cells that can have only one, if they agree."""
    shown: set[DecimalMark] = set()
    for meanings in column:
        if len(meanings) == 1:
            shown.update(meanings)
    return shown.pop() if len(shown) == 1 else None


def _choose(text: str, meanings: Readings, mark: DecimalMark | None, *, point_is_usual: bool) -> Quantity:
    if not meanings:
        raise NumberError(text, "is not a number")
    if mark in meanings:
        return meanings[mark]
    if mark:
        raise NumberError(text, f"does not have the decimal mark {mark!r}")
    values = set(meanings.values())
    if len(values) == 1:
        return values.pop()
    if point_is_usual and "." in text:
        return meanings["."]
    low, high = sorted(map(float, values), key=abs)
    advice = "Say which with --decimal-mark point or --decimal-mark comma"
    raise AmbiguousNumberError(text, f"could be {low:g} or {high:g}. {advice}")


class Reading(Struct, frozen=True, kw_only=True):
    """How to read a problem, and the language of what is said about it."""

    lang: Lang = "en"
    decimal_mark: DecimalMark | None = None
    exact_names: bool = False

    def number(self, text: str, name: str) -> Expr:
        """A number on the command line, with either mark. Only in English is 1.234 taken for a decimal unasked."""
        meanings = readings(text.strip())
        mark = self.decimal_mark if len(meanings) > 1 else None
        try:
            return eb.exact(_choose(text, meanings, mark, point_is_usual=self.lang == "en"))
        except NumberError as error:
            raise UserError(f"{name}: {error}") from None

    def amount(self, text: str, name: str) -> Expr:
        """The same, for what cannot be negative."""
        number = self.number(text, name)
        if number < 0:
            raise UserError(f"{name} cannot be negative")
        return number
