"""A QTI 1.2 package for Canvas: one quiz for each version of the assignment.

A Canvas question takes one number, and random groups draw apart from each other, so only a whole quiz can keep an
exercise's parts on the same variant.
"""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from html import escape
from typing import NamedTuple

from bayesdrill.basics.archives import zipped
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.numbers import with_mark
from bayesdrill.exports.quizzes.files import pictures, render_xml
from bayesdrill.exports.quizzes.model import Box, ChoiceBox, EssayBox, Item, NumberBox, Quiz, Target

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
)

_TYPES = {NumberBox: "numerical_question", ChoiceBox: "multiple_choice_question", EssayBox: "essay_question"}
_POINT_PLACES = 4
_VERSION = Phrase("{title}, version {number}", "{title}, versão {number}")
_ENTRY = Phrase("Here, give only entry {place} of {count}.", "Aqui, dê apenas o item {place} de {count}.")
_UNIT = Phrase("Unit: {unit}.", "Unidade: {unit}.")
_IF_TYPED = Phrase("If you answered {value}:", "Se você respondeu {value}:")


class _Question(NamedTuple):
    title: str
    type: str
    text: str
    points: float = 0
    box: Box | None = None
    solution: str = ""
    when_wrong: str = ""


def write(quiz: Quiz) -> bytes:
    return zipped(_package(quiz))


def _package(quiz: Quiz) -> Iterator[tuple[str, bytes]]:
    lang, settings = quiz.assignment.language, quiz.assignment
    images = pictures(item for pool in quiz.pools for item in pool.items)
    idents = [f"bayesdrill_{quiz.code}_{n}" for n in range(1, max(len(pool.items) for pool in quiz.pools) + 1)]
    yield "imsmanifest.xml", render_xml("manifest", lang, code=quiz.code, idents=idents, images=images)
    for place, ident in enumerate(idents):
        items = {pool.number: pool.items[place % len(pool.items)] for pool in quiz.pools}
        questions = [asked for number, item in items.items() for asked in _questions(item, number, lang)]
        title = _VERSION(lang, title=settings.title, number=f"{place + 1:0{len(str(len(idents)))}}")
        shared = {"ident": ident, "title": title, "html": _for_canvas}
        points = float(sum(item.points for item in items.values()))
        yield f"{ident}/{ident}.xml", render_xml("assessment", lang, questions=questions, plain=_plain, **shared)
        yield f"{ident}/assessment_meta.xml", render_xml("settings", lang, quiz=quiz, points=points, **shared)
    for name, png in images.items():
        yield f"images/{name}", png


def _questions(item: Item, number: int, lang: Lang) -> Iterator[_Question]:
    yield _Question(f"{number}. {item.title}", "text_only_question", item.statement)
    given = Fraction(0)
    for part in item.parts:
        label, count = f"{number}{part.letter}", len(part.boxes)
        if not count:
            yield _Question(label, "text_only_question", part.ask)
        for place, box in enumerate(part.boxes, 1):
            # Rounding the running total keeps the sum right.
            before, given = given, given + part.points / count
            points = float(round(given, _POINT_PLACES) - round(before, _POINT_PLACES))
            text, solution, when_wrong = part.ask, part.solution, ""
            if count > 1:
                text += f"<p><b>{_ENTRY(lang, place=place, count=count)}</b></p>"
            if isinstance(box, EssayBox):
                solution += box.rubric
            elif isinstance(box, NumberBox):
                text += box.unit and f"<p>{_UNIT(lang, unit=escape(box.unit))}</p>"
                when_wrong = _mistakes(box, lang)
            title = f"{label} ({place})" if count > 1 else label
            yield _Question(title, _TYPES[type(box)], text, points, box, solution * (place == count), when_wrong)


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
