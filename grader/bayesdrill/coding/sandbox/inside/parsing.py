"""Splitting source into top-level statements, so that a syntax error spoils only the block that holds it."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

_MOST_BROKEN_BLOCKS = 300
_CONTINUES_A_BLOCK = re.compile(r"$|[\s#)\]}]|(else|elif|except|finally)\b")
_BINDS = re.compile(r"^(?:(?:async\s+)?def|class)\s+(\w+)|\A(\w+)\s*=", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?(?:%+[A-Za-z]|![^=\n]).*|\?+[\w.]+|[\w.]+\?+)[ \t]*$", re.MULTILINE)


class Broken(NamedTuple):
    """A block that is not Python, and the names that it meant to define."""

    line: int
    message: str
    names: list[str]


def statements(text: str) -> Iterator[ast.stmt | Broken]:
    whole = _parse(text)
    if isinstance(whole, list):
        yield from whole
        return
    lines = _without_magics(text).split("\n")
    starts = _block_starts(lines)
    start = 0
    for _ in range(_MOST_BROKEN_BLOCKS):
        rest = _parse_lines(lines, start, len(lines))
        if isinstance(rest, list):
            yield from rest
            return
        # The parser may notice a fault some blocks after its cause, so back up until what comes before is sound.
        cuts = [start, *(cut for cut in starts if start < cut < rest.line)]
        if rest.message == "unexpected indent" and not lines[cuts[-1]].startswith(("def", "class", "@")):
            cuts.append(rest.line - 1)
        for cut in reversed(cuts):
            if isinstance(sound := _parse_lines(lines, start, cut), list):
                yield from sound
                break
        start = next((later for later in starts if later > cut), len(lines))
        alone = _parse_lines(lines, cut, start)
        fault = alone if isinstance(alone, Broken) else rest
        names = [defined or assigned for defined, assigned in _BINDS.findall("\n".join(lines[cut:start]).lstrip(" "))]
        yield Broken(min(max(fault.line, cut + 1), start), fault.message, names)


def _without_magics(text: str) -> str:
    """Turn IPython's own lines into `pass`. Only lines at which the parser stops: `%d` may begin a line of a string."""
    lines = text.split("\n")
    for found in list(_MAGIC.finditer(text))[:_MOST_BROKEN_BLOCKS]:
        index = text.count("\n", 0, found.start())
        before = _parse_lines(lines, 0, index)
        if not (isinstance(before, Broken) and re.search("never closed|unterminated triple", before.message)):
            lines[index] = f"{found[1]}pass"
    return "\n".join(lines)


def _block_starts(lines: list[str]) -> list[int]:
    starts = []
    decorated = False
    for index, line in enumerate(lines):
        if not _CONTINUES_A_BLOCK.match(line):
            if not decorated:
                starts.append(index)
            decorated = line.startswith("@")
    return starts


def _parse_lines(lines: list[str], start: int, end: int) -> list[ast.stmt] | Broken:
    return _parse("\n" * start + "\n".join(lines[start:end]))


def _parse(text: str) -> list[ast.stmt] | Broken:
    try:
        return ast.parse(text).body
    except SyntaxError as error:
        return Broken(error.lineno or text.count("\n") + 1, error.msg, [])
    except (ValueError, RecursionError, MemoryError) as error:
        return Broken(text.count("\n") + 1, str(error) or "too deeply nested", [])
