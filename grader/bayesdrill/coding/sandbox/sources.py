"""Reading the code out of a student's .py and .ipynb files. Nothing here parses or runs it."""

import re
import textwrap
from pathlib import PurePosixPath

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE, decode
from bayesdrill.basics.notebooks import is_notebook, read_cells
from bayesdrill.coding.sandbox.jobs import Piece

MOST_CODE = MEGABYTE
_PYTHON_CELL_MAGICS = {"time", "timeit", "capture", "prun", "writefile", "file", "python", "python3"}
_CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+)(?P<arguments>.*)")
_WRITTEN_FILE = re.compile(r"""(\s+--?\w+)*\s+["']?(\./)?(?P<path>(\w+/)*\w+\.py)["']?(\s+--?\w+)*\s*""")


def is_code(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in {".py", ".ipynb"}


def read_code(name: str, content: bytes) -> list[Piece]:
    """The pieces of a file, whose `name` is its path within the submission. Cells of every kind count from 1."""
    text = decode(content) if content else ""
    if text is None:
        raise UserError("this is not a text file", name)
    pieces = _cells(name, text) if is_notebook(name) else [Piece(file=name, text=_unix_lines(text))]
    if sum(len(piece.text) for piece in pieces) > MOST_CODE:
        raise UserError(f"this file holds over {MOST_CODE // MEGABYTE} MB of code", name)
    return pieces


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _cells(name: str, text: str) -> list[Piece]:
    pieces = []
    for number, cell in enumerate(read_cells(text, name), 1):
        if not cell.is_code:
            continue
        code = cell.text
        file = name
        if magic := _CELL_MAGIC.match(code):
            if magic["name"] not in _PYTHON_CELL_MAGICS:
                continue
            code = "\n" * magic[0].count("\n") + code[magic.end() :]  # so that its lines keep their numbers
            file = _file_written_by(magic, name) or name
        pieces.append(Piece(file=file, text=textwrap.dedent(code), cell=number))
    return pieces


def _file_written_by(magic: re.Match[str], notebook: str) -> str | None:
    """The module that a cell such as `%%writefile -a helper.py` writes or adds to."""
    target = _WRITTEN_FILE.fullmatch(magic["arguments"])
    if magic["name"] not in ("writefile", "file") or not target:
        return None
    return str(PurePosixPath(notebook).parent / target["path"])
