"""Reading the fields of a straightened page."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from bayesdrill.intake.hand_ins import Box, ScanDoubt, ScannedPart
from bayesdrill.platforms.scans.aligning import SCALE
from bayesdrill.platforms.scans.forms import Field, FormPage
from bayesdrill.platforms.scans.lighting import Darkness, Levels, darkness_of, light_on, without_grain
from bayesdrill.platforms.scans.marks import ROOM, Mark, State, contents_of, rings_near, state_of, usual_among
from bayesdrill.platforms.scans.streaks import without_streaks
from bayesdrill.platforms.scans.writing import REACH, has_writing, is_written_in

Pixels = tuple[int, int, int, int]  # left, top, right and bottom

_SHOWN_AROUND = 14  # pixels around a field, since handwriting overflows


class _Sighting(NamedTuple):
    """What is in a field, before its marks are compared with the page's others."""

    is_written: bool | None  # in its frame; None if that was not found
    bubbles: list[State | Mark]
    bare: list[Box]  # the field's, moved to where its rings were found


def read_fields(page: Image.Image, printed: FormPage, *, only_plain_marks: bool = False) -> tuple[ScannedPart, ...]:
    """With `only_plain_marks`, a pale or grainy one is in doubt even among others like it."""
    ink = _Ink(page)
    sightings = [ink.look_at(field) for field in printed.fields]
    marks = [it for sighting in sightings for it in sighting.bubbles if isinstance(it, Mark)]
    usual = None if only_plain_marks else usual_among(marks)
    is_written_below = ink.has_writing(printed.unused)
    parts = []
    for field, sighting in zip(printed.fields, sightings, strict=True):
        text, doubt = _reading(field, sighting, usual, ink)
        box = _in_pixels(field.area, _SHOWN_AROUND)
        if is_written_below and not text and not doubt:
            # Rule 1: what is written under the fields may answer any that is blank.
            box, doubt = (0, 0, *page.size), "written_elsewhere"
        parts.append(ScannedPart(label=field.label, box=box, text=text, doubt=doubt))
    return tuple(parts)


def _reading(field: Field, sighting: _Sighting, usual: Mark | None, ink: "_Ink") -> tuple[str, ScanDoubt | None]:
    if sighting.is_written is None:
        return "", "not_found"
    if sighting.is_written:
        return "", "corrected" if field.bubbles else "written"
    if not field.bubbles:
        return "", None
    states = [state_of(content, usual) for content in sighting.bubbles]
    if "not_found" in states:
        return "", "not_found"
    if "unclear_mark" in states:
        return "", "unclear_mark"

    remaining = iter(states)
    rows = [dict(zip(field.bubbles.options, remaining, strict=False)) for _ in field.centres]
    marked = [[option for option, state in row.items() if state == "marked"] for row in rows]
    for row, chosen in zip(rows, marked, strict=True):
        # A shade cannot be the answer where a clear mark has taken the only place.
        if "shaded" in row.values() and (field.bubbles.none or not chosen):
            return "", "unclear_mark"
    if not all(map(field.bubbles.allows, marked)):
        return "", "several_marks"
    if not all(marked) and any(map(ink.has_writing, sighting.bare)):
        return "", "corrected"
    return field.bubbles.typed(marked), None


class _Ink:
    """A straightened page, as the darkness of its pixels."""

    def __init__(self, page: Image.Image) -> None:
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
        bubbles = contents_of(centres, as_scanned=self._darkness(self._as_scanned, pixels), mended=mended)
        shifts = np.tile(centres - places, 2) / SCALE
        nearest = [np.hypot(*(points - box[:2]).T).argmin() for box in field.bare]
        bare = [tuple(box + shift) for box, shift in zip(field.bare, shifts[nearest], strict=True)]
        return _Sighting(is_written=is_written, bubbles=bubbles, bare=bare)

    def has_writing(self, box: Box) -> bool:
        return has_writing(self._darkness(self._mended, _in_pixels(box, 0)))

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
