"""A card: one part to be marked, with the student's own question, key and rubric, and what one key can say of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.results import PartResult
from bayesdrill.course.review.questions import AnswerQuestion
from bayesdrill.course.review.rubrics import Rubric
from bayesdrill.marking.diagnosis import mistake_title
from bayesdrill.marking.premises import as_marked

_THE_KEY = Phrase("the key", "o gabarito")
_FOLLOWS = Phrase("follows from their earlier answers", "decorre das respostas anteriores")
_DIGITS = "123456789"


class Likely(NamedTuple):
    """A value that a student may well have written, and the key that says so."""

    key: str
    text: str  # as it would be typed
    shown: str  # a fraction comes with its decimal
    meaning: str


@dataclass(frozen=True, kw_only=True)
class Card:
    question: AnswerQuestion
    state: str  # sent back with the decision
    is_open: bool
    rubric: Rubric | None
    likely: Sequence[Likely]
    comments: Sequence[str]  # that were given to this part before


def likely_readings(question: AnswerQuestion, exercise: Sequence[PartResult]) -> list[Likely]:
    """`exercise` has the student's parts. Students who share one decision have different keys, so they get none."""
    if not question.can_be_read or len(question.typed) > 1:
        return []
    if question.asked.kind.has_many_answers:
        return []  # later parts are marked on the student's own answer, so the solution's cannot stand in for it
    variant, asked = as_marked(question.variant, question.asked, [part.text for part in exercise])
    found: dict[str, tuple[str, str]] = {}
    for value, meaning in _values(variant, asked, _earlier_values(variant, asked, exercise), question.lang):
        text = asked.kind.write(value, variant.lang)
        if asked.kind.read(text, variant.lang).readable:
            found.setdefault(text, (variant.written_key(replace(asked, key=value)), meaning))
    keys = "a" + _DIGITS if asked.kind.write(asked.key, variant.lang) in found else _DIGITS
    return [Likely(key, text, *found[text]) for key, text in zip(keys, found, strict=False)]


def _values(variant: Variant, asked: Question, earlier: dict[str, Any], lang: Lang) -> Iterator[tuple[Any, str]]:
    yield asked.key, _THE_KEY(lang)
    followed = variant.exercise.recomputed(asked.name, earlier) if earlier else None
    if followed is not None:
        yield followed, _FOLLOWS(lang)
    for name, value in variant.mistakes(asked).items():
        yield value, mistake_title(variant, name)


def _earlier_values(variant: Variant, asked: Question, exercise: Sequence[PartResult]) -> dict[str, Any]:
    """What the student gave for the parts before this one, where that is not the key."""
    values = {}
    for earlier, part in zip(variant.questions, exercise, strict=True):
        if earlier.name == asked.name:
            break
        reading = earlier.kind.read(part.text, variant.lang)
        is_whole = reading.readable and not reading.blank and reading.value is not None
        if earlier.kind.marked_by == "key" and is_whole and not earlier.kind.same(reading.value, earlier.key):
            values[earlier.name] = reading.value
    return values
