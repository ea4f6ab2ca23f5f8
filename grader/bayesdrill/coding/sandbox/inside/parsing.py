"""Splitting source into top-level statements, so that a syntax error spoils only the block that holds it."""

import ast
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_MOST_BROKEN_BLOCKS = 300
_CONTINUES_A_BLOCK = re.compile(r"$|[\s#)\]}]|(else|elif|except|finally)\b")
_BINDS = re.compile(r"^(?:(?:async\s+)?def|class)\s+(\w+)|\A(\w+)\s*=", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?(?:%+[A-Za-z]|![^=\n]).*|\?+[\w.]+|[\w.]+\?+)[ \t]*$", re.MULTILINE)
_RUN = re.compile(r"""%run( +-\w+)* +["']?([\w.]+/)*(?P<module>[^\W\d]\w*)(\.py|\.ipynb)?["']?(\s|$)""")
_NUMPY = "import numpy; import numpy as np"
_ALL_OF_NUMPY = "from numpy.random import *; from numpy.linalg import *; from numpy import *"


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
    lines = _without_magics(text)
    block_starts = _block_starts(lines)
    start = 0
    for _ in range(_MOST_BROKEN_BLOCKS):
        rest = _parse_lines(lines, start, len(lines))
        if isinstance(rest, list):
            yield from rest
            return
        sound, broken_start = _sound_beginning(lines, start, block_starts, rest)
        yield from sound
        start = next((later for later in block_starts if later > broken_start), len(lines))
        yield _broken_block(lines, broken_start, start, rest)


def _sound_beginning(
    lines: list[str], start: int, block_starts: list[int], fault: Broken
) -> tuple[list[ast.stmt], int]:
    """The statements from `start` up to the broken block, and the index of that block's first line."""
    cuts = [start] + [cut for cut in block_starts if start < cut < fault.line]
    if fault.message == "unexpected indent" and not lines[cuts[-1]].startswith(("def", "class", "@")):
        cuts.append(fault.line - 1)  # outside a definition, a stray indent spoils nothing above it
    # The parser may notice a fault some blocks after its cause, so back up until what comes before is sound.
    for cut in reversed(cuts):
        parsed = _parse_lines(lines, start, cut)
        if isinstance(parsed, list):
            return parsed, cut
    return [], start


def _broken_block(lines: list[str], start: int, end: int, noticed: Broken) -> Broken:
    """The fault as the block shows it alone, which is nearer to its cause than where it was `noticed`."""
    alone = _parse_lines(lines, start, end)
    fault = alone if isinstance(alone, Broken) else noticed
    block = "\n".join(lines[start:end]).lstrip(" ")
    names = [defined or assigned for defined, assigned in _BINDS.findall(block)]
    return Broken(line=min(max(fault.line, start + 1), end), message=fault.message, names=names)


def _without_magics(text: str) -> list[str]:
    """The lines, with Python in place of IPython's own."""
    lines = text.split("\n")
    for magic in islice(_MAGIC.finditer(text), _MOST_BROKEN_BLOCKS):
        index = text.count("\n", 0, magic.start())
        before = _parse_lines(lines, 0, index)
        # `%d` may as well begin a line of a string, or of a formula in brackets.
        is_continuation = isinstance(before, Broken) and re.search("never closed|unterminated triple", before.message)
        if not is_continuation:
            lines[index] = magic[1] + _as_python(magic[0])
    return lines


def _as_python(magic: str) -> str:
    """The imports that define the same names as a line of IPython's. Most define none."""
    if run := _RUN.match(magic):
        return f"from {run['module']} import *"
    if magic.startswith("%pylab"):
        return _NUMPY if "--no-import-all" in magic else f"{_NUMPY}; {_ALL_OF_NUMPY}"
    return "pass"


def _block_starts(lines: list[str]) -> list[int]:
    """The index of each line that begins a top-level statement, as far as the margin tells."""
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
        return Broken(line=error.lineno or text.count("\n") + 1, message=error.msg, names=[])
    except (ValueError, RecursionError, MemoryError) as error:
        return Broken(line=text.count("\n") + 1, message=str(error) or "too deeply nested", names=[])
