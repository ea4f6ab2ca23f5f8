"""What is in each bubble: bare paper, a shade, ink that may be a mark, or other ink. Lengths are in pixels."""

import numpy as np
from numpy.typing import NDArray

from bayesdrill.platforms.scans.lighting import Darkness
from bayesdrill.platforms.scans.marks import GRAINY, Mark, State
from bayesdrill.platforms.scans.rings import (
    ANGLES,
    FAR,
    IS_AROUND,
    IS_INSIDE,
    IS_MIDDLE,
    NEAR,
    RING,
    SIDE,
    Mask,
    at_share,
    circle,
    darkest_along,
    smoothed,
)
from bayesdrill.platforms.scans.stains import have_shades
from bayesdrill.platforms.scans.writing import TRACE, is_a_speck

_SHORTEST_STROKE = 2.4  # the spread of its ink; a dot has less

# In darkness.
_STROKE = 0.30  # more than a rubbed-out mark leaves
_SMOOTH = 0.07  # what neighbouring pixels of plain ink may differ by

# In shares of a bubble's inside, or of the circle around it.
_LEAST_TRACE = 0.05
_MOSTLY = 0.75
_MOST_SPILL = 0.5

_CLOSE_CIRCLE = circle(RING + 3.5, 0.6)
_NEAR_CIRCLE = circle(NEAR + 1.5, 1.5)
_FAR_CIRCLE = circle(FAR - 1, 1)

# Among the angles.
_UPRIGHT_OR_LEVEL = [0, 6, 12, 18]
_OPPOSITES = (np.arange(len(ANGLES))[:, None] + len(ANGLES) // 2 + np.arange(-2, 3)) % len(ANGLES)
_AT_RIGHT_ANGLES = (np.arange(len(ANGLES))[:, None] + len(ANGLES) // 4 + np.arange(-1, 2)) % len(ANGLES)
_ARCS = (np.arange(len(ANGLES))[:, None] + np.arange(4)) % len(ANGLES)  # each is wider than any stroke

_INSIDE_PLACES = np.argwhere(IS_INSIDE)
_MIDDLE = np.flatnonzero(IS_MIDDLE)
_DIRECTIONS = np.array([[1], [SIDE - 1], [SIDE], [SIDE + 1]])  # to a pixel's neighbours, in a flattened window


def contents_of(windows: Darkness, is_found: Mask, *, is_bilevel: bool, is_stained: bool) -> list[State | Mark]:
    """Of all the bubbles of a page, since together they show what its paper is like."""
    insides = windows[:, IS_INSIDE]
    has_a_shade = have_shades(windows, is_stained=is_stained)
    has_a_dark_spot = insides.max(axis=1) > _STROKE
    has_ink = ((insides > TRACE).mean(axis=1) >= _LEAST_TRACE) & (has_a_shade | has_a_dark_spot)
    # In black and white a speck may be all that is left of a faint mark, unless the paper is dusty anyway.
    specks_are_dust = not is_bilevel or _is_dusty(windows[~has_ink])
    if is_bilevel:
        has_a_shade |= _has_dots(windows)
    spills = (darkest_along(_NEAR_CIRCLE, windows) > _STROKE).sum(axis=1)
    marks = dict(zip(np.flatnonzero(has_ink).tolist(), _marks_in(windows[has_ink]), strict=True))

    def content_at(place: int) -> State | Mark:
        if not is_found[place]:
            return "not_found"
        if has_ink[place] and not is_a_speck(insides[place]):
            is_spilt = spills[place] > _MOST_SPILL * len(ANGLES)
            return "unclear_mark" if is_spilt else marks[place]
        if spills[place] > 2 and not is_a_speck(windows[place][IS_AROUND]):
            return "unclear_mark"  # circled, or ticked at its side
        is_dust = specks_are_dust and has_a_dark_spot[place] and is_a_speck(insides[place])
        return "shaded" if has_a_shade[place] and not is_dust else "empty"

    return [content_at(place) for place in range(len(windows))]


def under_stains(as_scanned: State | Mark, unstained: State | Mark) -> State | Mark:
    """A bubble, from what it holds with and without them. They may hide a faint mark, so only both make a blank."""
    if as_scanned != unstained and {as_scanned, unstained} & {"empty", "shaded"}:
        return "shaded"
    return unstained if as_scanned == "unclear_mark" else as_scanned


def _has_dots(windows: Darkness) -> Mask:
    """What black and white makes of a faint mark. Dots that are as thick around the bubbles are the paper's."""
    is_ink = windows > TRACE
    return np.asarray(is_ink[:, IS_MIDDLE].mean(axis=1) > 3 * np.median(is_ink[:, IS_AROUND].mean(axis=1)))


def _is_dusty(unmarked: Darkness) -> bool:
    arounds = unmarked[:, IS_AROUND]
    return any(map(is_a_speck, arounds[arounds.max(axis=1) > _STROKE]))


def _marks_in(windows: Darkness) -> list[State | Mark]:
    """Of bubbles that have ink in them."""
    soft = smoothed(windows)
    # The edges of strokes outlast smoothing. Dithering does not, nor the specks that black and white makes of a smudge.
    grains = _unevenness(windows, 1) / (_unevenness(soft, 2) + _SMOOTH)
    insides = np.sort(np.where(grains[:, None] > GRAINY, soft[:, IS_INSIDE], windows[:, IS_INSIDE]))
    strengths = at_share(insides, 0.9)
    contrasts = strengths - at_share(insides, 0.1)
    amounts = insides.mean(axis=1)
    is_shaped = _are_shaped_as_marks(smoothed(soft))  # in which dithering is grey again
    return [
        Mark(amount=amounts[place], strength=strengths[place], contrast=contrasts[place], grain=grains[place])
        if is_shaped[place]
        else "unclear_mark"
        for place in range(len(windows))
    ]


def _are_shaped_as_marks(windows: Darkness) -> Mask:
    """Ink is not if it is a dot, the tip of a shadow or a stain, a crossed-out fill, or a line passing through."""
    insides = windows[:, IS_INSIDE]
    half_strengths = at_share(np.sort(insides), 0.9)[:, None] / 2
    ink = insides > half_strengths
    narrowest, longest = _spreads(ink)
    is_a_dot = longest < _SHORTEST_STROKE
    is_a_line = narrowest < longest / 2.5
    is_a_fill = ink.mean(axis=1) > _MOSTLY
    far = darkest_along(_FAR_CIRCLE, windows) > half_strengths
    is_of_a_patch = np.any(far[:, _ARCS].all(axis=2), axis=1)
    arms = _arms_of(windows)
    through = arms & arms[:, _OPPOSITES].any(axis=2)
    # The arms of a cross may be long, but they are slanted.
    is_struck = np.where(is_a_fill | is_a_line, through.any(axis=1), through[:, _UPRIGHT_OR_LEVEL].any(axis=1))
    # Two arms of a cross over a fill are enough, since a streak that was taken out may have taken the others.
    is_crossed_out = is_a_fill & (arms & arms[:, _AT_RIGHT_ANGLES].any(axis=2)).any(axis=1)
    return np.asarray(~(is_a_dot | is_of_a_patch | is_struck | is_crossed_out))


def _spreads(ink: Mask) -> NDArray[np.float64]:
    """The standard deviation of each ink's places, in the direction in which that is least, and then most."""
    shares = ink / np.maximum(ink.sum(axis=1, keepdims=True), 1)
    offsets = _INSIDE_PLACES - (shares @ _INSIDE_PLACES)[:, None]
    covariances = (offsets * shares[:, :, None]).transpose(0, 2, 1) @ offsets
    return np.asarray(np.sqrt(np.abs(np.linalg.eigvalsh(covariances))).T)


def _unevenness(windows: Darkness, distance: int) -> Darkness:
    """By how much pixels this far apart differ, in the direction in which that is least."""
    pixels = windows.reshape(len(windows), SIDE**2)
    firsts = _MIDDLE - distance // 2 * _DIRECTIONS
    return np.asarray(abs(pixels[:, firsts] - pixels[:, firsts + distance * _DIRECTIONS]).mean(axis=2).min(axis=1))


def _arms_of(windows: Darkness) -> Mask:
    """The directions in which ink goes well beyond the ring."""
    close = darkest_along(_CLOSE_CIRCLE, windows) > TRACE
    is_joined = close | np.roll(close, 1, axis=1) | np.roll(close, -1, axis=1)  # which a speck of dust is not
    return np.asarray((darkest_along(_FAR_CIRCLE, windows) > TRACE) & is_joined)
