"""The value of an expression: exact where it is rational, and never past the limits on size and nesting."""

import operator
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from bayesdrill.answers import expressions as ex
from bayesdrill.answers.causes import TooLargeError, UnreadableError
from bayesdrill.answers.digits import round_significant
from bayesdrill.answers.limits import MOST_DIGITS, MOST_NESTING

KEPT_DIGITS = 60
_AGREEING = 10**50
_USUAL_DIGITS = 90
_CAREFUL_DIGITS = 500  # for a second try, when a subtraction has cancelled most of the usual digits
_USUAL_LOSS_BITS = 80
_CAREFUL_LOSS_BITS = 1450  # what cancels this far was zero

_TOO_LARGE = 10**MOST_DIGITS
_LONG_BITS = 1000
_MOST_BITS = _TOO_LARGE.bit_length()
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}

Value = Any  # a Fraction, or else an mpmath number


class Amount(NamedTuple):
    """A real number, exactly or to KEPT_DIGITS. An infinite one has its sign for a size."""

    size: Fraction
    exact: bool = True
    infinite: bool = False

    def equals(self, other: "Amount") -> bool:
        if self.infinite or other.infinite or (self.exact and other.exact):
            return self == other
        return abs(self.size - other.size) * _AGREEING <= abs(other.size)


class _CancelledError(Exception):
    """Too few digits are left after a subtraction."""


@cache
def _context(digits: int) -> Any:
    """A context of our own: the precision of mpmath's shared one is anybody's to change."""
    import mpmath

    context = mpmath.MPContext()
    context.dps = digits
    return context


@lru_cache(maxsize=256)
def _combine_long(left: Fraction, sign: str, right: Fraction) -> Value:
    """Reducing long fractions is slow, and a formula meets the same ones at each of its points."""
    return _OPERATORS[sign](left, right)


def measure(tree: ex.Node, variables: Mapping[str, Fraction] | None = None) -> Amount:
    """Raises UnreadableError if the expression has no real value, or passes a limit."""
    try:
        return _Calculator(variables or {}, _USUAL_DIGITS).amount(tree)
    except _CancelledError:
        return _Calculator(variables or {}, _CAREFUL_DIGITS).amount(tree)


class _Calculator:
    """Keeps to fractions for as long as it can, and then works to so many digits."""

    def __init__(self, variables: Mapping[str, Fraction], digits: int) -> None:
        self.variables = variables
        self.digits = digits
        self.logarithms: dict[Value, Value] = {}

    @property
    def mp(self) -> Any:
        return _context(self.digits)

    def amount(self, tree: ex.Node) -> Amount:
        try:
            value = self.evaluate(tree, 0)
        except ZeroDivisionError:
            raise UnreadableError("undefined") from None
        if isinstance(value, Fraction):
            return Amount(value)
        sign = 1 if value > 0 else -1
        if self.mp.isinf(value):
            return Amount(Fraction(sign), infinite=True)
        size = sign * int(value.man) * Fraction(2) ** int(value.exp)
        return Amount(round_significant(size, KEPT_DIGITS), exact=False)

    def evaluate(self, tree: ex.Node, depth: int) -> Value:
        if depth > MOST_NESTING:
            raise UnreadableError("too_deep", limit=MOST_NESTING)
        match tree:
            case ex.Numeral(value):
                return self.checked(value)
            case ex.Product(pieces) | ex.Sum(pieces):
                total = self.evaluate(pieces[0][1], depth)
                for sign, piece in pieces[1:]:
                    total = self.checked(self.combine(total, sign, self.evaluate(piece, depth)))
                return total
            case ex.Negative(operand):
                return -self.evaluate(operand, depth + 1)
            case ex.Percent(operand):
                return self.checked(self.evaluate(operand, depth + 1) / 100)
            case ex.Power(base, exponent):
                return self.checked(self.power(self.evaluate(base, depth + 1), self.evaluate(exponent, depth + 1)))
            case ex.Call(function, operand):
                compute = {"exp": self.exp, "ln": self.ln, "sqrt": self.sqrt}[function]
                return self.checked(compute(self.inexact(self.evaluate(operand, depth + 1))))
            case ex.Variable(name) if name in self.variables:
                return self.inexact(self.variables[name])
            case ex.Constant(name):
                return +getattr(self.mp, name)
        raise UnreadableError("undefined")

    def inexact(self, value: Value) -> Value:
        return self.mp.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value

    def checked(self, value: Value) -> Value:
        """The value, if it is a number within the limits."""
        if isinstance(value, Fraction):
            if abs(value.numerator) >= _TOO_LARGE or value.denominator >= _TOO_LARGE:
                raise TooLargeError
        elif self.mp.isnan(value):
            raise UnreadableError("undefined")
        elif self.mp.isnormal(value) and abs(self.mp.mag(value)) > _MOST_BITS:
            raise TooLargeError
        return value

    def combine(self, left: Value, sign: str, right: Value) -> Value:
        if isinstance(left, Fraction) and isinstance(right, Fraction):
            long = max(right.numerator.bit_length(), right.denominator.bit_length()) > _LONG_BITS
            return _combine_long(left, sign, right) if long else _OPERATORS[sign](left, right)
        mp, left = self.mp, self.inexact(left)
        result = _OPERATORS[sign](left, self.inexact(right))
        if sign in "+-" and mp.isnormal(left) and mp.isfinite(result):
            lost_bits = mp.mag(left) - mp.mag(result)
            if self.digits == _USUAL_DIGITS and lost_bits > _USUAL_LOSS_BITS:
                raise _CancelledError
            if lost_bits > _CAREFUL_LOSS_BITS:
                return mp.zero
        return result

    def power(self, base: Value, exponent: Value) -> Value:
        if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
            least_bits = max(abs(base.numerator), base.denominator).bit_length() - 1
            if least_bits * abs(exponent.numerator) > _MOST_BITS:
                raise TooLargeError
            return base**exponent.numerator
        if not exponent:
            return Fraction(1)
        base, exponent = self.inexact(base), self.inexact(exponent)
        if not base and exponent < 0:
            raise ZeroDivisionError
        if base < 0 and not self.mp.isint(exponent):
            raise UnreadableError("undefined")
        size = self.exp(exponent * self.ln(abs(base)))
        return -size if base < 0 and int(exponent) % 2 else size

    def exp(self, value: Value) -> Value:
        if self.mp.isnormal(value) and abs(value) > _MOST_BITS:
            raise TooLargeError
        return self.mp.exp(value)

    def ln(self, value: Value) -> Value:
        if value < 0:
            raise UnreadableError("undefined")
        if value not in self.logarithms:
            self.logarithms[value] = self.mp.ln(value) if self.combine(value, "-", self.mp.one) else self.mp.zero
        return self.logarithms[value]

    def sqrt(self, value: Value) -> Value:
        if value < 0:
            raise UnreadableError("undefined")
        return self.mp.sqrt(value)
