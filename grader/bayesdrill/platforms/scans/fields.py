"""Reading the fields of a straightened page."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

from bayesdrill.intake.hand_ins import Box, ScanDoubt, ScannedPart
from bayesdrill.platforms.scans.aligning import SCALE
from bayesdrill.platforms.scans.forms import Field, FormPage
from bayesdrill.platforms.scans.free_space import free_space
from bayesdrill.platforms.scans.lighting import (
    WIDEST_STROKE,
    Darkness,
    Levels,
    darkness_of,
    light_on,
    strokes_in,
    without_grain,
)
from bayesdrill.platforms.scans.marks import ROOM, Mark, State, contents_of, rings_near, states_of
from bayesdrill.platforms.scans.streaks import without_streaks
from bayesdrill.platforms.scans.writing import REACH, has_more_than_spots, has_writing, is_written_in

Pixels = tuple[int, int, int, int]  # left, top, right and bottom

_SHOWN_AROUND = 14  # pixels around a field, since handwriting overflows


class _Sighting(NamedTuple):
    """What is in a field, before its marks are compared with the page's others."""

    is_written: bool | None  # in its frame; None if that was not found
    bubbles: list[State | Mark]
    bare: list[Box]  # the field's, moved to where its rings were found


class Reading(NamedTuple):
    parts: tuple[ScannedPart, ...]
    has_other_ink: bool  # between the fields


class _Answer(NamedTuple):
    text: str = ""
    doubt: ScanDoubt | None = None
    has_a_blank: bool = False  # be it one row


def read_fields(page: Image.Image, printed: FormPage, *, is_bilevel: bool, only_plain_marks: bool = False) -> Reading:
    """With `only_plain_marks`, a pale or grainy one is in doubt even among others like it."""
    ink = _Ink(page, is_bilevel=is_bilevel)
    sightings = [ink.look_at(field) for field in printed.fields]
    contents = [content for sighting in sightings for content in sighting.bubbles]
    states = iter(states_of(contents, is_bilevel=is_bilevel, only_plain_marks=only_plain_marks))
    has_other_ink = any(map(ink.has_strokes, free_space(printed, (page.width / SCALE, page.height / SCALE))))
    parts = []
    for field, sighting in zip(printed.fields, sightings, strict=True):
        answer = _answer_in(field, sighting, list(islice(states, len(sighting.bubbles))), ink)
        if has_other_ink and answer.has_a_blank:
            # Rule 1: what is written between the fields may answer any that is blank.
            parts.append(ScannedPart(label=field.label, box=(0, 0, *page.size), doubt="written_elsewhere"))
        else:
            box = _in_pixels(field.area, _SHOWN_AROUND)
            parts.append(ScannedPart(label=field.label, box=box, text=answer.text, doubt=answer.doubt))
    return Reading(parts=tuple(parts), has_other_ink=has_other_ink)


def _answer_in(field: Field, sighting: _Sighting, states: list[State], ink: "_Ink") -> _Answer:
    if sighting.is_written is None:
        return _Answer(doubt="not_found")
    if sighting.is_written:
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
    if not all(marked) and any(map(ink.has_strokes, sighting.bare)):
        return _Answer(doubt="corrected")
    return _Answer(text=field.bubbles.typed(marked), has_a_blank=not all(marked))


class _Ink:
    """A straightened page, as the darkness of its pixels."""

    def __init__(self, page: Image.Image, *, is_bilevel: bool = False) -> None:
        self._is_bilevel = is_bilevel
        page = without_grain(page)
        self._light = light_on(page)
        self._as_scanned = np.asarray(page)
        self._mended = without_streaks(self._as_scanned, self._light)

    def look_at(self, field: Field) -> _Sighting:
        is_written = is_written_in(self._darkness(self._mended, _in_pixels(field.frame, REACH)))
        if not field.bubbles:
            return _Sighting(is_written=is_written, bubbles=[], bare=[])
        points = np.array(field.centres).reshape(-1, 2)
        pixels = _in_pixels((*points.min(axis=0), *points.max(axis=0)), ROOM)
        mended = self._darkness(self._mended, pixels)
        places = np.round(points * SCALE).astype(np.intp) - pixels[:2]
        centres = rings_near(mended, places)
        as_scanned = self._darkness(self._as_scanned, pixels)
        bubbles = contents_of(centres, as_scanned=as_scanned, mended=mended, is_bilevel=self._is_bilevel)
        shifts = np.tile(centres - places, 2) / SCALE
        nearest = [np.hypot(*(points - box[:2]).T).argmin() for box in field.bare]
        bare = [tuple(box + shift) for box, shift in zip(field.bare, shifts[nearest], strict=True)]
        return _Sighting(is_written=is_written, bubbles=bubbles, bare=bare)

    def has_writing(self, box: Box) -> bool:
        return has_writing(self._darkness(self._mended, _in_pixels(box, 0)))

    def has_strokes(self, box: Box) -> bool:
        """The same, unless it is only a patch or a spot."""
        if not self.has_writing(box):
            return False
        left, top, right, bottom = _in_pixels(box, WIDEST_STROKE)
        inside = slice(WIDEST_STROKE, -WIDEST_STROKE)
        return has_more_than_spots(strokes_in(self._mended[top:bottom, left:right])[inside, inside])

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
