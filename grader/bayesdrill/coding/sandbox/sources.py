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
_CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+)(?P<arguments>.*)")
_WRITTEN_FILE = re.compile(r"""(\s+--?\w+)*\s+["']?(\./)?(?P<path>(\w+/)*\w+\.py)["']?(\s+--?\w+)*\s*""")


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
    is_notebook = name.lower().endswith(".ipynb")
    pieces = _cells(name, text) if is_notebook else [Piece(file=name, text=_unix_lines(text))]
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
        if cell.cell_type != "code":
            continue
        code = _unix_lines("".join(cell.source))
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
