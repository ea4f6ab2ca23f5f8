"""A form as Typst source, and the list of its bubbles for other programs."""

from collections.abc import Iterator, Mapping, Sequence

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.assignment import Assignment
from bayesdrill.intake.hand_ins import Box
from bayesdrill.platforms.scans import trial
from bayesdrill.platforms.scans.forms import (
    BUBBLE_RADIUS,
    CAPTION_HEIGHT,
    CORNERS,
    NAME,
    STUDENT_ID,
    Field,
    Form,
    PageCode,
    bubble_box,
    code_box,
)
from bayesdrill.render.markup.tex.as_typst import string
from bayesdrill.render.printing import pdf
from bayesdrill.render.printing.codes import code_drawing
from bayesdrill.render.printing.layout import BEFORE_A_WORD, Request, has_headings, word_width
from bayesdrill.render.printing.typesetting import Document

_IDENTITY = {NAME: Phrase("Name", "Nome"), STUDENT_ID: Phrase("Student id", "Matrícula")}
_ID_BY_ROWS = Phrase(
    "Student id: one sign in each row, from the top. If yours is shorter, begin with zeros.",
    "Matrícula: um caractere por linha, de cima para baixo. Se a sua for mais curta, comece com zeros.",
)
_SEVERAL = Phrase("mark all that belong, or {none} for none", "marque todos os que pertencem, ou {none} para nenhum")
_CORRECTION = Phrase("correction", "correção")


def answer_sheet_document(
    assignment: Assignment, form: Form, code: PageCode, requests: Sequence[Request], printing: pdf.Printing, owner: str
) -> Document:
    """`owner` is what each page says of whose it is."""
    captions = {request.label: request.caption for request in requests}
    blocks = []
    for number, page in enumerate(form.pages, 1):
        drawn = []
        for corner in CORNERS:
            drawing = code_drawing(code._replace(page=number), corner)
            drawn.append(f"corner({_place(code_box(form.size, corner))}, {drawing})")
        for field in page.fields:
            drawn += _field(field, captions, assignment.language)
        facts = f"{string(assignment.title)}, {string(owner)}, {string(code.run)}, {number}, {len(form.pages)}"
        blocks.append(f"#answer-page({facts}, {pdf.letterhead(printing)}, {{{'; '.join(drawn)}}})")
    return pdf.document(assignment, blocks, printing)


def trial_requests(lang: Lang) -> list[Request]:
    bubbles = trial.BUBBLES
    return [
        Request(label=label, caption=f"{label}. {task.asks(lang)}", bubbles=bubbles if task.has_bubbles else None)
        for label, task in trial.TASKS.items()
    ]


def listed_bubbles(form: Form, file: str, first_page: int) -> Iterator[dict[str, object]]:
    """As `layout.json` has them."""
    for number, page in enumerate(form.pages, first_page):
        place = {"file": file, "page": number, "student": form.student or form.sheet}
        for field in page.fields:
            options = field.bubbles.options if field.bubbles else ()
            for item, row in enumerate(field.centres):
                for option, centre in zip(options, row, strict=True):
                    yield place | {"label": field.label, "item": item, "option": option, "box": bubble_box(centre)}


def _field(field: Field, captions: Mapping[str, str], lang: Lang) -> Iterator[str]:
    left, top, right, bottom = field.area
    if field.label in _IDENTITY:
        caption = (_ID_BY_ROWS if field.bubbles else _IDENTITY[field.label])(lang)
    else:
        caption = captions[field.label]
        yield f"field-label({left}, {top}, {string(field.label)})"
    yield f"frame({_place(field.frame)})"
    start = field.frame[0]
    if field.bubbles:
        yield f"caption({start}, {field.frame[3]}, {right - start}, {string(_CORRECTION(lang))})"
        start = field.centres[0][0][0] - BUBBLE_RADIUS
        caption = _SEVERAL(lang, none=field.bubbles.none) if field.bubbles.none else caption
        for name, row in zip(field.bubbles.rows, field.centres, strict=True):
            if name:
                yield f"row-name({row[0][0] - BEFORE_A_WORD}, {row[0][1]}, {string(name)})"
            for option, (x, y) in zip(field.bubbles.options, row, strict=True):
                yield f"bubble({x}, {y}, {BUBBLE_RADIUS})"
                if not has_headings(field.bubbles):
                    yield f"word({x + BEFORE_A_WORD}, {y}, {word_width(option)}, {string(option)})"
                elif row is field.centres[0]:
                    yield f"column-name({x}, {y - BEFORE_A_WORD}, {string(option)})"
    if caption:
        yield f"caption({start}, {bottom - CAPTION_HEIGHT}, {right - start}, {string(caption)})"


def _place(box: Box) -> str:
    left, top, right, bottom = box
    return f"{left:.2f}, {top:.2f}, {right - left:.2f}, {bottom - top:.2f}"
