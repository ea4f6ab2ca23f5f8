"""How a grading is to go. `generate` takes these too, and seldom needs to load the grader."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.course.grades.sandboxing import Sandboxing

if TYPE_CHECKING:
    from bayesdrill.course.grades.changes import Changes


def refuse(changes: "Changes") -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class GradeOptions:
    assignment: Path | None = None  # its file, when that has moved
    times: Path | None = None
    on_time: bool = False
    accept: bool = False
    consent: Callable[["Changes"], bool] = refuse  # asked before a grade moves
    sandboxing: Sandboxing = Sandboxing()
    progress: Progress = silently
