"""Naming the mistake behind a wrong answer."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from sympy import Rational

from bayesdrill.answers import Verdict
from bayesdrill.answers.digits import round_significant
from bayesdrill.answers.numerals import as_fraction, is_infinite
from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.exercise import DEAD_ENDS
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.marking.follow_through import can_follow, matches
from bayesdrill.marking.work import Answer, Work, as_typed, holds_roundings

Rounding = Callable[[Fraction], Fraction]

ROUNDED_TOO_EARLY = "rounded_too_early"
_ROUNDED_TITLE = Phrase("Rounded too early", "Arredondou cedo demais")
_ROUNDED_WHY = Phrase(
    "The method is right, but too few digits were kept along the way. Carry fractions, or at least three significant "
    "digits, through every step and into the answer.",
    "O método está certo, mas foram mantidos poucos algarismos pelo caminho. Use frações, ou pelo menos três "
    "algarismos significativos, em todos os passos e também na resposta.",
)
# How people round too hard: to two digits, to two or three decimal places, to one digit.
_COARSE_ROUNDINGS: tuple[Rounding, ...] = (
    lambda number: round_significant(number, 2),
    lambda number: round(number, 2),
    lambda number: round(number, 3),
    lambda number: round_significant(number, 1),
)
_REACH_OF_ROUNDING = Fraction(1, 3)


def mistake_title(variant: Variant, name: str) -> str:
    return title_in(variant.entry, name, variant.lang)


def title_in(entry: Entry, name: str, lang: Lang) -> str:
    return _ROUNDED_TITLE(lang) if name == ROUNDED_TOO_EARLY else entry.outline(lang).mistakes[name].title


def explain_mistake(variant: Variant, name: str, value: Any = None) -> str:
    return _ROUNDED_WHY(variant.lang) if name == ROUNDED_TOO_EARLY else variant.explain(name, value)


def diagnose(work: Work, answer: Answer, tolerance: Fraction) -> bool:
    """Fill in `answer.mistakes`. Returns whether they were made on top of the student's own earlier slips."""
    name = answer.question.name
    known = work.variant.mistakes(answer.question)
    if _name_mistakes(work, answer, known.items(), tolerance):
        return False
    if answer.unpaid:  # the right method gives this from the student's numbers, so no wrong one is to blame
        return False

    sources = work.sources(name)
    slips = [source for source in sources if source.slipped]
    rounded = holds_roundings(sources)
    if (slips or rounded) and can_follow(slips):
        own = as_typed(sources)
        on_own_numbers = ((mistake, work.variant.exercise.recomputed(mistake, own)) for mistake in known)
        if _name_mistakes(work, answer, on_own_numbers, tolerance, recomputed=rounded):
            return bool(slips)

    named = _name_mistakes(work, answer, _from_parts_left_out(work, name, name), tolerance)
    if not named and not slips:
        _name_mistakes(work, answer, ((ROUNDED_TOO_EARLY, value) for value in _rounded_early(work, answer)), tolerance)
    return False


def _name_mistakes(
    work: Work, answer: Answer, candidates: Iterable[tuple[str, Any]], tolerance: Fraction, *, recomputed: bool = False
) -> bool:
    """Note each mistake whose value accounts for all the wrong entries. Returns whether any is noted."""
    for mistake, value in candidates:
        values = answer.entry_by_entry(value)
        if mistake in answer.mistakes or values is None:
            continue
        pairs = zip(answer.entries, values, strict=True)
        wrong = [(entry, meant) for entry, meant in pairs if entry.verdict == Verdict.WRONG]
        if all(matches(work, answer, entry, meant, tolerance, recomputed=recomputed) for entry, meant in wrong):
            answer.mistakes.append(mistake)
            for entry, meant in wrong:
                entry.meant = meant
    return bool(answer.mistakes)


def _from_parts_left_out(work: Work, target: str, name: str) -> Iterator[tuple[str, Any]]:
    """What `target` becomes under each mistake of an earlier part that the student did not write down."""
    exercise = work.variant.exercise
    for earlier in exercise.inputs(name):
        answer = work.answers.get(earlier)
        if answer and not answer.given:
            for mistake, value in work.variant.mistakes(answer.question).items():
                yield mistake, exercise.recomputed(target, {earlier: value})
            yield from _from_parts_left_out(work, target, earlier)


def _rounded_early(work: Work, answer: Answer) -> Iterator[Any]:
    """The part's values under each way of rounding too hard."""
    if not _can_be_rounded(answer):
        return
    if not all(_is_near(entry.typed, entry.key) for entry in answer.having(Verdict.WRONG)):
        return
    for rounding in _COARSE_ROUNDINGS:
        with suppress(*DEAD_ENDS):
            yield from _under_rounding(work, answer.question, rounding)


def _under_rounding(work: Work, question: Question, rounding: Rounding) -> Iterator[Any]:
    """A part's value when the result itself is rounded, when its inputs are, and when every earlier step is."""
    exercise, name = work.variant.exercise, question.name

    def coarse(part: str, value: Any) -> Any:
        answer = work.answers.get(part)
        if value is None or answer is None or not _can_be_rounded(answer):
            return value
        entries = answer.question.kind.spread(value)
        return answer.gathered([Rational(rounding(as_fraction(entry))) for entry in entries])

    yield coarse(name, question.key)

    inputs = {part: coarse(part, getattr(exercise, part)) for part in exercise.inputs(name)}
    yield exercise.recomputed(name, inputs)

    steps: dict[str, Any] = {}
    for earlier in work.before(name):
        part = earlier.question.name
        steps[part] = coarse(part, exercise.recomputed(part, steps))
    yield exercise.recomputed(name, steps)


def _can_be_rounded(answer: Answer) -> bool:
    return answer.entry_kind.numeric and not answer.entry_kind.whole


def _is_near(typed: Any, key: Any) -> bool:
    if is_infinite(typed) or is_infinite(key) or typed == key:
        return False
    return abs(as_fraction(typed) - as_fraction(key)) <= _REACH_OF_ROUNDING * abs(as_fraction(key))
