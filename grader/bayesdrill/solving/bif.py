"""Reading a Bayesian network in the BIF format."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import NamedTuple

from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import MEGABYTE, decode, read_bytes
from bayesdrill.basics.formats import Format, format_of_bytes, format_of_text
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.listing import listed
from bayesdrill.solving.solution import Note

LARGEST_NETWORK = 50 * MEGABYTE
MOST_ENTRIES = 5_000_000
MOST_ENTRIES_OF_A_TABLE = 3_000_000  # no query may fill more
MOST_VARIABLES = 10_000
MOST_VALUES = 10_000  # of one variable
MOST_PARENTS = 30
LONGEST_NUMBER = 500
_MOST_LISTED = 20

# How far the sum of a row is from 1.
_NOT_WORTH_A_NOTE = eb.exact("1e-6")  # published files miss by up to 1e-7
_SURELY_ROUNDING = eb.exact("0.001")
_NEVER_ROUNDING = eb.exact("0.05")

_SCALED = Phrase(
    "Rows that miss a sum of 1 by rounding, and were scaled to reach it: {count} (the first is on line {line}).",
    "Linhas que não somam 1 por arredondamento e foram normalizadas: {count} (a primeira é a linha {line}).",
)

_IGNORED = re.compile(
    r"""("[^"\n]*")  # a quoted name is kept, whatever it holds
    | //[^\n]* | /\*.*?(?:\*/|\Z)
    | (?<![^\s{;])property\s++(?![{,|)}])(?:"[^"]*"|[^;"])*+;?""",
    re.DOTALL | re.VERBOSE,
)
_BLOCK = re.compile(
    r"(?P<kind>network|variable|probability)\b(?P<header>[^{}]*+)\{(?P<body>(?:[^{}]++|\{[^{}]*+\})*+)\}\s*"
)
_OPENS_A_BLOCK = re.compile(r"\b(?:network|variable|probability)\b[^{}\n]{0,1000}+\s*+\{")
_TYPE = re.compile(r"\s*type\s+discrete\s*\[\s*(?P<count>\d{1,9})\s*\]\s*\{(?P<values>[^{}]*)\}\s*+;?\s*+")
_HEADER = re.compile(r"\s*\((.*)\)\s*", re.DOTALL)
_ENTRY = re.compile(r"(?:\((?P<key>.*)\)|(?P<keyword>table|default)\b)(?P<numbers>[^()]*)", re.DOTALL)
_STATEMENT = re.compile(r"[^;\s][^;]*")
_NAME = re.compile(r'"([^"]*)"|([^\s,|"]+)')

Key = tuple[str, ...]
"""A value for each parent."""
Row = tuple[Expr, ...]


class _Block(NamedTuple):
    header: str
    body: str
    start: int
    body_start: int


class _Entry(NamedTuple):
    """One statement in a probability block: a row under its key, a whole `table`, or the `default` row."""

    keyword: str | None
    key: str | None
    numbers: tuple[str, ...]
    start: int


class _RowsWithDefault(Mapping[Key, Row]):
    """A table whose unwritten rows, which may be millions, take no room. It is asked only for keys that it has."""

    def __init__(self, written: Mapping[Key, Row], default: Row, domains: Sequence[Sequence[str]]) -> None:
        self._written = written
        self._default = default
        self._domains = domains

    def __getitem__(self, key: Key) -> Row:
        return self._written.get(key, self._default)

    def __iter__(self) -> Iterator[Key]:
        return product(*self._domains)

    def __len__(self) -> int:
        return prod(map(len, self._domains))


def read_bif(path: Path) -> tuple[eb.Network, list[Note]]:
    """The network in a .bif or .bif.gz file. A row that misses 1 by rounding alone is scaled to sum to 1."""
    reader = _Reader(path, _text_of(path))
    return reader.network(), reader.notes()


def _text_of(path: Path) -> str:
    content = read_bytes(path, LARGEST_NETWORK)
    if format_of_bytes(content) is Format.GZIP:
        content = _unpacked(content, path)
    seeming = format_of_bytes(content)
    text = None if seeming else decode(content)
    if text is None:
        raise _not_bif(path, seeming or Format.BINARY)
    seeming = format_of_text(text)
    if seeming not in (None, Format.BIF):
        raise _not_bif(path, str(seeming))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _not_bif(path: Path, seeming: str) -> UserError:
    return UserError(f"this is not a BIF file: it seems to be {seeming}. Give the network as BIF, in plain text.", path)


def _unpacked(content: bytes, path: Path) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_NETWORK + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"cannot unpack this file: {error}", path) from error
    if len(content) > LARGEST_NETWORK:
        raise UserError(f"this file unpacks to over the limit of {LARGEST_NETWORK // MEGABYTE} MB", path)
    return content


def _blanked(ignored: re.Match[str]) -> str:
    """A comment or a property as white space of as many lines. A quoted name stays."""
    return ignored[1] or " " + "\n" * ignored[0].count("\n")


def _names(text: str) -> tuple[str, ...]:
    return tuple(quoted or bare for quoted, bare in _NAME.findall(text))


def _values(text: str, count: int) -> tuple[str, ...]:
    """So many names. Where commas part them, they may hold spaces without quotes."""
    names = _names(text)
    if len(names) <= count or '"' in text:
        return names
    return tuple(" ".join(name.split()) for name in text.split(","))


def _is_rounding(miss: Expr, numbers: Sequence[str]) -> bool:
    """Whether rounding can make a row miss 1 by so much. It explains 0.33, 0.33, 0.33, but not 0.95, 0.04."""
    if miss <= _SURELY_ROUNDING:
        return True
    places = max(len(number.partition(".")[2]) for number in numbers)
    half_a_unit_each = eb.ratio(len(numbers), 2 * 10**places)
    return bool(miss < min(half_a_unit_each, _NEVER_ROUNDING))


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = _IGNORED.sub(_blanked, text)
        self.values: dict[str, dict[str, None]] = {}  # of each variable, in order
        self.known_rows: dict[tuple[str, ...], tuple[Row, bool]] = {}  # large files repeat a few rows
        self.scaled: list[int] = []  # where each row starts that was scaled noticeably

    def line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def error(self, message: str, position: int) -> UserError:
        return UserError(message, self.path, self.line(position))

    def notes(self) -> list[Note]:
        if not self.scaled:
            return []
        return [Note(_SCALED, {"count": len(self.scaled), "line": self.line(self.scaled[0])})]

    def network(self) -> eb.Network:
        """Its shape and size are checked before any row is read, so that a refusal is quick."""
        declared_at = {self.declare(block): block.start for block in self.blocks("variable")}
        tables = self.tables()
        if not declared_at:
            raise UserError("this file declares no variable", self.path)
        for name, position in declared_at.items():
            if name not in tables:
                raise self.error(f"{name} has no probability block", position)
        nodes = {name: self.node(name, parents, block) for name, (parents, block) in tables.items()}
        try:
            return eb.Network([nodes[name] for name in declared_at])
        except ValueError as error:
            raise UserError(str(error), self.path) from None

    def tables(self) -> dict[str, tuple[list[str], _Block]]:
        """Each variable's parents, and its probability block."""
        tables = {}
        all_entries = 0
        for block in self.blocks("probability"):
            name, *parents = self.family(block)
            if name in tables:
                raise self.error(f"{name} has a second probability block", block.start)
            entries = prod(len(self.values[member]) for member in (name, *parents))
            all_entries += entries
            if all_entries > MOST_ENTRIES:
                raise self.error(f"the tables pass the limit of {MOST_ENTRIES:,} entries", block.start)
            if entries > MOST_ENTRIES_OF_A_TABLE:
                message = (
                    f"with {len(parents)} parents, the table of {name} has {entries:,} entries, "
                    f"over the limit of {MOST_ENTRIES_OF_A_TABLE:,} for one table"
                )
                raise self.error(message, block.start)
            tables[name] = parents, block
        return tables

    def blocks(self, kind: str) -> Iterator[_Block]:
        if self.text.strip() and not _OPENS_A_BLOCK.search(self.text):
            raise _not_bif(self.path, "a table or other text, with no variable block")
        position = len(self.text) - len(self.text.lstrip())
        while position < len(self.text):
            match = _BLOCK.match(self.text, position)
            if not match:
                raise self.error("expected a network, variable or probability block, with its { and }", position)
            if match["kind"] == kind:
                yield _Block(header=match["header"], body=match["body"], start=position, body_start=match.start("body"))
            position = match.end()

    def declare(self, block: _Block) -> str:
        """Note a variable's values, and return its name."""
        name = block.header.strip().strip('"')
        declaration = _TYPE.fullmatch(block.body)
        if not name or not declaration:
            raise self.error("write a variable as: variable Rain { type discrete [ 2 ] { yes, no }; }", block.start)
        count = int(declaration["count"])
        if count > MOST_VALUES:
            raise self.error(f"{name} passes the limit of {MOST_VALUES:,} values", block.start)
        if len(self.values) == MOST_VARIABLES:
            raise self.error(f"the network passes the limit of {MOST_VARIABLES:,} variables", block.start)
        values = _values(declaration["values"], count)
        if not values or len(values) != count or len(set(values)) != count:
            message = f"{name} should list {count} different values, and lists: {listed(values, _MOST_LISTED)}"
            raise self.error(message, block.start)
        if name in self.values:
            raise self.error(f"{name} is declared twice", block.start)
        self.values[name] = dict.fromkeys(values)
        return name

    def node(self, name: str, parents: list[str], block: _Block) -> eb.Node:
        table = self.table(name, parents, block)
        return eb.Node(name=name, values=tuple(self.values[name]), parents=tuple(parents), table=table)

    def family(self, block: _Block) -> tuple[str, ...]:
        """The variable of a probability block, and then its parents."""
        header = _HEADER.fullmatch(block.header)
        family = _names(header[1]) if header else ()
        if not family:
            raise self.error("write a table's header as: probability ( Wet | Rain, Hose )", block.start)
        if len(family) - 1 > MOST_PARENTS:
            raise self.error(f"{family[0]} passes the limit of {MOST_PARENTS} parents", block.start)
        if len(set(family)) < len(family):
            raise self.error(f"the header of {family[0]} names a variable twice", block.start)
        for member in family:
            if member not in self.values:
                raise self.error(f"there is no variable {member!r}.{suggest(member, self.values)}", block.start)
        return family

    def table(self, name: str, parents: list[str], block: _Block) -> Mapping[Key, Row]:
        written: dict[Key, Row] = {}
        default = None
        for entry in self.entries_of(block):
            if entry.keyword == "default":
                default = self.row(name, entry.numbers, entry.start)
                continue
            for key, numbers in self.rows_of(entry, parents):
                if key in written:
                    raise self.error(f"{name} has a second row for ({', '.join(key)})", entry.start)
                written[key] = self.row(name, numbers, entry.start)
        if default:
            return _RowsWithDefault(written, default, [tuple(self.values[parent]) for parent in parents])
        for key in self.keys(parents):
            if key not in written:
                raise self.error(f"{name} has no row for ({', '.join(key)})", block.start)
        return written

    def keys(self, parents: list[str]) -> Iterator[Key]:
        return product(*(self.values[parent] for parent in parents))

    def entries_of(self, block: _Block) -> Iterator[_Entry]:
        for statement in _STATEMENT.finditer(block.body):
            start = block.body_start + statement.start()
            match = _ENTRY.fullmatch(statement[0])
            key = match["key"] if match else None
            runs_into_the_next_row = key and "(" in key and '"' not in key
            if not match or runs_into_the_next_row:
                raise self.error("expected a row such as (yes, no) 0.9, 0.1; or table 0.2, 0.8; ending in ;", start)
            numbers = tuple(match["numbers"].replace(",", " ").split(maxsplit=MOST_ENTRIES_OF_A_TABLE))
            if len(numbers) > MOST_ENTRIES_OF_A_TABLE:
                raise self.error(f"these numbers pass the limit of {MOST_ENTRIES_OF_A_TABLE:,} for one table", start)
            yield _Entry(keyword=match["keyword"], key=key, numbers=numbers, start=start)

    def rows_of(self, entry: _Entry, parents: list[str]) -> Iterator[tuple[Key, tuple[str, ...]]]:
        if entry.key is not None:
            yield self.key(entry.key, parents, entry.start), entry.numbers
            return
        # In a whole table the node's own value varies slowest.
        rows = prod(len(self.values[parent]) for parent in parents)
        for place, key in enumerate(self.keys(parents)):
            yield key, entry.numbers[place::rows]

    def key(self, text: str, parents: list[str], position: int) -> Key:
        key = _values(text, len(parents))
        if len(key) != len(parents):
            raise self.error(f"this row needs a value for each parent: ({', '.join(parents)})", position)
        for parent, value in zip(parents, key, strict=True):
            if value not in self.values[parent]:
                raise self.error(f"{parent} has no value {value!r}.{suggest(value, self.values[parent])}", position)
        return key

    def row(self, name: str, numbers: tuple[str, ...], position: int) -> Row:
        count = len(self.values[name])
        if len(numbers) != count:
            message = f"a row of {name} needs {count} probabilities, not {len(numbers)}. Decimals take a point here."
            raise self.error(message, position)
        if numbers not in self.known_rows:
            self.known_rows[numbers] = self.probabilities(name, numbers, position)
        row, is_worth_a_note = self.known_rows[numbers]
        if is_worth_a_note:
            self.scaled.append(position)
        return row

    def probabilities(self, name: str, numbers: tuple[str, ...], position: int) -> tuple[Row, bool]:
        """The numbers, scaled to sum to 1, and whether that is worth a note."""
        if max(map(len, numbers)) > LONGEST_NUMBER:
            raise self.error(f"a number passes the limit of {LONGEST_NUMBER} characters", position)
        try:
            row = tuple(map(eb.exact, numbers))
        except ValueError as error:
            raise self.error(str(error), position) from None
        total = eb.total(row)
        if all(probability.p >= 0 for probability in row):
            if total == 1:
                return row, False
            miss = abs(total - 1)
            if _is_rounding(miss, numbers):
                return eb.normalise(row), bool(miss > _NOT_WORTH_A_NOTE)
        message = f"a row of {name} must be probabilities that sum to 1; these sum to {float(total):.9g}"
        raise self.error(message, position)
