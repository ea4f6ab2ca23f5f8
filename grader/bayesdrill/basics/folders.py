"""Where bayesdrill and its data are installed, and hashes that tell when they have changed."""

import os
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

TOOLKIT = Path(__file__).parents[1]
TEMPLATES = Path(str(files("bayesdrill.templates")))
BANK = Path(str(files("bayesdrill.exercises")))

_SOURCES = (".py", ".j2", ".toml", ".css", ".js", ".lark")


@cache
def hash_of_sources(root: Path) -> str:
    """Of one installed folder. A wheel puts the bank and the templates inside the toolkit, but they count apart."""
    digest = sha256()
    for folder, subfolders, names in os.walk(root):
        own = [name for name in subfolders if name[0] != "_" and Path(folder, name) not in (BANK, TEMPLATES)]
        subfolders[:] = sorted(own)
        for name in sorted(names):
            if name.endswith(_SOURCES):
                digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()
