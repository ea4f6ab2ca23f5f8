"""Hashes of what a grading rests on. Where they are unchanged, so is its outcome, and nothing is done again."""

from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import sympy
from msgspec.structs import replace

from bayesdrill.basics.folders import BANK, TEMPLATES, TOOLKIT, hash_of_sources
from bayesdrill.course.sheet import Plan
from bayesdrill.course.storage.run import Run
from bayesdrill.course.storage.store import encode_sorted


def fingerprint(*values: object) -> str:
    return sha256(encode_sorted(values)).hexdigest()[:32]


@cache
def code_fingerprint() -> str:
    """Changes with an upgrade: of the toolkit, the engine, the bank or sympy."""
    installed = (TOOLKIT, Path(str(files("exactbayes"))), BANK, TEMPLATES)
    return fingerprint(sympy.__version__, *map(hash_of_sources, installed))


def marking_fingerprint(run: Run, plan: Plan) -> str:
    """Changes with the code, settings and exercises that bear on everyone's marks. An extension bears on one's."""
    own_exercises = [original.read_bytes() for original, _ in run.copies_for(plan)]
    return fingerprint(code_fingerprint(), replace(plan.assignment, extensions={}), own_exercises)
