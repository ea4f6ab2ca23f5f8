"""The bare paper of a page, where a student may write an answer that belongs in one. In points."""

from collections.abc import Iterator

from bayesdrill.intake.hand_ins import Box
from bayesdrill.platforms.scans.forms import CAPTION_HEIGHT, MARGIN, Field, FormPage, Point, body_bottom

_CLEARANCE = 7  # from anything printed, which moves that far on a bent page
_PAST_A_MARK = 8  # more, where a long tick may end
_LEAST_SIDE = 8
_EDGE = 6  # of the paper, which a scan may not show
_CORNER = 100  # where pages are stapled and dog-eared


def side_margins(size: Point) -> list[Box]:
    """Those beside the fields. In the top and bottom ones, faxes and scanning apps put lines of their own."""
    width, height = size
    inner = MARGIN - _CLEARANCE
    return [
        (_EDGE, _CORNER, inner, height - _CORNER),
        (width - inner, _CORNER, width - _EDGE, height - _CORNER),
    ]


def between_fields(page: FormPage, size: Point) -> list[Box]:
    tops = sorted({field.area[1] for field in page.fields})
    boxes: list[Box] = []
    for top, next_top in zip(tops, [*tops[1:], body_bottom(size)], strict=True):
        shelf = [field for field in page.fields if field.area[1] == top]
        bottom = next_top - _CLEARANCE
        for field in shelf:
            left, _, right, its_bottom = field.area
            boxes.append((left, its_bottom + _CLEARANCE, right - _CLEARANCE, bottom))
            boxes += _beside_bubbles(field)
        boxes.append((shelf[-1].area[2] + _CLEARANCE, top + _CLEARANCE, size[0] - MARGIN, bottom))
    return [box for box in boxes if min(box[2] - box[0], box[3] - box[1]) >= _LEAST_SIDE]


def _beside_bubbles(field: Field) -> Iterator[Box]:
    """After the last option, and under the correction box."""
    if field.bare:
        left, top, right, bottom = field.bare[0]
        bottom -= _CLEARANCE / 2
        yield left + _PAST_A_MARK, top, right - _CLEARANCE, bottom
        under = field.frame[3] + CAPTION_HEIGHT + _CLEARANCE
        yield right - _CLEARANCE, max(under, top), field.frame[2] - _CLEARANCE, bottom
