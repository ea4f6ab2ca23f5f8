"""Finding a page's corner codes in a picture, and straightening the page by them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from bayesdrill.platforms.scans.forms import BOOKLET, CORNERS, PageCode, Point, code_box, parse_code
from bayesdrill.platforms.scans.lighting import evenly_lit

SCALE = 2  # pixels to the point, in a straightened page

Floats = NDArray[np.float64]
Corners = dict[int, Floats]  # where the four vertices of each corner's code are in the picture

_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_WORST_FIT = 3.0  # points
_WORST_FIT_OF_TWO = 1.2  # two codes cannot show perspective, so there must be none
_WORST_FIT_IF_FLAT = 0.7
_MOST_ROUGH_STRETCH = 0.1
_GHOST = 0.3  # a code with less than this share of the boldest one's contrast


class FoundPage(NamedTuple):
    code: PageCode
    corners: Corners


class _Symbol(NamedTuple):
    code: PageCode
    corner: int
    vertices: Floats
    contrast: float


def find_pages(picture: Image.Image) -> list[FoundPage]:
    """The pages whose codes are in a picture, the one with most first."""
    symbols: list[_Symbol] = []
    for version in _versions_of(picture):
        for symbol in zxingcpp.read_barcodes(version, formats=_QR, try_downscale=False):
            if parsed := parse_code(symbol.text):
                at = symbol.position
                places = [(it.x, it.y) for it in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
                vertices = np.array(places) * picture.width / version.width
                code, corner = parsed
                contrast = _contrast_within(vertices, picture)
                symbols.append(_Symbol(code=code, corner=corner, vertices=vertices, contrast=contrast))
        found = _pages_of(symbols)
        if found and all(len(corners) == len(CORNERS) or code.page == BOOKLET for code, corners in found):
            break
    return found


def _contrast_within(vertices: Floats, picture: Image.Image) -> float:
    levels = np.asarray(picture.crop((*vertices.min(axis=0), *vertices.max(axis=0))))
    dark, light = np.quantile(levels, (0.2, 0.8))
    return float(1 - dark / max(light, 1))


def _pages_of(symbols: list[_Symbol]) -> list[FoundPage]:
    found: list[FoundPage] = []
    boldest = max((symbol.contrast for symbol in symbols), default=0)
    for symbol in symbols:
        # A worn printer repeats a ghost of each code further down, and those on the back show through thin paper.
        if symbol.contrast >= _GHOST * boldest:
            _enter(found, symbol)
    return sorted(found, key=lambda page: -len(page.corners))


def _enter(found: list[FoundPage], symbol: _Symbol) -> None:
    """The same corner in another place is on another copy of the page."""
    for page in found:
        if page.code == symbol.code:
            known = page.corners.setdefault(symbol.corner, symbol.vertices)
            if np.abs(known - symbol.vertices).max() < np.ptp(symbol.vertices[:, 0]):
                return
    found.append(FoundPage(code=symbol.code, corners={symbol.corner: symbol.vertices}))


def _versions_of(picture: Image.Image) -> Iterator[Image.Image]:
    """As it is; then without shadows and specks; then larger and sharper."""
    yield picture
    evened = evenly_lit(picture)
    yield evened.filter(ImageFilter.BoxBlur(0.6))
    larger = evened.resize((picture.width * 3 // 2, picture.height * 3 // 2), Image.Resampling.BILINEAR)
    yield larger.filter(ImageFilter.UnsharpMask(radius=3, percent=150, threshold=0))


def straightened(picture: Image.Image, corners: Corners, size: Point) -> Image.Image | None:
    """The page as it was printed, or None if the codes do not tell where it lies."""
    if len(corners) < 2:
        return None
    printed, seen = _matched(corners, size)
    mapping = _perspective(printed, seen) if len(corners) > 2 else _similarity(printed, seen)
    if not _misfit(mapping, printed, seen) <= (_WORST_FIT if len(corners) > 2 else _WORST_FIT_OF_TWO):
        return None
    coefficients, blending = tuple(mapping.ravel()[:8]), Image.Resampling.BILINEAR
    return picture.transform(_pixels(size), Image.Transform.PERSPECTIVE, coefficients, blending, fillcolor=255)


def roughly_straightened(picture: Image.Image, corners: Corners, size: Point) -> Image.Image | None:
    """The same in a tenth of the time, by moving whole pixels. None unless it is a flat scan of about our own scale."""
    if len(corners) < len(CORNERS):
        return None
    printed, seen = _matched(corners, size)
    affine = np.linalg.lstsq(np.column_stack([printed, np.ones(len(printed))]), seen)[0].T
    stretches = np.linalg.norm(affine[:, :2], axis=0)
    is_flat = _misfit(np.vstack([affine, (0, 0, 1)]), printed, seen) <= _WORST_FIT_IF_FLAT
    if not is_flat or abs(stretches - 1).max() > _MOST_ROUGH_STRETCH:
        return None
    return picture.transform(_pixels(size), Image.Transform.AFFINE, tuple(affine.ravel()), fillcolor=255)


def flat_mapping(corners: Corners, size: Point) -> Floats:
    """From the straightened page to the picture, if the page was only turned, moved and scaled."""
    return _similarity(*_matched(corners, size))


def _pixels(size: Point) -> tuple[int, int]:
    return round(size[0] * SCALE), round(size[1] * SCALE)


def _matched(corners: Corners, size: Point) -> tuple[Floats, Floats]:
    """The codes' vertices on the straightened page, and in the picture."""
    printed = np.concatenate([_vertices(size, corner) for corner in corners]) * SCALE
    return printed, np.concatenate(list(corners.values()))


def _misfit(mapping: Floats, printed: Floats, seen: Floats) -> float:
    """In points, on average."""
    projected = np.column_stack([seen, np.ones(len(seen))]) @ np.linalg.pinv(mapping).T
    return float(np.hypot(*(projected[:, :2] / projected[:, 2:] - printed).T).mean() / SCALE)


def _vertices(size: Point, corner: int) -> Floats:
    left, top, right, bottom = code_box(size, corner)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def _perspective(printed: Floats, seen: Floats) -> Floats:
    rows = []
    for (x, y), (u, v) in zip(printed, seen, strict=True):
        rows += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
    solution = np.linalg.lstsq(np.array(rows), seen.ravel())[0]
    return np.append(solution, 1).reshape(3, 3)


def _similarity(printed: Floats, seen: Floats) -> Floats:
    rows = []
    for x, y in printed:
        rows += [(x, -y, 1, 0), (y, x, 0, 1)]
    cosine, sine, across, down = np.linalg.lstsq(np.array(rows), seen.ravel())[0]
    return np.array([(cosine, -sine, across), (sine, cosine, down), (0, 0, 1)])
