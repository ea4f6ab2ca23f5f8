"""Looking for ink in the places of a straightened page."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from bayesdrill.intake.hand_ins import Box
from bayesdrill.platforms.scans.aligning import SCALE
from bayesdrill.platforms.scans.forms import Field
from bayesdrill.platforms.scans.lighting import (
    WIDEST_STROKE,
    Darkness,
    Levels,
    darkness_of,
    light_on,
    strokes_in,
    without_grain,
)
from bayesdrill.platforms.scans.rings import ROOM, Mask, Places, have_rings, rings_near, windows_at
from bayesdrill.platforms.scans.stains import Stains, without_stains
from bayesdrill.platforms.scans.streaks import without_streaks
from bayesdrill.platforms.scans.writing import REACH, has_letters, has_more_than_spots, has_writing, is_written_in

Pixels = tuple[int, int, int, int]  # left, top, right and bottom

_LIGHT_PENCIL = 0.35  # in darkness


class Rings(NamedTuple):
    """A field's bubbles, as they were found on the page."""

    centres: Places
    windows: Darkness
    is_found: Mask
    # The field's, moved along with them.
    frame: Box
    bare: list[Box]


@dataclass(frozen=True, kw_only=True)
class Ink:
    """A straightened page, as the darkness of its pixels."""

    light: Levels
    as_scanned: Levels
    mended: Levels

    def without(self, stains: Stains) -> "Ink":
        return replace(self, mended=without_stains(self.mended, self.light, stains))

    def is_written_in(self, frame: Box) -> bool | None:
        """None if the frame was not found."""
        return is_written_in(self._darkness(self.mended, in_pixels(frame, REACH)))

    def may_hide_a_one(self, frame: Box) -> bool:
        """Whether a streak runs down the frame that is as dark as a pencil, since a 1 may lie wholly under it."""
        pixels = in_pixels(frame, 0)
        taken_out = self._darkness(self.as_scanned, pixels) - self._darkness(self.mended, pixels)
        return bool(np.median(taken_out.max(axis=1)) > _LIGHT_PENCIL)

    def rings_of(self, field: Field) -> Rings:
        points = np.array(field.centres).reshape(-1, 2)
        pixels = in_pixels((*points.min(axis=0), *points.max(axis=0)), ROOM)
        mended = self._darkness(self.mended, pixels)
        places = np.round(points * SCALE).astype(np.intp) - pixels[:2]
        centres = rings_near(mended, places)
        # A streak that was taken out may have taken some of a ring along.
        is_found = have_rings(windows_at(self._darkness(self.as_scanned, pixels), centres))
        shifts = np.tile(centres - places, 2) / SCALE

        def moved(box: Box) -> Box:
            nearest = np.hypot(*(points - box[:2]).T).argmin()
            return tuple(box + shifts[nearest])

        return Rings(
            centres=centres + pixels[:2],
            windows=windows_at(mended, centres),
            is_found=is_found,
            frame=moved(field.frame),
            bare=list(map(moved, field.bare)),
        )

    def has_writing(self, box: Box) -> bool:
        return has_writing(self._darkness(self.mended, in_pixels(box, 0)))

    def has_strokes(self, box: Box) -> bool:
        """The same, unless it is only a patch or a spot."""
        return self.has_writing(box) and has_more_than_spots(self._strokes(box))

    def has_letters(self, box: Box) -> bool:
        """The same, unless it is only a line or a ring."""
        return self.has_writing(box) and has_letters(self._strokes(box))

    def _strokes(self, box: Box) -> Darkness:
        left, top, right, bottom = in_pixels(box, WIDEST_STROKE)
        inside = slice(WIDEST_STROKE, -WIDEST_STROKE)
        strokes = strokes_in(self.mended[top:bottom, left:right], self.light[top:bottom, left:right])
        return strokes[inside, inside]

    def _darkness(self, levels: Levels, pixels: Pixels) -> Darkness:
        left, top, right, bottom = pixels
        return darkness_of(levels[top:bottom, left:right], self.light[top:bottom, left:right])


def ink_on(page: Image.Image) -> Ink:
    page = without_grain(page)
    light, levels = light_on(page), np.asarray(page)
    return Ink(light=light, as_scanned=levels, mended=without_streaks(levels, light))


def is_blank(picture: Image.Image) -> bool:
    """Whether a page has nothing on it, apart from its edges, where scanners leave lines and punches leave holes."""
    across, down = picture.width / 14 / SCALE, picture.height / 25 / SCALE
    middle = across, down, picture.width / SCALE - across, picture.height / SCALE - down
    return not ink_on(picture).has_writing(middle)


def in_pixels(box: Box, margin: int) -> Pixels:
    left, top, right, bottom = (round(length * SCALE) for length in box)
    return max(left - margin, 0), max(top - margin, 0), right + margin, bottom + margin
