"""Whether anything is written in a frame, or on bare paper. Lengths are in pixels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bayesdrill.platforms.scans.lighting import Darkness

REACH = 12  # how far a ring or a frame may be from its place

# In darkness.
PRINT = 0.16  # a thin printed line, however blurred
TRACE = 0.13  # more than the paper's grain

_INSET = 6  # from a frame to what counts as written in it
_STRETCH = 64  # of a frame's side, over which it is taken to be straight
_WIDEST_GAP = 5  # that a white streak leaves in a side
_PATCH = 12
_LEAST_WRITING = 18  # pixels of ink close together
_SPECK = 12  # the most pixels in the dark core of a speck of dust
_BLURRED_SPECK = 36  # and in all of it
_WIDEST_SPOT = 9  # with its blur; the smallest letter is taller
_WORD = 48  # the length in which a line through writing meets three strokes
_LEAST_LINES = 6  # that do so, side by side


class _Side(NamedTuple):
    rows: NDArray[np.intp]  # for each column. It bends where the paper did
    is_found: bool
    is_whole: bool


def is_written_in(around: Darkness) -> bool | None:
    """`around` is a frame with REACH on every side. None if the frame is not all there, and so writing may be lost."""
    sides = [_side(turned) for turned in (around, around[::-1], around.T, around.T[::-1])]
    # A streak may take one side. If the others fall short too, the scan has cut the frame off.
    if not (all(side.is_found for side in sides) or sum(side.is_whole for side in sides) == 3):
        return None
    top, bottom, left, right = (side.rows if side.is_found else None for side in sides)
    inside = around.copy()
    _clear_outside(inside, top, opposite=bottom)
    _clear_outside(inside[::-1], bottom, opposite=top)
    _clear_outside(inside.T, left, opposite=right)
    _clear_outside(inside.T[::-1], right, opposite=left)
    return has_more_than_spots(inside)


def _side(around: Darkness) -> _Side:
    """The one that runs along the top."""
    band = np.minimum(around[: 2 * REACH + 1, 2 * REACH : -2 * REACH], 2 * PRINT)
    length = band.shape[1]
    count = max(length // _STRETCH, 1)
    starts = np.arange(count) * length // count
    lengths = np.diff(starts, append=length)
    rows = (np.add.reduceat(band, starts, axis=1) / lengths).round(2).argmax(axis=0)
    line = np.interp(np.arange(around.shape[1]), 2 * REACH + starts + lengths / 2, rows).round().astype(np.intp)
    is_near = abs(np.arange(len(band))[:, None] - line[2 * REACH : -2 * REACH]) <= 3
    seen = int(np.count_nonzero((is_near & (band > PRINT)).any(axis=0)))
    is_whole = seen >= length - _WIDEST_GAP
    return _Side(rows=line, is_found=is_whole or seen >= 0.9 * length, is_whole=is_whole)


def _clear_outside(around: Darkness, side: NDArray[np.intp] | None, *, opposite: NDArray[np.intp] | None) -> None:
    if side is None:
        assert opposite is not None
        side = 2 * REACH - opposite
    band = around[: 2 * REACH + _INSET + 1]
    band[np.arange(len(band))[:, None] <= side + _INSET] = 0


def has_writing(darkness: Darkness) -> bool:
    return _has_more_than(is_a_speck, darkness)


def has_more_than_spots(darkness: Darkness) -> bool:
    """The same, where a lone dot says nothing. A printer's drum leaves such spots."""
    return _has_more_than(_is_a_spot, darkness)


def has_letters(darkness: Darkness) -> bool:
    """The same in a margin. A line through a staple, a punched hole or the paper's edge meets two strokes at most."""
    ink = _ink_in(darkness, PRINT)
    return _has_a_word_across(ink) or _has_a_word_across(ink.T)


def _has_a_word_across(ink: NDArray[np.bool_]) -> bool:
    begins = ink[:, 2:] & ~ink[:, 1:-1] & ~ink[:, :-2]
    so_far = begins.cumsum(axis=1)
    meets_three = so_far[:, _WORD:] - so_far[:, :-_WORD] >= 3
    return bool(sliding_window_view(meets_three, _LEAST_LINES, axis=0).all(axis=2).any())


def _ink_in(darkness: Darkness, level: float) -> NDArray[np.bool_]:
    """Where four pixels together are darker than this, which grain is not."""
    pairs = darkness[:-1] + darkness[1:]
    return pairs[:, :-1] + pairs[:, 1:] > 4 * level


def _has_more_than(is_dirt: Callable[[Darkness], bool], darkness: Darkness) -> bool:
    ink = _ink_in(darkness, TRACE)
    total = np.count_nonzero(ink)
    if total < _LEAST_WRITING:
        return False
    if total > max(ink.size / 100, 2 * _BLURRED_SPECK):
        return True
    # Dust is scattered. Writing runs on, through one patch into the next.
    rows, columns = np.nonzero(ink)
    patches = np.zeros((ink.shape[0] // _PATCH + 2, ink.shape[1] // _PATCH + 2), np.intp)
    np.add.at(patches, (rows // _PATCH, columns // _PATCH), 1)
    neighbours = patches[:-1, :-1] + patches[1:, :-1] + patches[:-1, 1:] + patches[1:, 1:]
    for top, left in np.argwhere(neighbours >= _LEAST_WRITING) * _PATCH:
        if not is_dirt(darkness[top : top + 2 * _PATCH + 1, left : left + 2 * _PATCH + 1]):
            return True
    return False


def _is_a_spot(darkness: Darkness) -> bool:
    return is_a_speck(darkness) or bool(np.ptp(np.argwhere(darkness > TRACE), axis=0).max() < _WIDEST_SPOT)


def is_a_speck(darkness: Darkness) -> bool:
    """Whether the ink here is less than any pen leaves. Blur widens a speck, but hardly its core."""
    core = darkness > max(TRACE, darkness.max() / 2)
    return bool(np.count_nonzero(core) <= _SPECK and np.count_nonzero(darkness > TRACE) <= _BLURRED_SPECK)
