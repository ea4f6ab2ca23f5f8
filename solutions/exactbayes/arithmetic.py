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
from sympy import Add, Basic, Expr, Mul, Pow, Rational, S

from exactbayes.errors import Tie, Undefined

Number: TypeAlias = int | float | str | Fraction | Decimal | Expr
Key = TypeVar("Key", bound=Hashable)
Keyed: TypeAlias = Mapping[Any, Number] | Sequence[Number]
"""One number per class or action. The keys of a sequence are 0, 1, 2, ..."""

_LARGEST_EXPONENT = 10_000
_MP = mpmath.mp.clone()
_MP.dps = 60
_TIE = _MP.mpf(10) ** -45
_FUNCTIONS = {sympy.exp: _MP.exp, sympy.log: _MP.log, sympy.erf: _MP.erf, sympy.erfc: _MP.erfc}


def integer_ratio(value: Number) -> tuple[int, int]:
    """A rational number's numerator and denominator. A float means the decimal that it prints as."""
    if isinstance(value, int):
        return value.as_integer_ratio()
    if isinstance(value, Rational):
        return value.p, value.q
    try:
        number = value if isinstance(value, (Decimal, Fraction)) else _parse(str(value))
        if not isinstance(number, Decimal) or abs(number.adjusted()) <= _LARGEST_EXPONENT:
            return number.as_integer_ratio()
    except (InvalidOperation, ValueError, OverflowError, ZeroDivisionError):
        pass
    raise ValueError(f"{str(value)!r} is not a finite number such as 3, '0.25' or '1/3'")


def _parse(text: str) -> Decimal | Fraction:
    return Fraction(text) if "/" in text else Decimal(text)


def over_one_denominator(values: Iterable[Number]) -> tuple[list[int], int]:
    """Rationals as whole numerators over their common denominator, so that long sums need no fractions."""
    ratios = list(map(integer_ratio, values))
    common = lcm(*{below for _, below in ratios})
    return [above * (common // below) for above, below in ratios], common


@lru_cache(maxsize=4096)  # the same small fractions come up again and again, and sympy is slow to build one
def fraction(above: int, below: int) -> Expr:
    """`Rational(above, below)` for whole numbers and a denominator other than 0, in a third of the time."""
    common = gcd(above, below) if below > 0 else -gcd(above, below)
    return Rational.from_coprime_ints(above // common, below // common)


def exact(value: Number) -> Expr:
    """Any number as an exact one: 0.1 and "0.1" are both 1/10. Symbols and expressions pass through."""
    if type(value) is int:
        return fraction(value, 1)
    if isinstance(value, Basic) and not value.is_Float:
        return value
    return fraction(*integer_ratio(value))


def keyed(values: Keyed) -> dict[Any, Expr]:
    """A mapping or a sequence of numbers, as a dict of exact ones."""
    items = values.items() if isinstance(values, Mapping) else enumerate(values)
    return {key: exact(value) for key, value in items}


def _each(values: Mapping[Any, Number] | Iterable[Number]) -> list[Expr]:
    numbers = values.values() if isinstance(values, Mapping) else values
    return list(map(exact, numbers))


def _is_exponential(number: Expr) -> bool:
    """Sympy takes milliseconds to merge such factors and gains nothing, so they are left as written."""
    return isinstance(number, sympy.exp) or any(map(_is_exponential, number.args))


def total(values: Mapping[Any, Number] | Iterable[Number]) -> Expr:
    """The sum of some numbers, or of a mapping's values."""
    terms = _each(values)
    if all(term.is_Rational for term in terms):
        numerators, common = over_one_denominator(terms)
        return fraction(sum(numerators), common)
    are_unlike = len(set(map(_irrational_factors, terms))) == len(terms)
    if are_unlike and all(map(_is_exponential, terms)):
        return Add(*terms, evaluate=False)
    return Add(*terms)


def _irrational_factors(term: Expr) -> tuple[Expr, ...]:
    return tuple(factor for factor in Mul.make_args(term) if not factor.is_Rational)


def difference(left: Number, right: Number) -> Expr:
    """`left - right`, without sympy's dispatch where both are fractions."""
    a, b = exact(left), exact(right)
    return fraction(a.p * b.q - b.p * a.q, a.q * b.q) if a.is_Rational and b.is_Rational else a - b


def product(values: Mapping[Any, Number] | Iterable[Number]) -> Expr:
    """The product of some numbers, or of a mapping's values."""
    numerator = denominator = 1
    irrational = []
    for value in _each(values):
        for factor in value.args if value.is_Mul else (value,):
            if factor.is_Rational:
                numerator *= factor.p
                denominator *= factor.q
            else:
                irrational.append(factor)
    rational = fraction(numerator, denominator)
    if not irrational or not numerator:
        return rational
    factors = irrational if rational is S.One else [rational, *irrational]
    if any(map(_is_exponential, irrational)):
        return Mul(*factors, evaluate=False)
    return Mul(*factors)


def ratio(numerator: Number, denominator: Number, why: str = "the denominator is 0") -> Expr:
    """A quotient that raises `Undefined`, saying `why`, in place of dividing by zero."""
    if type(denominator) is int and denominator and isinstance(numerator, Rational):
        return fraction(numerator.p, numerator.q * denominator)  # the commonest case, by the shortest way
    below = exact(denominator)
    if below is S.Zero:
        raise Undefined(why)
    above = exact(numerator)
    if above.is_Rational and below.is_Rational:
        return fraction(above.p * below.q, above.q * below.p)
    if _is_exponential(below):
        return _over_an_exponential(above, below)
    if above.is_Rational:
        return above / below
    return product((above, 1 / below))


def _over_an_exponential(above: Expr, below: Expr) -> Expr:
    coefficient_above, rest_above = above.as_coeff_Mul()
    coefficient_below, rest_below = below.as_coeff_Mul()
    if rest_above == rest_below:
        return coefficient_above / coefficient_below
    return product((above, Pow(below, S.NegativeOne, evaluate=False)))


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
        return _MP.mpf(number.p) / number.q
    return _approximate_irrational(number)


@lru_cache(maxsize=1024)
def _approximate_irrational(number: Expr) -> Any:
    if number.is_Add:
        return _MP.fsum(map(approximate, number.args))
    if number.is_Mul:
        return reduce(mul, map(approximate, number.args))
    if number.is_Pow:
        exponent = number.exp.p if number.exp.is_Integer else approximate(number.exp)
        return approximate(number.base) ** exponent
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
        if x == y or abs(x - y) < _TIE * max(abs(x), abs(y)):
            return 0
        gap = x - y
    return int(gap > 0) - int(gap < 0)


def _extremes(values: Keyed, direction: int) -> tuple[Any, ...]:
    numbers = keyed(values)
    if not numbers:
        raise ValueError("there is nothing to choose from")
    best: list[Any] = []
    for key, value in numbers.items():
        order = direction * compare(value, numbers[best[0]]) if best else 1
        if order > 0:
            best = [key]
        elif order == 0:
            best.append(key)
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
