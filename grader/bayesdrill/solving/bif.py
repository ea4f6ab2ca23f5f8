"""Reading a Bayesian network in the BIF format."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import product
from math import prod
from pathlib import Path
from typing import NamedTuple

from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import MEGABYTE, decode, read_bytes

LARGEST_NETWORK = 50 * MEGABYTE
MOST_ENTRIES = 5_000_000
MOST_PARENTS = 30
LONGEST_NUMBER = 500

_ROUNDING = eb.exact("1e-6")  # published files miss 1 by up to 1e-7
_IGNORED = re.compile(
    r"""("[^"\n]*")  # a quoted name is kept, whatever it holds
    | //[^\n]* | /\*.*?(?:\*/|\Z)
    | (?<![^\s{;])property\s++(?![{,|)}])(?:"[^"]*"|[^;"])*+;?""",
    re.DOTALL | re.VERBOSE,
)
_BLOCK = re.compile(r"(network|variable|probability)\b([^{}]*+)\{((?:[^{}]++|\{[^{}]*+\})*+)\}\s*")
_TYPE = re.compile(r"\s*type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*\{([^{}]*)\}\s*+;?\s*+")
_HEADER = re.compile(r"\s*\((.*)\)\s*", re.DOTALL)
_ENTRY = re.compile(r"(?:\((.*)\)|(table|default)\b)([^()]*)", re.DOTALL)
_STATEMENT = re.compile(r"[^;\s][^;]*")
_NAME = re.compile(r'"([^"]*)"|([^\s,|"]+)')

Row = tuple[Expr, ...]


class _Block(NamedTuple):
    header: str
    body: str
    start: int
    body_start: int


def read_bif(path: Path) -> eb.Network:
    """The network in a .bif or .bif.gz file. A row that misses 1 by rounding alone is scaled to sum to 1."""
    content = read_bytes(path, LARGEST_NETWORK)
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_NETWORK + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise UserError(f"cannot unpack this file: {error}", path) from error
        if len(content) > LARGEST_NETWORK:
            raise UserError(f"this file unpacks to over the limit of {LARGEST_NETWORK // MEGABYTE} MB", path)
    text = decode(content)
    if text is None or text.lstrip().startswith("<"):
        raise UserError("this is not a BIF file (XML and binary formats are not read)", path)
    return _Reader(path, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")).network()


def _names(text: str) -> tuple[str, ...]:
    return tuple(quoted or bare for quoted, bare in _NAME.findall(text))


def _states(text: str, count: int) -> tuple[str, ...]:
    """So many names. Where commas part them, they may hold spaces without quotes."""
    names = _names(text)
    return names if len(names) <= count or '"' in text else tuple(" ".join(name.split()) for name in text.split(","))


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = _IGNORED.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)
        self.states: dict[str, tuple[str, ...]] = {}
        self.rows: dict[tuple[str, ...], Row] = {}  # large files repeat a few rows
        self.entries = 0

    def error(self, message: str, position: int) -> UserError:
        return UserError(message, self.path, self.text.count("\n", 0, position) + 1)

    def network(self) -> eb.Network:
        blocks = list(self.blocks())
        places = {self.declare(block): block.start for kind, block in blocks if kind == "variable"}
        nodes: dict[str, eb.Node] = {}
        for block in (block for kind, block in blocks if kind == "probability"):
            node = self.node(block)
            if nodes.setdefault(node.name, node) is not node:
                raise self.error(f"{node.name} has a second probability block", block.start)
        if not places:
            raise UserError("this file declares no variable", self.path)
        if lacking := [name for name in places if name not in nodes]:
            raise self.error(f"{lacking[0]} has no probability block", places[lacking[0]])
        try:
            return eb.Network([nodes[name] for name in places])
        except ValueError as error:
            raise UserError(str(error), self.path) from None

    def blocks(self) -> Iterator[tuple[str, _Block]]:
        position = len(self.text) - len(self.text.lstrip())
        while position < len(self.text):
            match = _BLOCK.match(self.text, position)
            if not match:
                raise self.error("expected a network, variable or probability block, with its { and }", position)
            yield match[1], _Block(match[2], match[3], position, match.start(3))
            position = match.end()

    def declare(self, block: _Block) -> str:
        name, match = block.header.strip().strip('"'), _TYPE.fullmatch(block.body)
        if not name or not match:
            raise self.error("write a variable as: variable Rain { type discrete [ 2 ] { yes, no }; }", block.start)
        count = int(match[1])
        states = _states(match[2], count)
        if not count or not len(states) == len(set(states)) == count:
            raise self.error(f"{name} should list {count} different values, and lists {list(states)}", block.start)
        if self.states.setdefault(name, states) is not states:
            raise self.error(f"{name} is declared twice", block.start)
        return name

    def node(self, block: _Block) -> eb.Node:
        header = _HEADER.fullmatch(block.header)
        family = _names(header[1]) if header else ()
        if not family:
            raise self.error("write a table's header as: probability ( Wet | Rain, Hose )", block.start)
        if len(family) - 1 > MOST_PARENTS:
            raise self.error(f"{family[0]} passes the limit of {MOST_PARENTS} parents", block.start)
        if len(set(family)) < len(family):
            raise self.error(f"the header of {family[0]} names a variable twice", block.start)
        for member in family:
            if member not in self.states:
                raise self.error(f"there is no variable {member!r}.{suggest(member, self.states)}", block.start)
        self.entries += prod(len(self.states[member]) for member in family)
        if self.entries > MOST_ENTRIES:
            raise self.error(f"the tables pass the limit of {MOST_ENTRIES:,} entries", block.start)
        return eb.Node(family[0], self.states[family[0]], family[1:], self.table(family[0], family[1:], block))

    def table(self, name: str, parents: tuple[str, ...], block: _Block) -> dict[tuple[str, ...], Row]:
        rows: dict[tuple[str, ...], Row | None] = dict.fromkeys(product(*(self.states[parent] for parent in parents)))
        default = None
        for statement in _STATEMENT.finditer(block.body):
            position, entry = block.body_start + statement.start(), _ENTRY.fullmatch(statement[0])
            if not entry or (entry[1] and "(" in entry[1] and '"' not in entry[1]):
                raise self.error("expected a row such as (yes, no) 0.9, 0.1; or table 0.2, 0.8; ending in ;", position)
            numbers = tuple(entry[3].replace(",", " ").split())
            if entry[2] == "default":
                default = self.row(name, numbers, position)
                continue
            keys = list(rows) if entry[2] else [_states(entry[1], len(parents))]
            for place, key in enumerate(keys):
                if key not in rows:
                    raise self.error(self.wrong_key(key, parents), position)
                if rows[key]:
                    raise self.error(f"{name} has a second row for ({', '.join(key)})", position)
                # In a whole table the node's own value varies slowest.
                rows[key] = self.row(name, numbers[place :: len(keys)], position)
        filled = {key: row or default or () for key, row in rows.items()}
        if lacking := [key for key, row in filled.items() if not row]:
            raise self.error(f"{name} has no row for ({', '.join(lacking[0])})", block.start)
        return filled

    def wrong_key(self, key: tuple[str, ...], parents: tuple[str, ...]) -> str:
        if len(key) != len(parents):
            return f"this row needs a value for each parent: ({', '.join(parents)})"
        parent, state = next(pair for pair in zip(parents, key, strict=True) if pair[1] not in self.states[pair[0]])
        return f"{parent} has no value {state!r}.{suggest(state, self.states[parent])}"

    def row(self, name: str, numbers: tuple[str, ...], position: int) -> Row:
        if len(numbers) != (count := len(self.states[name])):
            message = f"a row of {name} needs {count} probabilities, not {len(numbers)}. Decimals take a point here."
            raise self.error(message, position)
        if numbers not in self.rows:
            if max(map(len, numbers)) > LONGEST_NUMBER:
                raise self.error(f"a number passes the limit of {LONGEST_NUMBER} characters", position)
            try:
                row = tuple(map(eb.exact, numbers))
            except ValueError as error:
                raise self.error(str(error), position) from None
            total = eb.total(row)
            if any(p.p < 0 for p in row) or (total != 1 and abs(total - 1) > _ROUNDING):
                message = f"a row of {name} must be probabilities that sum to 1; these sum to {float(total):.9g}"
                raise self.error(message, position)
            self.rows[numbers] = row if total == 1 else eb.normalise(row)
        return self.rows[numbers]
