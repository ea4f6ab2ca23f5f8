"""Reading and checking course.toml, which says how a term's runs add up."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from bayesdrill.basics.errors import suggest
from bayesdrill.basics.language import Lang, fold
from bayesdrill.basics.settings import TomlFile
from bayesdrill.course.storage.run import database_of

_HOMEWORK = re.compile(
    "homeworks?|assignments|exercises|problem sets|listas?( de exercicios)?|tarefas( de casa)?|exercicios"
)


class Group(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Runs that have equal shares of one weight, whatever their points."""

    name: Annotated[str, Meta(min_length=1, max_length=100)]
    runs: Annotated[tuple[str, ...], Meta(min_length=1, max_length=200)]  # their folders, from that of the file
    weight: Annotated[float, Meta(ge=0, le=10**6)]
    drop_lowest: Annotated[int, Meta(ge=0)] = 0

    @property
    def is_homework(self) -> bool:
        """Whether its name says so. Any other may stand for exams."""
        return _HOMEWORK.fullmatch(fold(self.name)) is not None


class Course(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    title: Annotated[str, Meta(min_length=1, max_length=200)]
    out_of: Annotated[float, Meta(gt=0, le=10**6)] = 10
    language: Lang | None = None  # by default, the first run's
    ids: dict[str, str] = {}  # an id on some roster, and the one under which that student has their term
    groups: Annotated[tuple[Group, ...], Meta(min_length=1, max_length=100)] = msgspec.field(name="group")

    @property
    def runs(self) -> list[str]:
        return list(dict.fromkeys(run for group in self.groups for run in group.runs))


def read_course(path: Path) -> Course:
    """The folder of each of its runs is `path.parent / run`."""
    file = TomlFile(path)
    if "exercise" in file.data and "group" not in file.data:
        raise file.error("this is an assignment. The term needs a file with [[group]] tables, such as course.toml.")
    course = file.convert(Course)
    names = [fold(group.name) for group in course.groups]
    for index, group in enumerate(course.groups):
        if names.index(fold(group.name)) < index:
            raise file.error(f"two groups are called {group.name!r}", "group", index, "name")
        if group.drop_lowest >= len(group.runs):
            message = f"dropping {group.drop_lowest} of {len(group.runs)} run(s) would leave nothing"
            raise file.error(message, "group", index, "drop_lowest")
        _check_runs(file, group, index)
    if not any(group.weight for group in course.groups):
        raise file.error("every weight is 0", "group", 0, "weight")
    for old, new in course.ids.items():
        if course.ids.get(new, new) != new:
            raise file.error(f"{new!r} is itself renamed. Write {old!r} = {course.ids[new]!r}.", "ids", old)
    return course


def _check_runs(file: TomlFile, group: Group, index: int) -> None:
    home, seen = file.path.parent, set()
    for run in group.runs:
        if not run.isprintable() or not database_of(home / run).is_file():
            near = [folder.name for folder in sorted(home.iterdir()) if database_of(folder).is_file()]
            message = f"{run!r} is no run: name a folder that `bayesdrill generate -o` made.{suggest(run, near)}"
            raise file.error(message, "group", index, "runs")
        if (home / run).resolve() in seen:
            raise file.error(f"{run!r} is in this group twice", "group", index, "runs")
        seen.add((home / run).resolve())
