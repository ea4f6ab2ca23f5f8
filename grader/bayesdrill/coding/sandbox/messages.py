"""What passes between the grader and a program's process. Only the grader's side is trusted."""

import pickle
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from bayesdrill.coding.sandbox.jobs import FaultKind, Job, Opaque, Task

_LONGEST_TEXT = 300


def request(job: Job, tasks: Sequence[Task], fatal: Mapping[tuple[int, ...], FaultKind]) -> bytes:
    """The job for one turn, less its model. `fatal` holds the top-level statements to pass over."""
    # Calls are pickled apart, so that a function that alters its arguments spoils no other call.
    calls = [(task.file, task.function, list(map(pickle.dumps, task.calls))) for task in tasks]
    pieces = [(piece.file, piece.text) for piece in job.pieces]
    limits = msgspec.structs.asdict(job.limits)
    return pickle.dumps({"pieces": pieces, "tasks": calls, "fatal": fatal, "stand_ins": job.stand_ins, **limits})


def shown(text: str) -> str:
    return text[:_LONGEST_TEXT].encode(errors="replace").decode()


def decode_object(found: dict[str, Any]) -> object:
    if "pairs" in found:
        return {_hashable(key): value for key, value in found["pairs"]}
    return Opaque(shown(str(found["opaque"]))) if "opaque" in found else found


def _hashable(key: object) -> object:
    if isinstance(key, dict):
        return Opaque("dict")
    return tuple(map(_hashable, key)) if isinstance(key, list) else key
