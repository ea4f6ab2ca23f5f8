"""Whether a page that is scanned again still has the same ink, so that what a person has read of it may stand."""

from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from itertools import chain, product

import numpy as np
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageFilter

from bayesdrill.intake.hand_ins import HandIn, ReceivedFile, ScannedPart
from bayesdrill.platforms.scans.lighting import Darkness, darkness_of, light_on, without_grain

# In pixels.
_REACH = 4  # how far apart two scans may put one place
_LEAST_CHANGE = 3  # a decimal point has more

_INK = 0.2  # in darkness
_FADING = 0.4  # the least share of a stroke's darkness that another scan shows


def with_rescans_matched(
    hand_ins: Sequence[HandIn], earlier: Iterable[ReceivedFile], picture_of: Callable[[str], bytes | None]
) -> list[HandIn]:
    """The same, where each part that waits says if its page's first scan has the same ink. `earlier` is in order."""
    first_scans: dict[tuple[str, int], str] = {}
    for file in chain(earlier, (hand_in.files[0] for hand_in in hand_ins)):
        if file.page and file.page.number and file.page.is_aligned:
            first_scans.setdefault((file.page.paper, file.page.number), file.sha256)

    def matched(file: ReceivedFile) -> ReceivedFile:
        page = file.page
        if not (page and page.is_aligned and any(part.doubt for part in page.parts)):
            return file
        first = first_scans[page.paper, page.number]
        if first == file.sha256:
            return file
        old_picture, new_picture = picture_of(first), picture_of(file.sha256)
        if old_picture is None or new_picture is None:
            return file
        old, new = _darkness(old_picture), _darkness(new_picture)
        parts = tuple(replace(it, same_as=first) if _is_unchanged(it, old, new) else it for it in page.parts)
        return replace(file, page=replace(page, parts=parts))

    return [replace(hand_in, files=(matched(hand_in.files[0]),)) for hand_in in hand_ins]


def _darkness(content: bytes) -> Darkness:
    """With a border of `_REACH`."""
    with Image.open(BytesIO(content)) as picture:
        page = without_grain(picture).filter(ImageFilter.GaussianBlur(0.5))
    return np.pad(darkness_of(np.asarray(page), light_on(page)), _REACH)


def _is_unchanged(part: ScannedPart, old_page: Darkness, new_page: Darkness) -> bool:
    """Any doubt, be it a speck of dust, counts as a change: that only costs a second look."""
    if not part.doubt:
        return False  # nobody has to read it
    left, top, right, bottom = map(int, part.box)
    old = old_page[top + _REACH : bottom + _REACH, left + _REACH : right + _REACH]
    shifted = sliding_window_view(new_page[top : bottom + 2 * _REACH, left : right + 2 * _REACH], old.shape)
    likeness = np.einsum("ijkl,kl->ij", shifted, old)
    new = shifted[np.unravel_index(likeness.argmax(), likeness.shape)]
    return _ink_only_in(old, new) + _ink_only_in(new, old) < _LEAST_CHANGE


def _ink_only_in(one: Darkness, other: Darkness) -> int:
    """How many pixels of ink have none on them or next to them in the other."""
    ink = one[1:-1, 1:-1]
    height, width = ink.shape
    steps = product(range(3), repeat=2)
    near = np.max([other[down : down + height, across : across + width] for down, across in steps], axis=0)
    return int(np.count_nonzero((ink > _INK) & (near < _FADING * ink)))
