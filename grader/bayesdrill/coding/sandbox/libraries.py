"""Finding the installed libraries that programs may use, and those that they need in turn."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from bayesdrill.coding.sandbox.jobs import Job, SandboxError

ALWAYS = ("numpy", "scipy")
NEVER = ("bayesdrill", "exactbayes")
_SLOW_TO_IMPORT = ("special", "stats", "linalg", "sparse", "optimize", "spatial")


def preloads(job: Job) -> list[str]:
    """Slow imports that the code seems to ask for. The parent makes them once, on nobody's time."""
    text = "\n".join(piece.text for piece in job.pieces)
    parts = [f"scipy.{name}" for name in _SLOW_TO_IMPORT if re.search(rf"scipy(\.| import .*){name}", text)]
    return parts + [name for name in job.allowed if name in text]


@cache
def locate(allowed: tuple[str, ...]) -> tuple[dict[str, str], list[str]]:
    """The folder that holds each importable name, and every path that must be readable."""
    for name in allowed:
        if name in NEVER:
            raise SandboxError(f"{name} holds the answers, so programs cannot be allowed to import it")
        if not name.isidentifier() or find_spec(name) is None:
            raise SandboxError(f"the assignment allows {name!r}, but no library with that import name is installed")
    folders, readable = {}, []
    for name in sorted({*ALWAYS, *allowed, *_requirements(allowed)} - set(NEVER)):
        spec = find_spec(name) if name.isidentifier() else None
        places = spec and (spec.submodule_search_locations or [spec.origin or ""])
        for path in (Path(place) for place in places or () if place):
            folders[name] = str(path.parent)
            readable.append(str(path))
    # Wheels keep the compiled libraries that they bundle in folders such as numpy.libs.
    return folders, readable + [str(path) for folder in set(folders.values()) for path in Path(folder).glob("*.libs")]


def _requirements(allowed: tuple[str, ...]) -> set[str]:
    if not allowed:
        return set()
    from importlib import metadata

    def canonical(name: str) -> str:
        return re.sub(r"[-_.]+", "-", name).lower()

    owners = {name: set(map(canonical, found)) for name, found in metadata.packages_distributions().items()}
    installed = set().union(*owners.values())
    waiting = [owner for name in allowed for owner in owners.get(name, ())]
    seen = set()
    while waiting:
        if (owner := waiting.pop()) in installed and owner not in seen:
            seen.add(owner)
            required = (line for line in metadata.requires(owner) or () if "extra ==" not in line)
            waiting += [canonical(re.split(r"[^\w.-]", line)[0]) for line in required]
    return {name for name, found in owners.items() if found & seen and name != "__pycache__"}
