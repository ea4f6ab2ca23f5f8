"""Importing a student's files from memory, one top-level statement at a time."""

import ast
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any

from .channel import Channel, Fault, fault_of
from .modules import OwnModules
from .parsing import Broken, statements
from .request import Request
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
    """Finds and loads the student's modules, and remembers why a name that they meant to define is not there.

    `stand_in` makes, from a function's name and the student's version of it, the function to put in its place.
    """

    def __init__(
        self, request: Request, channel: Channel, stand_in: Callable[[str, object], object] | None = None
    ) -> None:
        self._request = request
        self._channel = channel
        self._stand_in = stand_in
        self._modules = OwnModules(request.pieces)
        self._loaded: dict[str, ModuleType] = {}  # by file
        self._lost: dict[str, Fault] = {}  # by the name that a failed statement should have defined
        self.mentions_random = any("random" in text or "scipy" in text for _, text in request.pieces)

    def function(self, file: str, name: str) -> Callable[..., object] | Fault:
        """The student's function, or why there is none."""
        if file not in self._loaded:
            module = ModuleType(f"submission_{len(self._loaded)}")
            sys.modules[module.__name__] = module
            self._load(file, module)
        found = vars(self._loaded[file]).get(name)
        return found if callable(found) else self._lost.get(name, {"kind": "missing"})

    def explain(self, error: BaseException) -> Fault:
        """A name that is undefined because its statement failed is blamed on that statement."""
        if isinstance(error, NameError | AttributeError) and error.name in self._lost:
            return self._lost[error.name]
        return fault_of(error)

    # The next three are what Python's import system asks of a finder and a loader.

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._modules.files:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if standard := self._modules.hidden_by(module.__name__):
            # A stray copy.py or random.py must not cost a program the standard module that it meant.
            vars(module)["__getattr__"] = partial(_public_member, standard)
        if file := self._modules.files[module.__name__]:
            self._load(file, module)

    def _load(self, file: str, module: ModuleType) -> None:
        self._loaded.setdefault(file, module)
        module.__file__ = file.rpartition("/")[2]
        wanted = self._wanted_from(file, imported=module.__spec__ is not None)
        for statement in needed(list(self._statements(file)), wanted, set(self._modules.files)):
            self._run(statement, vars(module))
        if self._stand_in:
            for name in self._request.stand_ins:
                if name in vars(module) or name in self._lost:
                    setattr(module, name, self._stand_in(name, vars(module).get(name)))

    def _wanted_from(self, file: str, *, imported: bool) -> set[str]:
        """The graded functions and, of a file that is imported, any name that another file mentions."""
        wanted = {function for _, function, _ in self._request.tasks} | set(self._request.stand_ins)
        if imported:
            for other, text in self._request.pieces:
                if other != file:
                    wanted.update(re.findall(r"\w+", text))
        return wanted

    def _statements(self, file: str) -> Iterator[Statement]:
        for piece, (owner, text) in enumerate(self._request.pieces):
            if owner != file:
                continue
            for parsed in statements(text):
                if isinstance(parsed, Broken):
                    self._skip_broken(piece, parsed)
                else:
                    yield from self._compiled(parsed, piece, file)

    def _compiled(self, parsed: ast.stmt, piece: int, file: str) -> Iterator[Statement]:
        for node, guarded in separated(parsed):
            self._modules.redirect_imports(node, file)
            try:
                yield Statement(node, piece, guarded=guarded)
            except SyntaxError as error:  # such as `break` outside a loop
                line = error.lineno or node.lineno
                self._skip_broken(piece, Broken(line=line, message=error.msg, names=list(bound_names(node))))
            except RecursionError as error:
                self._skip_broken(piece, Broken(line=node.lineno, message=str(error), names=[]))

    def _skip_broken(self, piece: int, broken: Broken) -> None:
        fault = {"kind": "syntax", "at": (piece, broken.line), "message": broken.message, "spoils": broken.names}
        self._skip(fault, set(broken.names))

    def _skip(self, fault: Fault, names: set[str]) -> None:
        for name in names:
            self._lost.setdefault(name, fault)
        self._channel.send("skipped", fault)

    def _run(self, statement: Statement, namespace: dict[str, Any]) -> None:
        place = (statement.piece, statement.node.lineno, statement.node.col_offset)
        if place in self._request.fatal:
            self._skip({"kind": self._request.fatal[place], "at": place[:2]}, statement.binds)
            return
        functions = {name: namespace[name] for name in statement.binds if isinstance(namespace.get(name), FunctionType)}
        self._channel.send("enter", *place)
        try:
            with cpu_limit(self._request.cpu_seconds):
                exec(statement.code, namespace)
        except MemoryError:
            self._channel.send("spent", {"kind": "memory"})
            raise
        except BaseException as error:
            self._skip(self.explain(error), statement.binds)
        self._channel.send("leave")
        self._restore(functions, statement.node, namespace)

    def _restore(self, functions: dict[str, FunctionType], node: ast.stmt, namespace: dict[str, Any]) -> None:
        """A left-over `posterior = posterior(...)`, or a library's function of that name, must not replace theirs."""
        from_library = isinstance(node, ast.ImportFrom) and node.module not in self._modules.files
        for name, function in functions.items():
            was_their_own = function.__globals__ is namespace
            if not callable(namespace.get(name)) or (from_library and was_their_own):
                namespace[name] = function


def _public_member(module: str, name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(import_module(module), name)
