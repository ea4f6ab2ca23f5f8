"""Calls and results as Python source, which a student can read and paste."""

import math
import re
from itertools import groupby
from typing import Any

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.patterns import AnyOf, Between, Raises, Sample
from bayesdrill.coding.values import pack

_SHORTEST_RUN = 8
_DIGITS = 7
_WIDTH = 64
_UP_TO_A_COMMA = re.compile(r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\[[^][']{0,24}\]|[^,])+,? ?|,""")
_RANDOM = Phrase("# {size} random draws", "# {size} sorteios")
_EITHER = Phrase("  # either side of | will do", "  # vale qualquer lado do |")


def result_source(expected: Any, lang: Lang) -> str:
    """What a call should give, as it stands under the call."""
    if isinstance(expected, Raises):
        return expected.name
    if isinstance(expected, Sample):
        return _RANDOM(lang, size=expected.size)
    source = wrapped(as_source(expected, rounded=True))
    offers_a_choice = '"AnyOf"' in pack(expected)  # at any depth
    return source + _EITHER(lang) if offers_a_choice else source


def as_source(value: Any, *, rounded: bool = False) -> str:
    """A value as Python. Results are `rounded`, just finely enough to show any miss."""

    def show(inner: Any) -> str:
        return as_source(inner, rounded=rounded)

    match value:
        case float() if not math.isfinite(value):
            return str(value).replace("inf", "np.inf").replace("nan", "np.nan")
        case float() if rounded:
            return f"{value:.{_DIGITS}g}"
        case list():
            return _with_runs(list(map(show, value)))
        case tuple():
            items = ", ".join(map(show, value))
            return f"({items},)" if len(value) == 1 else f"({items})"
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
        length = len(list(run))
        if length < _SHORTEST_RUN:
            loose += [item] * length
            continue
        if loose:
            pieces.append(f"[{', '.join(loose)}]")
        pieces.append(f"[{item}] * {length}")
        loose = []
    if loose or not pieces:
        pieces.append(f"[{', '.join(loose)}]")
    return " + ".join(pieces)
