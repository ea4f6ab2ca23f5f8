"""The value of an expression: exact where it is rational, and never past the limits on size and nesting."""

import operator
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from bayesdrill.answers import expressions as ex
from bayesdrill.answers.causes import TooLargeError, UnreadableError
from bayesdrill.answers.limits import MOST_DIGITS, MOST_NESTING
from bayesdrill.answers.numerals import round_significant

WORKING_DIGITS = 90
KEPT_DIGITS = 60
_AGREEING = 10**50
_NOISE_BITS = 270  # what cancels this far, about 80 digits, was zero

_TOO_LARGE = 10**MOST_DIGITS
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


@cache
def _mp() -> Any:
    """A context of our own: the precision of mpmath's shared one is anybody's to change."""
    import mpmath

    context = mpmath.MPContext()
    context.dps = WORKING_DIGITS
    return context


def inexact(value: Value) -> Value:
    return _mp().mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def measure(tree: ex.Node, variables: Mapping[str, Value] | None = None) -> Amount:
    try:
        value = _evaluate(tree, variables or {}, 0)
    except ZeroDivisionError:
        raise UnreadableError("undefined") from None
    if isinstance(value, Fraction):
        return Amount(value)
    sign = 1 if value > 0 else -1
    if _mp().isinf(value):
        return Amount(Fraction(sign), infinite=True)
    size = sign * int(value.man) * Fraction(2) ** int(value.exp)
    return Amount(round_significant(size, KEPT_DIGITS), exact=False)


def _evaluate(tree: ex.Node, variables: Mapping[str, Value], depth: int) -> Value:
    if depth > MOST_NESTING:
        raise UnreadableError("too_deep", limit=MOST_NESTING)
    match tree:
        case ex.Numeral(value):
            return _checked(value)
        case ex.Sum(((_, first), *rest)) | ex.Product(((_, first), *rest)):
            total = _evaluate(first, variables, depth)
            for sign, piece in rest:
                total = _checked(_combine(total, sign, _evaluate(piece, variables, depth)))
            return total
        case ex.Negative(operand):
            return -_evaluate(operand, variables, depth + 1)
        case ex.Percent(operand):
            return _checked(_evaluate(operand, variables, depth + 1) / 100)
        case ex.Power(base, exponent):
            return _checked(_power(_evaluate(base, variables, depth + 1), _evaluate(exponent, variables, depth + 1)))
        case ex.Call(function, operand):
            return _checked(_FUNCTIONS[function](inexact(_evaluate(operand, variables, depth + 1))))
        case ex.Variable(name) if name in variables:
            return variables[name]
        case ex.Constant(name):
            return +getattr(_mp(), name)
        case ex.Approximation(value):
            return inexact(value)
    raise UnreadableError("undefined")


def _checked(value: Value) -> Value:
    if isinstance(value, Fraction):
        if abs(value.numerator) >= _TOO_LARGE or value.denominator >= _TOO_LARGE:
            raise TooLargeError
    elif _mp().isnan(value):
        raise UnreadableError("undefined")
    elif _mp().isnormal(value) and abs(_mp().mag(value)) > _MOST_BITS:
        raise TooLargeError
    return value


def _combine(left: Value, sign: str, right: Value) -> Value:
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return _OPERATORS[sign](left, right)
    mp, left = _mp(), inexact(left)
    result = _OPERATORS[sign](left, inexact(right))
    if sign in "+-" and mp.isnormal(result) and mp.mag(result) < mp.mag(left) - _NOISE_BITS:
        return mp.zero
    return result


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        least_bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        if least_bits * abs(exponent.numerator) > _MOST_BITS:
            raise TooLargeError
        return base**exponent.numerator
    if not exponent:
        return Fraction(1)
    base, exponent = inexact(base), inexact(exponent)
    if not base and exponent < 0:
        raise ZeroDivisionError
    if base >= 0:
        return _exp(exponent * _ln(base))
    if not _mp().isint(exponent):
        raise UnreadableError("undefined")
    size = _exp(exponent * _ln(-base))
    return -size if int(exponent) % 2 else size


def _exp(value: Value) -> Value:
    if _mp().isnormal(value) and abs(value) > _MOST_BITS:
        raise TooLargeError
    return _mp().exp(value)


def _ln(value: Value) -> Value:
    if value < 0:
        raise UnreadableError("undefined")
    return _mp().ln(value) if _combine(value, "-", _mp().one) else _mp().zero


def _sqrt(value: Value) -> Value:
    if value < 0:
        raise UnreadableError("undefined")
    return _mp().sqrt(value)


_FUNCTIONS = {"exp": _exp, "ln": _ln, "sqrt": _sqrt}
