"""Telling the grader what happens: one JSON list a line, holding plain data only."""

import json
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

MOST_ITEMS = 500_000
_LONGEST_MESSAGE = 300
_DEEPEST = 20
_AS_THEY_ARE = (str, float, bool)

Fault = dict[str, Any]


class TooLargeError(Exception):
    pass


class Channel:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._process = os.getpid()

    def send(self, *message: object) -> None:
        if os.getpid() != self._process:  # an unconfined program has forked
            os._exit(0)
        unsent = memoryview(f"\n{_encode(message)}\n".encode())
        while unsent:
            unsent = unsent[os.write(self.descriptor, unsent) :]


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def fault_of(error: BaseException) -> Fault:
    """An exception, placed at the innermost line that the student wrote."""
    at = None
    frame = error.__traceback__
    while frame:
        if found := re.fullmatch(r"<piece (\d+)>", frame.tb_frame.f_code.co_filename):
            at = (int(found[1]), frame.tb_lineno or 0)
        frame = frame.tb_next
    kinds = {MemoryError: "memory", SystemExit: "exit", TooLargeError: "too_large"}
    kind = next((name for known, name in kinds.items() if isinstance(error, known)), "raised")
    try:
        message = str(error)[:_LONGEST_MESSAGE]
    except Exception:
        message = ""
    return {"kind": kind, "at": at, "classes": [each.__name__ for each in type(error).__mro__], "message": message}


def plain(returned: object) -> object:
    """A returned value as JSON data. No method of it takes part in any comparison."""
    room = MOST_ITEMS

    def convert(value: Any, depth: int) -> object:
        nonlocal room
        room -= value.size if isinstance(value, np.ndarray) else 1 + len(value) // 8 if isinstance(value, str) else 1
        if room < 0 or depth > _DEEPEST:
            raise TooLargeError
        if value is None or isinstance(value, _AS_THEY_ARE):
            return value
        if isinstance(value, int):
            if value.bit_length() > 1000:
                raise TooLargeError
            return value
        if type(value) in (list, tuple):
            return [convert(item, depth + 1) for item in value]
        if isinstance(value, dict):
            return {"pairs": [[convert(key, depth + 1), convert(item, depth + 1)] for key, item in value.items()]}
        if isinstance(value, np.ndarray | np.generic):
            if value.dtype.kind == "f":
                return value.astype(float).tolist()
            return value.tolist() if value.dtype.kind in "biuU" else convert(value.tolist(), depth + 1)
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, Mapping):
            return convert(dict(value), depth + 1)
        if hasattr(type(value), "toarray") or hasattr(type(value), "__array__"):  # sparse matrices, data frames
            return convert(value.toarray() if hasattr(value, "toarray") else np.asarray(value), depth + 1)
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            items = [convert(item, depth + 1) for item in islice(value, MOST_ITEMS + 1)]
            return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
        return {"opaque": type(value).__name__}

    return convert(returned, 0)
