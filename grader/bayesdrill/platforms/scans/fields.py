"""Reading the fields of a straightened page."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

from bayesdrill.intake.hand_ins import Box, ScanDoubt, ScannedPart
from bayesdrill.platforms.scans.aligning import SCALE
from bayesdrill.platforms.scans.bubbles import contents_of
from bayesdrill.platforms.scans.forms import Field, FormPage, Point
from bayesdrill.platforms.scans.free_space import between_fields, side_margins
from bayesdrill.platforms.scans.lighting import (
    WIDEST_STROKE,
    Darkness,
    Levels,
    darkness_of,
    light_on,
    strokes_in,
    without_grain,
)
from bayesdrill.platforms.scans.marks import State, states_of
from bayesdrill.platforms.scans.rings import ROOM, Mask, have_rings, rings_near, windows_at
from bayesdrill.platforms.scans.streaks import without_streaks
from bayesdrill.platforms.scans.writing import REACH, has_letters, has_more_than_spots, has_writing, is_written_in

Pixels = tuple[int, int, int, int]  # left, top, right and bottom

_SHOWN_AROUND = 14  # pixels around a field, since handwriting overflows


class _Rings(NamedTuple):
    """A field's bubbles, as they were found on the page."""

    windows: Darkness
    is_found: Mask
    bare: list[Box]  # the field's, moved along with them


class Reading(NamedTuple):
    parts: tuple[ScannedPart, ...]
    has_other_ink: bool  # outside the fields


class _Answer(NamedTuple):
    text: str = ""
    doubt: ScanDoubt | None = None
    has_a_blank: bool = False  # be it one row


def read_fields(page: Image.Image, printed: FormPage, *, is_bilevel: bool, only_plain_marks: bool = False) -> Reading:
    """With `only_plain_marks`, a pale one is in doubt even among others like it."""
    ink = _Ink(page)
    rings = {field.label: ink.rings_of(field) for field in printed.fields if field.bubbles}
    states = iter(_states(list(rings.values()), is_bilevel=is_bilevel, only_plain_marks=only_plain_marks))
    has_other_ink = _has_other_ink(ink, printed, size=(page.width / SCALE, page.height / SCALE))
    parts = []
    for field in printed.fields:
        bare = rings[field.label].bare if field.bubbles else []
        answer = _answer_in(field, list(islice(states, sum(map(len, field.centres)))), bare, ink)
        if has_other_ink and answer.has_a_blank:
            # Rule 1: what is written outside the fields may answer any that is blank.
            parts.append(ScannedPart(label=field.label, box=(0, 0, *page.size), doubt="written_elsewhere"))
        else:
            box = _in_pixels(field.area, _SHOWN_AROUND)
            parts.append(ScannedPart(label=field.label, box=box, text=answer.text, doubt=answer.doubt))
    return Reading(parts=tuple(parts), has_other_ink=has_other_ink)


def _has_other_ink(ink: "_Ink", printed: FormPage, size: Point) -> bool:
    return any(map(ink.has_strokes, between_fields(printed, size))) or any(map(ink.has_letters, side_margins(size)))


def _states(rings: list[_Rings], *, is_bilevel: bool, only_plain_marks: bool) -> list[State]:
    if not rings:
        return []
    windows = np.concatenate([it.windows for it in rings])
    is_found = np.concatenate([it.is_found for it in rings])
    contents = contents_of(windows, is_found, is_bilevel=is_bilevel)
    return states_of(contents, is_bilevel=is_bilevel, only_plain_marks=only_plain_marks)


def _answer_in(field: Field, states: list[State], bare: list[Box], ink: "_Ink") -> _Answer:
    is_written = ink.is_written_in(field.frame)
    if is_written is None:
        return _Answer(doubt="not_found")
    if is_written:
        return _Answer(doubt="corrected" if field.bubbles else "written")
    if not field.bubbles:
        return _Answer(has_a_blank=True)
    if "not_found" in states:
        return _Answer(doubt="not_found")
    if "unclear_mark" in states:
        return _Answer(doubt="unclear_mark")

    remaining = iter(states)
    rows = [dict(zip(field.bubbles.options, remaining, strict=False)) for _ in field.centres]
    marked = [[option for option, state in row.items() if state == "marked"] for row in rows]
    for row, chosen in zip(rows, marked, strict=True):
        # A shade cannot be the answer where a clear mark has taken the only place.
        if "shaded" in row.values() and (field.bubbles.none or not chosen):
            return _Answer(doubt="unclear_mark")
    if not all(map(field.bubbles.allows, marked)):
        return _Answer(doubt="several_marks")
    if not all(marked) and any(map(ink.has_strokes, bare)):
        return _Answer(doubt="corrected")
    return _Answer(text=field.bubbles.typed(marked), has_a_blank=not all(marked))


class _Ink:
    """A straightened page, as the darkness of its pixels."""

    def __init__(self, page: Image.Image) -> None:
        page = without_grain(page)
        self._light = light_on(page)
        self._as_scanned = np.asarray(page)
        self._mended = without_streaks(self._as_scanned, self._light)

    def is_written_in(self, frame: Box) -> bool | None:
        """None if the frame was not found."""
        return is_written_in(self._darkness(self._mended, _in_pixels(frame, REACH)))

    def rings_of(self, field: Field) -> _Rings:
        points = np.array(field.centres).reshape(-1, 2)
        pixels = _in_pixels((*points.min(axis=0), *points.max(axis=0)), ROOM)
        mended = self._darkness(self._mended, pixels)
        places = np.round(points * SCALE).astype(np.intp) - pixels[:2]
        centres = rings_near(mended, places)
        # A streak that was taken out may have taken some of a ring along.
        is_found = have_rings(windows_at(self._darkness(self._as_scanned, pixels), centres))
        shifts = np.tile(centres - places, 2) / SCALE
        nearest = [np.hypot(*(points - box[:2]).T).argmin() for box in field.bare]
        bare = [tuple(box + shift) for box, shift in zip(field.bare, shifts[nearest], strict=True)]
        return _Rings(windows=windows_at(mended, centres), is_found=is_found, bare=bare)

    def has_writing(self, box: Box) -> bool:
        return has_writing(self._darkness(self._mended, _in_pixels(box, 0)))

    def has_strokes(self, box: Box) -> bool:
        """The same, unless it is only a patch or a spot."""
        return self.has_writing(box) and has_more_than_spots(self._strokes(box))

    def has_letters(self, box: Box) -> bool:
        """The same, unless it is only a line or a ring."""
        return self.has_writing(box) and has_letters(self._strokes(box))

    def _strokes(self, box: Box) -> Darkness:
        left, top, right, bottom = _in_pixels(box, WIDEST_STROKE)
        inside = slice(WIDEST_STROKE, -WIDEST_STROKE)
        strokes = strokes_in(self._mended[top:bottom, left:right], self._light[top:bottom, left:right])
        return strokes[inside, inside]

    def _darkness(self, levels: Levels, pixels: Pixels) -> Darkness:
        left, top, right, bottom = pixels
        return darkness_of(levels[top:bottom, left:right], self._light[top:bottom, left:right])


def is_blank(picture: Image.Image) -> bool:
    """Whether a page has nothing on it, apart from its edges, where scanners leave lines and punches leave holes."""
    across, down = picture.width / 14 / SCALE, picture.height / 25 / SCALE
    middle = across, down, picture.width / SCALE - across, picture.height / SCALE - down
    return not _Ink(picture).has_writing(middle)


def _in_pixels(box: Box, margin: int) -> Pixels:
    left, top, right, bottom = (round(length * SCALE) for length in box)
    return max(left - margin, 0), max(top - margin, 0), right + margin, bottom + margin
