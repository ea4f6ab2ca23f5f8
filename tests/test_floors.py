"""Imports point down only."""

import ast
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
    {"render", "exports", "lms"},
    {"rounds"},
    {"cli", "web", "pytest_plugin", "pytest_grading", "__main__", "__init__"},
)
FLOOR_OF = {room: height for height, rooms in enumerate(FLOORS) for room in rooms}
# Names that users' files import. They only pass on names from other rooms, and the toolkit itself never imports them.
PUBLIC_NAMES = {"bayesdrill.authoring.program", "bayesdrill.marking.program_check"}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


def test_no_room_imports_from_a_higher_floor():
    package = ROOT / "grader" / "bayesdrill"
    upward = [
        f"{path.relative_to(ROOT)}: {name}"
        for path, name in imports(package)
        if name.startswith("bayesdrill.")
        and ".".join(path.relative_to(package.parent).with_suffix("").parts) not in PUBLIC_NAMES
        and FLOOR_OF.get(name.split(".")[1], 0) > FLOOR_OF[path.relative_to(package).parts[0].removesuffix(".py")]
    ]
    assert upward == []


@pytest.mark.parametrize(
    ("folder", "allowed"), [("solutions", ()), ("exercises", ("bayesdrill.authoring", "bayesdrill.programs"))]
)
def test_the_engine_stands_alone_and_the_bank_uses_the_authors_api(folder, allowed):
    ours = [(path, name) for path, name in imports(folder) if name.startswith("bayesdrill")]
    assert [f"{path.relative_to(ROOT)}: {name}" for path, name in ours if not name.startswith(allowed)] == []
