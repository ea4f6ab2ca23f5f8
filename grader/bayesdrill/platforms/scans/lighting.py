"""Telling paper from ink in a picture. Darkness runs from 0, for bare paper in that spot's light, to 1."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Levels = NDArray[np.uint8]
Darkness = NDArray[np.float32]

WIDEST_STROKE = 9  # pixels

_CELL = 8  # pixels
_WIDEST_INK = 7  # cells; whatever is dark for longer, both ways, is a shadow
_TOO_DIM = 40  # a grey level of paper on which no ink could be seen
_FINE_GRAIN = 0.035  # in darkness
_SMOOTHINGS = (0.6, 0.9, 1.2)  # pixels


def light_on(picture: Image.Image) -> Levels:
    """How bright bare paper would be at each pixel."""
    cells = np.asarray(picture.reduce(_CELL))
    closed = _closed(cells, _WIDEST_INK)
    size = closed.shape[1] * _CELL, closed.shape[0] * _CELL
    # Blending at half the size is four times as fast, and light does not change from one pixel to the next.
    half = Image.fromarray(closed).resize((size[0] // 2, size[1] // 2), Image.Resampling.BILINEAR)
    return np.asarray(half.resize(size, Image.Resampling.NEAREST))[: picture.height, : picture.width]


def strokes_in(levels: Levels, light: Levels) -> Darkness:
    """The darkness of what is as thin as a pen's line. The tip of a shadow is not, nor is a stain."""
    closed = _closed(levels, WIDEST_STROKE).astype(np.float32)
    # In a punched hole there is so little light that the sensor's noise would pass for strokes.
    return np.asarray((closed - levels) / np.maximum(closed, light // 2))


def _closed(cells: Levels, width: int) -> Levels:
    """With all that is dark filled in, where it is narrower than `width`. That is odd."""
    return np.maximum(spread(spread(cells, np.maximum, width), np.minimum, width), _TOO_DIM)


def spread(cells: Levels, pick: np.ufunc, width: int) -> Levels:
    """The brightest or darkest around each cell. Importing scipy for this would take as long as reading ten pages."""
    for _ in range(2):
        padded = np.pad(cells, ((width // 2, width // 2), (0, 0)), mode="edge")
        cells = pick.reduce([padded[shift : shift + len(cells)] for shift in range(width)]).T
    return cells


def darkness_of(levels: Levels, light: Levels) -> Darkness:
    return np.asarray(1 - np.divide(levels, light, dtype=np.float32))


def evenly_lit(picture: Image.Image) -> Image.Image:
    levels = np.asarray(picture, np.float32) * 255 / light_on(picture)
    return Image.fromarray(np.minimum(levels, 255).astype(np.uint8))


def without_grain(picture: Image.Image) -> Image.Image:
    """Smoothed as little as will do, if bare paper is grainy or was dithered into dots."""
    smoothed = picture
    for radius in _SMOOTHINGS:
        if _grain(smoothed) <= _FINE_GRAIN:
            break
        smoothed = picture.filter(ImageFilter.GaussianBlur(radius))
    return smoothed


def _grain(picture: Image.Image) -> float:
    """How much the darkness varies in the page's plainer patches. The others may hold print, or show the back."""
    side = 2 * _CELL
    patches = np.lib.stride_tricks.sliding_window_view(np.asarray(picture), (side, side))[:: 7 * side, :: 7 * side]
    unevenness = patches.std(axis=(2, 3)) / np.maximum(patches.mean(axis=(2, 3)), _TOO_DIM)
    return float(np.quantile(unevenness, 0.35))
