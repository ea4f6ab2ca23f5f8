"""Imports point down only, and never go round in a circle."""

import ast
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FLOORS = (
    {"basics"},
    {"answers"},
    {"authoring", "figures"},
    {"marking", "coding", "solving", "practice"},
    {"intake", "platforms"},
    {"course", "analysis"},
    {"render", "exports"},
    {"rounds"},
    {"cli", "web", "pytest_plugin", "pytest_grading", "__main__", "__init__"},
)
FLOOR_OF = {room: height for height, rooms in enumerate(FLOORS) for room in rooms}
# Names that users' files import. They only pass on names from other rooms, and the toolkit itself never imports them.
PUBLIC_NAMES = {"bayesdrill.authoring.program", "bayesdrill.marking.program_check"}


@cache
def imports(folder):
    """Each module under a folder, with all that it imports: also inside functions and under TYPE_CHECKING."""
    found = {}
    for path in sorted((ROOT / folder).rglob("*.py")):
        parts = path.relative_to(ROOT / "grader" if folder == "grader" else ROOT).with_suffix("").parts
        module = ".".join(parts).removesuffix(".__init__")
        found[module] = set(names_imported(path, package=".".join(parts[:-1])))
    return found


def names_imported(path, package):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{source}.{alias.name}" for alias in node.names)


def modules_imported(folder):
    """Each module under a folder, with the others there that it imports."""
    modules = imports(folder)
    graph = {}
    for module, names in modules.items():
        sources = {name if name in modules else name.rpartition(".")[0] for name in names}
        graph[module] = (sources & modules.keys()) - {module}
    return graph


def floor_of(module):
    room = "__init__" if module == "bayesdrill" else module.split(".")[1]
    return FLOOR_OF[room]


def test_no_room_imports_from_a_higher_floor():
    upward = []
    for module, imported in modules_imported("grader").items():
        if module not in PUBLIC_NAMES:
            upward += [f"{module}: {other}" for other in imported if floor_of(other) > floor_of(module)]
    assert upward == []


def test_the_toolkit_does_not_import_the_names_that_it_keeps_for_users():
    assert [module for module, imported in modules_imported("grader").items() if imported & PUBLIC_NAMES] == []


def test_no_files_import_each_other_in_a_circle():
    graph = modules_imported("grader")
    assert "bayesdrill.authoring.bank" in graph["bayesdrill.cli.commands.show"]  # imported inside a function
    TopologicalSorter(graph).prepare()  # raises CycleError, which names the files of a circle


@pytest.mark.parametrize(
    ("folder", "allowed"), [("solutions", ()), ("exercises", ("bayesdrill.authoring", "bayesdrill.programs"))]
)
def test_the_engine_stands_alone_and_the_bank_uses_the_authors_api(folder, allowed):
    forbidden = []
    for module, names in imports(folder).items():
        ours = [name for name in names if name.startswith("bayesdrill")]
        forbidden += [f"{module}: {name}" for name in ours if not name.startswith(allowed)]
    assert forbidden == []
