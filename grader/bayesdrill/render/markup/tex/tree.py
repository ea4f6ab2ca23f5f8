"""The parts of a formula."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

# The role decides the spacing, as TeX's atom classes do. A "limit" is a function such as max, with scripts beneath.
Role = Literal[
    "number", "letter", "text", "function", "limit", "large", "plain", "binary", "relation", "open", "close", "comma"
]
Font = Literal["", "mathrm", "mathit", "mathbf", "boldsymbol", "mathcal", "mathbb", "mathsf", "mathtt"]

_LONGEST_UNBROKEN = 30  # characters, which a phone's line holds with room to spare
_SHORTEST_PHRASE = 8


class Atom(NamedTuple):
    role: Role
    text: str
    tex: str = ""
    font: Font = ""


class Space(NamedTuple):
    em: float


class Group(NamedTuple):
    items: Row


class Fraction(NamedTuple):
    top: Row
    bottom: Row
    command: str


class Root(NamedTuple):
    body: Row
    degree: Row


class Scripts(NamedTuple):
    base: Node
    below: Row
    above: Row
    stacked: bool = False


class Marked(NamedTuple):
    """Under an accent, over a brace or in a box."""

    command: str
    body: Row


class Fenced(NamedTuple):
    """Between brackets that stretch. An empty one is not drawn."""

    left: str
    body: Row
    right: str


class Grid(NamedTuple):
    environment: str
    rows: tuple[tuple[Row, ...], ...]
    columns: str

    def alignment(self, column: int) -> str:
        """One of l, c and r."""
        return self.columns[column % len(self.columns)]


Node: TypeAlias = Atom | Space | Group | Fraction | Root | Scripts | Marked | Fenced | Grid
Row: TypeAlias = tuple[Node, ...]


def role_of(node: Node) -> Role:
    if isinstance(node, Scripts):
        return role_of(node.base)
    return node.role if isinstance(node, Atom) else "plain"


def is_word(node: Node) -> bool:
    return role_of(node) in ("function", "limit")


def needs_gap(before: Node, after: Node) -> bool:
    """Whether a thin space keeps a function's name apart from its neighbour, as in `2 log x`."""
    if isinstance(before, Space) or isinstance(after, Space):
        return False
    if is_word(before):
        brackets = role_of(after) == "open" or isinstance(after, Fenced)
        return not brackets and role_of(after) not in ("close", "comma", "binary", "relation")
    return is_word(after) and role_of(before) not in ("open", "comma", "binary", "relation", "large")


def clauses(row: Row) -> list[Row]:
    """A formula cut where a line may break: before each relation outside brackets, and after each wide space."""
    pieces: list[list[Node]] = [[]]
    depth = 0
    for node in row:
        role = role_of(node)
        depth += (role == "open") - (role == "close")
        if depth == 0 and role == "relation" and len(pieces[-1]) > 2:
            pieces.append([])
        pieces[-1].append(node)
        if depth == 0 and isinstance(node, Space) and node.em >= 1:
            pieces.append([])
    return [tuple(piece) for piece in pieces if piece]


def phrases(clause: Row) -> list[Row]:
    """A clause too long for a narrow line, cut between its terms and factors, and inside brackets only if need be."""
    return [phrase for term in _cut(clause, in_brackets=False) for phrase in _cut(term, in_brackets=True)]


def _cut(row: Row, *, in_brackets: bool) -> list[Row]:
    if not is_long(row):
        return [row]
    pieces: list[list[Node]] = [[]]
    depth = 0
    for place, node in enumerate(row):
        may_break = place and (in_brackets or not depth) and _may_break_between(row[place - 1], node)
        if may_break and _length(pieces[-1]) >= _SHORTEST_PHRASE:
            pieces.append([])
        pieces[-1].append(node)
        depth += (role_of(node) == "open") - (role_of(node) == "close")
    return [tuple(piece) for piece in pieces]


def is_long(row: Row) -> bool:
    return _length(row) > _LONGEST_UNBROKEN


def _may_break_between(before: Node, after: Node) -> bool:
    if isinstance(after, Space) or role_of(after) in ("close", "comma", "binary", "relation"):
        return False
    is_bar = isinstance(before, Atom) and before.text == "∣"
    return is_bar or isinstance(before, Space) or role_of(before) in ("binary", "comma", "close")


def _length(row: Iterable[Node]) -> int:
    """Roughly, in characters. Digits are not counted, since a formula is cut once for all its variants."""
    return sum(map(_width, row))


def _width(node: Node) -> int:
    match node:
        case Atom("number", text):
            return 3 if text.isdigit() else 7
        case Atom(role, text):
            return {"binary": 2, "relation": 2}.get(role, len(text))
        case Group(body) | Root(body, _) | Marked(_, body) | Fenced(_, body, _):
            return _length(body)
        case Fraction(top, bottom, _):
            return max(_length(top), _length(bottom))
        case Scripts(base, below, above, _):
            return _width(base) + max(_length(below), _length(above))
    return 0
