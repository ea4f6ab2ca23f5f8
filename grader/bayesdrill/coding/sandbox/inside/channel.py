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
_MOST_BITS = 1000
_AS_THEY_ARE = (str, float, bool)

Fault = dict[str, Any]


class TooLargeError(Exception):
    """A returned value is too large to send."""


class Channel:
    """The way to the grader."""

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
    try:
        message = str(error)[:_LONGEST_MESSAGE]
    except Exception:
        message = ""
    classes = [each.__name__ for each in type(error).__mro__]
    return {"kind": _kind_of(error), "at": _innermost_own_line(error), "classes": classes, "message": message}


def _kind_of(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "memory"
    if isinstance(error, SystemExit):
        return "exit"
    return "too_large" if isinstance(error, TooLargeError) else "raised"


def _innermost_own_line(error: BaseException) -> tuple[int, int] | None:
    """Its piece and its number."""
    place = None
    frame = error.__traceback__
    while frame:
        if piece := re.fullmatch(r"<piece (\d+)>", frame.tb_frame.f_code.co_filename):
            place = (int(piece[1]), frame.tb_lineno or 0)
        frame = frame.tb_next
    return place


def plain(returned: object) -> object:
    """A returned value as JSON data. No method of it takes part in any comparison."""
    return _Conversion().convert(returned, 0)


class _Conversion:
    """Turns one value into plain data, and raises TooLargeError once it has used up its room."""

    def __init__(self) -> None:
        self._room = MOST_ITEMS

    def convert(self, value: Any, depth: int) -> object:
        self._room -= _size(value)
        if self._room < 0 or depth > _DEEPEST:
            raise TooLargeError
        if value is None or isinstance(value, _AS_THEY_ARE):
            return value
        if isinstance(value, int):
            if value.bit_length() > _MOST_BITS:
                raise TooLargeError
            return value
        return self._convert_object(value, depth + 1)

    def _convert_object(self, value: Any, depth: int) -> object:
        if type(value) in (list, tuple):
            return [self.convert(item, depth) for item in value]
        if isinstance(value, dict):
            return {"pairs": [[self.convert(key, depth), self.convert(item, depth)] for key, item in value.items()]}
        if isinstance(value, np.ndarray | np.generic):
            return self._convert_array(value, depth)
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        return self._convert_lookalike(value, depth)

    def _convert_array(self, array: Any, depth: int) -> object:
        if array.dtype.kind == "f":
            return array.astype(float).tolist()
        if array.dtype.kind in "biuU":  # truth values, whole numbers and text
            return array.tolist()
        return self.convert(array.tolist(), depth)

    def _convert_lookalike(self, value: Any, depth: int) -> object:
        """What behaves as a dict, an array or a list does."""
        if isinstance(value, Mapping):
            return self.convert(dict(value), depth)
        if hasattr(type(value), "toarray"):  # a sparse matrix
            return self.convert(value.toarray(), depth)
        if hasattr(type(value), "__array__"):  # such as a data frame
            return self.convert(np.asarray(value), depth)
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            items = [self.convert(item, depth) for item in islice(value, MOST_ITEMS + 1)]
            return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
        return {"opaque": type(value).__name__}


def _size(value: object) -> int:
    if isinstance(value, np.ndarray):
        return value.size
    return 1 + len(value) // 8 if isinstance(value, str) else 1
