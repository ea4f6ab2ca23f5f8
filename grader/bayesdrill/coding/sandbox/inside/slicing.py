"""Choosing the top-level statements that the graded functions need. The others are left-overs, and never run.

When in doubt a statement is chosen: one that then fails or hangs is passed over, which costs only time.
"""

import __future__

import ast
from collections.abc import Iterator
from types import CodeType

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_REACH_ANY_NAME = {"globals", "eval", "exec"}
_SETTINGS = {"setrecursionlimit"}


class Statement:
    """One compiled top-level statement, with the names that it gives a value to and the names that it mentions."""

    def __init__(self, node: ast.stmt, piece: int, *, guarded: bool) -> None:
        self.node = node
        self.piece = piece
        self.guarded = guarded  # it stands under `if __name__ == "__main__":`
        # Annotations stay text, so that a type from a missing library costs nothing.
        flags = __future__.annotations.compiler_flag
        self.code = compile(ast.Module([node], []), f"<piece {piece}>", "exec", flags, dont_inherit=True)
        self.binds = bound_names(node)
        self.mentions = set(_names(self.code))
        self.only_defines = isinstance(node, _IMPORTS) or (isinstance(node, _DEFINITIONS) and not node.decorator_list)
        self.is_constant = isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Constant)


_Index = dict[str, list[Statement]]  # statements, filed under names


def bound_names(node: ast.AST) -> set[str]:
    """The names that a statement gives a value to, or stores something in."""
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
        return {inner.id for inner in ast.walk(node.value) if isinstance(inner, ast.Name)}
    return set().union(*map(bound_names, ast.iter_child_nodes(node)))


def separated(node: ast.stmt, guarded: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """One statement for each imported name and each line under a main guard, so that each can fail alone."""
    if isinstance(node, ast.If) and _is_main_guard(node):
        for inner in node.body:
            yield from separated(inner, guarded=True)
    else:
        for single in _single_imports(node):
            yield single, guarded


def _is_main_guard(node: ast.If) -> bool:
    return not node.orelse and ast.unparse(node.test) == "__name__ == '__main__'"


def _single_imports(node: ast.stmt) -> Iterator[ast.stmt]:
    """Any other statement stays as it is."""
    if isinstance(node, _IMPORTS):
        # Students' files are loaded side by side, so `from .helpers import x` means `from helpers import x`.
        module = node.module if isinstance(node, ast.ImportFrom) else None
        for name in node.names:
            single = ast.ImportFrom(module, [name], 0) if module else ast.Import([name])
            yield ast.copy_location(single, node)
    elif isinstance(node, ast.Try) and _tries_several_imports(node):
        # A library that is refused here must not take the imports after it down with it.
        for inner in node.body:
            yield ast.copy_location(ast.Try([inner], node.handlers, node.orelse, node.finalbody), inner)
    else:
        yield node


def _tries_several_imports(node: ast.Try) -> bool:
    return len(node.body) > 1 and all(isinstance(inner, _IMPORTS) for inner in node.body)


def needed(statements: list[Statement], wanted: set[str], own_modules: set[str]) -> list[Statement]:
    """Those that define a wanted name, or may change something that it uses, in their order."""
    statements = _without_left_over_stubs(_without_trial_runs(statements))
    reach = _reach_of_actions(statements)
    affecting = _affecting_by_name(statements, reach, _changeable(statements, own_modules))

    chosen = {statement for statement, names in reach.items() if names & (_SETTINGS | _REACH_ANY_NAME)}
    used = {*wanted, "*"}  # `from x import *` may define any name
    for statement in chosen:
        used |= statement.mentions
    used = _closure(used, affecting)
    if used & _REACH_ANY_NAME:
        return statements
    for name in used:
        chosen.update(affecting.get(name, ()))
    return [statement for statement in statements if statement in chosen]


def _without_trial_runs(statements: list[Statement]) -> list[Statement]:
    """Of what stands under a main guard, only that stays which defines a name that nothing else does."""
    defined: set[str] = set()
    for statement in statements:
        if not statement.guarded:
            defined |= statement.binds
    return [statement for statement in statements if not statement.guarded or statement.binds - defined]


def _without_left_over_stubs(statements: list[Statement]) -> list[Statement]:
    written: set[str] = set()
    for statement in statements:
        if isinstance(statement.node, ast.FunctionDef) and not _is_stub(statement.node):
            written |= statement.binds
    return [statement for statement in statements if not (statement.binds <= written and _is_stub(statement.node))]


def _reach_of_actions(statements: list[Statement]) -> dict[Statement, set[str]]:
    """For each statement that does more than define: the names that it mentions, itself or through what it calls."""
    definitions: _Index = {}
    for statement in statements:
        if isinstance(statement.node, _DEFINITIONS + _IMPORTS):
            _file_under(statement.binds, statement, definitions)
    actions = [statement for statement in statements if not statement.only_defines and not statement.guarded]
    return {action: _closure(action.mentions, definitions) for action in actions}


def _affecting_by_name(statements: list[Statement], reach: dict[Statement, set[str]], changeable: set[str]) -> _Index:
    """The statements that may give each name its value, or alter it."""
    affecting: _Index = {}
    for statement in statements:
        may_alter = reach.get(statement, set()) & changeable
        _file_under(statement.binds | may_alter, statement, affecting)
    return affecting


def _file_under(names: set[str], statement: Statement, index: _Index) -> None:
    for name in names:
        index.setdefault(name, []).append(statement)


def _closure(start: set[str], index: _Index) -> set[str]:
    """The names, those that the statements filed under them mention, and so on."""
    names = set(start)
    waiting = list(start)
    while waiting:
        for statement in index.get(waiting.pop(), ()):
            waiting += statement.mentions - names
            names |= statement.mentions
    return names


def _is_stub(node: ast.stmt) -> bool:
    """A function as the starter file has it, which is often left below the finished one."""
    if not isinstance(node, ast.FunctionDef):
        return False
    body = [inner for inner in node.body if not _is_docstring(inner)]
    return len(body) == 1 and isinstance(body[0], ast.Raise) and "NotImplementedError" in ast.unparse(body[0])


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _changeable(statements: list[Statement], own_modules: set[str]) -> set[str]:
    """Names whose value a statement can alter without assigning to them itself."""
    if all(statement.only_defines or statement.is_constant for statement in statements):
        return set()
    names = set(own_modules)
    for statement in statements:
        binds_no_state = statement.is_constant or isinstance(statement.node, _IMPORTS)
        if isinstance(statement.node, ast.FunctionDef):
            names.update(_declared_global(statement.node))
        elif not binds_no_state or statement.mentions & own_modules:
            names |= statement.binds
    return names


def _declared_global(function: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(function):
        if isinstance(node, ast.Global):
            yield from node.names


def _names(code: CodeType) -> Iterator[str]:
    """Globals and attributes, but no locals: a parameter `X` does not call for a left-over `X = load(...)`."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
