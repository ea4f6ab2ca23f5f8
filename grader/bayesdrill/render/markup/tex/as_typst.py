"""Formulas as Typst mathematics."""

import re
from itertools import zip_longest

from bayesdrill.render.markup.tex import tree
from bayesdrill.render.markup.tex.symbols import CHARACTERS
from bayesdrill.render.markup.tex.tree import Atom, Node, Row

_FONTS = {
    "": "{}",
    "mathrm": "upright({})",
    "mathit": "italic({})",
    "mathbf": "bold(upright({}))",
    "boldsymbol": "bold({})",
    "mathcal": "cal({})",
    "mathbb": "bb({})",
    "mathsf": "sans(upright({}))",
    "mathtt": "mono({})",
}
_FRACTIONS = {"frac": "frac({})", "dfrac": "display(frac({}))", "tfrac": "inline(frac({}))", "binom": "binom({})"}
_MARKS = {"widehat": "hat", "widetilde": "tilde", "bar": "macron", "vec": "arrow"}
_CLASSES = {"plain": "normal", "open": "opening", "close": "closing", "comma": "punctuation"}
_SIDES = {"l": "left", "c": "center", "r": "right"}
# Typst gives these the class that their role here asks for; it is told the class of any other.
_ALIKE = {sign: CHARACTERS[sign].role for sign in "+−×⋅=<>≈≤≥≠∣()[],∑∏"}
_SURELY_FITS = 72  # characters; measuring a longer formula lays it out twice
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def string(text: str) -> str:
    """A Typst string, in which nothing is markup."""
    return '"' + _UNPRINTABLE.sub(" ", text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def rough_length(text: str) -> int:
    """Every run of digits counts alike, since what is cached by shape may not depend on them."""
    return len(re.sub("[0-9]+", "000", text))


def write(row: Row, display: bool) -> str:
    if display and _width(row) > _SURELY_FITS:
        return "#long-formula(" + ", ".join(f"${_row(clause)}$" for clause in tree.clauses(row)) + ");"
    if display:
        return f"#formula(${_row(row)}$);"
    return f"${_row(row)}$" if row else ""


def _width(row: Row) -> float:
    """In characters, generously."""
    return sum(map(_node_width, row))


def _node_width(node: Node) -> float:
    match node:
        case Atom(role, text):
            return rough_length(text) + {"relation": 1.7, "binary": 1.5, "large": 2.5, "letter": 0.3}.get(role, 0)
        case tree.Space(em):
            return 2 * em
        case tree.Fraction(top, bottom):
            return max(_width(top), _width(bottom)) + 0.5
        case tree.Scripts(base, below, above):
            return _node_width(base) + 0.7 * max(_width(below), _width(above))
        case tree.Grid(_, rows):
            return sum(max(map(_width, column)) + 2 for column in zip_longest(*rows, fillvalue=()))
        case tree.Group(items):
            return _width(items)
    return _width(node.body) + 3


def _row(row: Row) -> str:
    """A space keeps tokens apart, but beside a string Typst would print it."""
    pieces: list[str] = []
    depth = 0
    for place, node in enumerate(row):
        written, role = _node(node), tree.role_of(node)
        depth += (role == "open") - (role == "close")
        if depth > 0 and role == "relation":  # no line may break inside P(a | b)
            written = f'thick class("normal",{written}) thick'
        if place and not (_is_string(row[place - 1]) or _is_string(node)):
            pieces.append(" ")
        elif place and not (pieces[-1].endswith('"') or written.startswith('"')):
            pieces.append('""')
        pieces.append(written)
    return "".join(pieces) or '""'


def _is_string(node: Node) -> bool:
    match node:
        case Atom(role, text):
            return role == "text" or (role == "number" and not text.isdigit()) or (role == "letter" and len(text) > 1)
        case tree.Group(items):
            return not items or _is_string(items[0]) or _is_string(items[-1])
    return False


def _node(node: Node) -> str:
    match node:
        case Atom():
            return _atom(node)
        case tree.Space(em):
            return f"#h({em}em);"
        case tree.Group(items):
            return _row(items)
        case tree.Fraction(top, bottom, command):
            return _FRACTIONS[command].format(f"{_row(top)},{_row(bottom)}")
        case tree.Root(body, degree):
            return f"root({_row(degree)},{_row(body)})" if degree else f"sqrt({_row(body)})"
        case tree.Scripts():
            return _scripts(node)
        case tree.Marked(command, body):
            return f"{_MARKS.get(command, command)}({_row(body)})"
        case tree.Fenced():
            return _fenced(node)
        case tree.Grid():
            return _grid(node)


def _scripts(node: tree.Scripts) -> str:
    base = _node(node.base)
    if node.stacked:
        base = f"limits({base})"
    elif tree.role_of(node.base) == "relation":
        base = f"scripts({base})"
    below = f",b:{_row(node.below)}" if node.below else ""
    above = f",t:{_row(node.above)}" if node.above else ""
    return f"attach({base}{below}{above})"


def _fenced(node: tree.Fenced) -> str:
    opening = f'class("opening",\\{node.left})' if node.left else ""
    closing = f'class("closing",\\{node.right})' if node.right else ""
    return f'lr({opening}{_row(node.body)}""{closing})'


def _atom(atom: Atom) -> str:
    if atom.role in ("function", "limit"):
        limits = ",limits:#true" if atom.role == "limit" else ""
        return f"op({string(atom.text)}{limits})"
    if _is_string(atom):
        return _FONTS[atom.font].format(string(atom.text))
    if atom.role == "binary" and atom.text.isalpha():  # as mod is
        return f'class("binary",op({string(atom.text)}))'
    if atom.role in ("number", "letter") or atom.text.isalpha():
        return _FONTS[atom.font].format(atom.text)
    sign = "\\" + atom.text if len(atom.text) == 1 else atom.text
    if _ALIKE.get(atom.text) == atom.role or atom.role == "large":
        return sign
    return f'class("{_CLASSES.get(atom.role, atom.role)}",{sign})'


def _grid(grid: tree.Grid) -> str:
    if grid.environment in ("aligned", "gathered"):
        return "display(" + " \\ ".join(" & ".join(map(_row, line)) for line in grid.rows) + ")"
    width = max(map(len, grid.rows))
    sides = "".join(_SIDES[grid.alignment(column)] + "," for column in range(width))
    cells = []
    for line in grid.rows:
        padding: list[Row] = [()] * (width - len(line))
        cells += [f"${_row(cell)}$," for cell in (*line, *padding)]
    return f"#cells(({sides}),{''.join(cells)});"
