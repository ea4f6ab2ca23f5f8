"""A function of ours as one piece of source, with all that it needs, for students who do not have bayesdrill.

Whatever it reaches may import only the standard library and numpy, and ours only by `from bayesdrill... import`.
"""

import ast
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_OURS = "bayesdrill."


@cache
def excerpt(module: str, *names: str) -> str:
    """Source that defines these names of a module. Each definition comes after those that it uses."""
    gathered = _Gathered()
    for name in names:
        gathered.add(module, name)
    return "\n\n\n".join(["\n".join(sorted(gathered.imports)), *gathered.definitions])


class _Gathered:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.definitions: list[str] = []
        self._homes: dict[str, str] = {}  # the module of each name that is defined

    def add(self, module: str, name: str) -> None:
        match _statements(module).get(name):
            case None:  # a built-in or a local name
                pass
            case ast.ImportFrom(module=str(origin)) if origin.startswith(_OURS):
                self.add(origin, name)
            case ast.ImportFrom(module=origin):
                self.imports.add(f"from {origin} import {name}")
            case ast.Import() as statement:
                self.imports.add(ast.unparse(statement))
            case statement:
                self._define(module, name, statement)

    def _define(self, module: str, name: str, statement: ast.stmt) -> None:
        if name in self._homes:
            assert self._homes[name] == module, f"{module} and {self._homes[name]} both define {name}"
            return
        self._homes[name] = module
        for node in ast.walk(statement):
            if isinstance(node, ast.Name):
                self.add(module, node.id)
        lines = _source(module).split("\n")
        self.definitions.append("\n".join(lines[first_line(statement) - 1 : statement.end_lineno]))


def first_line(statement: ast.stmt) -> int:
    """Where a statement begins, with its decorators."""
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    return decorators[0].lineno if decorators else statement.lineno


@cache
def _source(module: str) -> str:
    spec = find_spec(module)
    assert spec and spec.origin
    return Path(spec.origin).read_text("utf-8")


@cache
def _statements(module: str) -> dict[str, ast.stmt]:
    """A module's top-level statements, by the names that they define."""
    statements: dict[str, ast.stmt] = {}
    for statement in ast.parse(_source(module)).body:
        match statement:
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                statements |= {alias.asname or alias.name: statement for alias in aliases}
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                statements[name] = statement
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                statements[name] = statement
    return statements
