"""Formulas as MathML Core, the subset that every current browser draws by itself."""

import unicodedata
from functools import lru_cache
from html import escape
from xml.etree import ElementTree

from bayesdrill.render.markup.tex import tree
from bayesdrill.render.markup.tex.tree import Atom, Node, Row

# Browsers choose no alphabet by attribute, so styled letters are their own characters.
_ALPHABETS = {
    "mathbf": ("MATHEMATICAL BOLD",),
    "boldsymbol": ("MATHEMATICAL BOLD ITALIC", "MATHEMATICAL BOLD"),
    "mathcal": ("MATHEMATICAL SCRIPT", "SCRIPT"),
    "mathbb": ("MATHEMATICAL DOUBLE-STRUCK", "DOUBLE-STRUCK"),
}
_BETWEEN = {"mfrac": "/", "msub": "_", "msup": "^"}  # the two children of each, on one line
_STYLES = {
    "mathit": ' style="font-style:italic"',
    "mathbf": ' style="font-weight:bold"',
    "boldsymbol": ' style="font-weight:bold"',
    "mathsf": ' style="font-family:sans-serif"',
    "mathtt": ' style="font-family:monospace"',
}
_ACCENTS = {"hat": "ˆ", "widehat": "ˆ", "tilde": "˜", "widetilde": "˜", "dot": "˙", "vec": "→"}
_BORDERS = {
    "bar": "border-top:.05em solid;padding-top:.1em;margin:0 .04em",
    "overline": "border-top:.06em solid;padding-top:.12em",
    "underline": "border-bottom:.06em solid;padding-bottom:.12em",
    "boxed": "border:.06em solid;padding:.25em",
}
_GAPS = {"binary": (".22em", ".22em"), "relation": (".28em", ".28em"), "comma": ("0", ".17em"), "large": ("0", ".17em")}
_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
_SCROLLING = "display:inline-flex;max-width:100%;overflow:auto hidden;padding:.2em"
_DISPLAY = (
    "display:flex;flex-wrap:wrap;justify-content:safe center;align-items:baseline;row-gap:.4em;overflow:auto hidden"
)


def write(row: Row, display: bool) -> str:
    """MathML breaks no lines, so each phrase is its own element and a long formula wraps on a phone."""
    phrases = [phrase for clause in tree.clauses(row) for phrase in tree.phrases(clause)]
    if not display:
        return "<wbr>".join(map(_inline, phrases))
    elements = "".join(f'<math displaystyle="true">{_items(phrase)}</math>' for phrase in phrases)
    return f'<span class="formula" style="{_DISPLAY};padding:.5em 0">{elements}</span>'


@lru_cache(1024)
def with_a_name(math: str) -> str:
    """An inline formula's element, with its text on one line as its accessible name."""
    name = _on_one_line(ElementTree.fromstring(math))
    return f'<math aria-label="{escape(name)}">{math.removeprefix("<math>")}'


def _on_one_line(element: ElementTree.Element) -> str:
    pieces = [_on_one_line(child) for child in element]
    if element.tag in _BETWEEN:
        return _BETWEEN[element.tag].join(f"({piece})" if " " in piece else piece for piece in pieces)
    text = element.text or " ".join(filter(None, pieces))
    if element.tag == "msqrt":
        return f"√({text})"
    return f"‾({text})" if element.get("style") in (_BORDERS["bar"], _BORDERS["overline"]) else text


def _inline(phrase: Row) -> str:
    """One that cannot be cut, such as a long fraction, scrolls where it does not fit."""
    element = f"<math>{_items(phrase)}</math>"
    return f'<span class="formula" style="{_SCROLLING}">{element}</span>' if tree.is_long(phrase) else element


def _items(row: Row, small: bool = False) -> str:
    """A `small` row, as in a script, has no gaps around its operators."""
    pieces = []
    for place, node in enumerate(row):
        if place and tree.needs_gap(row[place - 1], node):
            pieces.append('<mspace width=".17em"></mspace>')
        pieces.append(_node(node, small))
    return "".join(pieces)


def _row(row: Row, small: bool) -> str:
    return _node(row[0], small) if len(row) == 1 else f"<mrow>{_items(row, small)}</mrow>"


def _node(node: Node, small: bool) -> str:
    match node:
        case Atom():
            return _atom(node, small)
        case tree.Space(em):
            return f'<mspace width="{em}em"></mspace>' if em > 0 else f'<mspace style="margin-left:{em}em"></mspace>'
        case tree.Group(items):
            return _row(items, small)
        case tree.Fraction():
            return _fraction(node, small)
        case tree.Root(body, degree):
            if degree:
                return f"<mroot>{_row(body, small)}{_row(degree, small=True)}</mroot>"
            return f"<msqrt>{_items(body, small)}</msqrt>"
        case tree.Scripts():
            return _scripts(node, small)
        case tree.Marked(command, body):
            return _marked(command, _row(body, small))
        case tree.Fenced():
            return _fenced(node, small)
        case tree.Grid():
            return _grid(node)


def _fraction(node: tree.Fraction, small: bool) -> str:
    parts = _row(node.top, small) + _row(node.bottom, small)
    if node.command == "binom":
        return f'<mrow><mo>(</mo><mfrac linethickness="0">{parts}</mfrac><mo>)</mo></mrow>'
    size = {"dfrac": ' displaystyle="true"', "tfrac": ' displaystyle="false"'}.get(node.command, "")
    return f"<mfrac{size}>{parts}</mfrac>"


def _fenced(node: tree.Fenced, small: bool) -> str:
    # Browsers leave wide gaps around a bracket that may stretch, even if it does not.
    is_flat = all(isinstance(item, Atom) and item.role != "large" for item in node.body)
    stretchy = "false" if is_flat else "true"

    def bracket(sign: str) -> str:
        return f'<mo stretchy="{stretchy}" lspace="0" rspace="0">{sign}</mo>' if sign else ""

    return f"<mrow>{bracket(node.left)}{_items(node.body, small)}{bracket(node.right)}</mrow>"


def _atom(atom: Atom, small: bool) -> str:
    text, style = escape(atom.text, quote=False), _STYLES.get(atom.font, "")
    match atom.role:
        case "number":
            return f"<mn{style}>{text}</mn>"
        case "text":
            return f"<mtext{style}>{text.replace(' ', '&#160;')}</mtext>"
        case "function":
            return f'<mi mathvariant="normal">{text}</mi>'
        case "limit":
            return f'<mo movablelimits="true" lspace="0" rspace="0">{text}</mo>'
    if atom.font in _ALPHABETS and len(atom.text) == 1:
        return f"<mi>{_styled_letter(atom.text, _ALPHABETS[atom.font])}</mi>"
    if atom.role == "letter" and not atom.font:
        return f"<mi>{text}</mi>"
    if atom.role in ("letter", "plain"):
        return f'<mi mathvariant="normal"{style}>{text}</mi>'
    if text == "⫫":  # few fonts have this sign
        return '<mrow><mo rspace="0">⊥</mo><mo lspace="0" style="margin-left:-.55em">⊥</mo></mrow>'
    left, right = ("0", "0") if small else _GAPS.get(atom.role, ("0", "0"))
    return f'<mo stretchy="false" lspace="{left}" rspace="{right}">{text}</mo>'


def _styled_letter(letter: str, alphabets: tuple[str, ...]) -> str:
    name = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    for alphabet in alphabets:
        try:
            return unicodedata.lookup(f"{alphabet} {name}")
        except KeyError:
            continue
    return letter


def _scripts(node: tree.Scripts, small: bool) -> str:
    base = node.base
    limits = isinstance(base, Atom) and base.role in ("limit", "large") and base.text not in "∫∬"
    below, above = ("under", "over") if node.stacked or limits else ("sub", "sup")
    tag = "m" + (below if node.below else "") + (above if node.above else "")
    scripts = "".join(_row(script, small=True) for script in (node.below, node.above) if script)
    return f"<{tag}>{_node(base, small)}{scripts}</{tag}>" if scripts else _node(base, small)


def _marked(command: str, body: str) -> str:
    if command in _BORDERS:
        return f'<mrow style="{_BORDERS[command]}">{body}</mrow>'
    if command in _ACCENTS:
        return f'<mover accent="true">{body}<mo stretchy="false">{_ACCENTS[command]}</mo></mover>'
    return f"<munder>{body}<mo>⏟</mo></munder>" if command == "underbrace" else f"<mover>{body}<mo>⏞</mo></mover>"


def _grid(grid: tree.Grid) -> str:
    def cell(column: int, row: Row) -> str:
        side = _ALIGNMENTS[grid.alignment(column)]
        gap = "0" if column == 0 or (grid.environment == "aligned" and column % 2) else "1em"
        style = f"text-align:{side};text-align:-webkit-{side};padding:.2em 0 .2em {gap}"
        return f'<mtd columnalign="{side}" style="{style}">{_items(row)}</mtd>'

    lines = ""
    for line in grid.rows:
        cells = "".join(cell(column, row) for column, row in enumerate(line))
        lines += f"<mtr>{cells}</mtr>"
    size = ' displaystyle="true"' if grid.environment in ("aligned", "gathered") else ""
    return f"<mtable{size}>{lines}</mtable>"
