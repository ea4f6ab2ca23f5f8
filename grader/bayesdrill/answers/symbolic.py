"""The bridge between sympy's values and our own expressions. Sympy is loaded only when a value is built."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from bayesdrill.answers import expressions as ex
from bayesdrill.answers.arithmetic import KEPT_DIGITS, Amount, measure
from bayesdrill.answers.causes import TooLargeError
from bayesdrill.answers.limits import MOST_DIGITS

_MOST_TAME_STEPS = 12
_LARGEST_TAME_NUMBER = 10**30
_LARGEST_TAME_EXPONENT = 100


class _UntypableError(ValueError):
    """A value that arithmetic, sqrt, exp and ln cannot express."""


def as_sympy(value: object) -> Any:
    """An author's number or formula as a sympy value. Text is never interpreted, and a float is refused."""
    if getattr(value, "is_Rational", False):
        return value
    import sympy

    holds_a_float = isinstance(value, sympy.Expr) and value.has(sympy.Float)
    if holds_a_float or isinstance(value, float):
        raise TypeError(f"{value!r} is or holds a float, which is not exact. Use Rational(3, 10) for 0.3.")
    if isinstance(value, sympy.Expr):
        return value
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return sympy.Rational(value.numerator, value.denominator)
    raise TypeError(f"Expected an int, a Fraction or a sympy value, not {value!r}.")


def amount_of(value: Any) -> Amount:
    """The size of a sympy number, an int or a Fraction. Raises ValueError if it is not real, or is past the limits."""
    if getattr(value, "is_Rational", False):
        return _rational_amount(value.p, value.q)
    if isinstance(value, int | Fraction):
        return Amount(Fraction(value))
    return _irrational_amount(value)


@lru_cache(maxsize=4096)  # a key is measured again for each rounding of it, and for each mistake
def _rational_amount(above: int, below: int) -> Amount:
    return Amount(Fraction(above, below))


@lru_cache(maxsize=4096)
def _irrational_amount(value: Any) -> Amount:
    if not hasattr(value, "is_Rational"):
        raise TypeError(f"Expected an int, a Fraction or a sympy number, not {value!r}.")
    try:
        return measure(tree_of(value))
    except _UntypableError:
        return _amount_by_sympy(value)


def _amount_by_sympy(value: Any) -> Amount:
    """For a key with a function that students cannot type, such as erf."""
    import sympy

    if isinstance(value, sympy.Function | sympy.Add | sympy.Mul | sympy.Pow):
        for operand in value.args:
            if isinstance(operand, sympy.Expr):
                amount_of(operand)  # refuses a vast operand before sympy meets it
    digits = value.evalf(KEPT_DIGITS, maxn=1000)
    if not (digits.is_Float or digits.is_Rational):
        raise ValueError("The value is not a real number.")
    if digits and not sympy.Float(f"1e-{MOST_DIGITS}") < abs(digits) < sympy.Float(f"1e{MOST_DIGITS}"):
        raise TooLargeError
    return Amount(amount_of(sympy.Rational(digits)).size, exact=False)


def tree_of(value: Any) -> ex.Node:
    """A sympy value as an expression of ours, which is evaluated within limits and written as a student would."""
    import sympy

    if value.is_Symbol:
        return ex.Variable(value.name)
    if value.is_Integer:
        return ex.whole_number(value.p) if value.p >= 0 else ex.Negative(ex.whole_number(-value.p))
    if value.is_Rational:
        return _product_tree([value])
    if value.is_Add:
        return _sum_tree(value.args)
    if value.is_Mul or _is_reciprocal(value):
        return _product_tree(sympy.Mul.make_args(value))
    if value.is_Pow:
        return _power_tree(value.base, value.exp)
    if isinstance(value, sympy.exp | sympy.log) and len(value.args) == 1:
        return ex.Call("exp" if isinstance(value, sympy.exp) else "ln", tree_of(value.args[0]))
    if isinstance(value, sympy.Abs):
        return ex.Call("sqrt", ex.Power(tree_of(value.args[0]), ex.whole_number(2)))
    named = {
        sympy.pi: ex.Constant("pi"),
        sympy.E: ex.Call("exp", ex.whole_number(1)),
        sympy.oo: ex.Constant("inf"),
        -sympy.oo: ex.Negative(ex.Constant("inf")),
    }
    if value not in named:
        raise _UntypableError(f"Students cannot type {type(value).__name__}: only arithmetic, sqrt, exp and ln.")
    return named[value]


def _is_reciprocal(value: Any) -> bool:
    """Whether it is a power that a person writes under the line, as sympy's x**-2."""
    return bool(value.is_Pow and value.exp.is_Rational and value.exp.p < 0)


def _power_tree(base: Any, exponent: Any) -> ex.Node:
    if exponent == 1:
        return tree_of(base)
    if exponent.is_Rational and (exponent.p, exponent.q) == (1, 2):
        return ex.Call("sqrt", tree_of(base))
    return ex.Power(tree_of(base), tree_of(exponent))


def _sum_tree(terms: Any) -> ex.Node:
    """Numbers go last, and what is subtracted after what is added: 1 - p, and n + 1."""
    trees = [tree_of(term) for term in sorted(terms, key=lambda term: bool(term.is_Rational))]
    first, *rest = sorted(trees, key=lambda tree: isinstance(tree, ex.Negative))
    signed = (("-", tree.operand) if isinstance(tree, ex.Negative) else ("+", tree) for tree in rest)
    return ex.Sum((("+", first), *signed))


def _product_tree(factors: Any) -> ex.Node:
    above: list[ex.Node] = []
    below: list[ex.Node] = []
    negative = False
    for factor in factors:
        if factor.is_Rational:
            negative ^= factor.p < 0
            if abs(factor.p) != 1:
                above.append(ex.whole_number(abs(factor.p)))
            if factor.q != 1:
                below.append(ex.whole_number(factor.q))
        elif _is_reciprocal(factor):
            below.append(_power_tree(factor.base, -factor.exp))
        else:
            above.append(tree_of(factor))
    signed = [("*", tree) for tree in above or [ex.whole_number(1)]]
    if below:
        signed.append(("/", _multiplied([("*", tree) for tree in below])))
    product = _multiplied(signed)
    return ex.Negative(product) if negative else product


def _multiplied(factors: list[tuple[str, ex.Node]]) -> ex.Node:
    (_, first), *rest = factors
    return ex.Product(tuple(factors)) if rest else first


def number_from(amount: Amount, tree: ex.Node | None = None) -> Any:
    """A sympy number. An irrational keeps its closed form if that is safe to build, and else its leading digits."""
    import sympy

    if amount.infinite:
        return sympy.oo if amount.size > 0 else -sympy.oo
    if not amount.exact and tree is not None and (closed := _closed_form(tree)) is not None:
        return closed
    return sympy.Rational.from_coprime_ints(*amount.size.as_integer_ratio())


class _WildError(Exception):
    """Sympy's automatic simplification could take without bound here: 12^0.123456789 does."""


@lru_cache(maxsize=1024)
def _closed_form(tree: ex.Node) -> Any:
    nodes = list(ex.walk(tree))
    steps = sum(isinstance(node, ex.Call | ex.Power) for node in nodes)
    if steps > _MOST_TAME_STEPS or ex.Constant("inf") in nodes:
        return None
    try:
        closed = _build(tree, evaluate=True)
        _require_small(closed)
        return closed if amount_of(closed).equals(measure(tree)) else None
    except (_WildError, ValueError):
        return None


def formula_from(tree: ex.Node) -> Any:
    """A sympy formula in positive symbols, just as it was typed: nothing is simplified or computed."""
    return _build(tree, evaluate=False)


def _require_small(value: Any) -> None:
    import sympy

    if any(max(abs(number.p), number.q) > _LARGEST_TAME_NUMBER for number in value.atoms(sympy.Rational)):
        raise _WildError


def _require_tame_power(base: Any, exponent: Any) -> None:
    import sympy

    if base is sympy.E:
        tame = not exponent.has(sympy.log)
    else:
        tame = exponent.is_Rational and exponent.q <= 2 and abs(exponent.p) <= _LARGEST_TAME_EXPONENT
    if not tame:
        raise _WildError
    _require_small(base)


def _build(tree: ex.Node, *, evaluate: bool) -> Any:
    """The sympy value of a tree. Only if it is to `evaluate` may sympy simplify, and only what is tame."""
    import sympy

    def built(node: ex.Node) -> Any:
        return _build(node, evaluate=evaluate)

    def power(base: Any, exponent: Any) -> Any:
        if evaluate:
            _require_tame_power(base, exponent)
        return sympy.Pow(base, exponent, evaluate=evaluate)

    def times(*factors: Any) -> Any:
        return sympy.Mul(*factors, evaluate=evaluate)

    match tree:
        case ex.Numeral(value):
            return sympy.Rational(value.numerator, value.denominator)
        case ex.Variable(name):
            return sympy.Symbol(name, positive=True)
        case ex.Constant(name):
            return {"pi": sympy.pi, "e": sympy.E, "inf": sympy.oo}[name]
        case ex.Negative(operand):
            return times(-1, built(operand))
        case ex.Percent(operand):
            return times(sympy.Rational(1, 100), built(operand))
        case ex.Power(ex.Constant("e"), operand) | ex.Call("exp", operand):
            return power(sympy.E, built(operand)) if evaluate else sympy.exp(built(operand), evaluate=False)
        case ex.Power(base, exponent):
            return power(built(base), built(exponent))
        case ex.Call("sqrt", operand):
            return power(built(operand), sympy.S.Half)
        case ex.Call(_, operand):
            return sympy.log(built(operand), evaluate=evaluate)
        case ex.Sum(terms):
            signed = (built(term) if sign == "+" else times(-1, built(term)) for sign, term in terms)
            return sympy.Add(*signed, evaluate=evaluate)
        case ex.Product(factors):
            inverse = sympy.S.NegativeOne
            return times(*(built(node) if sign == "*" else power(built(node), inverse) for sign, node in factors))
    raise _WildError
