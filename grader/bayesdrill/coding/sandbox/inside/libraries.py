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
    pass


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
    loaded = {line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text("utf-8", "replace").splitlines()}
    folders = {str(Path(file).parent) for file in loaded if Path(file).name.startswith("lib") and ".so" in file}
    folders.add(f"{sys.base_prefix}/lib")
    return [
        entry.path
        for folder in folders
        if Path(folder).is_dir()
        for entry in os.scandir(folder)
        if entry.name.startswith("lib") and ".so" in entry.name and entry.is_file(follow_symlinks=False)
    ]
