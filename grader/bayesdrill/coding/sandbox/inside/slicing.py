"""Choosing the top-level statements that the graded functions need. The others are left-overs, and never run.

When in doubt a statement is chosen: one that then fails or hangs is passed over, which costs only time.
"""

import __future__

import ast
from collections.abc import Iterable, Iterator
from types import CodeType

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_REACH_ANY_NAME = {"globals", "eval", "exec"}
_SETTINGS = {"setrecursionlimit"}


class Statement:
    """One compiled top-level statement, with the names that it gives a value to and the names that it mentions."""

    def __init__(self, node: ast.stmt, piece: int, guarded: bool) -> None:
        self.node = node
        self.piece = piece
        self.guarded = guarded  # it stands under `if __name__ == "__main__":`
        # Annotations stay text, so that a type from a missing library costs nothing.
        flags = __future__.annotations.compiler_flag
        self.code = compile(ast.Module([node], []), file_label(piece), "exec", flags, dont_inherit=True)
        self.binds = bound_names(node)
        self.mentions = set(_names(self.code))
        self.only_defines = isinstance(node, _IMPORTS) or (isinstance(node, _DEFINITIONS) and not node.decorator_list)
        self.is_constant = isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Constant)


def file_label(piece: int) -> str:
    return f"<piece {piece}>"


def bound_names(node: ast.AST) -> set[str]:
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
        return {inner.id for inner in ast.walk(node.value) if isinstance(inner, ast.Name)}
    return {name for child in ast.iter_child_nodes(node) for name in bound_names(child)}


def separated(node: ast.stmt, guarded: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """One statement for each imported name and each line under a main guard, so that each can fail alone."""
    if isinstance(node, ast.Import):
        yield from ((ast.copy_location(ast.Import([name]), node), guarded) for name in node.names)
    elif isinstance(node, ast.ImportFrom):
        # Students' files are loaded side by side, so `from .helpers import x` means `from helpers import x`.
        for name in node.names:
            single = ast.ImportFrom(node.module, [name], 0) if node.module else ast.Import([name])
            yield ast.copy_location(single, node), guarded
    elif isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) == "__name__ == '__main__'":
        for inner in node.body:
            yield from separated(inner, guarded=True)
    elif isinstance(node, ast.Try) and len(node.body) > 1 and all(isinstance(each, _IMPORTS) for each in node.body):
        # A library that is refused here must not take the imports after it down with it.
        for inner in node.body:
            yield ast.copy_location(ast.Try([inner], node.handlers, node.orelse, node.finalbody), inner), guarded
    else:
        yield node, guarded


def needed(statements: list[Statement], wanted: set[str], own_modules: set[str]) -> list[Statement]:
    """Those that define a wanted name, or may change something that it uses, in their order."""
    unguarded = {name for statement in statements if not statement.guarded for name in statement.binds}
    statements = [each for each in statements if not each.guarded or each.binds - unguarded]
    written = {
        name
        for each in statements
        if isinstance(each.node, ast.FunctionDef) and not _is_stub(each.node)
        for name in each.binds
    }
    statements = [each for each in statements if not (_is_stub(each.node) and each.binds <= written)]
    changeable = _changeable(statements, own_modules)
    calls = _by_name((each.binds, each) for each in statements if isinstance(each.node, _DEFINITIONS + _IMPORTS))
    reaches = {each: _closure(each.mentions, calls) for each in statements if not (each.only_defines or each.guarded)}
    affecting = _by_name((each.binds | (reaches.get(each, set()) & changeable), each) for each in statements)
    chosen = {each for each, reach in reaches.items() if reach & (_SETTINGS | _REACH_ANY_NAME)}
    names = _closure({*wanted, "*"}.union(*(each.mentions for each in chosen)), affecting)
    if names & _REACH_ANY_NAME:
        return statements
    chosen.update(*(affecting.get(name, ()) for name in names))
    return [each for each in statements if each in chosen]


def _by_name(pairs: Iterable[tuple[set[str], Statement]]) -> dict[str, list[Statement]]:
    index: dict[str, list[Statement]] = {}
    for names, statement in pairs:
        for name in names:
            index.setdefault(name, []).append(statement)
    return index


def _closure(start: set[str], index: dict[str, list[Statement]]) -> set[str]:
    """The names, those that the statements filed under them mention, and so on."""
    names, more = set(start), start
    while more := {name for known in more for each in index.get(known, ()) for name in each.mentions} - names:
        names |= more
    return names


def _is_stub(node: ast.stmt) -> bool:
    """A function as the starter file has it, which is often left below the finished one."""
    if not isinstance(node, ast.FunctionDef):
        return False
    body = [each for each in node.body if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))]
    return len(body) == 1 and isinstance(body[0], ast.Raise) and "NotImplementedError" in ast.unparse(body[0])


def _changeable(statements: list[Statement], own_modules: set[str]) -> set[str]:
    """Names whose value a statement can alter without assigning to them itself."""
    if all(each.only_defines or each.is_constant for each in statements):
        return set()
    names = set(own_modules)
    for each in statements:
        if isinstance(each.node, ast.FunctionDef):
            names.update(*(node.names for node in ast.walk(each.node) if isinstance(node, ast.Global)))
        elif each.mentions & own_modules or not (each.is_constant or isinstance(each.node, _IMPORTS)):
            names |= each.binds
    return names


def _names(code: CodeType) -> Iterator[str]:
    """Globals and attributes, but no locals: a parameter `X` does not call for a left-over `X = load(...)`."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
