"""The one grammar of numbers and formulas. It builds a tree and computes nothing."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from bayesdrill.answers import expressions as ex
from bayesdrill.answers.causes import UnreadableError
from bayesdrill.answers.lexer import Dialect, Lexeme, Lexer
from bayesdrill.answers.marks import in_scientific_notation

if TYPE_CHECKING:
    from collections.abc import Callable

_GRAMMAR = """
?sum: product
    | sum _PLUS product         -> add
    | sum _MINUS product        -> subtract
?product: signed
    | product _TIMES signed     -> multiply
    | product power             -> multiply
    | product _OVER signed      -> divide
?signed: power
    | _MINUS signed             -> negate
    | _PLUS signed
?power: atom
    | atom _PERCENT             -> percent
    | atom _POWER signed        -> raise_to
    | FUNCTION signed           -> call
?atom: group
    | NUMBER                    -> leaf
    | NAME                      -> leaf
    | CALL group                -> call
    | _FRAC group group         -> fraction
?group: _LPAR sum _RPAR | _LSQB sum _RSQB | _LBRACE sum _RBRACE

%declare NUMBER NAME FUNCTION CALL _FRAC _PLUS _MINUS _TIMES _OVER _POWER _PERCENT
%declare _LPAR _RPAR _LSQB _RSQB _LBRACE _RBRACE
"""


def _rules() -> dict[str, list[list[str]]]:
    """For each name of the grammar, the sequences that it stands for."""
    definitions = re.sub(r"->.*|%declare.*", "", _GRAMMAR).split("?")[1:]
    named = (definition.split(":") for definition in definitions)
    return {name: [sequence.split() for sequence in sequences.split("|")] for name, sequences in named}


FOR_PAGES = {"grammar": _rules()}


def _terms(tree: ex.Node) -> tuple[tuple[str, ex.Node], ...]:
    return tree.terms if isinstance(tree, ex.Sum) else (("+", tree),)


def _factors(tree: ex.Node) -> tuple[tuple[str, ex.Node], ...]:
    return tree.factors if isinstance(tree, ex.Product) else (("*", tree),)


def _scientific(mantissa: ex.Node, factor: ex.Node) -> ex.Node | None:
    """7.81 × 10^-10 as the one number that it is."""
    match mantissa, factor:
        case ex.Negative(ex.Numeral() as size), _:
            number = _scientific(size, factor)
            return number and ex.Negative(number)
        case ex.Numeral(exponent=None) as size, ex.Power(ex.Numeral(figures="10", exponent=None), exponent):
            sign, power = (-1, exponent.operand) if isinstance(exponent, ex.Negative) else (1, exponent)
            if isinstance(power, ex.Numeral) and power.whole and size.figures:
                return in_scientific_notation(size, sign * int(power.value))
    return None


class _Builder:
    """One method for each named rule of the grammar."""

    def leaf(self, children: list[Any]) -> Any:
        return children[0].value

    def add(self, children: list[ex.Node]) -> ex.Node:
        return ex.Sum((*_terms(children[0]), ("+", children[1])))

    def subtract(self, children: list[ex.Node]) -> ex.Node:
        return ex.Sum((*_terms(children[0]), ("-", children[1])))

    def multiply(self, children: list[ex.Node]) -> ex.Node:
        *earlier, (sign, last) = _factors(children[0])
        number = _scientific(last, children[1]) if sign == "*" else None
        if number:
            return ex.Product((*earlier, ("*", number))) if earlier else number
        return ex.Product((*earlier, (sign, last), ("*", children[1])))

    def divide(self, children: list[ex.Node]) -> ex.Node:
        return ex.Product((*_factors(children[0]), ("/", children[1])))

    def fraction(self, children: list[ex.Node]) -> ex.Node:
        return ex.quotient(*children)

    def negate(self, children: list[ex.Node]) -> ex.Node:
        return ex.Negative(*children)

    def percent(self, children: list[ex.Node]) -> ex.Node:
        return ex.Percent(*children)

    def raise_to(self, children: list[ex.Node]) -> ex.Node:
        return ex.Power(*children)

    def call(self, children: list[Any]) -> ex.Node:
        (function, index), operand = children[0].value, children[1]
        if index is None:
            return ex.Call(function, operand)
        if function == "sqrt":
            return ex.Power(operand, ex.quotient(ex.whole_number(1), index))
        return ex.quotient(ex.Call("ln", operand), ex.Call("ln", index))


@cache
def _parser() -> "Callable[[list[Lexeme]], ex.Node]":
    import lark

    class Tokens(lark.lexer.Lexer):
        def __init__(self, _settings: object) -> None:
            pass

        def lex(self, lexemes: list[Lexeme]) -> Iterator[lark.Token]:  # type: ignore[override]
            for name, value in lexemes:
                token = lark.Token(name, "")
                token.value = value
                yield token

    parser: Any = lark.Lark(_GRAMMAR, start="sum", parser="lalr", lexer=Tokens, transformer=_Builder())

    def parse_lexemes(lexemes: list[Lexeme]) -> ex.Node:
        try:
            tree: ex.Node = parser.parse(lexemes)
        except lark.UnexpectedInput:
            raise UnreadableError("syntax") from None
        return tree

    return parse_lexemes


def parse(text: str, dialect: Dialect) -> ex.Node:
    """The tree of the whole of a plain text, or UnreadableError."""
    match lexemes := list(Lexer(text, dialect)):
        case [("NUMBER", ex.Node() as number)]:  # most answers are this, and need no parser
            return number
    return _parser()(lexemes)
