"""Groups of hidden cases. A function that does its main job earns the share of each group that it passes whole."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct

from bayesdrill.basics.language import Lang, Phrase

Arguments = tuple[Any, ...]

MAIN_JOB = Phrase("main job", "tarefa principal")


class Group(Struct, frozen=True):
    """Cases beyond the main job: their name in English and in Portuguese, and their share of the function's points."""

    en: str
    pt: str = ""
    percent: int = 20

    def __post_init__(self) -> None:
        if not (isinstance(self.percent, int) and 0 < self.percent < 100):
            raise ValueError("a group's percent is a whole number from 1 to 99")

    def __call__(self, *arguments: Any) -> Arguments:
        """The arguments of a case of this group."""
        grouped = _GroupedArguments(arguments)
        grouped.group = self
        return grouped

    def name(self, lang: Lang) -> str:
        return self.pt if lang == "pt" and self.pt else self.en


class _GroupedArguments(tuple[Any, ...]):
    group: Group


edge_case = Group("edge cases", "casos-limite")
error_case = Group("errors", "erros")


class PlacedGroup(Struct, frozen=True):
    """A group, and the stretch of a student's cases that belongs to it. The main job's cases come before all."""

    group: Group
    start: int
    stop: int

    def passes(self, failed: Collection[int]) -> bool:
        return not any(self.start <= place < self.stop for place in failed)


def in_groups(calls: Sequence[Arguments]) -> tuple[list[Arguments], tuple[PlacedGroup, ...]]:
    """The calls with the main job's first and each group's together, and where each group stands."""
    ordered = []
    by_group: dict[Group, list[Arguments]] = {}
    for arguments in calls:
        if isinstance(arguments, _GroupedArguments):
            by_group.setdefault(arguments.group, []).append(arguments)
        else:
            ordered.append(arguments)
    placed = []
    for group, members in by_group.items():
        placed.append(PlacedGroup(group=group, start=len(ordered), stop=len(ordered) + len(members)))
        ordered += members
    return ordered, tuple(placed)


def main_percent(groups: Sequence[PlacedGroup]) -> int:
    return 100 - sum(placed.group.percent for placed in groups)


def fails_main_job(groups: Sequence[PlacedGroup], failed: Collection[int]) -> bool:
    return any(not groups or place < groups[0].start for place in failed)


def credit_for(groups: Sequence[PlacedGroup], failed: Collection[int]) -> Fraction:
    """Nothing without the main job, or else a function that always raises would earn the share of the errors."""
    if fails_main_job(groups, failed):
        return Fraction(0)
    lost = sum(placed.group.percent for placed in groups if not placed.passes(failed))
    return Fraction(100 - lost, 100)


def shares_text(groups: Sequence[PlacedGroup], lang: Lang) -> str:
    """Such as "main job 80%, errors 20%"."""
    shares = [f"{placed.group.name(lang)} {placed.group.percent}%" for placed in groups]
    return ", ".join([f"{MAIN_JOB(lang)} {main_percent(groups)}%", *shares])
