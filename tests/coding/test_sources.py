"""Files that once took time in the square of their size. Each would now outlast the suite if it still did."""

import json

import pytest

from bayesdrill.coding.sandbox.jobs import Job
from bayesdrill.coding.sandbox.libraries import preloads
from bayesdrill.coding.sources import Sources

FIT = "def fit(x) -> int:\n    return scipy.special.erf(x)\n"


@pytest.mark.parametrize("repeated", [")->", "scipy import "])
def test_a_long_line_of_one_phrase_is_read(repeated):
    sources = Sources({"a.py": f"{FIT}def other(x{repeated * (900_000 // len(repeated))}".encode()})
    assert sources.homes(["fit"], "a.py") == {"fit": "a.py"}
    assert preloads(Job(pieces=tuple(sources.pieces), tasks=())) == ["scipy.special"]


def test_a_notebook_of_very_many_cells_is_read():
    cells = [{"cell_type": "code", "source": text} for text in ["x = 1"] * 100_000 + [FIT]]
    assert Sources({"a.ipynb": json.dumps({"cells": cells}).encode()}).written() == {"fit"}
