"""Laying out an answer sheet. Every place is worked out here, so the scanner knows it without asking Typst."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from string import digits

from msgspec import Struct
from msgspec.structs import replace

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.basics.errors import UserError
from bayesdrill.course.sheet import Sheet
from bayesdrill.intake.hand_ins import Box
from bayesdrill.platforms.scans.forms import (
    BODY_TOP,
    CAPTION_HEIGHT,
    MARGIN,
    MOST_PAGES,
    NAME,
    STUDENT_ID,
    Field,
    FormPage,
    Point,
    body_bottom,
)

SIZES: dict[str, Point] = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}

LABEL_WIDTH = 24
BEFORE_A_WORD = 12  # from a bubble's centre; the scanner expects bare paper that far
_AFTER_A_WORD = 24  # well more than before it, so that nobody takes it for the next bubble's
_COLUMN_WIDTH = 24
HEADING_HEIGHT = 10
_LETTER_WIDTH = 5.0
_GUTTER = 12
_BOX_HEIGHT = 29
_ESSAY_HEIGHT = 300  # the last on a page takes all that is left
_LEAST_ESSAY_HEIGHT = 240  # for the last of all, to save a page
_LEAST_UNNAMED_ESSAY_HEIGHT = 160  # the same, where the name and id would cost a page
_ROW_HEIGHT = 21
_ROW_NAME_WIDTH = 20
_CORRECTION_WIDTH = 44
_NAME_WIDTH = 170
_MOST_LINES = 24  # of bubbles in one field; with more, the answer is written
_MOST_ENTRIES_IN_HALF = 3
_LONGEST_ID = 12
_MOST_LETTERS_IN_IDS = 1


class Request(Struct, frozen=True, kw_only=True):
    """What an answer needs on paper."""

    label: str
    caption: str = ""
    bubbles: Bubbles | None = None
    is_wide: bool = False
    height: float = _BOX_HEIGHT


def requests_of(sheet: Sheet) -> Iterator[Request]:
    lang = sheet.assignment.language
    for problem in sheet.problems:
        for asked in problem.typed_questions:
            kind, label = asked.kind, problem.label(asked)
            if kind.control == "lines":
                yield Request(label=label, is_wide=True, height=_ESSAY_HEIGHT)
            elif bubbles := kind.bubbles(lang):
                is_wide = sum(map(word_width, bubbles.options)) > 32 * _LETTER_WIDTH or len(bubbles.options) > 5
                yield Request(label=label, bubbles=bubbles, is_wide=is_wide)
            else:
                is_wide = not 0 < (len(kind.boxes) or kind.entry_count) <= _MOST_ENTRIES_IN_HALF
                yield Request(label=label, caption=kind.describe(lang), is_wide=is_wide)


def id_bubbles(ids: Sequence[str]) -> Bubbles | None:
    """A row for each sign of an id. Ids that are no numbers, and differ in length or have several letters, get none."""
    length = max(map(len, ids), default=0)
    letters = sorted({sign for student in ids for sign in student.upper()} - set(digits))
    are_alike = all(len(student) == length for student in ids) and len(letters) <= _MOST_LETTERS_IN_IDS
    if not 0 < length <= _LONGEST_ID or (letters and not are_alike) or not all(map(str.isalnum, ids)):
        return None
    return Bubbles(options=(*digits, *letters), rows=tuple(f"{place}." for place in range(1, length + 1)), unmarked="?")


def has_headings(bubbles: Bubbles) -> bool:
    """Whether the options stand once, above their columns, and not beside each bubble."""
    return len(bubbles.rows) > 1 and all(len(option) == 1 for option in bubbles.options)


def word_width(word: str) -> float:
    """The room that an option's word gets. A word that proves longer is shrunk."""
    return min(_LETTER_WIDTH * len(word) + 2, 380)


def lay_out(requests: Sequence[Request], size: Point) -> tuple[FormPage, ...]:
    flow = _Flow(size)
    flow.add_all(requests, _LEAST_ESSAY_HEIGHT)
    return flow.finished()


def lay_out_unnamed(requests: Sequence[Request], size: Point, student_id: Bubbles | None) -> tuple[FormPage, ...]:
    """With the student's name and id at the top of the first page."""

    def with_last_essay(height: float) -> tuple[FormPage, ...]:
        flow = _Flow(size)
        flow.add_identity(student_id)
        flow.add_all(requests, height)
        return flow.finished()

    roomy = with_last_essay(_LEAST_ESSAY_HEIGHT)
    if len(roomy) <= len(lay_out(requests, size)):
        return roomy
    return min(roomy, with_last_essay(_LEAST_UNNAMED_ESSAY_HEIGHT), key=len)


@dataclass
class _Flow:
    """Fields go from left to right, two to a shelf, and then down."""

    size: Point
    _pages: list[FormPage] = field(default_factory=list)
    _fields: list[Field] = field(default_factory=list)
    _top: float = BODY_TOP  # of the next shelf

    def add_identity(self, student_id: Bubbles | None) -> None:
        right = self.size[0] - MARGIN
        split = MARGIN + _NAME_WIDTH if student_id else right - _NAME_WIDTH
        number = _field(Request(label=STUDENT_ID, bubbles=student_id), split, right, self._top)
        height = max(number.area[3] - self._top - CAPTION_HEIGHT, _BOX_HEIGHT)
        name = _field(Request(label=NAME, height=height), MARGIN - LABEL_WIDTH, split, self._top)
        self._put([name, number])
        self._top += _GUTTER

    def add_all(self, requests: Sequence[Request], last_essay_height: float) -> None:
        shelves: list[list[Request]] = []
        for request in requests:
            if request is requests[-1]:
                request = replace(request, height=min(request.height, last_essay_height))
            has_room = shelves and len(shelves[-1]) == 1 and not shelves[-1][0].is_wide
            if has_room and not request.is_wide:
                shelves[-1].append(request)
            else:
                shelves.append([request])
        for shelf in shelves:
            if self._fields and max(it.area[3] for it in self._placed(shelf)) > self._bottom:
                self._end_page()
            self._put(self._placed(shelf))

    def finished(self) -> tuple[FormPage, ...]:
        if self._fields:
            self._end_page()
        if len(self._pages) > MOST_PAGES:
            raise UserError(f"an answer sheet may have {MOST_PAGES} pages at most. Print with --no-answer-sheet.")
        return tuple(self._pages)

    @property
    def _bottom(self) -> float:
        return body_bottom(self.size)

    def _placed(self, shelf: list[Request]) -> list[Field]:
        middle, right = self.size[0] / 2, self.size[0] - MARGIN
        halves = [(MARGIN, middle - _GUTTER / 2), (middle + _GUTTER / 2, right)]
        spans = [(MARGIN, right)] if shelf[0].is_wide else halves
        return [_field(request, *span, self._top) for request, span in zip(shelf, spans, strict=False)]

    def _put(self, fields: list[Field]) -> None:
        self._fields += fields
        self._top = max(it.area[3] for it in fields) + 2

    def _end_page(self) -> None:
        last = self._fields[-1]
        if last.frame[3] - last.frame[1] >= _LEAST_UNNAMED_ESSAY_HEIGHT:
            frame = _box(*last.frame[:3], self._bottom - CAPTION_HEIGHT)
            self._put([replace(self._fields.pop(), frame=frame, area=_box(*last.area[:3], self._bottom))])
        self._pages.append(FormPage(fields=tuple(self._fields)))
        self._fields, self._top = [], BODY_TOP


def _field(request: Request, left: float, right: float, top: float) -> Field:
    bubbles, start = request.bubbles, left + LABEL_WIDTH
    centres = _centres(bubbles, start, right - _CORRECTION_WIDTH, top) if bubbles else ()
    if not bubbles or not centres or centres[-1][-1][1] > top + _MOST_LINES * _ROW_HEIGHT:
        frame = _box(start, top, right, top + request.height)
        return Field(label=request.label, area=_box(left, top, right, frame[3] + CAPTION_HEIGHT), frame=frame)
    bottom = max(centres[-1][-1][1] + _ROW_HEIGHT / 2, top + _ROW_HEIGHT) + CAPTION_HEIGHT
    return Field(
        label=request.label,
        area=_box(left, top, right, bottom),
        frame=_box(right - _CORRECTION_WIDTH, top, right, top + _ROW_HEIGHT),
        bubbles=bubbles,
        centres=centres,
        bare=tuple(_bare(bubbles, centres, right - _CORRECTION_WIDTH)),
    )


def _bare(bubbles: Bubbles, centres: tuple[tuple[Point, ...], ...], right: float) -> Iterator[Box]:
    """The paper after the last option, and just above each option's word."""
    (_, top), (last, bottom) = centres[0][0], centres[-1][-1]
    if has_headings(bubbles):
        yield _box(last + BEFORE_A_WORD, top - 8, right - 6, bottom + 8)
        return
    yield _box(last + BEFORE_A_WORD + word_width(bubbles.options[-1]) + 3, bottom - 8, right - 6, bottom + 8)
    for row in centres:
        for option, (x, y) in zip(bubbles.options, row, strict=True):
            yield _box(x + BEFORE_A_WORD - 3, y - 12, x + BEFORE_A_WORD + word_width(option), y - 6.5)


def _centres(bubbles: Bubbles, left: float, right: float, top: float) -> tuple[tuple[Point, ...], ...]:
    first = left + 7 + (_ROW_NAME_WIDTH if any(bubbles.rows) else 0)
    rows, y = [], top + _ROW_HEIGHT / 2
    if has_headings(bubbles):
        across = [first + _COLUMN_WIDTH * place for place in range(len(bubbles.options))]
        down = [y + HEADING_HEIGHT + _ROW_HEIGHT * place for place in range(len(bubbles.rows))]
        return tuple(tuple((_rounded(x), _rounded(y)) for x in across) for y in down) if across[-1] < right - 12 else ()
    for _ in bubbles.rows:
        row: list[Point] = []
        x = first
        for option in bubbles.options:
            length = BEFORE_A_WORD + word_width(option)
            if row and x + length > right - 6:
                x, y = first, y + _ROW_HEIGHT
            row.append((_rounded(x), _rounded(y)))
            x += length + _AFTER_A_WORD
        rows.append(tuple(row))
        y += _ROW_HEIGHT
    return tuple(rows)


def _box(left: float, top: float, right: float, bottom: float) -> Box:
    return _rounded(left), _rounded(top), _rounded(right), _rounded(bottom)


def _rounded(length: float) -> float:
    return round(2 * length) / 2
