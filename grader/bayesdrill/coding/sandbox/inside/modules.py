"""The names under which a student's files import each other."""

import ast
import re
import sys
from collections.abc import Sequence

_OWN = "own_module__"  # before the name of a file that is called as a standard module is
_DOTTED_IMPORT = re.compile(r"(?:from|import) +(\w+)\.(\w+)")


class OwnModules:
    """`files` has the file for each import name, and None for a folder."""

    def __init__(self, pieces: Sequence[tuple[str, str]]) -> None:
        self.files: dict[str, str | None] = {}
        files = {file for file, _ in pieces}
        for file in sorted(files, key=lambda file: (-file.count("/"), file)):  # so that the shallowest has a name
            self._add(file)
        if len(self.files) > 1:
            for _, text in pieces:
                self._add_lost_folders(text)
        # Python and numpy have loaded many standard modules and still need them, so these get names of their own.
        self._namesakes = {name: file for name, file in self.files.items() if file and _can_be_hidden(name)}
        for name, file in self._namesakes.items():
            self.files[_OWN + name] = file

    def redirect_imports(self, statement: ast.stmt, importer: str) -> None:
        """Make `import statistics` load a statistics.py beside the importer, as it does on their machine."""
        names = {name for name, file in self._namesakes.items() if _lies_beside(file, importer)}
        if not names:
            return
        for node in ast.walk(statement):
            if isinstance(node, ast.ImportFrom) and node.module in names:
                node.module = _OWN + node.module
            elif isinstance(node, ast.Import):
                for alias in node.names:
                    if alias.name in names:
                        alias.asname = alias.asname or alias.name
                        alias.name = _OWN + alias.name

    def hidden_by(self, name: str) -> str | None:
        """The standard module whose place the module of this name takes."""
        return name.removeprefix(_OWN) if name.startswith(_OWN) else None

    def _add(self, file: str) -> None:
        """`a/b/c.py` is known as `a.b.c`, `b.c` and `c`."""
        path = file.rpartition(".")[0].removesuffix("/__init__").split("/")
        for start in range(len(path)):
            self.files[".".join(path[start:])] = file
            for end in range(start + 1, len(path)):
                self.files.setdefault(".".join(path[start:end]), None)

    def _add_lost_folders(self, text: str) -> None:
        """Folders are often lost on the way here, so `from src.helpers import x` finds a helpers.py that lies loose."""
        for folder, module in _DOTTED_IMPORT.findall(text):
            is_library = folder in sys.stdlib_module_names or folder in ("numpy", "scipy")
            if self.files.get(module) and not is_library:
                self.files.setdefault(folder, None)
                self.files.setdefault(f"{folder}.{module}", self.files[module])


def _lies_beside(file: str, other: str) -> bool:
    return file != other and file.rpartition("/")[0] == other.rpartition("/")[0]


def _can_be_hidden(name: str) -> bool:
    return name in sys.stdlib_module_names and name not in sys.builtin_module_names
