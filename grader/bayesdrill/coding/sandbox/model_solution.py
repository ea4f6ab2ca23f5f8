"""The model solution, answering a program's calls to a faulty function from a process of its own."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bayesdrill.coding.sandbox.jobs import Job, SandboxError, Task
from bayesdrill.coding.sandbox.libraries import preloads
from bayesdrill.coding.sandbox.messages import call_request, read_message, request
from bayesdrill.coding.sandbox.processes import Launcher, Process
from bayesdrill.coding.sandbox.watching import Watch

_NO_ANSWER = pickle.dumps((None, "RuntimeError"))


class ModelSolution:
    """The process that runs the model solution. Only plain data passes from it, so a program never holds its code."""

    def __init__(self, job: Job, process: Process, watch: Watch) -> None:
        self._job = job
        self._process = process
        self._watch = watch
        self._lines = watch.lines()
        if next(self._lines, b"") != b'["ready"]':
            raise SandboxError("the process for the model solution did not start")

    def reply(self, name: str, arguments: list[Any], are_arrays: list[Any]) -> bytes:
        """The function's value and the name of its exception, pickled for the program that asked."""
        if name not in self._job.stand_ins:
            return _NO_ANSWER
        try:
            task = Task(file=self._job.model[0].file, function=name, calls=(_restored(arguments, are_arrays),))
            self._process.send(call_request(task))
        except (ValueError, OSError):
            return _NO_ANSWER
        self._watch.next_function()
        return self._read_answer()

    def _read_answer(self) -> bytes:
        answer = _NO_ANSWER
        for line in self._lines:
            if not line.startswith(b"["):
                continue
            match read_message(line):
                case ["value", value] if b'"opaque"' not in line:
                    answer = pickle.dumps((value, None))
                case ["fault", {"classes": [error, *_]}]:
                    answer = pickle.dumps((None, error))
                case ["done"]:
                    break
        return answer


@contextmanager
def serving_model_solution(job: Job, launcher: Launcher) -> Iterator[ModelSolution]:
    # With no task of its own it waits for calls, and its `stand_ins` say which functions to load for them.
    model = Job(pieces=job.model, tasks=(), allowed=job.allowed, limits=job.limits, stand_ins=job.stand_ins)
    with launcher.turn(request(model, tasks=(), fatal={}), preloads(model)) as process:
        yield ModelSolution(job, process, Watch(process, job.limits, launcher.scratch))


def _restored(arguments: list[Any], are_arrays: list[Any]) -> tuple[Any, ...]:
    """The arguments as the program gave them. Arrays travelled as lists."""
    import numpy as np

    pairs = zip(arguments, are_arrays, strict=True)
    return tuple(np.array(argument) if is_array else argument for argument, is_array in pairs)
