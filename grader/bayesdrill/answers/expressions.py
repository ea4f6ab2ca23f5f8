"""The tree of a typed expression, and how to write it back as plain text."""

from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct

from bayesdrill.answers.digits import localise, write_whole
from bayesdrill.basics.language import Lang


class Node(Struct, frozen=True):
    """An expression, or a piece of one."""


class Numeral(Node, frozen=True):
    """An unsigned number as it was typed."""

    value: Fraction
    figures: str  # with a point for the decimal mark and no grouping; empty for a whole number that nobody typed
    exponent: int | None = None

    @property
    def whole(self) -> bool:
        return self.exponent is None and "." not in self.figures

    @property
    def digits(self) -> range:
        """How many significant digits it may claim: 0.20 has two, and 200 has one, two or three."""
        shown = self.figures.replace(".", "").lstrip("0")
        return range(len(shown if "." in self.figures else shown.rstrip("0")), len(shown) + 1)


class Variable(Node, frozen=True):
    name: str


class Constant(Node, frozen=True):
    name: str  # pi, e or inf


class Negative(Node, frozen=True):
    operand: Node


class Percent(Node, frozen=True):
    operand: Node


class Call(Node, frozen=True):
    function: str  # sqrt, exp or ln
    operand: Node


class Power(Node, frozen=True):
    base: Node
    exponent: Node


class Sum(Node, frozen=True):
    terms: tuple[tuple[str, Node], ...]  # each after its + or -; the first has +


class Product(Node, frozen=True):
    factors: tuple[tuple[str, Node], ...]  # each after its * or /; the first has *


_COMPOUND = (Sum, Product, Negative, Power, Percent)


def whole_number(value: int) -> Numeral:
    return Numeral(Fraction(value), "")


def quotient(top: Node, bottom: Node) -> Product:
    return Product((("*", top), ("/", bottom)))


def walk(tree: Node) -> Iterator[Node]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        yield node
        match node:
            case Numeral():
                pass
            case Product(pieces) | Sum(pieces):
                waiting += [piece for _, piece in pieces]
            case Negative(operand) | Percent(operand) | Call(_, operand):
                waiting.append(operand)
            case Power(base, exponent):
                waiting += (base, exponent)


def holds_decimal(tree: Node) -> bool:
    return any(isinstance(node, Percent) or (isinstance(node, Numeral) and not node.whole) for node in walk(tree))


def lone_numeral(tree: Node) -> Numeral | None:
    """The number, when the expression is no more than one, with perhaps a sign or a % after it."""
    while isinstance(tree, (Negative, Percent)):
        tree = tree.operand
    return tree if isinstance(tree, Numeral) else None


def show(tree: Node, lang: Lang) -> str:
    """Plain text that reads back as the same expression, with every operator written out."""
    match tree:
        case Numeral(value, figures, exponent):
            written = localise(figures, lang) if figures else write_whole(value.numerator)
            return written if exponent is None else f"{written}e{exponent}"
        case Variable(name) | Constant(name):
            return name
        case Negative(operand):
            return "-" + _operand(operand, lang, (Sum, Negative))
        case Percent(operand):
            return _operand(operand, lang, _COMPOUND) + "%"
        case Call(function, operand):
            return f"{function}({show(operand, lang)})"
        case Power(base, exponent):
            return f"{_operand(base, lang, _COMPOUND)}^{_operand(exponent, lang, _COMPOUND)}"
        case Sum(((_, first), *rest)):
            terms = [f" {sign} {_operand(term, lang, (Sum, Negative))}" for sign, term in rest]
            return show(first, lang) + "".join(terms)
        case Product():
            return _show_product(tree, lang)
    raise TypeError(f"Not an expression: {tree!r}")


def _show_product(product: Product, lang: Lang) -> str:
    (_, first), *rest = product.factors
    # Spaces keep 1/2 * pi from looking like 1/(2*pi).
    times = " * " if any(sign == "/" for sign, _ in rest[:-1]) else "*"
    text = _operand(first, lang, (Sum, Product))
    for sign, factor in rest:
        text += times if sign == "*" else sign
        text += _operand(factor, lang, (Sum, Product, Negative))
    return text


def _operand(node: Node, lang: Lang, bracketed: tuple[type[Node], ...]) -> str:
    return f"({show(node, lang)})" if isinstance(node, bracketed) else show(node, lang)
