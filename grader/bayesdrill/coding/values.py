"""Arguments and expected values as JSON, which keeps tuples, arrays and patterns apart from lists."""

import json
from typing import Any, NamedTuple

from bayesdrill.coding.patterns import AnyOf, Between, Raises, Sample

_PATTERNS: dict[str, Any] = {pattern.__name__: pattern for pattern in (AnyOf, Between, Raises, Sample)}


class Case(NamedTuple):
    """One call of a function, and the pattern that its result must fit."""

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
        return {type(value).__name__: list(map(_tagged, vars(value).values()))}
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
    if tag == "rng":
        return np.random.default_rng(content)
    makers: dict[str, Any] = {"tuple": tuple, "dict": dict, "array": np.array}
    return makers[tag](content)
