"""Signs whose role depends on their neighbours."""

from bayesdrill.render.markup.tex.symbols import COMMANDS
from bayesdrill.render.markup.tex.tree import Atom, Node, Row, Scripts, Space, role_of

_AWAITS_OPERAND = ("binary", "relation", "open", "comma", "large", "function", "limit")


def settle_roles(nodes: list[Node], *, continued: bool = False) -> Row:
    """Tell "given" from an absolute value's bar, and a sign from a subtraction. A `continued` row follows a term."""
    _settle_bars(nodes)
    previous = "plain" if continued else "open"
    for place, node in enumerate(nodes):
        if isinstance(node, Atom) and node.role == "binary":
            closes = place + 1 < len(nodes) and role_of(nodes[place + 1]) in ("close", "comma", "relation")
            if previous in _AWAITS_OPERAND or closes:
                nodes[place] = node._replace(role="plain")
        if not isinstance(node, Space):
            previous = role_of(nodes[place])
    return tuple(nodes)


def _settle_bars(nodes: list[Node]) -> None:
    """Within one pair of brackets, bars pair up as absolute values. If one is left over, the first says "given"."""
    for bars in _bars_by_bracket(nodes):
        pairs, left_over = divmod(len(bars), 2)
        roles = [COMMANDS["mid"]] * left_over + [COMMANDS["lvert"], COMMANDS["rvert"]] * pairs
        for place, bar in zip(bars, roles, strict=True):
            node = nodes[place]
            nodes[place] = node._replace(base=bar) if isinstance(node, Scripts) else bar


def _bars_by_bracket(nodes: list[Node]) -> list[list[int]]:
    """The places of the bars outside all brackets, and of those directly inside each pair."""
    levels: list[list[int]] = [[]]
    unclosed = [levels[0]]
    for place, node in enumerate(nodes):
        atom = node.base if isinstance(node, Scripts) else node
        if not isinstance(atom, Atom):
            continue
        if atom.role == "open":
            levels.append([])
            unclosed.append(levels[-1])
        elif atom.role == "close" and len(unclosed) > 1:
            unclosed.pop()
        elif atom.role == "plain" and atom.text == "|":
            unclosed[-1].append(place)
    return levels
