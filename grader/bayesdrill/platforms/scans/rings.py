"""Finding the printed rings of a field, and cutting out a window around each. Lengths are in pixels.

Each ring is looked for near where it should be, which follows a bent page and tells a blank from a place that the scan
has lost.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bayesdrill.platforms.scans.aligning import SCALE
from bayesdrill.platforms.scans.forms import BUBBLE_RADIUS
from bayesdrill.platforms.scans.lighting import Darkness
from bayesdrill.platforms.scans.writing import PRINT, REACH

Places = NDArray[np.intp]  # across and down, in the last axis
Mask = NDArray[np.bool_]

RING = BUBBLE_RADIUS * SCALE
NEAR = RING + 4.5  # where the bare paper around a ring begins
FAR = RING + 9  # the paper is bare up to here
ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)

_INSIDE = RING - 4
_OWN_REACH = 6  # how far a ring may be from where its field's other rings put it
_LEAST_OF_A_RING = 0.75
_SPAN = int(FAR) + 1
ROOM = _SPAN + REACH + _OWN_REACH + 1  # what is looked at around a bubble's place

_DOWN, _ACROSS = np.mgrid[-_SPAN : _SPAN + 1, -_SPAN : _SPAN + 1]
DISTANCE = np.hypot(_DOWN + 0.5, _ACROSS + 0.5)  # of each pixel of a window from its centre
IS_INSIDE = DISTANCE <= _INSIDE
IS_MIDDLE = DISTANCE <= _INSIDE - 1.5  # where the ring's blur does not reach
IS_AROUND = (DISTANCE >= NEAR) & (DISTANCE <= FAR)
SIDE = len(DISTANCE)
_BLUR = ((np.eye(SIDE, k=-1) + 2 * np.eye(SIDE) + np.eye(SIDE, k=1)) / 4).astype(np.float32)
_SECTOR = np.round(np.arctan2(_DOWN + 0.5, _ACROSS + 0.5) / ANGLES[1]).astype(np.intp) % len(ANGLES)


def circle(radius: float, half_width: float) -> NDArray[np.intp]:
    """For each angle, the pixels of a window that lie on this circle. Short lists repeat, to be of one length."""
    is_on_it = abs(DISTANCE - radius) <= half_width
    each = [np.flatnonzero(is_on_it & (angle == _SECTOR)) for angle in range(len(ANGLES))]
    return np.array([np.resize(pixels, max(map(len, each))) for pixels in each])


_ON_THE_RING = circle(RING, 2)


def darkest_along(a_circle: NDArray[np.intp], windows: Darkness) -> Darkness:
    """In each window, at each angle."""
    pixels = windows.reshape(len(windows), DISTANCE.size)
    return np.asarray(pixels[:, a_circle].max(axis=2))


def smoothed(windows: Darkness) -> Darkness:
    return _BLUR @ windows @ _BLUR


def at_share(ordered: Darkness, share: float) -> Darkness:
    """A quantile of each row. Sorting and picking is several times as fast as numpy's own."""
    return ordered[:, int(share * ordered.shape[1])]


def windows_at(darkness: Darkness, centres: Places, span: int = _SPAN) -> Darkness:
    squares = sliding_window_view(darkness, (2 * span + 1, 2 * span + 1))
    return squares[centres[:, 1] - span, centres[:, 0] - span]


def have_rings(windows: Darkness) -> Mask:
    return np.asarray((darkest_along(_ON_THE_RING, windows) > PRINT).mean(axis=1) >= _LEAST_OF_A_RING)


def darkness_of_rings(windows: Darkness) -> Darkness:
    return at_share(np.sort(darkest_along(_ON_THE_RING, windows)), 0.5)


def rings_near(darkness: Darkness, places: Places) -> Places:
    """Where a field's rings are: first all together, and then each by itself."""
    # A heavy mark must not pull harder than a printed line.
    printed = np.minimum(darkness, 2 * PRINT)
    together = windows_at(printed, places, _SPAN + REACH).sum(axis=0, keepdims=True)
    places = places + _best_shifts(together, REACH)
    return places + _best_shifts(windows_at(printed, places, _SPAN + _OWN_REACH), _OWN_REACH)


def _best_shifts(windows: Darkness, reach: int) -> Places:
    """For each, the shift at which it looks most like a dark ring on bare paper."""
    shifted = sliding_window_view(windows, (2 * reach + 1, 2 * reach + 1), axis=(1, 2))

    def darkness_at(radius: float) -> Darkness:
        down, across = (_SPAN + np.floor(radius * wave(ANGLES)).astype(np.intp) for wave in (np.sin, np.cos))
        return np.asarray(shifted[:, down, across].sum(axis=1))

    fits = darkness_at(RING - 0.5) + darkness_at(RING + 0.5) - darkness_at(RING + 2.5) - darkness_at(RING + 4)
    down, across = np.divmod(fits.reshape(len(windows), -1).argmax(axis=1), 2 * reach + 1)
    return np.column_stack([across - reach, down - reach])
