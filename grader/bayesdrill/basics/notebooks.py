"""Jupyter's file format, as far as its cells go."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE

LARGEST_NOTEBOOK = 50 * MEGABYTE  # with its pictures


class Cell(msgspec.Struct, frozen=True):
    cell_type: str
    source: str | list[str] = ""
    metadata: Any = None

    @property
    def text(self) -> str:
        return "".join(self.source).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"


class _Notebook(msgspec.Struct):
    cells: list[Cell]


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def read_cells(text: str, name: str) -> list[Cell]:
    try:
        return msgspec.json.decode(text, type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"this is not a Jupyter notebook: {error}", name) from error


def notebook_text(cells: Sequence[Cell]) -> str:
    """A Python notebook in which nothing has been run."""
    written = []
    for number, cell in enumerate(cells, 1):
        fields = {
            "cell_type": cell.cell_type,
            "id": f"cell-{number}",
            "metadata": cell.metadata or {},
            "source": cell.text.splitlines(keepends=True),
        }
        written.append(fields | {"execution_count": None, "outputs": []} if cell.is_code else fields)
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    notebook = {"cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
