"""What is in a bubble. A mark is taken only when it is clear; all else is left to a person.

Each ring is first found near where it should be, which follows a bent page and tells a blank from a place that the scan
has lost. Lengths are in pixels.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bayesdrill.platforms.scans.aligning import SCALE
from bayesdrill.platforms.scans.forms import BUBBLE_RADIUS
from bayesdrill.platforms.scans.lighting import Darkness
from bayesdrill.platforms.scans.writing import PRINT, REACH, TRACE, is_a_speck

# A shade is fainter than any pencil: a mark that was well rubbed out, or one that shows through from the back.
State = Literal["empty", "shaded", "marked", "unclear_mark", "not_found"]
Places = NDArray[np.intp]  # across and down, in the last axis
Mask = NDArray[np.bool_]

_OWN_REACH = 6  # how far a ring may be from where its field's other rings put it
_RING = BUBBLE_RADIUS * SCALE
_INSIDE = _RING - 4
_NEAR, _FAR = _RING + 4.5, _RING + 9  # the bare paper around a ring
_SHORTEST_STROKE = 2.4  # the spread of its ink; a dot has less

# In darkness.
_SHADE = 0.06  # more than the paper's grain, where that is fine
_STROKE = 0.30  # more than a rubbed-out mark leaves
_FILL = 0.40  # the same, over a whole bubble
_FULL_FILL = 0.46  # and more than a phone's sharpening makes of one
_LIGHT_FILL = 0.34  # what glare or an app may leave of a fill in pencil
_CONTRAST = 0.25  # between a stroke and the rest of its bubble
_LEAST_CONTRAST = 0.21
_HATCHING = 0.043  # how much more uneven it is across its lines than along them; no smudge has a direction
_SMOOTH = 0.07  # what neighbouring pixels of plain ink may differ by

# In shares of a bubble's inside, or of the circle around it.
_LEAST_TRACE = 0.05
_LEAST_SHADE = 0.2
_MOSTLY = 0.75
_MOST_SPILL = 0.5

_GRAINY = 0.62  # as `Mark.grain` has it
_MOST_MORE_GRAIN = 0.45  # than the page's other marks have
_UNDER_GLARE = 0.65  # the share of its strength that a mark keeps
_NEARLY = 0.78  # the share of the usual fill that a light one must have
_EVEN = 0.85  # a fill's amount, over its strength
_FEWEST_TO_COMPARE = 4  # marks on a page
_LIKE_AMOUNT = 0.18  # more or less
_LIKE_GRAIN = 0.25
_LEAST_ALIKE = 0.15  # of a page's marks

_SPAN = int(_FAR) + 1
ROOM = _SPAN + REACH + _OWN_REACH + 1  # what is looked at around a bubble's place

_DOWN, _ACROSS = np.mgrid[-_SPAN : _SPAN + 1, -_SPAN : _SPAN + 1]
_DISTANCE = np.hypot(_DOWN + 0.5, _ACROSS + 0.5)
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_UPRIGHT_OR_LEVEL = [0, 6, 12, 18]  # among those angles
_IS_INSIDE, _IS_MIDDLE = _DISTANCE <= _INSIDE, _DISTANCE <= _INSIDE - 1.5
_IS_AROUND = (_DISTANCE >= _NEAR) & (_DISTANCE <= _FAR)
_SECTOR = np.round(np.arctan2(_DOWN + 0.5, _ACROSS + 0.5) / _ANGLES[1]).astype(np.intp) % len(_ANGLES)
_OPPOSITES = (np.arange(len(_ANGLES))[:, None] + len(_ANGLES) // 2 + np.arange(-2, 3)) % len(_ANGLES)
_ARCS = (np.arange(len(_ANGLES))[:, None] + np.arange(4)) % len(_ANGLES)  # each is wider than any stroke
_MIDDLE = np.flatnonzero(_IS_MIDDLE)
_SIDE = len(_DISTANCE)
_DIRECTIONS = np.array([[1], [_SIDE - 1], [_SIDE], [_SIDE + 1]])  # to a pixel's neighbours, in a flattened window
_BLUR = ((np.eye(_SIDE, k=-1) + 2 * np.eye(_SIDE) + np.eye(_SIDE, k=1)) / 4).astype(np.float32)


def _sectors(radius: float, half_width: float) -> NDArray[np.intp]:
    """For each angle, the pixels of a window that lie on this circle. Short lists repeat, to be of one length."""
    is_on_it = abs(_DISTANCE - radius) <= half_width
    each = [np.flatnonzero(is_on_it & (angle == _SECTOR)) for angle in range(len(_ANGLES))]
    return np.array([np.resize(pixels, max(map(len, each))) for pixels in each])


_RING_SECTORS = _sectors(_RING, 2)
_CLOSE_SECTORS = _sectors(_RING + 3.5, 0.6)
_NEAR_SECTORS = _sectors(_NEAR + 1.5, 1.5)
_FAR_SECTORS = _sectors(_FAR - 1, 1)


class Mark(NamedTuple):
    """Ink that may be meant as a mark."""

    amount: float  # the mean darkness of its bubble
    strength: float  # the darkness of its darkest tenth
    grain: float  # its unevenness from pixel to pixel, over what is left of that after smoothing
    is_plain: bool  # neither pale nor grainy, as a rubbed-out mark may be
    is_light: bool  # too light for a mark, unless the page's others are fills that are hardly darker


def rings_near(darkness: Darkness, places: Places) -> Places:
    """Where a field's rings are: first all together, and then each by itself."""
    # A heavy mark must not pull harder than a printed line.
    printed = np.minimum(darkness, 2 * PRINT)
    together = _windows(printed, places, _SPAN + REACH).sum(axis=0, keepdims=True)
    places = places + _best_shifts(together, REACH)
    return places + _best_shifts(_windows(printed, places, _SPAN + _OWN_REACH), _OWN_REACH)


def _windows(darkness: Darkness, centres: Places, span: int) -> Darkness:
    squares = sliding_window_view(darkness, (2 * span + 1, 2 * span + 1))
    return squares[centres[:, 1] - span, centres[:, 0] - span]


def _best_shifts(windows: Darkness, reach: int) -> Places:
    """For each, the shift at which it looks most like a dark ring on bare paper."""
    shifted = sliding_window_view(windows, (2 * reach + 1, 2 * reach + 1), axis=(1, 2))

    def darkness_at(radius: float) -> Darkness:
        down, across = (_SPAN + np.floor(radius * wave(_ANGLES)).astype(np.intp) for wave in (np.sin, np.cos))
        return np.asarray(shifted[:, down, across].sum(axis=1))

    fits = darkness_at(_RING - 0.5) + darkness_at(_RING + 0.5) - darkness_at(_RING + 2.5) - darkness_at(_RING + 4)
    down, across = np.divmod(fits.reshape(len(windows), -1).argmax(axis=1), 2 * reach + 1)
    return np.column_stack([across - reach, down - reach])


def contents_of(centres: Places, *, as_scanned: Darkness, mended: Darkness, is_bilevel: bool) -> list[State | Mark]:
    """A streak that was taken out may have taken some of a ring along, so rings are looked for as they were scanned."""
    is_found = _inked(_RING_SECTORS, _windows(as_scanned, centres, _SPAN), PRINT).mean(axis=1) >= _MOSTLY
    windows = _windows(mended, centres, _SPAN)
    spills = _inked(_NEAR_SECTORS, windows, _STROKE).sum(axis=1)
    traces = (windows[:, _IS_INSIDE] > TRACE).mean(axis=1)
    shades = _shades(windows)
    if is_bilevel:
        shades |= _specks(windows)
    contents: list[State | Mark] = []
    for place, window in enumerate(windows):
        if not is_found[place]:
            contents.append("not_found")
        elif traces[place] < _LEAST_TRACE or is_a_speck(window[_IS_INSIDE]):
            is_circled = spills[place] > 2 and not is_a_speck(window[_IS_AROUND])  # or ticked at its side
            if is_circled:
                contents.append("unclear_mark")
            else:
                contents.append("shaded" if shades[place] else "empty")
        elif spills[place] > _MOST_SPILL * len(_ANGLES):
            contents.append("unclear_mark")
        else:
            contents.append(_mark_in(window) or "unclear_mark")
    return contents


def states_of(contents: Sequence[State | Mark], *, is_bilevel: bool, only_plain_marks: bool) -> list[State]:
    """Of all the bubbles of a page, since each is judged by the others."""
    marks = [content for content in contents if isinstance(content, Mark) and not content.is_light]
    usual = None if only_plain_marks else _usual_among(marks)
    states = [_state_of(content, usual) for content in contents]
    if not is_bilevel:
        return states
    # Black and white makes a faint mark either black or white. One that is like no other may have been faint.
    for place, content in enumerate(contents):
        if isinstance(content, Mark) and _is_odd_among(marks, content):
            states[place] = "unclear_mark"
    # Where the threshold has eaten into some marks, it may have taken others whole.
    if "unclear_mark" in states:
        return ["shaded" if state == "empty" else state for state in states]
    return states


def _is_odd_among(marks: Sequence[Mark], mark: Mark) -> bool:
    if len(marks) < _FEWEST_TO_COMPARE:
        return False
    as_full = [it for it in marks if abs(it.amount - mark.amount) < _LIKE_AMOUNT]
    alike = [it for it in as_full if it.grain > _GRAINY or mark.grain < it.grain + _LIKE_GRAIN]
    return len(alike) < max(2, _LEAST_ALIKE * len(marks))


def _usual_among(marks: Sequence[Mark]) -> Mark | None:
    """How this student marks, as this scanner shows it."""
    if len(marks) < _FEWEST_TO_COMPARE:
        return None
    amount, strength, grain, is_plain, _ = np.median(marks, axis=0)
    return Mark(amount=amount, strength=strength, grain=grain, is_plain=is_plain > 0.5, is_light=False)


def _state_of(content: State | Mark, usual: Mark | None) -> State:
    """A pale or grainy mark counts only on a page where the others look the same. Alone, it may be rubbed out."""
    if not isinstance(content, Mark):
        return content
    if content.is_light:
        return "marked" if usual is not None and _is_nearly_the_fill(usual, content) else "unclear_mark"
    least_strength = _MOSTLY if content.grain > _GRAINY else _UNDER_GLARE
    is_usual = (
        usual is not None
        and usual.amount / 2 < content.amount < 2 * usual.amount
        and content.strength > least_strength * usual.strength
        and (usual.grain > _GRAINY or content.grain < usual.grain + _MOST_MORE_GRAIN)
    )
    return "marked" if content.is_plain or is_usual else "unclear_mark"


def _is_nearly_the_fill(usual: Mark, mark: Mark) -> bool:
    is_a_fill = usual.amount > _EVEN * usual.strength
    is_as_dark = mark.amount > _NEARLY * usual.amount and mark.strength > _NEARLY * usual.strength
    return is_a_fill and is_as_dark and abs(mark.grain - usual.grain) < _LIKE_GRAIN


def _inked(sectors: NDArray[np.intp], windows: Darkness, level: float) -> Mask:
    """Around a circle, in one window or in each of many: where there is ink."""
    pixels = windows.reshape(*windows.shape[:-2], -1)
    return np.asarray(pixels[..., sectors].max(axis=-1) > level)


def _shades(windows: Darkness) -> Mask:
    """On smooth paper even the faintest mark shows, in the middle, where the ring's blur does not reach."""
    paper = np.sort(windows[:, _IS_AROUND])
    level = paper[:, paper.shape[1] // 2]
    grain = level - paper[:, paper.shape[1] // 6]
    shows = windows[:, _IS_MIDDLE] > (level + np.maximum(_SHADE, 4 * grain))[:, None]
    return np.asarray(shows.mean(axis=1) > _LEAST_SHADE)


def _specks(windows: Darkness) -> Mask:
    """All that black and white may leave of a faint mark. Dots that are as thick around the bubble are the paper's."""
    is_ink = windows > TRACE
    return np.asarray(is_ink[:, _IS_MIDDLE].mean(axis=1) > 3 * np.median(is_ink[:, _IS_AROUND].mean(axis=1)))


def _mark_in(window: Darkness) -> Mark | None:
    """None if the ink is too faint, or has not the shape of a mark."""
    soft = _smoothed(window)
    softer = _smoothed(soft)  # in which dithering is grey again
    # The edges of strokes outlast smoothing. Dithering does not, nor the specks that black and white makes of a smudge.
    coarse = _unevenness(soft, 2)
    grain = float(_unevenness(window, 1).min() / (coarse.min() + _SMOOTH))
    is_grainy = grain > _GRAINY

    # A smudge is even and pale. A mark is dark, or its strokes stand out from the rest of its bubble.
    background, strokes = _tenths(soft if is_grainy else window)
    lightest, darkest = _tenths(softer)
    is_dark = darkest > min(_STROKE + lightest / 3, _FILL)
    is_hatched = darkest > _STROKE and np.ptp(coarse) > _HATCHING
    stands_out = is_hatched or strokes - background > _LEAST_CONTRAST
    is_light = not (is_dark or stands_out)
    if (is_light and darkest < _LIGHT_FILL) or not _is_shaped_as_a_mark(softer, darkest):
        return None
    amount = float(window[_IS_INSIDE].mean())
    is_pale = amount < _FULL_FILL and strokes < max(_STROKE, background + _CONTRAST)
    return Mark(amount=amount, strength=darkest, grain=grain, is_plain=not (is_grainy or is_pale), is_light=is_light)


def _is_shaped_as_a_mark(window: Darkness, strength: float) -> bool:
    """It is not if it is a dot, the tip of a shadow or a stain, a crossed-out fill, or a line passing through."""
    ink = _IS_INSIDE & (window > strength / 2)
    narrowest, longest = _spreads(ink)
    far = _inked(_FAR_SECTORS, window, strength / 2)
    is_of_a_patch = far[_ARCS].all(axis=1).any()
    if longest < _SHORTEST_STROKE or is_of_a_patch:
        return False
    through = _leaves_on_both_sides(window)
    is_a_fill = ink[_IS_INSIDE].mean() > _MOSTLY
    is_a_line = narrowest < longest / 2.5
    return not (through if is_a_fill or is_a_line else through[_UPRIGHT_OR_LEVEL]).any()


def _smoothed(window: Darkness) -> Darkness:
    return _BLUR @ window @ _BLUR


def _tenths(window: Darkness) -> tuple[float, float]:
    """How dark the lightest and the darkest tenth of a bubble are."""
    inside = np.sort(window[_IS_INSIDE])
    return float(inside[len(inside) // 10]), float(inside[-len(inside) // 10])


def _spreads(ink: Mask) -> tuple[float, float]:
    """The standard deviation of its pixels' places, in the directions in which that is least and most."""
    places = np.argwhere(ink)
    offsets = places - places.mean(axis=0)
    least, most = np.sqrt(np.abs(np.linalg.eigvalsh(offsets.T @ offsets / len(offsets))))
    return least, most


def _unevenness(window: Darkness, distance: int) -> Darkness:
    """By how much pixels this far apart differ, in each of four directions."""
    pixels = window.ravel()
    firsts = _MIDDLE - distance // 2 * _DIRECTIONS
    return np.asarray(abs(pixels[firsts] - pixels[firsts + distance * _DIRECTIONS]).mean(axis=1))


def _leaves_on_both_sides(window: Darkness) -> Mask:
    """The directions in which ink goes well beyond the ring, and also roughly the opposite way."""
    close = _inked(_CLOSE_SECTORS, window, TRACE)
    is_joined = close | np.roll(close, 1) | np.roll(close, -1)  # which a speck of dust is not
    far = _inked(_FAR_SECTORS, window, TRACE) & is_joined
    return np.asarray(far & far[_OPPOSITES].any(axis=1))
