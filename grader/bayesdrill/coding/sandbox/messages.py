"""What passes between the grader and a program's process. Only the grader's side is trusted."""

import json
import pickle
from collections.abc import Mapping, Sequence
from typing import Any

from bayesdrill.coding.sandbox.inside.request import StatementPlace
from bayesdrill.coding.sandbox.jobs import FaultKind, Job, Opaque, Task

_LONGEST_TEXT = 300


def request(job: Job, tasks: Sequence[Task], fatal: Mapping[StatementPlace, FaultKind]) -> bytes:
    """The fields of `inside.request.Request`: the job for one turn, less its model."""
    fields = {
        "pieces": [(piece.file, piece.text) for piece in job.pieces],
        "tasks": [(task.file, task.function, _pickled_apart(task.calls)) for task in tasks],
        "fatal": fatal,
        "stand_ins": job.stand_ins,
        "cpu_seconds": job.limits.cpu_seconds,
        "memory_mb": job.limits.memory_mb,
        "scratch_mb": job.limits.scratch_mb,
    }
    return pickle.dumps(fields)


def call_request(task: Task) -> bytes:
    """One more task, for a process that waits for calls."""
    return pickle.dumps((task.file, task.function, _pickled_apart(task.calls)))


def read_message(line: bytes) -> object:
    """One line that a process wrote, as plain data. Raises ValueError if it is no JSON."""
    return json.loads(line, object_hook=_read_object)


def shown(text: str) -> str:
    """A program's text, short and sound enough to store and show."""
    return text[:_LONGEST_TEXT].encode(errors="replace").decode()


def _pickled_apart(calls: Sequence[tuple[Any, ...]]) -> list[bytes]:
    """So that a function that alters its arguments spoils no other call."""
    return [pickle.dumps(arguments) for arguments in calls]


def _read_object(found: dict[str, Any]) -> object:
    if "pairs" in found:
        return {_hashable(key): value for key, value in found["pairs"]}
    if "opaque" in found:
        return Opaque(shown(str(found["opaque"])))
    return found


def _hashable(key: object) -> object:
    if isinstance(key, dict):
        return Opaque("dict")
    if isinstance(key, list):
        return tuple(map(_hashable, key))
    return key
