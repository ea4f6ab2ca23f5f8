"""Formulas as a person would type them on one line."""

import re
from collections.abc import Iterable

from bayesdrill.render.markup.tex import tree
from bayesdrill.render.markup.tex.symbols import MARKS
from bayesdrill.render.markup.tex.tree import Atom, Node, Row

_TYPED = {"−": "-", "∣": "|", "⋅": "·", "∗": "*", "′": "'", "∼": "~"}
_SEPARATORS = ("binary", "relation", "comma")


def write(row: Row) -> str:
    return _row(row)


def _row(row: Row, tight: bool = False) -> str:
    """A `tight` row, as in a script, has no spaces around its operators."""
    pieces = []
    for place, node in enumerate(row):
        text, role = _node(node), tree.role_of(node)
        if isinstance(node, tree.Fraction) and node.command != "binom" and _slash_could_mislead(row, place):
            text = f"({text})"
        if place and _runs_together(row[place - 1], node):
            text = " " + text
        if not tight and role in _SEPARATORS:
            text = f"{text} " if role == "comma" else f" {text} "
        pieces.append(text)
    return re.sub(" +", " ", "".join(pieces)).strip()


def _slash_could_mislead(row: Row, place: int) -> bool:
    """Whether the fraction at this place could be misread, as in `1/2 x`, `ln a/b` or `a ÷ 1/2`."""
    before, after = _nearest(reversed(row[:place])), _nearest(row[place + 1 :])
    return (before is not None and _binds_what_follows(before)) or (after is not None and _could_be_a_factor(after))


def _nearest(nodes: Iterable[Node]) -> Node | None:
    """The first node that is no thin space, since that does not keep operands apart."""
    for node in nodes:
        if not (isinstance(node, tree.Space) and node.em < 1):
            return node
    return None


def _binds_what_follows(node: Node) -> bool:
    if isinstance(node, tree.Fraction) or _is_division(node):
        return True
    return tree.role_of(node) in ("number", "letter", "close", "function", "limit")


def _could_be_a_factor(node: Node) -> bool:
    if isinstance(node, tree.Space) or _is_stop(node):
        return False
    return tree.role_of(node) not in (*_SEPARATORS, "close", "text")


def _is_division(node: Node) -> bool:
    return isinstance(node, Atom) and node.text in ("/", "÷")


def _is_stop(node: Node) -> bool:
    return isinstance(node, Atom) and node.text == "."


def _runs_together(before: Node, after: Node) -> bool:
    if tree.needs_gap(before, after) or tree.role_of(before) == "large":
        return True
    operand = tree.role_of(after) in ("letter", "number", "large") or isinstance(after, tree.Root | tree.Marked)
    return operand and (isinstance(before, tree.Scripts | tree.Root) or tree.role_of(before) == "close")


def _operand(row: Row, tight: bool = False) -> str:
    """A row as one operand: in brackets, unless it is a single thing such as `n_k` or `P(x)`."""
    if len(row) == 1 and isinstance(row[0], tree.Group):
        return _operand(row[0].items, tight)
    text = _row(row, tight)
    return text if _is_single(row, text, tight) or _is_call(row) else f"({text})"


def _is_single(row: Row, text: str, tight: bool) -> bool:
    if len(row) != 1:
        return False
    (node,) = row
    if isinstance(node, tree.Fraction) or (tight and isinstance(node, tree.Scripts)):
        return False
    is_several_words = tree.role_of(node) == "text" and " " in text
    return not is_several_words


def _is_call(row: Row) -> bool:
    """Whether this is one pair of brackets, perhaps after P or a function's name."""
    if row and (tree.is_word(row[0]) or (isinstance(row[0], Atom) and row[0].text in ("P", "p"))):
        row = row[1:]
    depth = 0
    for place, node in enumerate(row, 1):
        depth += (tree.role_of(node) == "open") - (tree.role_of(node) == "close")
        if depth <= 0:
            return place == len(row) > 1
    return False


def _node(node: Node) -> str:
    match node:
        case Atom():
            return _TYPED.get(node.text, node.text)
        case tree.Space(em):
            return " " if em > 0 else ""
        case tree.Group(items):
            return _row(items)
        case tree.Fraction(top, bottom, command):
            return f"C({_row(top)}, {_row(bottom)})" if command == "binom" else f"{_operand(top)}/{_operand(bottom)}"
        case tree.Root(body, degree):
            return f"{_operand(body)}^(1/{_operand(degree)})" if degree else f"√{_operand(body)}"
        case tree.Scripts():
            return _scripts(node)
        case tree.Marked(command, body):
            return _operand(body) + MARKS[command] if command != "boxed" else _row(body)
        case tree.Fenced():
            return _fenced(node)
        case tree.Grid():
            return _grid(node)


def _scripts(node: tree.Scripts) -> str:
    is_compound = isinstance(node.base, tree.Fraction | tree.Group) and node.base != tree.Group(())
    text = _operand((node.base,)) if is_compound else _node(node.base)
    if node.below:
        text += "_" + _operand(node.below, tight=True)
    if node.above:
        text += "^" + _operand(node.above, tight=True)
    return text


def _fenced(node: tree.Fenced) -> str:
    """On one line, the brace that opens a list of cases needs its partner."""
    right = "}" if node.left == "{" and not node.right else node.right
    return node.left + _row(node.body).replace("\n", "; ") + right


def _grid(grid: tree.Grid) -> str:
    lines = [list(map(_row, line)) for line in grid.rows]
    if not grid.environment.endswith("matrix"):
        between = " "
    elif any("," in cell for line in lines for cell in line):  # as Portuguese decimals have
        between = "\u00a0 "
    else:
        between = ", "
    return "\n".join(between.join(line).strip() for line in lines)
