"""What a program may import, and so which files it must be able to read."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path


class Libraries:
    """Finds the allowed libraries. Their parent folder, which may hold the answers too, is not on the path."""

    def __init__(self, folders: dict[str, str]) -> None:
        self._specs = {name: PathFinder.find_spec(name, [folder]) for name, folder in folders.items()}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self._specs.get(name)


class Refusal:
    """The last finder: it says why a module is not to be had."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        asked_by_student = False
        frame = sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib._bootstrap"):
            frame = frame.f_back
            asked_by_student = frame.f_code.co_filename.startswith("<piece")
        if asked_by_student and path is None:
            raise RefusedImportError(name, name=name)


class RefusedImportError(ModuleNotFoundError):
    """The student's code imports what is neither a file of theirs nor an allowed library."""


def standard_library() -> list[str]:
    """Python's own modules, one by one: their folder may also hold site-packages."""
    names = {*sys.stdlib_module_names, "__pycache__", "lib-dynload"}
    found = []
    for entry in map(Path, sys.path):
        if entry.is_file() or entry.name == "lib-dynload":
            found.append(str(entry))
        elif entry.is_dir():
            found += [str(each) for each in entry.iterdir() if each.stem in names or "_sysconfigdata" in each.name]
    return found


def shared_objects() -> list[str]:
    """The system's compiled libraries: those that lie beside one that this process has loaded."""
    folders = {f"{sys.base_prefix}/lib"}
    for mapping in Path("/proc/self/maps").read_text("utf-8", "replace").splitlines():
        loaded = Path(mapping.split(maxsplit=5)[-1])
        if _is_shared_object(loaded.name):
            folders.add(str(loaded.parent))
    found = []
    for folder in folders:
        if Path(folder).is_dir():
            files = [entry for entry in os.scandir(folder) if entry.is_file(follow_symlinks=False)]
            found += [file.path for file in files if _is_shared_object(file.name)]
    return found


def _is_shared_object(name: str) -> bool:
    return name.startswith("lib") and ".so" in name
