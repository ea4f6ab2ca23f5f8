"""Numbers as they stand in cells and options: 1.5, 1,5, 1.234,50, 12%, R$ 40, 3/8."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Literal, TypeAlias

from msgspec import Struct
from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang

Mark: TypeAlias = Literal[".", ","]
Quantity: TypeAlias = Decimal | Fraction

_LONGEST = 60
_EXPONENT = r"(?:[eE][+-]?\d{1,3})?"
_DRESSING = re.compile(r"^([+-]?)\s*(?:R\$|US\$|[$€£])\s*|\s*€$")
_BRACKETED = re.compile(r"\((.*)\)")
_FRACTION = re.compile(r"([+-]?\d+)\s*/\s*(0*[1-9]\d*)")
_PLAIN = re.compile(rf"-?\d{{1,30}}(?:\.\d{{1,30}})?{_EXPONENT}")
_THOUSANDS: dict[Mark, str] = {".": ",", ",": "."}
_GRAMMARS = {
    mark: re.compile(
        rf"([+-]?)(\d+|[1-9]\d{{0,2}}(?:[{other}\s'’]\d{{3}})+|(?=[{mark}]\d))(?:[{mark}](\d*))?({_EXPONENT})\s*(%?)"
    )
    for mark, other in _THOUSANDS.items()
}


def readings(text: str) -> dict[Mark, Quantity]:
    """What the text means under each decimal mark that it can have."""
    if len(text) > _LONGEST:
        return {}
    text = _DRESSING.sub(r"\1", text.replace("−", "-"))
    if negative := _BRACKETED.fullmatch(text):
        text = "-" + _DRESSING.sub(r"\1", negative[1])
    if fraction := _FRACTION.fullmatch(text):
        return dict.fromkeys(_GRAMMARS, Fraction(int(fraction[1]), int(fraction[2])))
    found: dict[Mark, Quantity] = {}
    for mark, grammar in _GRAMMARS.items():
        if match := grammar.fullmatch(text):
            sign, whole, decimals, exponent, percent = match.groups("")
            number = Decimal(f"{sign}{''.join(filter(str.isdigit, whole))}.{decimals}0{exponent}")
            found[mark] = Fraction(number) / 100 if percent else number
    return found


class Unreadable(Exception):
    """A text that is no number, or could be either of two."""

    def __init__(self, text: str, reason: str) -> None:
        super().__init__(f"{text!r} {reason}")
        self.text = text


def read_numbers(texts: Iterable[str], mark: Mark | None, *, point_is_usual: bool) -> dict[str, Quantity]:
    """Each text's number, with one decimal mark for all: the given one, or else the one that the texts show.

    `point_is_usual` says that 1.234 is a decimal unless another text shows otherwise.
    """
    distinct = dict.fromkeys(texts)
    if mark != "," and (mark or point_is_usual) and all(map(_PLAIN.fullmatch, distinct)):
        return {text: Decimal(text) for text in distinct}
    possible = {text: readings(text) for text in distinct}
    shown = {only for found in possible.values() if len(found) == 1 for only in found}
    settled = mark or (shown.pop() if len(shown) == 1 else None)
    return {text: _choose(text, found, settled, point_is_usual) for text, found in possible.items()}


def _choose(text: str, found: dict[Mark, Quantity], mark: Mark | None, point_is_usual: bool) -> Quantity:
    if not found:
        raise Unreadable(text, "is not a number")
    if mark in found:
        return found[mark]
    if mark:
        raise Unreadable(text, f"does not have the decimal mark {mark!r}")
    if len(set(found.values())) == 1 or (point_is_usual and "." in text):
        return next(iter(found.values()))
    low, high = sorted(map(float, found.values()), key=abs)
    raise Unreadable(text, f"could be {low:g} or {high:g}. Say which with --decimal-mark point or --decimal-mark comma")


class Reading(Struct, frozen=True):
    """How to read a problem, and the language of what is said about it."""

    lang: Lang = "en"
    decimal_mark: Mark | None = None
    exact_names: bool = False

    def number(self, text: str, name: str) -> Expr:
        """A number on the command line, with either mark. Only in English is 1.234 taken for a decimal unasked."""
        found = readings(text.strip())
        try:
            return eb.exact(_choose(text, found, self.decimal_mark if len(found) > 1 else None, self.lang == "en"))
        except Unreadable as error:
            raise UserError(f"{name}: {error}") from None

    def amount(self, text: str, name: str) -> Expr:
        """The same, for what cannot be negative."""
        if (number := self.number(text, name)) < 0:
            raise UserError(f"{name} cannot be negative")
        return number
