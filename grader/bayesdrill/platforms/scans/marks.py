"""Reading the fields of a straightened page. A mark is taken only when it is clear; all else is left to a person.

Darkness runs from 0, for bare paper in that spot's light, to 1. Each ring and frame is first found where it should be,
which follows a curled page and tells a blank from a place that the scan has lost.
"""

from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.intake.hand_ins import Box, ScanDoubt, ScannedPart
from bayesdrill.platforms.scans.aligning import SCALE, light_on
from bayesdrill.platforms.scans.forms import BUBBLE_RADIUS, Field

Darkness = NDArray[np.float32]
State = Literal["empty", "marked", "unclear_mark", "not_found"]

# In pixels.
_REACH = 10  # how far a ring or a frame may be from its place
_RING = BUBBLE_RADIUS * SCALE
_INSIDE = _RING - 4
_NEAR, _FAR = _RING + 4.5, _RING + 9  # the bare paper around a ring
_SHORTEST_STROKE = 2.4  # the spread of its ink; a dot has less
_INSET = 6  # from a frame to what counts as written in it
_SHOWN_AROUND = 14  # a field, since handwriting overflows

# In darkness.
_PRINT = 0.16  # a thin printed line, however blurred
_TRACE = 0.13  # more than the paper's grain
_GHOST = 0.06  # the same, where the grain is fine
_STROKE = 0.30  # more than a rubbed-out mark leaves
_FILL = 0.38  # the same, over a whole bubble
_CONTRAST = 0.25
_TOO_DIM = 40  # a grey level of paper on which no ink could be seen

# In shares of a bubble's inside, or of the circle around it.
_LEAST_TRACE = 0.05  # a speck of dust covers less
_LEAST_GHOST = 0.2
_LEAST_STROKE = 0.09
_MOSTLY = 0.75
_MOST_SPILL = 0.5

_LEAST_WRITING = 9  # pixels of ink close together; a speck of dust has fewer
_PATCH = 12
_SMALLEST_PIECE = 12  # of a stroke, on average

_SPAN = int(_FAR) + 1
_DOWN, _ACROSS = np.mgrid[-_SPAN : _SPAN + 1, -_SPAN : _SPAN + 1]
_DISTANCE = np.hypot(_DOWN + 0.5, _ACROSS + 0.5)
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_UPRIGHT_OR_LEVEL = [0, 6, 12, 18]  # among those angles
_IS_INSIDE, _IS_MIDDLE = _DISTANCE <= _INSIDE, _DISTANCE <= _INSIDE - 1.5
_IS_AROUND = (_DISTANCE >= _NEAR) & (_DISTANCE <= _FAR)


def _circle(radius: float) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    return np.floor(radius * np.sin(_ANGLES)).astype(np.intp), np.floor(radius * np.cos(_ANGLES)).astype(np.intp)


_ON_THE_RING, _OFF_THE_RING = _circle(_RING), _circle(_RING + 4)
_SECTOR = np.round(np.arctan2(_DOWN + 0.5, _ACROSS + 0.5) / _ANGLES[1]).astype(np.intp) % len(_ANGLES)
_SECTORS = np.arange(len(_ANGLES))[:, None, None] == _SECTOR
_RING_SECTORS = (_SECTORS & (abs(_DISTANCE - _RING) <= 2)).reshape(len(_ANGLES), -1)
_NEAR_SECTORS = (_SECTORS & (abs(_DISTANCE - _NEAR - 1.5) <= 1.5)).reshape(len(_ANGLES), -1)
_FAR_SECTORS = (_SECTORS & (abs(_DISTANCE - _FAR + 1) <= 1)).reshape(len(_ANGLES), -1)


class Ink:
    """A straightened page, as the darkness of its pixels."""

    def __init__(self, page: Image.Image) -> None:
        self._levels = np.asarray(page)
        self._light = light_on(page)
        self.whole: Box = (0, 0, *page.size)

    def read(self, field: Field) -> ScannedPart:
        is_written = self._is_written_in(field.frame)
        text = ""
        doubt: ScanDoubt | None = None
        if is_written is None:
            doubt = "not_found"
        elif is_written:
            doubt = "corrected" if field.bubbles else "written"
        elif field.bubbles:
            text, doubt = self._read_bubbles(field, field.bubbles)
        return ScannedPart(label=field.label, box=_in_pixels(field.area, _SHOWN_AROUND), text=text, doubt=doubt)

    def has_writing(self, box: Box) -> bool:
        return _has_writing(self._darkness(_in_pixels(box, 0)))

    def _darkness(self, pixels: tuple[int, int, int, int]) -> Darkness:
        left, top, right, bottom = pixels
        levels, light = self._levels[top:bottom, left:right], self._light[top:bottom, left:right]
        return np.asarray(1 - np.divide(levels, np.maximum(light, _TOO_DIM), dtype=np.float32))

    def _is_written_in(self, frame: Box) -> bool | None:
        """None if the frame is not all there."""
        around = self._darkness(_in_pixels(frame, _REACH))
        top, bottom, left, right = (_edge(side) for side in (around, around[::-1], around.T, around.T[::-1]))
        if top is None or bottom is None or left is None or right is None:
            return True if _has_writing(around[2 * _REACH : -2 * _REACH, 2 * _REACH : -2 * _REACH]) else None
        return _has_writing(around[top + _INSET : -bottom - _INSET, left + _INSET : -right - _INSET])

    def _read_bubbles(self, field: Field, bubbles: Bubbles) -> tuple[str, ScanDoubt | None]:
        pixels = _in_pixels(field.area, 2 * _REACH)
        around = self._darkness(pixels)
        centres = np.round(np.array(field.centres) * SCALE).astype(np.intp) - pixels[:2]
        shift = _best_shift(around, centres.reshape(-1, 2), _REACH - 2)
        states = [[_state_near(around, centre + shift) for centre in row] for row in centres]
        if any("not_found" in row for row in states):
            return "", "not_found"
        if any("unclear_mark" in row for row in states):
            return "", "unclear_mark"

        marked = [list(compress(bubbles.options, (state == "marked" for state in row))) for row in states]
        if not all(map(bubbles.allows, marked)):
            return "", "several_marks"
        if not all(marked) and any(self.has_writing(tuple(box + np.tile(shift, 2) / SCALE)) for box in field.bare):
            return "", "corrected"
        return bubbles.typed(marked), None


def is_blank(picture: Image.Image) -> bool:
    """Whether a page has nothing on it, apart from its edges, where scanners leave lines and punches leave holes."""
    across, down = picture.width / 14 / SCALE, picture.height / 25 / SCALE
    middle = across, down, picture.width / SCALE - across, picture.height / SCALE - down
    return not Ink(picture).has_writing(middle)


def _in_pixels(box: Box, margin: int) -> tuple[int, int, int, int]:
    left, top, right, bottom = (round(length * SCALE) for length in box)
    return max(left - margin, 0), max(top - margin, 0), right + margin, bottom + margin


def _edge(around: Darkness) -> int | None:
    """The row of the line that runs along the top."""
    band = around[: 2 * _REACH + 1, 2 * _REACH : -2 * _REACH]
    row = int(np.minimum(band, 2 * _PRINT).mean(axis=1).round(2).argmax())
    is_there = band[max(row - 3, 0) : row + 4].max(axis=0) > _PRINT
    return row + 1 if is_there.mean() > 0.9 else None


def _has_writing(darkness: Darkness) -> bool:
    smooth = darkness[:-1] + darkness[1:]
    ink = smooth[:, :-1] + smooth[:, 1:] > 4 * _TRACE
    total = np.count_nonzero(ink)
    if total < _LEAST_WRITING:
        return False
    if total > max(ink.size / 100, 2 * _LEAST_WRITING):
        return True
    # Dust is scattered. Writing runs on, through one patch into the next.
    rows, columns = np.nonzero(ink)
    patches = np.zeros((ink.shape[0] // _PATCH + 2, ink.shape[1] // _PATCH + 2), np.intp)
    np.add.at(patches, (rows // _PATCH, columns // _PATCH), 1)
    neighbours = patches[:-1, :-1] + patches[1:, :-1] + patches[:-1, 1:] + patches[1:, 1:]
    return bool(neighbours.max() >= 2 * _LEAST_WRITING)


def _best_shift(around: Darkness, centres: NDArray[np.intp], reach: int) -> NDArray[np.intp]:
    """The shift, across and down, at which these bubbles look most like dark rings on bare paper."""
    shifts = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    places = (centres[None] + shifts[:, None])[..., None]
    on, off = (
        around[places[:, :, 1] + down, places[:, :, 0] + across] for down, across in (_ON_THE_RING, _OFF_THE_RING)
    )
    return np.asarray(shifts[(on - off).sum(axis=(1, 2)).argmax()])


def _state_near(around: Darkness, centre: NDArray[np.intp]) -> State:
    x, y = centre + _best_shift(around, centre[None], 2)
    window = around[y - _SPAN : y + _SPAN + 1, x - _SPAN : x + _SPAN + 1]
    if _inked(_RING_SECTORS, window, _PRINT).mean() < _MOSTLY:
        return "not_found"
    inside, spill = window[_IS_INSIDE], _inked(_NEAR_SECTORS, window, _STROKE)
    if (inside > _TRACE).mean() < _LEAST_TRACE:
        is_circled = spill.sum() > 2  # or ticked at its side
        return "unclear_mark" if is_circled or _has_a_ghost(window) else "empty"
    return "marked" if _is_clear(window) and spill.mean() <= _MOST_SPILL else "unclear_mark"


def _inked(sectors: NDArray[np.bool_], window: Darkness, level: float) -> NDArray[np.bool_]:
    """Around a circle: where there is ink."""
    return np.asarray(sectors[:, window.ravel() > level].any(axis=1))


def _has_a_ghost(window: Darkness) -> bool:
    """On smooth paper even the faintest mark shows, in the middle, where the ring's blur does not reach."""
    paper = np.sort(window[_IS_AROUND])
    level = paper[len(paper) // 2]
    grain = level - paper[len(paper) // 6]
    return bool((window[_IS_MIDDLE] > level + max(_GHOST, 4 * grain)).mean() > _LEAST_GHOST)


def _is_clear(window: Darkness) -> bool:
    """Whether the ink in a bubble is a mark beyond doubt: dark all over, or a stroke that is meant for it."""
    inside, through = window[_IS_INSIDE], _leaves_on_both_sides(window)
    is_dark = bool(inside.mean() > _FILL)
    if (inside > _STROKE).mean() > _MOSTLY:
        return is_dark and not through.any()  # or it is crossed out

    # A stroke stands out from the rest of its bubble, which a smudge does not.
    level = max(_STROKE, float(np.sort(inside)[len(inside) // 10]) + _CONTRAST)
    stroke = _IS_INSIDE & (window > level)
    if stroke.sum() < _LEAST_STROKE * len(inside):
        return False
    is_speckled = stroke.sum() < _SMALLEST_PIECE * _pieces(stroke)
    narrowest, longest = np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(np.nonzero(stroke)))))
    # A line that only passes through strikes a row out, or is a fold, or a streak of the scanner's.
    is_passing = through[_UPRIGHT_OR_LEVEL].any() or (through.any() and narrowest < longest / 2.5)
    return bool((is_dark or not is_speckled) and longest >= _SHORTEST_STROKE and not is_passing)


def _leaves_on_both_sides(window: Darkness) -> NDArray[np.bool_]:
    """The directions in which ink goes well beyond the ring, and also roughly the opposite way."""
    far = _inked(_FAR_SECTORS, window, _STROKE)
    opposite = np.roll(far, len(far) // 2)
    return np.asarray(far & np.any([np.roll(opposite, turn) for turn in range(-2, 3)], axis=0))


def _pieces(ink: NDArray[np.bool_]) -> int:
    """How many separate pieces there are, less their holes. Black and white makes many specks of a grey smudge."""
    corners = ink[:-1, :-1].astype(int) + ink[1:, :-1] + ink[:-1, 1:] + ink[1:, 1:]
    diagonal = (corners == 2) & (ink[:-1, :-1] == ink[1:, 1:])
    return abs(int((corners == 1).sum() - (corners == 3).sum() - 2 * diagonal.sum())) // 4
