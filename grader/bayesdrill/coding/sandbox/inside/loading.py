"""Importing a student's files from memory, one top-level statement at a time."""

import ast
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any

from .channel import Channel, Fault, fault_of
from .parsing import Broken, statements
from .slicing import Statement, bound_names, needed, separated


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """End the process once the block has used this much CPU time. An enclosing limit is paused meanwhile."""
    if sys.platform == "win32":
        yield
        return
    remaining, _ = signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, remaining)


class Loader:
    """Finds and loads the student's modules, and remembers why a name that they meant to define is not there."""

    def __init__(
        self, job: dict[str, Any], channel: Channel, replace: Callable[[str, object], object] | None = None
    ) -> None:
        self._replace = replace
        self._job = job
        self._channel = channel
        self.mentions_random = any("random" in text or "scipy" in text for _, text in job["pieces"])
        self._loaded: dict[str, ModuleType] = {}
        self._lost: dict[str, Fault] = {}
        self._files: dict[str, str | None] = {}  # by import name; None for a folder
        for file in sorted({file for file, _ in job["pieces"]}, key=lambda file: (-file.count("/"), file)):
            path = file.rpartition(".")[0].removesuffix("/__init__").split("/")
            for start in range(len(path)):
                self._files[".".join(path[start:])] = file
                for end in range(start + 1, len(path)):
                    self._files.setdefault(".".join(path[start:end]), None)

        # Folders are often lost on the way here, so `from src.helpers import x` finds a helpers.py that lies loose.
        for _, text in job["pieces"] if len(self._files) > 1 else ():
            for folder, module in re.findall(r"(?:from|import) +(\w+)\.(\w+)", text):
                if self._files.get(module) and folder not in {*sys.stdlib_module_names, "numpy", "scipy"}:
                    self._files.setdefault(folder, None)
                    self._files.setdefault(f"{folder}.{module}", self._files[module])

    def function(self, file: str, name: str) -> Callable[..., object] | Fault:
        if file not in self._loaded:
            module = sys.modules[f"submission_{len(self._loaded)}"] = ModuleType(f"submission_{len(self._loaded)}")
            self._load(file, module)
        found = vars(self._loaded[file]).get(name)
        return found if callable(found) else self._lost.get(name, {"kind": "missing"})

    def explain(self, error: BaseException) -> Fault:
        """A name that is undefined because its statement failed is blamed on that statement."""
        if isinstance(error, NameError | AttributeError) and error.name in self._lost:
            return self._lost[error.name]
        return fault_of(error)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._files:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if file := self._files[module.__name__]:
            self._load(file, module)

    def _load(self, file: str, module: ModuleType) -> None:
        self._loaded.setdefault(file, module)
        module.__file__ = file.rpartition("/")[2]
        wanted = {function for _, function, _ in self._job["tasks"]} | set(self._job["stand_ins"])
        for other, text in self._job["pieces"]:
            if other != file and module.__spec__:
                wanted.update(re.findall(r"\w+", text))
        for statement in needed(list(self._statements(file)), wanted, set(self._files)):
            self._run(statement, vars(module))
        for name in self._job["stand_ins"]:
            if self._replace and (name in vars(module) or name in self._lost):
                setattr(module, name, self._replace(name, vars(module).get(name)))

    def _statements(self, file: str) -> Iterator[Statement]:
        for piece, (owner, text) in enumerate(self._job["pieces"]):
            for parsed in statements(text) if owner == file else ():
                if isinstance(parsed, Broken):
                    self._skip_broken(piece, parsed)
                    continue
                for node, guarded in separated(parsed):
                    try:
                        yield Statement(node, piece, guarded)
                    except (SyntaxError, RecursionError) as error:  # such as `break` outside a loop
                        line = getattr(error, "lineno", None) or node.lineno
                        names = list(bound_names(node)) if isinstance(error, SyntaxError) else []
                        self._skip_broken(piece, Broken(line, error.args[0], names))

    def _skip_broken(self, piece: int, broken: Broken) -> None:
        self._skip({"kind": "syntax", "at": (piece, broken.line), "message": broken.message}, set(broken.names))

    def _skip(self, fault: Fault, names: set[str]) -> None:
        for name in names:
            self._lost.setdefault(name, fault)
        self._channel.send("skipped", fault)

    def _run(self, statement: Statement, namespace: dict[str, Any]) -> None:
        node = statement.node
        at = (statement.piece, node.lineno, node.col_offset)
        if at in self._job["fatal"]:
            self._skip({"kind": self._job["fatal"][at], "at": at[:2]}, statement.binds)
            return
        functions = {name: namespace[name] for name in statement.binds if isinstance(namespace.get(name), FunctionType)}
        self._channel.send("enter", *at)
        try:
            with cpu_limit(self._job["cpu_seconds"]):
                exec(statement.code, namespace)
        except MemoryError:
            self._channel.send("spent", {"kind": "memory"})
            raise
        except BaseException as error:
            self._skip(self.explain(error), statement.binds)
        self._channel.send("leave")
        # A left-over `posterior = posterior(...)`, or a library's function of the same name, must not replace theirs.
        for name, function in functions.items():
            now = namespace.get(name)
            imported = isinstance(node, ast.ImportFrom) and node.module not in self._files
            if not callable(now) or (imported and function.__globals__ is namespace):
                namespace[name] = function
