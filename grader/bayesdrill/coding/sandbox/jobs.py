"""What is sent to a student's program, and what comes back. Expected values stay with the grader."""

from dataclasses import dataclass
from typing import Any, Literal

from msgspec import Struct

FaultKind = Literal["raised", "syntax", "missing", "time", "asleep", "memory", "disk", "exit", "crash", "too_large"]


class SandboxError(Exception):
    """A program could not be run through a fault of ours or of the machine. It must cost the student nothing."""


class NoConfinementError(SandboxError):
    """This machine cannot confine programs."""


class Limits(Struct, frozen=True):
    """What one function may use over all of its calls. Each top-level statement has the same CPU time of its own."""

    cpu_seconds: float = 4
    asleep_seconds: float = 4
    memory_mb: int = 512
    scratch_mb: int = 64


class Piece(Struct, frozen=True):
    """The text of a Python file, or of one cell of a notebook."""

    file: str
    text: str
    cell: int | None = None


class Task(Struct, frozen=True):
    """One function of one file, and the positional arguments of each call to it."""

    file: str
    function: str
    calls: tuple[tuple[Any, ...], ...]
    resume_at: tuple[int, ...] = ()  # the places of the calls that are made even if an earlier one ends the process


class Job(Struct, frozen=True):
    """One submission's code, and what to call."""

    pieces: tuple[Piece, ...]
    tasks: tuple[Task, ...]
    allowed: tuple[str, ...] = ()  # libraries beyond numpy and scipy, by import name
    limits: Limits = Limits()
    confinement: Literal["required", "if_possible", "off"] = "required"
    stand_ins: tuple[str, ...] = ()  # functions whose calls are answered by `model`, in another process
    model: tuple[Piece, ...] = ()


@dataclass(frozen=True)
class Place:
    """A line that the student wrote."""

    file: str
    cell: int | None
    line: int
    text: str


@dataclass(frozen=True)
class Fault:
    """Why a call gave no value. `classes` names an exception's class, then its bases."""

    kind: FaultKind
    place: Place | None = None
    classes: tuple[str, ...] = ()
    message: str = ""
    spoils: tuple[str, ...] = ()  # the names that a block with a syntax error meant to define


@dataclass(frozen=True)
class Opaque:
    """Stands for a returned object that is not plain data."""

    type_name: str


@dataclass(frozen=True)
class Outcome:
    """What one call gave. Arrays, tuples and sets arrive as lists, and every number as an int or a float."""

    value: Any = None
    fault: Fault | None = None


class Report(Struct, frozen=True):
    """An outcome for every call of every task, and the top-level statements that failed and were passed over."""

    outcomes: tuple[tuple[Outcome, ...], ...]
    skipped: tuple[Fault, ...] = ()

    @property
    def met_time_limit(self) -> bool:
        """Whether anything was stopped by a clock, which on another day might have let it finish."""
        faults = list(self.skipped)
        for calls in self.outcomes:
            faults += [outcome.fault for outcome in calls if outcome.fault]
        return any(fault.kind in ("time", "asleep") for fault in faults)
