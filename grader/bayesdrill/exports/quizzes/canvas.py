"""A QTI 1.2 package for Canvas: one quiz for each version of the assignment.

A Canvas question takes one number, and random groups draw apart from each other, so only a whole quiz can keep an
exercise's parts on the same variant.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache
from html import escape
from itertools import pairwise
from typing import NamedTuple

from bayesdrill.basics.archives import zipped
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.numbers import with_mark
from bayesdrill.exports.quizzes.files import pictures, render_xml
from bayesdrill.exports.quizzes.model import ChoiceBox, EssayBox, Item, NumberBox, Option, Part, Quiz, Target

TARGET = Target(
    name="Canvas",
    smallest=0.01,  # the least that keeps three digits in four places
    largest=1e15,
    places=4,
    large_counts=Phrase(
        "three right digits followed by zeros will do, as in `1230000`.",
        "bastam três algarismos certos seguidos de zeros, como em `1230000`.",
    ),
    images="%24IMS-CC-FILEBASE%24/images/",
    rich_feedback=True,
    mixes_essays=True,
    draws_each_alone=False,
)

_TYPES = {NumberBox: "numerical_question", ChoiceBox: "multiple_choice_question", EssayBox: "essay_question"}
_POINT_PLACES = 4
_VERSION = Phrase("{title}, version {number}", "{title}, versão {number}")
_ENTRY = Phrase("Here, give only entry {place} of {count}.", "Aqui, dê apenas o item {place} de {count}.")
_UNIT = Phrase("Unit: {unit}.", "Unidade: {unit}.")
_IF_TYPED = Phrase("If you answered {value}:", "Se você respondeu {value}:")


class _Question(NamedTuple):
    """One question as the package states it."""

    title: str
    text: str
    type: str = "text_only_question"
    points: str = "0"
    options: tuple[Option, ...] = ()
    spans: tuple[tuple[str, str], ...] = ()  # the ends of each accepted range
    feedback: Mapping[str, str] = {}  # by Canvas's name for each


def write(quiz: Quiz) -> bytes:
    return zipped(_package(quiz))


def _package(quiz: Quiz) -> Iterator[tuple[str, bytes]]:
    images = pictures(item for pool in quiz.pools for item in pool.items)
    versions = max(len(pool.items) for pool in quiz.pools)
    idents = [f"bayesdrill_{quiz.code}_{number}" for number in range(1, versions + 1)]
    lang = quiz.assignment.language
    yield "imsmanifest.xml", render_xml("manifest", lang, code=quiz.code, idents=idents, images=images)
    for place, ident in enumerate(idents):
        number = str(place + 1).zfill(len(str(versions)))
        yield from _version(quiz, place, ident, title=_VERSION(lang, title=quiz.assignment.title, number=number))
    for name, png in images.items():
        yield f"images/{name}", png


def _version(quiz: Quiz, place: int, ident: str, title: str) -> Iterator[tuple[str, bytes]]:
    """The two files of one quiz, which takes the variant at this place from each pool."""
    lang = quiz.assignment.language
    questions: list[_Question] = []
    points = Fraction(0)
    for pool in quiz.pools:
        item = pool.items[place % len(pool.items)]
        questions += _questions(item, pool.number, lang)
        points += item.points
    settings = {"quiz": quiz, "introduction": _for_canvas(quiz.introduction), "points": float(points)}
    yield f"{ident}/{ident}.xml", render_xml("assessment", lang, ident=ident, title=title, questions=questions)
    yield f"{ident}/assessment_meta.xml", render_xml("settings", lang, ident=ident, title=title, **settings)


def _questions(item: Item, number: int, lang: Lang) -> Iterator[_Question]:
    """The statement, and then a question for each box."""
    yield _Question(title=f"{number}. {item.title}", text=_for_canvas(item.statement))
    points = iter(_points_of_boxes(item.shares))
    for part in item.parts:
        label = f"{number}{part.letter}"
        if not part.boxes:
            yield _Question(title=label, text=_for_canvas(part.ask))
        for place in range(1, len(part.boxes) + 1):
            yield _box_question(part, place, label, next(points), lang)


@cache
def _points_of_boxes(parts: tuple[tuple[Fraction, int], ...]) -> list[str]:
    """From each part's points and its count of boxes. Rounding the running total keeps the sum right."""
    totals = [Fraction(0)]
    for points, boxes in parts:
        for _ in range(boxes):
            totals.append(totals[-1] + points / boxes)
    rounded = [round(total, _POINT_PLACES) for total in totals]
    return [_plain(float(after - before)) for before, after in pairwise(rounded)]


def _box_question(part: Part, place: int, label: str, points: str, lang: Lang) -> _Question:
    """The question for a part's box, counting from 1. The last one carries the solution."""
    box, count = part.boxes[place - 1], len(part.boxes)
    title, text, solution = label, part.ask, part.solution
    options: tuple[Option, ...] = ()
    spans: tuple[tuple[str, str], ...] = ()
    feedback = {}
    if count > 1:
        title += f" ({place})"
        text += f"<p><b>{_ENTRY(lang, place=place, count=count)}</b></p>"
    if isinstance(box, EssayBox):
        solution += box.rubric
    elif isinstance(box, NumberBox):
        if box.unit:
            text += f"<p>{_UNIT(lang, unit=escape(box.unit))}</p>"
        spans = tuple((_plain(span.low), _plain(span.high)) for span in box.accepted)
        feedback["general_incorrect_fb"] = _mistakes(box, lang)
    else:
        options = box.options
        feedback = {f"choice{number}_fb": option.feedback for number, option in enumerate(options, 1)}
    if place == count:
        feedback = {"general_fb": solution} | feedback
    return _Question(
        title=title,
        type=_TYPES[type(box)],
        text=_for_canvas(text),
        points=points,
        options=options,
        spans=spans,
        feedback={name: _for_canvas(html) for name, html in feedback.items() if html},
    )


def _mistakes(box: NumberBox, lang: Lang) -> str:
    """Canvas takes every range that it is given as right, so mistakes are listed for the student to look up."""
    notes = []
    for trap in box.traps:
        value = with_mark(f"{trap.value:.{4 if trap.reach else 15}g}", lang)
        notes.append(f"<p>{_IF_TYPED(lang, value=value)}</p><blockquote>{trap.feedback}</blockquote>")
    return "".join(notes)


def _plain(number: float) -> str:
    return f"{Decimal(f'{number:.12g}'):f}"


def _for_canvas(html: str) -> str:
    r"""Canvas typesets a page that holds `\(` or `$$`, but not one with `\[` alone."""
    return html.replace("\\[", "$$").replace("\\]", "$$")
