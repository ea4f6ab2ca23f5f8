"""What is on a page that its student did not write there: show-through, tide lines, a printer's ghost.

It is measured on the bare paper around the bubbles, where nobody writes. Lengths are in pixels.
"""

from typing import NamedTuple

import numpy as np

from bayesdrill.platforms.scans.lighting import Darkness, Levels, darkness_of, spread
from bayesdrill.platforms.scans.rings import IS_AROUND, IS_INSIDE, IS_MIDDLE, Mask, at_share, smoothed
from bayesdrill.platforms.scans.writing import TRACE

# In darkness.
_SHADE = 0.055  # more than the paper's grain, where that is fine
_FAINTEST_SHADE = 0.025  # on paper that has none, as when a phone app has whitened it
_DARKEST_SHADE = 0.2  # that the paper around it may explain
_DARKEST_STAIN = 0.3
_LIGHTEST_MARK = 0.38

# How many times darker than the paper's own blemishes ink must be.
_OVER_THE_PAGES = 1.3
_OVER_ITS_OWN = 2.5
_OVER_WHITENED_PAPER = 2
_OVER_THE_STAINS = 1.5  # which are darker somewhere on the page than around any bubble

_FEWEST = 4  # bubbles, that show what the stains are like, or the marks


class Stains(NamedTuple):
    """Whatever is darker than this, or sharper, is ink. A pale pencil draws a sharper line than a stain has."""

    darkness: float
    sharpness: float


class _Paper(NamedTuple):
    """For each bubble."""

    tone: Darkness  # of the bare paper around it
    blemish: Darkness  # how much darker some of that paper is
    depth: Darkness  # how much darker its inside is

    @property
    def is_unmarked(self) -> Mask:
        """The ends of a mark's strokes are no blemish, however faint they are."""
        return self.depth < np.maximum(self.blemish, _SHADE)


def have_shades(windows: Darkness, *, is_stained: bool) -> Mask:
    """Where a bubble is darker than the paper's grain, and than what shows through from the back.

    The back shows around a bubble as it does in it, and around others too. A faint mark is in its bubble alone.
    """
    paper = _paper_of(windows)
    others = paper.blemish[paper.is_unmarked & (paper.blemish < _DARKEST_SHADE)]
    usual = np.quantile(others, 0.97) if len(others) else 0
    explained = np.minimum(_OVER_THE_PAGES * usual, _OVER_ITS_OWN * paper.blemish)
    faintest = _SHADE if is_stained else np.clip(_OVER_WHITENED_PAPER * usual, _FAINTEST_SHADE, _SHADE)
    return np.asarray(paper.depth > np.clip(explained, faintest, _DARKEST_SHADE))


def stains_around(windows: Darkness) -> Stains | None:
    """Of all the bubbles of a page. None if no stain would pass for writing, or there are too few marks to go by."""
    paper = _paper_of(windows)
    peaks = paper.tone + paper.blemish
    is_bare = paper.is_unmarked & (peaks < _DARKEST_STAIN)
    strengths = at_share(np.sort(windows[:, IS_INSIDE]), 0.9)
    marks = strengths[strengths > _LIGHTEST_MARK]
    if np.count_nonzero(is_bare) < _FEWEST or len(marks) < _FEWEST:
        return None
    half_a_light_mark = float(np.quantile(marks, 0.25)) / 2
    darkness = min(_OVER_THE_STAINS * _nearly_the_most(peaks[is_bare]), _DARKEST_STAIN, half_a_light_mark)
    if darkness <= TRACE:
        return None
    sharpness = _sharpness_of(windows[is_bare])[:, IS_AROUND].max(axis=1)
    return Stains(darkness=darkness, sharpness=_nearly_the_most(sharpness))


def without_stains(levels: Levels, light: Levels, stains: Stains) -> Levels:
    darkness = darkness_of(levels, light)
    is_ink = (darkness > stains.darkness) | (_sharpness_of(darkness) > stains.sharpness)
    return np.where(spread(is_ink.view(np.uint8), np.maximum, 3), levels, light)


def _paper_of(windows: Darkness) -> _Paper:
    soft = smoothed(windows)
    around = np.sort(soft[:, IS_AROUND])
    tone = at_share(around, 0.3)
    inside = at_share(np.sort(soft[:, IS_MIDDLE]), 0.9)
    return _Paper(tone=tone, blemish=at_share(around, 0.95) - tone, depth=inside - tone)


def _nearly_the_most(values: Darkness) -> float:
    """A stray stroke or two may have the most."""
    return float(np.sort(values)[-_FEWEST])


def _sharpness_of(darkness: Darkness) -> Darkness:
    """By how much a short line through each pixel, upright or level, is darker than the paper just beside it."""

    def ridges(along: int, across: int) -> Darkness:
        line = (np.roll(darkness, 1, along) + darkness + np.roll(darkness, -1, along)) / 3
        return np.asarray(line - (np.roll(line, 2, across) + np.roll(line, -2, across)) / 2)

    return np.maximum(ridges(along=-1, across=-2), ridges(along=-2, across=-1))
