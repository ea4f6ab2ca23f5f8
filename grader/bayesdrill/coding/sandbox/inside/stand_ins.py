"""Standing in for a faulty function, so that its callers can be judged. The right one runs in another process."""

import builtins
import inspect
import pickle
from collections.abc import Callable
from typing import IO, Any

import numpy as np

from .channel import Channel, plain


def stand_in(name: str, own: object, channel: Channel, replies: IO[bytes]) -> Callable[..., object]:
    """A function that asks the grader for each answer. `own` is the student's version, which names the keywords."""

    def ask(*arguments: Any, **keywords: Any) -> object:
        if keywords and callable(own):
            bound = inspect.signature(own).bind(*arguments, **keywords)
            bound.apply_defaults()
            arguments, keywords = bound.args, {}
        given = [*arguments, *keywords.values()]
        channel.send("ask", name, plain(given), [isinstance(each, np.ndarray) for each in given])
        value, error = pickle.load(replies)
        if error:
            raise getattr(builtins, error, RuntimeError)()
        return _as_array(value)

    return ask


def _as_array(value: object) -> object:
    """Numbers come back as numpy would give them, since the caller may go on to use `.sum()` or `.T`."""
    try:
        array = np.array(value)
    except ValueError:
        return value
    return array[()] if array.dtype.kind in "if" else value
