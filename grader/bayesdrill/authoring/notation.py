"""How templates print numbers and words in one language. Each public method is a Jinja filter and function."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import sympy
from sympy import Expr, Rational

from bayesdrill.answers.numerals import is_infinite, write_decimal, write_exact
from bayesdrill.basics.language import Lang
from bayesdrill.figures import embeds

SHOWN_DIGITS = 4
_LONGEST_FRACTION = 10**6  # past this a fraction tells a reader less than its decimal
_LONGEST_DECIMAL = 14
_THIN_SPACE = "\u202f"
_LONG_WHOLE = re.compile(r"(?<![\d.,])\d{5,}")
_SCIENTIFIC = re.compile(r"e\+?(-?)0*(\d+)$")

Number: TypeAlias = Expr | int | Fraction


class Notation:
    """Numbers and words as one language prints them."""

    def __init__(self, lang: Lang) -> None:
        self.lang = lang

    def say(self, english: Any, portuguese: Any) -> Any:
        """The wording for this language, in templates that serve both."""
        return portuguese if self.lang == "pt" else english

    def plain(self, value: Any) -> Any:
        """What `{{ value }}` prints: a rational exactly, as 12, 0.25 or 3/7."""
        if isinstance(value, str):
            return value
        if type(value) is int:
            return _grouped(str(value))
        if isinstance(value, (Rational, Fraction, float)):
            number = _exact(value)
            return _plain_fraction(number.p, number.q, self.lang)
        if isinstance(value, Expr):
            return write_decimal(value, self.lang, SHOWN_DIGITS) if value.is_number else str(value)
        return value

    def digits(self, value: Number, significant: int = SHOWN_DIGITS) -> str:
        """TeX for a number rounded to significant digits."""
        number = _exact(value)
        if is_infinite(number):
            return _formula(number)
        # As a fraction, such a number could fill the memory.
        if number.is_Float and number != 0 and not 1e-300 < abs(number) < 1e300:
            mantissa, power = str(number.evalf(significant + 1)).split("e")
            return _times_ten(f"{write_decimal(Rational(mantissa), self.lang, significant)}e{power}")
        return _times_ten(write_decimal(number, self.lang, significant))

    def frac(self, numerator: Any, denominator: Any = None) -> str:
        """TeX for a fraction: `frac(4, 6)` as it stands, and `x|frac` in lowest terms."""
        if denominator is not None:
            return rf"\frac{{{self.tex(numerator)}}}{{{self.tex(denominator)}}}"
        number = _exact(numerator)
        if not (number.is_Rational and 1 < number.q < _LONGEST_FRACTION):
            return self.tex(number)
        return _fraction_tex(number.p, number.q)

    def tex(self, value: Any) -> str:
        """TeX for a value: exact where that is short, otherwise rounded. Text is taken to be TeX already."""
        if isinstance(value, str):
            return value
        number = _exact(value)
        if not number.is_number:
            return _formula(number)
        return _exact_tex(number, self.lang) or self.digits(number)

    def result(self, value: Number) -> str:
        r"""TeX that ends a calculation: `= 0.25`, `= \frac{3}{7} \approx 0.4286` or `\approx 0.007192`."""
        number = _exact(value)
        if not number.is_number or is_infinite(number):
            return f"= {self.tex(number)}"
        exact = _exact_tex(number, self.lang)
        if not exact:
            return rf"\approx {self.digits(number)}"
        if "frac" not in exact:
            return f"= {exact}"
        return rf"= {exact} \approx {self.digits(number)}"

    def decimal_result(self, value: Number) -> str:
        r"""As `result`, after a fraction that needs no repeating: `= 0.25` or `\approx 0.4286`."""
        ending = self.result(value)
        _, approx, decimal = ending.partition(r"\approx")
        return approx + decimal if approx else ending

    def math(self, tex: Any) -> str:
        """A formula within a sentence."""
        return f"${self.tex(tex)}$"

    def bracketed(self, value: Number) -> str:
        """TeX for a value that follows an operator: in brackets when negative."""
        written = self.tex(value)
        return rf"\left({written}\right)" if written.startswith("-") else written

    def group(self, value: Any) -> str:
        """TeX in braces, for after `^`, `_` or a command: Jinja cannot read three braces in a row."""
        return f"{{{self.tex(value)}}}"

    def times(self, factors: Iterable[Any]) -> str:
        """TeX for a product, written out."""
        return r" \times ".join(factor if isinstance(factor, str) else self.bracketed(factor) for factor in factors)

    def plus(self, terms: Iterable[Any]) -> str:
        """TeX for a sum, written out."""
        return " + ".join(map(self.tex, terms)).replace("+ -", "- ")

    def word(self, text: str) -> str:
        """TeX for a word inside a formula."""
        return _word_tex(text)

    def percent(self, value: Number) -> str:
        return rf"{self.plain(_exact(value) * 100)}\%"

    def money(self, value: Number) -> str:
        sign, amount = "−" if value < 0 else "", self.plain(abs(value))
        return f"{sign}R\\$\u00a0{amount}" if self.lang == "pt" else rf"{sign}\${amount}"

    def listing(self, items: Iterable[Any], last: str | None = None) -> str:
        """Items in prose: "a, b and c"."""
        *first, final = [str(self.plain(item)) for item in items] or [""]
        # Between numbers with decimal commas, a comma would not part them.
        separator = "; " if any(re.search(r"\d,\d", item) for item in (*first, final)) else ", "
        return f"{separator.join(first)} {last or self.say('and', 'e')} {final}" if first else final

    def upper_first(self, text: str) -> str:
        return text[:1].upper() + text[1:]

    def literal(self, text: object) -> str:
        """Users' text, kept from being read as Markdown."""
        return embeds.escape(str(text))

    def table(self, header: Sequence[Any], rows: Iterable[Sequence[Any]], **layout: Any) -> str:
        cells = [[str(self.plain(cell)) for cell in row] for row in rows]
        return embeds.table([str(self.plain(cell)) for cell in header], cells, **layout)


@lru_cache(maxsize=4096)
def _plain_fraction(above: int, below: int, lang: Lang) -> str:
    return _grouped(write_exact(Fraction(above, below), lang))


@lru_cache(maxsize=1024)
def _word_tex(text: str) -> str:
    return rf"\text{{{embeds.escape_math(text)}}}"


def _exact_tex(number: Expr, lang: Lang) -> str:
    """TeX for a number exactly, or nothing when it is irrational or that would be long."""
    return _short_tex(number.p, number.q, lang) if number.is_Rational else ""


@lru_cache(maxsize=4096)
def _short_tex(above: int, below: int, lang: Lang) -> str:
    written = write_exact(Fraction(above, below), lang)
    is_modest = below < _LONGEST_FRACTION and abs(above) < 10**18
    if "/" in written:
        return _fraction_tex(above, below) if is_modest else ""
    return _grouped(written) if is_modest or len(written) < _LONGEST_DECIMAL else ""


def _fraction_tex(above: int, below: int) -> str:
    sign = "-" if above < 0 else ""
    top, bottom = _grouped(str(abs(above))), _grouped(str(below))
    return rf"{sign}\frac{{{top}}}{{{bottom}}}"


@lru_cache(maxsize=256)
def _formula(expression: Expr) -> str:
    return str(sympy.latex(expression))


def _exact(value: Number | float) -> Expr:
    if isinstance(value, Expr):
        return value
    if isinstance(value, int):
        return Rational.from_coprime_ints(int(value), 1)
    return Rational(repr(value) if isinstance(value, float) else value)


def _grouped(number: str) -> str:
    """Thin spaces between thousands, which neither language can misread."""
    if len(number) < 5:
        return number
    return _LONG_WHOLE.sub(lambda whole: f"{int(whole[0]):,}".replace(",", _THIN_SPACE), number)


def _times_ten(number: str) -> str:
    return _grouped(_SCIENTIFIC.sub(r" \\times 10^{\1\2}", number) if "e" in number else number)
