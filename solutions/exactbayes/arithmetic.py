"""Exact numbers: making them, combining them and comparing them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache, reduce
from math import gcd, lcm
from operator import mul
from typing import Any, TypeAlias, TypeVar

import mpmath
import sympy
from mpmath.libmp import from_rational
from sympy import Add, Basic, Expr, Integer, Mul, Pow, Rational, S

from exactbayes.errors import Tie, Undefined

Number: TypeAlias = int | float | str | Fraction | Decimal | Expr
Key = TypeVar("Key", bound=Hashable)
Keyed: TypeAlias = Mapping[Any, Number] | Sequence[Number]
"""One number per class or action. The keys of a sequence are 0, 1, 2, ..."""

_LARGEST_EXPONENT = 10_000
_MP = mpmath.mp.clone()
_MP.dps = 60
_TIE = _MP.mpf(10) ** -45
_ONE_ARGUMENT = sympy.exp.nargs
_FUNCTIONS = {sympy.exp: _MP.exp, sympy.log: _MP.log, sympy.erf: _MP.erf, sympy.erfc: _MP.erfc}


def integer_ratio(value: Number) -> tuple[int, int]:
    """A rational number's numerator and denominator. A float means the decimal that it prints as."""
    if isinstance(value, int):
        return value.as_integer_ratio()
    if isinstance(value, Rational):
        return value.p, value.q
    try:
        if not isinstance(value, Decimal):
            if isinstance(value, Fraction) or "/" in str(value):
                return Fraction(value).as_integer_ratio()
            value = Decimal(str(value))
        if abs(value.adjusted()) <= _LARGEST_EXPONENT:
            return value.as_integer_ratio()
    except (InvalidOperation, ValueError, OverflowError, ZeroDivisionError):
        pass
    raise ValueError(f"{str(value)!r} is not a finite number such as 3, '0.25' or '1/3'")


def over_one_denominator(values: Iterable[Number]) -> tuple[list[int], int]:
    """Rationals as whole numerators over their common denominator, so that long sums need no fractions."""
    ratios = list(map(integer_ratio, values))
    common = lcm(*{below for _, below in ratios})
    return [above * (common // below) for above, below in ratios], common


def fraction(above: int, below: int) -> Expr:
    """`Rational(above, below)` for whole numbers and a denominator other than 0, in a third of the time."""
    common = gcd(above, below) if below > 0 else -gcd(above, below)
    return Rational.from_coprime_ints(above // common, below // common)


def exact(value: Number) -> Expr:
    """Any number as an exact one: 0.1 and "0.1" are both 1/10. Symbols and expressions pass through."""
    if isinstance(value, Rational):
        return value
    if isinstance(value, Basic) and not isinstance(value, sympy.Float):
        return value
    return Integer(value) if type(value) is int else Rational(*integer_ratio(value))


def keyed(values: Keyed) -> dict[Any, Expr]:
    """A mapping or a sequence of numbers, as a dict of exact ones."""
    return {key: exact(value) for key, value in (values.items() if isinstance(values, Mapping) else enumerate(values))}


def _each(values: Mapping[Any, Number] | Iterable[Number]) -> list[Expr]:
    return [exact(value) for value in (values.values() if isinstance(values, Mapping) else values)]


def as_written(operation: type[Expr], *operands: Expr) -> Expr:
    """`operation(*operands, evaluate=False)` for real operands, without the checks that are most of its cost."""
    if len(operands) == 1 and operation in (Add, Mul):
        return operands[0]
    expression = Expr.__new__(operation, *operands)
    if operation is sympy.exp:
        expression.nargs = _ONE_ARGUMENT
    else:
        expression.is_commutative = True
    return expression


def _is_exponential(number: Expr) -> bool:
    """Sympy takes milliseconds to merge such factors and gains nothing, so they are left as written."""
    return isinstance(number, sympy.exp) or any(map(_is_exponential, number.args))


def total(values: Mapping[Any, Number] | Iterable[Number]) -> Expr:
    """The sum of some numbers, or of a mapping's values."""
    terms = _each(values)
    if not all(term.is_Rational for term in terms):
        unlike = {tuple(piece for piece in Mul.make_args(term) if not piece.is_Rational) for term in terms}
        return (
            as_written(Add, *terms) if len(unlike) == len(terms) and all(map(_is_exponential, terms)) else Add(*terms)
        )
    numerators, common = over_one_denominator(terms)
    return fraction(sum(numerators), common)


def difference(left: Number, right: Number) -> Expr:
    """`left - right`, without sympy's dispatch where both are fractions."""
    a, b = exact(left), exact(right)
    return fraction(a.p * b.q - b.p * a.q, a.q * b.q) if a.is_Rational and b.is_Rational else a - b


def product(values: Mapping[Any, Number] | Iterable[Number]) -> Expr:
    """The product of some numbers, or of a mapping's values."""
    numerator, denominator, others = 1, 1, []
    for value in _each(values):
        for factor in value.args if value.is_Mul else (value,):
            if factor.is_Rational:
                numerator, denominator = numerator * factor.p, denominator * factor.q
            else:
                others.append(factor)
    rational = fraction(numerator, denominator)
    if not others or not numerator:
        return rational
    pieces = others if rational is S.One else [rational, *others]
    return as_written(Mul, *pieces) if any(map(_is_exponential, others)) else Mul(*pieces)


def ratio(numerator: Number, denominator: Number, why: str = "the denominator is 0") -> Expr:
    """A quotient that raises `Undefined`, saying `why`, in place of dividing by zero."""
    if type(denominator) is int and denominator and isinstance(numerator, Rational):
        return fraction(numerator.p, numerator.q * denominator)
    below = exact(denominator)
    if below is S.Zero:
        raise Undefined(why)
    above = exact(numerator)
    if above.is_Rational and below.is_Rational:
        return fraction(above.p * below.q, above.q * below.p)
    if below.is_Rational or not _is_exponential(below):
        return above / below if above.is_Rational else product((above, 1 / below))
    (top, rest), (bottom, other_rest) = above.as_coeff_Mul(), below.as_coeff_Mul()
    return top / bottom if rest == other_rest else product((above, as_written(Pow, below, S.NegativeOne)))


def log(value: Number, base: Number | None = None) -> Expr:
    """The logarithm, natural unless `base` is given. That of 0 is minus infinity."""
    number = exact(value)
    if number is S.Zero:
        return S.NegativeInfinity
    if number.is_Rational and number.p < 0:
        raise Undefined(f"{number} is negative, so it has no logarithm")
    if base is not None:
        return sympy.log(number, exact(base))
    return sympy.log(number, evaluate=not number.is_Rational or number.p == 1)


def approximate(value: Number) -> Any:
    """The value as an mpmath number of 60 digits, which never underflows. Far quicker than `evalf`."""
    number = exact(value)
    if number.is_Rational:
        return _MP.make_mpf(from_rational(number.p, number.q, _MP.prec, "n"))
    return _approximate_irrational(number)


@lru_cache(maxsize=1024)
def _approximate_irrational(number: Expr) -> Any:
    if number.is_Add:
        return _MP.fsum(map(approximate, number.args))
    if number.is_Mul:
        return reduce(mul, map(approximate, number.args))
    if number.is_Pow:
        if number.exp.is_Integer:
            return approximate(number.base) ** number.exp.p
        return approximate(number.base) ** approximate(number.exp)
    if number.func in _FUNCTIONS:
        return _FUNCTIONS[number.func](approximate(number.args[0]))
    if not number.is_number:
        raise ValueError(f"{number} has no numerical value")
    return _MP.mpf(float(number) if number.is_infinite else number.evalf(_MP.dps))


def compare(left: Number, right: Number) -> int:
    """-1, 0 or 1 as `left` is below, equal to or above `right`. Irrationals that share 45 digits are equal."""
    a, b = exact(left), exact(right)
    if a.is_Rational and b.is_Rational:
        gap = a.p * b.q - b.p * a.q
    else:
        x, y = approximate(a), approximate(b)
        gap = 0 if x == y or abs(x - y) < _TIE * max(abs(x), abs(y)) else x - y
    return int(gap > 0) - int(gap < 0)


def _extremes(values: Keyed, direction: int) -> tuple[Any, ...]:
    numbers = keyed(values)
    if not numbers:
        raise ValueError("there is nothing to choose from")
    best: list[Any] = []
    for key, value in numbers.items():
        order = direction * compare(value, numbers[best[0]]) if best else 1
        if order >= 0:
            best = [key] if order else [*best, key]
    return tuple(best)


def maximisers(values: Keyed) -> tuple[Any, ...]:
    """Every key whose value is the greatest."""
    return _extremes(values, 1)


def minimisers(values: Keyed) -> tuple[Any, ...]:
    """Every key whose value is the least."""
    return _extremes(values, -1)


def _only(keys: tuple[Key, ...]) -> Key:
    if len(keys) > 1:
        raise Tie(keys)
    return keys[0]


def argmax(values: Keyed) -> Any:
    """The key of the greatest value. Raises `Tie` if there are several."""
    return _only(maximisers(values))


def argmin(values: Keyed) -> Any:
    """The key of the least value. Raises `Tie` if there are several."""
    return _only(minimisers(values))


def paired(left: Keyed, right: Keyed) -> dict[Any, tuple[Expr, Expr]]:
    """The two numbers of each key, where both sides must have the same keys."""
    a, b = keyed(left), keyed(right)
    if a.keys() != b.keys():
        raise ValueError(f"expected the same keys on both sides, but got {list(a)} and {list(b)}")
    return {key: (a[key], b[key]) for key in a}


def dot(left: Keyed, right: Keyed) -> Expr:
    """The sum of products, key by key."""
    return total(product(pair) for pair in paired(left, right).values())


def shaped_like(model: Keyed, values: dict[Any, Expr]) -> Any:
    """A dict for a caller who gave a mapping, and a tuple for one who gave a sequence."""
    return values if isinstance(model, Mapping) else tuple(values.values())
