"""The model solution, answering a program's calls to a faulty function from a process of its own."""

import json
import pickle
from collections.abc import Iterator
from typing import Any

from bayesdrill.coding.sandbox.jobs import Job, SandboxError
from bayesdrill.coding.sandbox.messages import decode_object
from bayesdrill.coding.sandbox.processes import Process
from bayesdrill.coding.sandbox.watching import Watch

_NO_ANSWER = pickle.dumps((None, "RuntimeError"))


class Understudy:
    """Only plain data passes between the two processes, so the program never holds the model's code."""

    def __init__(self, job: Job, process: Process, watch: Watch) -> None:
        self._job = job
        self._process = process
        self._watch = watch
        self._lines: Iterator[bytes] = watch.lines()
        if next(self._lines, b"") != b'["ready"]':
            raise SandboxError("the process for the model solution did not start")

    def reply(self, name: str, arguments: list[Any], are_arrays: list[Any]) -> bytes:
        import numpy as np

        reply = _NO_ANSWER
        if name not in self._job.stand_ins:
            return reply
        try:
            call = tuple(np.array(each) if array else each for each, array in zip(arguments, are_arrays, strict=True))
            self._process.send(pickle.dumps((self._job.model[0].file, name, [pickle.dumps(call)])))
        except (ValueError, OSError):
            return reply
        self._watch.next_function()
        for line in self._lines:
            match json.loads(line, object_hook=decode_object) if line.startswith(b"[") else None:
                case ["value", value] if b'"opaque"' not in line:
                    reply = pickle.dumps((value, None))
                case ["fault", {"classes": [error, *_]}]:
                    reply = pickle.dumps((None, error))
                case ["done"]:
                    break
        return reply
