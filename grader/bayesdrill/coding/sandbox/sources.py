"""Reading the code out of a student's .py and .ipynb files. Nothing here parses or runs it."""

import re
import textwrap
from pathlib import PurePosixPath

import msgspec

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE, decode
from bayesdrill.coding.sandbox.jobs import Piece

MOST_CODE = MEGABYTE
_PYTHON_CELL_MAGICS = {"time", "timeit", "capture", "prun", "writefile", "file", "python", "python3"}
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def is_code(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in {".py", ".ipynb"}


def read_code(name: str, content: bytes) -> list[Piece]:
    """The pieces of a file, whose `name` is its path within the submission. Cells of every kind count from 1."""
    text = decode(content) if content else ""
    if text is None:
        raise UserError("this is not a text file", name)
    pieces = _cells(name, text) if name.lower().endswith(".ipynb") else [Piece(name, _unix_lines(text))]
    if sum(len(piece.text) for piece in pieces) > MOST_CODE:
        raise UserError(f"this file holds over {MOST_CODE // MEGABYTE} MB of code", name)
    return pieces


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _cells(name: str, text: str) -> list[Piece]:
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"this is not a Jupyter notebook: {error}", name) from error
    pieces = []
    for number, cell in enumerate(notebook.cells, 1):
        code = _unix_lines("".join(cell.source))
        magic = _CELL_MAGIC.match(code)
        if cell.cell_type != "code" or (magic and magic[1] not in _PYTHON_CELL_MAGICS):
            continue
        if magic:
            code = "\n" * magic[0].count("\n") + code[magic.end() :]
        target = magic[2].strip() if magic and magic[1] in {"writefile", "file"} else ""
        file = str(PurePosixPath(name).parent / target) if re.fullmatch(r"\w+\.py", target) else name
        pieces.append(Piece(file, textwrap.dedent(code), number))
    return pieces
