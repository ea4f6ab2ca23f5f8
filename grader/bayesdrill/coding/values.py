"""Arguments and expected values as JSON, for storing, and as Python source, for people."""

import json
import re
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from bayesdrill.coding.patterns import AnyOf, Between, Raises, Sample

_PATTERNS: dict[str, Any] = {pattern.__name__: pattern for pattern in (AnyOf, Between, Raises, Sample)}
_SHORTEST_RUN = 8
_DIGITS = 7
_WIDTH = 64
_UP_TO_A_COMMA = re.compile(r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\[[^][']{0,24}\]|[^,])+,? ?|,""")


class Case(NamedTuple):
    arguments: tuple[Any, ...]
    expected: Any


def pack(value: object) -> str:
    return json.dumps(_tagged(value), separators=(",", ":"))


def unpack(text: str) -> Any:
    return json.loads(text, object_hook=_untagged)


def pack_cases(cases: list[Case]) -> str:
    return pack(list(map(list, cases)))


def unpack_cases(text: str) -> list[Case]:
    return [Case(*case) for case in unpack(text)]


def _tagged(value: Any) -> object:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, list):
        return list(map(_tagged, value))
    if isinstance(value, tuple):
        return {"tuple": list(map(_tagged, value))}
    if isinstance(value, dict):
        return {"dict": [[_tagged(key), _tagged(inner)] for key, inner in value.items()]}
    if isinstance(value, AnyOf | Between | Raises | Sample):
        return {type(value).__name__: list(map(_tagged, msgspec.structs.astuple(value)))}
    if hasattr(value, "bit_generator"):
        return {"rng": value.bit_generator.seed_seq.entropy}
    if hasattr(value, "tolist"):
        return {"array": value.tolist()} if value.ndim else value.tolist()
    raise TypeError(f"a case cannot hold {value!r}: use Python's numbers, text, lists, tuples and dicts, or arrays")


def _untagged(tagged: dict[str, Any]) -> object:
    import numpy as np

    ((tag, content),) = tagged.items()
    if tag in _PATTERNS:
        return _PATTERNS[tag](*content)
    makers: dict[str, Any] = {"tuple": tuple, "dict": dict, "array": np.array}
    return np.random.default_rng(content) if tag == "rng" else makers[tag](content)


def as_source(value: Any, rounded: bool = False) -> str:
    """Text that a student can paste. Results are `rounded`, just finely enough to show any miss."""

    def show(inner: Any) -> str:
        return as_source(inner, rounded)

    match value:
        case float() if value - value != 0:
            return str(value).replace("inf", "np.inf").replace("nan", "np.nan")
        case float() if rounded:
            return f"{value:.{_DIGITS}g}"
        case list():
            return _with_runs(list(map(show, value)))
        case tuple():
            return f"({', '.join(map(show, value))}{',' * (len(value) == 1)})"
        case dict():
            return "{" + ", ".join(f"{show(key)}: {show(inner)}" for key, inner in value.items()) + "}"
        case AnyOf():
            return " | ".join(map(show, value.options))
        case Between():
            return f"{show(value.low)}…{show(value.high)}"
    if hasattr(value, "bit_generator"):
        return f"np.random.default_rng({value.bit_generator.seed_seq.entropy})"
    return f"np.array({show(value.tolist())})" if hasattr(value, "tolist") else repr(value)


def call_source(function: str, arguments: tuple[Any, ...]) -> str:
    return wrapped(f"{function}({', '.join(map(as_source, arguments))})")


def wrapped(source: str) -> str:
    """Broken into lines that fit a page, after commas. Those stand within brackets, so it is still Python."""
    lines = [""]
    for piece in _UP_TO_A_COMMA.findall(source):
        if lines[-1].strip() and len(lines[-1] + piece) > _WIDTH:
            lines.append("    ")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def _with_runs(items: list[str]) -> str:
    """A long run of one item is written once, as in `[0.01] * 200 + [0.5]`."""
    pieces: list[str] = []
    loose: list[str] = []
    for item, run in groupby(items):
        if (length := len(list(run))) < _SHORTEST_RUN:
            loose += [item] * length
            continue
        if loose:
            pieces.append(f"[{', '.join(loose)}]")
        pieces.append(f"[{item}] * {length}")
        loose = []
    if loose or not pieces:
        pieces.append(f"[{', '.join(loose)}]")
    return " + ".join(pieces)
