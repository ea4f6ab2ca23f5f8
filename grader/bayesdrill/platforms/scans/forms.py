"""A form: where everything stands on one printed answer sheet. Lengths are in points, from a page's top left."""

import re
from typing import NamedTuple

from msgspec import Struct

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.intake.hand_ins import Box

Point = tuple[float, float]

# Papers that are already printed rest on these.
BUBBLE_RADIUS = 6.0
CODE_SIZE = 50.4
MARGIN = 40.0
CORNERS = range(4)  # clockwise from the top left
BODY_TOP = MARGIN + CODE_SIZE + 12  # where the fields begin
CAPTION_HEIGHT = 12
BOOKLET = 0  # the number that every page of questions has in its code

NAME, STUDENT_ID = "name", "id"  # the labels of the fields that say whose an unnamed paper is

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
MOST_PAGES = len(_DIGITS) - 1
_CODE = re.compile(r"BD(?P<run>[0-9A-F]{8})(?P<form>[0-9A-Z]{8})(?P<page>[0-9A-Z])(?P<corner>[0-3])")


class Field(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The place for one answer."""

    label: str
    area: Box  # all of it, as a person is shown it
    frame: Box  # what is written in: the answer, or beside bubbles a correction
    bubbles: Bubbles | None = None
    centres: tuple[tuple[Point, ...], ...] = ()  # by row, then option
    bare: tuple[Box, ...] = ()  # among the bubbles: where ink shows an answer that was circled or written instead


class FormPage(Struct, frozen=True, kw_only=True):
    fields: tuple[Field, ...]


class Form(Struct, frozen=True, kw_only=True):
    """The answer sheet of one printed paper."""

    sheet: str  # the name of the sheet that it answers; empty for the test page
    student: str = ""  # whose name is printed on it
    edition: int = 1
    copy: int = 0  # tells apart the papers of one version
    size: Point
    pages: tuple[FormPage, ...]


class PageCode(NamedTuple):
    """What each corner of a page says. It holds nothing of the questions or their keys."""

    run: str
    form: str  # what the run keeps the form under
    page: int  # from 1

    def text(self, corner: int) -> str:
        """Twenty capitals and digits, which fit the smallest QR code."""
        return f"BD{self.run.upper()}{self.form}{_DIGITS[self.page]}{corner}"


def parse_code(text: str) -> tuple[PageCode, int] | None:
    """The page and the corner, if the code is one of ours."""
    found = _CODE.fullmatch(text)
    if found is None:
        return None
    return PageCode(run=found["run"].lower(), form=found["form"], page=_DIGITS.index(found["page"])), int(
        found["corner"]
    )


def code_box(size: Point, corner: int) -> Box:
    width, height = size
    left = MARGIN if corner in (0, 3) else width - MARGIN - CODE_SIZE
    top = MARGIN if corner in (0, 1) else height - MARGIN - CODE_SIZE
    return left, top, left + CODE_SIZE, top + CODE_SIZE


def body_bottom(size: Point) -> float:
    return size[1] - BODY_TOP + 4


def bubble_box(centre: Point) -> Box:
    x, y = centre
    return x - BUBBLE_RADIUS, y - BUBBLE_RADIUS, x + BUBBLE_RADIUS, y + BUBBLE_RADIUS
