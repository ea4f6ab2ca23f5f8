"""Reading TeX strictly: what cannot be typeset in every output is refused."""

import re
from typing import NoReturn

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.render.markup.tex import symbols
from bayesdrill.render.markup.tex.spacing import settle_roles
from bayesdrill.render.markup.tex.tree import (
    Atom,
    Fenced,
    Font,
    Fraction,
    Grid,
    Group,
    Marked,
    Node,
    Root,
    Row,
    Scripts,
    Space,
)

_TOKEN = re.compile(r"[0-9]+(?:(?:[.,\u202f]|\{,\})[0-9]+)*|\\[a-zA-Z]+|\\.|\s+|.", re.DOTALL)
_INDEPENDENCE = re.compile(r"\\perp\s*(?:\\!\s*)+\\perp(?![a-zA-Z])")
_LINE_END_WITH_GAP = re.compile(r"\\\\\[[0-9.]+[a-z]{2}\]")
_ROW_ENDS = frozenset(["", "}", "&", "\\\\", "\\right", "\\end"])
_DEEPEST = 40


def parse(tex: str) -> Row:
    """The tree of a formula, or a `UserError` that quotes it."""
    return _Parser(tex).formula()


class _Parser:
    """Recursive descent. The tokens are kept last first, so that the next one is popped."""

    def __init__(self, tex: str) -> None:
        self.tex = tex
        plain = _LINE_END_WITH_GAP.sub(r"\\\\", _INDEPENDENCE.sub(r"\\indep ", tex))
        self.tokens: list[str] = _TOKEN.findall(plain)[::-1]
        self.font: Font = ""
        self.depth = 0

    def fail(self, cause: str, advice: str = "") -> NoReturn:
        raise UserError(f"{cause} in the formula ${' '.join(self.tex.split())}$.{advice}")

    def peek(self) -> str:
        while self.tokens and (self.tokens[-1].isspace() or self.tokens[-1][1:] in symbols.IGNORED):
            self.tokens.pop()
        return self.tokens[-1] if self.tokens else ""

    def take(self) -> str:
        return self.tokens.pop() if self.peek() else ""

    def accept(self, token: str) -> bool:
        """Take the next token only if it is this one."""
        if self.peek() != token:
            return False
        self.take()
        return True

    def expect(self, token: str) -> None:
        if self.take() != token:
            self.fail(f"{token} is missing")

    def formula(self) -> Row:
        lines = self.lines("rl")
        if self.peek():
            self.fail(f"{self.peek()} closes nothing")
        if any(len(line) > 1 for line in lines):
            self.fail("& stands outside an environment", r" Write \& for the sign itself.")
        return lines[0][0] if len(lines) == 1 else (Grid("gathered", lines, "c"),)

    def lines(self, columns: str) -> tuple[tuple[Row, ...], ...]:
        lines = [[self.row()]]
        while self.peek() in ("&", "\\\\"):
            if self.take() != "&":
                lines.append([])
            continues_the_left = columns == "rl" and len(lines[-1]) % 2 == 1
            lines[-1].append(self.row(continued=continues_the_left))
        if len(lines) > 1 and lines[-1] == [()]:
            lines.pop()
        return tuple(map(tuple, lines))

    def row(self, end: str = "", *, continued: bool = False) -> Row:
        nodes: list[Node] = []
        while (token := self.peek()) not in _ROW_ENDS and token != end:
            nodes.append(self.scripted(Group(()) if token in ("^", "_") else self.node()))
        return settle_roles(nodes, continued=continued)

    def scripted(self, base: Node) -> Node:
        scripts: dict[str, Row] = {}
        while self.peek() in ("^", "_"):
            sign = self.take()
            if sign in scripts:
                self.fail(f"a second {sign} needs braces")
            scripts[sign] = self.argument(sign)
        if not scripts:
            return base
        braced = isinstance(base, Marked) and base.command.endswith("brace")
        return Scripts(base, below=scripts.get("_", ()), above=scripts.get("^", ()), stacked=braced)

    def argument(self, owner: str) -> Row:
        token = self.peek()
        if token in _ROW_ENDS or token in ("^", "_"):
            self.fail(f"{owner} lacks an argument")
        if owner[1:] in symbols.FRACTIONS and token.isdigit() and len(token) > 1:
            self.tokens[-1:] = [token[1:], token[0]]  # \frac12 is a half
        node = self.node()
        return node.items if isinstance(node, Group) else settle_roles([node])

    def node(self) -> Node:
        self.depth += 1
        if self.depth > _DEEPEST:
            self.fail(f"nesting goes deeper than {_DEEPEST}")
        token = self.take()
        node = self.command(token[1:]) if token[0] == "\\" else self.character(token)
        self.depth -= 1
        return node

    def character(self, token: str) -> Node:
        if token == "{":
            items = self.row()
            self.expect("}")
            return Group(items)
        if token == "~":
            return Space(symbols.SPACES[" "])
        if "0" <= token[0] <= "9":
            return Atom("number", token.replace("{,}", ","), font=self.font)
        if token in symbols.CHARACTERS:
            return self.in_font(symbols.CHARACTERS[token])
        if token in "$#":
            self.fail(f"{token} must be written \\{token}")
        if token.isalpha() and self.font in ("mathrm", "mathit", "mathsf", "mathtt"):
            while self.tokens and self.tokens[-1].isalpha():
                token += self.tokens.pop()
        return self.in_font(Atom("letter" if token.isalpha() else "plain", token, token))

    def in_font(self, atom: Atom) -> Atom:
        return atom._replace(font=self.font) if self.font and atom.text.isalpha() else atom

    def command(self, name: str) -> Node:
        owner = "\\" + name
        if name in symbols.COMMANDS:
            return self.in_font(symbols.COMMANDS[name])
        if name in symbols.SPACES or name.isspace():
            return Space(symbols.SPACES.get(name, symbols.SPACES[" "]))
        if name in symbols.FRACTIONS:
            return Fraction(self.argument(owner), self.argument(owner), name)
        if name in symbols.MARKS:
            return Marked(name, self.argument(owner))
        if name in symbols.TEXT_FONTS:
            return Atom("text", self.words(), font=symbols.TEXT_FONTS[name])
        if name in symbols.FONTS:
            outer, self.font = self.font, symbols.FONTS[name]
            body = self.argument(owner)
            self.font = outer
            return _single(body)
        return self.construct(name)

    def construct(self, name: str) -> Node:
        """A command that has a syntax of its own."""
        match name:
            case "sqrt":
                return self.root()
            case "left":
                left, body = self.bracket(), self.row()
                self.expect("\\right")
                return Fenced(left, body, self.bracket())
            case "begin":
                return self.environment()
            case "operatorname":
                starred = self.accept("*")
                return Atom("limit" if starred else "function", self.words())
            case "overset" | "stackrel" | "underset":
                return self.stack("\\" + name)
            case "not":
                return self.negation()
        known = [*symbols.COMMANDS, *symbols.FRACTIONS, *symbols.MARKS, *symbols.FONTS, *symbols.TEXT_FONTS, "sqrt"]
        return self.fail(f"unknown command \\{name}", suggest(name, known))

    def root(self) -> Root:
        degree: Row = ()
        if self.accept("["):
            degree = self.row("]")
            self.expect("]")
        return Root(self.argument(r"\sqrt"), degree)

    def stack(self, command: str) -> Scripts:
        note, base = self.argument(command), _single(self.argument(command))
        if command == r"\underset":
            return Scripts(base, below=note, above=(), stacked=True)
        return Scripts(base, below=(), above=note, stacked=True)

    def negation(self) -> Atom:
        denied = _single(self.argument(r"\not"))
        if not isinstance(denied, Atom) or denied.role != "relation":
            self.fail(r"\not needs a relation after it")
        struck = symbols.NEGATIONS.get(denied.text, denied.text + "\u0338")
        return Atom("relation", struck, tex=r"\not" + denied.tex)

    def bracket(self) -> str:
        token = self.take()
        atom = symbols.COMMANDS.get(token[1:]) if token.startswith("\\") else symbols.CHARACTERS.get(token)
        if atom and (atom.role in ("open", "close") or atom.text in "|‖"):
            return atom.text
        return "" if token == "." else self.fail(r"\left and \right need a bracket after them")

    def environment(self) -> Node:
        written = self.words()
        name = {"align": "aligned", "split": "aligned", "gather": "gathered"}.get(written.rstrip("*"), written)
        if name not in symbols.ENVIRONMENTS:
            self.fail(f"unknown environment {written}", suggest(name, symbols.ENVIRONMENTS))
        left, columns, right = symbols.ENVIRONMENTS[name]
        if name == "array":
            columns = re.sub("[^lcr]", "", self.words()) or columns
        grid = Grid(name, self.lines(columns), columns)
        if self.take() != "\\end" or self.words() != written:
            self.fail(f"\\end{{{written}}} is missing")
        return Fenced(left, (grid,), right) if left else grid

    def words(self) -> str:
        """The plain text between braces."""
        self.expect("{")
        pieces: list[str] = []
        depth = 1
        while self.tokens:
            token = self.tokens.pop()
            depth += (token == "{") - (token == "}")
            if depth == 0:
                return "".join(pieces)
            if token[0] == "\\":
                if token[1:] not in symbols.TEXT_COMMANDS:
                    self.fail(f"{token} cannot stand inside text")
                pieces.append(symbols.TEXT_COMMANDS[token[1:]])
            elif token not in ("{", "}"):
                pieces.append(" " if token.isspace() or token == "~" else token.replace("{,}", ","))
        return self.fail("} is missing")


def _single(row: Row) -> Node:
    return row[0] if len(row) == 1 else Group(row)
