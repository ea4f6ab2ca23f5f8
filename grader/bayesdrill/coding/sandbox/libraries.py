"""Finding the installed libraries that programs may use, and those that they need in turn."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from bayesdrill.coding.sandbox.jobs import Job, SandboxError

ALWAYS = ("numpy", "scipy")
NEVER = ("bayesdrill", "exactbayes")
_SLOW_TO_IMPORT = ("special", "stats", "linalg", "sparse", "optimize", "spatial")


class Installed(NamedTuple):
    """Where the libraries are."""

    folders: dict[str, str]  # the folder that holds each importable name
    readable: list[str]  # every path that a program must be able to read


def preloads(job: Job) -> list[str]:
    """Slow imports that the code seems to ask for. The parent makes them once, on nobody's time."""
    text = "\n".join(piece.text for piece in job.pieces)
    after_scipy = " ".join(re.findall(r"scipy(?:\.\w+| import .*)", text))
    parts = [f"scipy.{name}" for name in _SLOW_TO_IMPORT if name in after_scipy]
    return parts + [name for name in job.allowed if name in text]


@cache
def locate(allowed: tuple[str, ...]) -> Installed:
    """Raises SandboxError for a library that cannot be allowed."""
    for name in allowed:
        _require_allowable(name)
    folders = {}
    readable = []
    for name in sorted({*ALWAYS, *allowed, *_requirements(allowed)} - set(NEVER)):
        for path in _paths_of(name):
            folders[name] = str(path.parent)
            readable.append(str(path))
    # Wheels keep the compiled libraries that they bundle in folders such as numpy.libs.
    for folder in set(folders.values()):
        readable += map(str, Path(folder).glob("*.libs"))
    return Installed(folders=folders, readable=readable)


def _require_allowable(name: str) -> None:
    if name in NEVER:
        raise SandboxError(f"{name} holds the answers, so programs cannot be allowed to import it")
    if not name.isidentifier() or find_spec(name) is None:
        raise SandboxError(f"the assignment allows {name!r}, but no library with that import name is installed")


def _paths_of(name: str) -> list[Path]:
    """A package's folders, or a module's file."""
    spec = find_spec(name) if name.isidentifier() else None
    if spec is None:
        return []
    places = spec.submodule_search_locations or [spec.origin or ""]
    return [Path(place) for place in places if place]


def _requirements(allowed: tuple[str, ...]) -> set[str]:
    """The import names of the distributions that these belong to, and of all that those need."""
    if not allowed:
        return set()
    from importlib import metadata

    providers = {name: set(map(_canonical, found)) for name, found in metadata.packages_distributions().items()}
    installed = set().union(*providers.values())
    waiting: list[str] = []
    for name in allowed:
        waiting += providers.get(name, ())
    needed = set()
    while waiting:
        distribution = waiting.pop()
        if distribution in installed and distribution not in needed:
            needed.add(distribution)
            waiting += _always_required(metadata.requires(distribution) or ())
    return {name for name, distributions in providers.items() if distributions & needed} - {"__pycache__"}


def _always_required(requirements: Iterable[str]) -> list[str]:
    """The distributions in lines such as "numpy>=1.22", less those of extras."""
    return [_canonical(re.split(r"[^\w.-]", line)[0]) for line in requirements if "extra ==" not in line]


def _canonical(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).lower()
