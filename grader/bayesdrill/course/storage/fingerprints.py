"""Hashes of what a grading rests on. Where they are unchanged, so is its outcome, and nothing is done again."""

import os
from functools import cache
from hashlib import sha256
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from msgspec.structs import replace

from bayesdrill.basics.folders import BANK, TEMPLATES, TOOLKIT
from bayesdrill.course.sheet import Plan
from bayesdrill.course.storage.run import Run
from bayesdrill.course.storage.store import encode_sorted

_SOURCES = (".py", ".j2", ".toml", ".css", ".js", ".lark")


def fingerprint(*values: object) -> str:
    return sha256(encode_sorted(values)).hexdigest()[:32]


@cache
def code_fingerprint() -> str:
    """Changes with an upgrade: of the toolkit, the engine, the bank or sympy."""
    digest = sha256(metadata.version("sympy").encode())
    installed = (TOOLKIT, Path(str(files("exactbayes"))), BANK, TEMPLATES)
    for root in installed:
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = sorted(
                name for name in subfolders if Path(folder, name) not in installed and name[0] != "_"
            )
            for name in sorted(names):
                if name.endswith(_SOURCES):
                    digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()[:32]


def marking_fingerprint(run: Run, plan: Plan) -> str:
    """Changes with the code, settings and exercises that bear on everyone's marks. An extension bears on one's."""
    own_exercises = [original.read_bytes() for original, _ in run.copies_for(plan)]
    return fingerprint(code_fingerprint(), replace(plan.assignment, extensions={}), own_exercises)
