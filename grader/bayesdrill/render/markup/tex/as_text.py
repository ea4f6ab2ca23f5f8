"""Formulas as a person would type them on one line."""

import re

from bayesdrill.render.markup.tex import tree
from bayesdrill.render.markup.tex.symbols import MARKS
from bayesdrill.render.markup.tex.tree import Atom, Node, Row

_TYPED = {"−": "-", "∣": "|", "⋅": "·", "∗": "*", "′": "'", "∼": "~"}
_SEPARATORS = ("binary", "relation", "comma")


def write(row: Row) -> str:
    return _row(row)


def _row(row: Row, tight: bool = False) -> str:
    pieces = []
    for place, node in enumerate(row):
        text, role = _node(node), tree.role_of(node)
        before = row[place - 1 : place]
        if isinstance(node, tree.Fraction) and node.command != "binom" and _would_capture(*_neighbours(row, place)):
            text = f"({text})"
        if before and _runs_together(before[0], node):
            text = " " + text
        if not tight and role in _SEPARATORS:
            text = f"{text} " if role == "comma" else f" {text} "
        pieces.append(text)
    return re.sub(" +", " ", "".join(pieces)).strip()


def _neighbours(row: Row, place: int) -> tuple[Row, Row]:
    """The node on each side, if any. A thin space does not keep operands apart."""
    before, after = (
        tuple(node for node in side if not (isinstance(node, tree.Space) and node.em < 1))
        for side in (row[:place], row[place + 1 :])
    )
    return before[-1:], after[:1]


def _would_capture(before: Row, after: Row) -> bool:
    """Whether a fraction's slash could be misread, as in `1/2 x`, `ln a/b` or `a ÷ 1/2`."""
    if any(
        tree.role_of(node) in ("number", "letter", "close", "function", "limit")
        or isinstance(node, tree.Fraction)
        or _is_division(node)
        for node in before
    ):
        return True
    return any(
        not isinstance(node, tree.Space)
        and tree.role_of(node) not in (*_SEPARATORS, "close", "text")
        and not _is_stop(node)
        for node in after
    )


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
    text = _row(row, tight)
    if len(row) == 1 and isinstance(row[0], tree.Group):
        return _operand(row[0].items, tight)
    single = (
        len(row) == 1 and not isinstance(row[0], tree.Fraction) and not (tight and isinstance(row[0], tree.Scripts))
    )
    words = single and tree.role_of(row[0]) == "text" and " " in text
    return text if (single and not words) or _is_call(row) else f"({text})"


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
        case tree.Scripts(base, below, above):
            scripts = (sign + _operand(script, True) for sign, script in (("_", below), ("^", above)) if script)
            whole = _operand((base,)) if isinstance(base, tree.Fraction | tree.Group) and base != ((),) else _node(base)
            return whole + "".join(scripts)
        case tree.Marked(command, body):
            return _operand(body) + MARKS[command] if command != "boxed" else _row(body)
        case tree.Fenced(left, body, right):
            return left + _row(body).replace("\n", "; ") + (right or ("}" if left == "{" else ""))
        case tree.Grid(environment, rows):
            cells = [list(map(_row, line)) for line in rows]
            has_commas = any("," in cell for line in cells for cell in line)  # as Portuguese decimals do
            between = " " if not environment.endswith("matrix") else "\u00a0 " if has_commas else ", "
            return "\n".join(between.join(line).strip() for line in cells)
