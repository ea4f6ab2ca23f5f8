"""Formulas as the plain TeX that MathJax reads in LMSs."""

import re
from html import escape

from bayesdrill.render.markup.tex import tree
from bayesdrill.render.markup.tex.tree import Atom, Node, Row

_SPACES = {-0.17: r"\!", 0.17: r"\,", 0.22: r"\:", 0.28: r"\;", 1.0: r"\quad", 2.0: r"\qquad"}
_BRACKETS = {
    "": ".",
    "{": r"\{",
    "}": r"\}",
    "‖": r"\|",
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
}
_TEXT_COMMANDS = {"mathit": "textit", "mathbf": "textbf", "mathsf": "textsf", "mathtt": "texttt"}
# MathJax prints the backslash of an escape that stands inside \text, so these signs go outside it.
_SPECIAL = re.compile(r"([{}$%&#_\\])")


def write(row: Row, display: bool) -> str:
    tex = escape(_row(row), quote=False)
    return rf"\[{tex}\]" if display else rf"\({tex}\)"


def source(row: Row) -> str:
    """The TeX alone."""
    return _row(row)


def _row(row: Row) -> str:
    return " ".join(map(_node, row))


def _node(node: Node) -> str:
    match node:
        case Atom():
            return _atom(node)
        case tree.Space(em):
            return _SPACES.get(em, "~")
        case tree.Group(items):
            return f"{{{_row(items)}}}"
        case tree.Fraction(top, bottom, command):
            return f"\\{command}{{{_row(top)}}}{{{_row(bottom)}}}"
        case tree.Root(body, degree):
            index = f"[{_row(degree)}]" if degree else ""
            return f"\\sqrt{index}{{{_row(body)}}}"
        case tree.Scripts():
            return _scripts(node)
        case tree.Marked(command, body):
            return f"\\{command}{{{_row(body)}}}"
        case tree.Fenced(left, body, right):
            return f"\\left{_BRACKETS.get(left, left)} {_row(body)} \\right{_BRACKETS.get(right, right)}"
        case tree.Grid():
            return _grid(node)


def _grid(grid: tree.Grid) -> str:
    lines = [" & ".join(map(_row, line)) for line in grid.rows]
    cells = r" \\ ".join(lines).replace(r"\\ [", r"\\ {}[")  # a bracket there would be read as a line's gap
    if grid.environment in ("aligned", "gathered"):
        return f"\\begin{{{grid.environment}}} {cells} \\end{{{grid.environment}}}"
    columns = "".join(map(grid.alignment, range(max(map(len, grid.rows)))))
    return f"\\begin{{array}}{{{columns}}} {cells} \\end{{array}}"


def _scripts(node: tree.Scripts) -> str:
    base = _node(node.base)
    if node.stacked and not isinstance(node.base, tree.Marked):
        command, note = ("underset", node.below) if node.below else ("overset", node.above)
        return f"\\{command}{{{_row(note)}}}{{{base}}}"
    if isinstance(node.base, tree.Scripts):
        base = f"{{{base}}}"
    return base + "".join(f"{sign}{{{_row(row)}}}" for sign, row in (("_", node.below), ("^", node.above)) if row)


def _atom(atom: Atom) -> str:
    if atom.role == "text":
        return _text(atom)
    if atom.role in ("function", "limit"):
        name = _SPECIAL.sub(r"\\\1", atom.text).replace(" ", r"\,").replace("\u202f", r"\,")
        star = "*" if atom.role == "limit" else ""
        return f"\\operatorname{star}{{{name}}}"
    tex = atom.text.replace(",", "{,}").replace("\u202f", r"\,") if atom.role == "number" else atom.tex
    return f"\\{atom.font}{{{tex}}}" if atom.font else tex


def _text(atom: Atom) -> str:
    command = _TEXT_COMMANDS.get(atom.font, "text")
    tex = ""
    for piece in filter(None, _SPECIAL.split(atom.text)):
        if piece == "\\":
            tex += r"\backslash "
        elif _SPECIAL.fullmatch(piece):
            tex += "\\" + piece
        else:
            tex += f"\\{command}{{{piece}}}"
    return tex or "{}"
