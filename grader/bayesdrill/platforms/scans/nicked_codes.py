"""Reading the corner codes that a punched hole or a staple touches, with the help of one that is whole.

A code is found by the bare paper around it. So each of the others is looked for near where the whole one puts it, cut
out, and read on bare paper. It counts only if it then says what it should. Lengths are in pixels.
"""

import numpy as np
from PIL import Image, ImageOps

from bayesdrill.platforms.scans.aligning import SCALE, Corners, Floats, FoundPage, find_pages, flat_mapping
from bayesdrill.platforms.scans.forms import CODE_SIZE, CORNERS, Point, code_box

_MODULE = 5  # one of a code's little squares
_SIDE = 21 * _MODULE
_REACH = 10 * _MODULE  # how far a code may be from where the others put it
_BARE = 4 * _MODULE


def with_nicked_codes(picture: Image.Image, page: FoundPage, size: Point) -> Corners:
    """The page's corners, and those that can be added to them."""
    corners = dict(page.corners)
    for corner in CORNERS:
        if corner in corners:
            continue
        to_picture = flat_mapping(corners, size) @ _to_page(size, corner)
        side = _SIDE + 2 * _REACH
        near = picture.transform(
            (side, side),
            Image.Transform.AFFINE,
            tuple(to_picture[:2].ravel()),
            Image.Resampling.BILINEAR,
            fillcolor=255,
        )
        left, top = _likeliest_place(near)
        cut_out = ImageOps.expand(near.crop((left, top, left + _SIDE, top + _SIDE)), _BARE, fill=255)
        for found in find_pages(cut_out):
            if found.code == page.code and corner in found.corners:
                vertices = found.corners[corner] + (left - _BARE, top - _BARE)
                corners[corner] = vertices @ to_picture[:2, :2].T + to_picture[:2, 2]
    return corners


def _to_page(size: Point, corner: int) -> Floats:
    """From the square in which a corner's code is looked for, to the straightened page."""
    left, top, _, _ = code_box(size, corner)
    step = CODE_SIZE * SCALE / _SIDE
    return np.array([(step, 0, left * SCALE - _REACH * step), (0, step, top * SCALE - _REACH * step), (0, 0, 1)])


def _likeliest_place(near: Image.Image) -> tuple[int, int]:
    """The left and top at which it looks most like the three nested squares that every code has."""
    from_middle = np.abs(np.mgrid[-3:4, -3:4]).max(axis=0)
    is_white = np.kron(from_middle == 2, np.ones((_MODULE, _MODULE)))
    square = is_white - is_white.mean()
    pattern = np.zeros((_SIDE, _SIDE))
    first, last = slice(len(square)), slice(-len(square), None)
    pattern[first, first] = pattern[first, last] = pattern[last, first] = square
    levels = np.asarray(near)
    fits = np.fft.irfft2(np.fft.rfft2(levels) * np.fft.rfft2(pattern, levels.shape).conj(), levels.shape)
    places = 2 * _REACH + 1
    top, left = divmod(int(fits[:places, :places].argmax()), places)
    return left, top
