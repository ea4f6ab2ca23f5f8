"""Converting once per shape. Variants of an exercise differ mostly in their digits, which no output changes."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from bayesdrill.basics.errors import UserError

# Digits glued to a letter or to # may be part of a name, a command or an entity, so they belong to the shape.
_DIGITS = re.compile(r"([0-9](?<![A-Za-z#0-9].)[0-9]*)")
_LIST_MARKER = re.compile(r"\n[ \t>*+-]*[0-9]+[.)](?:[ \t>*+-]+[0-9]+[.)])*(?!\S)")
# A stand-in is itself a run of digits, so every parser treats it as the number that it replaces.
_STAND_IN = "86420"
_STAND_INS = re.compile(_STAND_IN + "([0-9]{4})")
_MOST_NUMBERS = 10_000
_LONGEST_CACHED = 20_000


class _Form(NamedTuple):
    """An output with a blank for each run of digits."""

    pieces: list[str]  # text and blanks by turns
    places: list[int]  # for each blank, which of the source's runs fills it

    def filled(self, digits: list[str]) -> str:
        pieces = self.pieces.copy()
        pieces[1::2] = [digits[place] for place in self.places]
        return "".join(pieces)


def cached_by_shape(convert: Callable[[str], str], size: int = 4096) -> Callable[[str], str]:
    """`convert`, run once for all the sources that differ only in their digits."""

    @lru_cache(size)
    def form_of(shape: tuple[str, ...]) -> _Form | None:
        """None if this shape must be converted each time."""
        if _STAND_IN in " ".join(shape):
            return None
        skeleton = "".join(f"{piece}{_STAND_IN}{place:04}" for place, piece in enumerate(shape[:-1])) + shape[-1]
        try:
            pieces = _STAND_INS.split(convert(skeleton))
        except UserError:
            return None  # the real source raises it again, quoting its own numbers
        places = list(map(int, pieces[1::2]))
        return _Form(pieces=pieces, places=places) if len(set(places)) == len(shape) - 1 else None

    def converted(source: str) -> str:
        pieces = _cut_out_numbers(source)
        if len(source) > _LONGEST_CACHED or len(pieces) > _MOST_NUMBERS:
            return convert(source)
        form = form_of(tuple(pieces[::2]))
        return convert(source) if form is None else form.filled(pieces[1::2])

    return converted


def _cut_out_numbers(source: str) -> list[str]:
    """Shape and digits by turns. A list's own numbers stay in the shape, since they decide where it starts."""
    lines = "\n" + source
    pieces, start = [""], 1
    for marker in _LIST_MARKER.finditer(lines):
        first, *rest = _DIGITS.split(lines[start : marker.start()])
        pieces[-1] += first
        pieces += rest
        pieces[-1] += lines[max(start, marker.start()) : marker.end()]
        start = marker.end()
    first, *rest = _DIGITS.split(lines[start:])
    pieces[-1] += first
    return pieces + rest
