"""Reading the fields of a straightened page."""

from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.intake.hand_ins import Box, ScanDoubt, ScannedPart
from bayesdrill.platforms.scans.aligning import SCALE
from bayesdrill.platforms.scans.bubbles import contents_of, under_stains
from bayesdrill.platforms.scans.forms import FormPage, Point
from bayesdrill.platforms.scans.free_space import between_fields, side_margins
from bayesdrill.platforms.scans.glare import without_glare
from bayesdrill.platforms.scans.ink import Ink, Rings, in_pixels, ink_on
from bayesdrill.platforms.scans.marks import Mark, State, states_of
from bayesdrill.platforms.scans.stains import stains_around

_SHOWN_AROUND = 14  # pixels around a field, since handwriting overflows


class Reading(NamedTuple):
    parts: tuple[ScannedPart, ...]
    has_other_ink: bool  # outside the fields


class _Answer(NamedTuple):
    text: str = ""
    doubt: ScanDoubt | None = None
    has_a_blank: bool = False  # be it one row


def read_fields(page: Image.Image, printed: FormPage, *, is_bilevel: bool, only_plain_marks: bool = False) -> Reading:
    """With `only_plain_marks`, a pale one is in doubt even among others like it."""
    ink = ink_on(page)
    rings = {field.label: ink.rings_of(field) for field in printed.fields if field.bubbles}
    stains = stains_around(np.concatenate([it.windows for it in rings.values()])) if rings else None
    contents = _contents(rings.values(), is_bilevel=is_bilevel, is_stained=bool(stains))
    unstained = ink
    if stains:
        unstained = ink.without(stains)
        again = [unstained.rings_of(field) for field in printed.fields if field.bubbles]
        contents = list(map(under_stains, contents, _contents(again, is_bilevel=is_bilevel, is_stained=True)))
    states = iter(states_of(contents, is_bilevel=is_bilevel, only_plain_marks=only_plain_marks))
    has_other_ink = _has_other_ink(unstained, printed, size=(page.width / SCALE, page.height / SCALE))
    parts = []
    for field in printed.fields:
        if field.bubbles:
            its_rings = rings[field.label]
            its_states = list(islice(states, len(its_rings.centres)))
            answer = _marked_in(field.bubbles, its_states, its_rings, unstained)
        else:
            # A stain in a box for a written answer costs one key at the desk, which is not worth a guess.
            answer = _written_in(field.frame, ink)
        if has_other_ink and answer.has_a_blank:
            # Rule 1: what is written outside the fields may answer any that is blank.
            parts.append(ScannedPart(label=field.label, box=(0, 0, *page.size), doubt="written_elsewhere"))
        else:
            box = in_pixels(field.area, _SHOWN_AROUND)
            parts.append(ScannedPart(label=field.label, box=box, text=answer.text, doubt=answer.doubt))
    return Reading(parts=tuple(parts), has_other_ink=has_other_ink)


def _has_other_ink(ink: Ink, printed: FormPage, size: Point) -> bool:
    return any(map(ink.has_strokes, between_fields(printed, size))) or any(map(ink.has_letters, side_margins(size)))


def _contents(rings: Collection[Rings], *, is_bilevel: bool, is_stained: bool) -> list[State | Mark]:
    if not rings:
        return []
    windows = np.concatenate([it.windows for it in rings])
    is_found = np.concatenate([it.is_found for it in rings])
    centres = np.concatenate([it.centres for it in rings])
    contents = contents_of(windows, is_found, is_bilevel=is_bilevel, is_stained=is_stained)
    return without_glare(contents, windows, centres)


def _written_in(frame: Box, ink: Ink) -> _Answer:
    is_written = ink.is_written_in(frame)
    if is_written is None:
        return _Answer(doubt="not_found")
    if is_written or ink.may_hide_a_one(frame):
        return _Answer(doubt="written")
    return _Answer(has_a_blank=True)


def _marked_in(bubbles: Bubbles, states: list[State], rings: Rings, ink: Ink) -> _Answer:
    is_corrected = ink.is_written_in(rings.frame)
    if is_corrected:
        return _Answer(doubt="corrected")
    if is_corrected is None or "not_found" in states:
        return _Answer(doubt="not_found")
    if "unclear_mark" in states:
        return _Answer(doubt="unclear_mark")

    width = len(bubbles.options)
    rows = [dict(zip(bubbles.options, states[start:], strict=False)) for start in range(0, len(states), width)]
    marked = [[option for option, state in row.items() if state == "marked"] for row in rows]
    for row, chosen in zip(rows, marked, strict=True):
        # A shade cannot be the answer where a clear mark has taken the only place.
        if "shaded" in row.values() and (bubbles.none or not chosen):
            return _Answer(doubt="unclear_mark")
    if not all(map(bubbles.allows, marked)):
        return _Answer(doubt="several_marks")
    if not all(marked) and any(map(ink.has_strokes, rings.bare)):
        return _Answer(doubt="corrected")
    return _Answer(text=bubbles.typed(marked), has_a_blank=not all(marked))
