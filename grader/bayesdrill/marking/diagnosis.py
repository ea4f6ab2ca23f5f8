"""Naming the mistake behind a wrong answer."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from sympy import Rational

from bayesdrill.answers import Verdict
from bayesdrill.answers.numerals import as_fraction, is_infinite, round_significant
from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.exercise import DEAD_ENDS
from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.marking.follow_through import can_follow, matches
from bayesdrill.marking.work import Answer, Work, as_typed, holds_roundings

ROUNDED_TOO_EARLY = "rounded_too_early"
_ROUNDED_TITLE = Phrase("Rounded too early", "Arredondou cedo demais")
_ROUNDED_WHY = Phrase(
    "The method is right, but too few digits were kept along the way. Carry fractions, or at least three significant "
    "digits, through every step and into the answer.",
    "O método está certo, mas foram mantidos poucos algarismos pelo caminho. Use frações, ou pelo menos três "
    "algarismos significativos, em todos os passos e também na resposta.",
)
# How people round too hard: to two digits, to two or three decimal places, to one digit.
_COARSE_ROUNDINGS = (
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
    sources = work.sources(name)
    slips = [source for source in sources if source.slipped]
    known = work.variant.mistakes(answer.question)

    def named_by(candidates: Iterator[tuple[str, Any]], *, recomputed: bool) -> bool:
        for mistake, value in candidates:
            if mistake not in answer.mistakes and _accounts_for(work, answer, value, tolerance, recomputed):
                answer.mistakes.append(mistake)
        return bool(answer.mistakes)

    if named_by(iter(known.items()), recomputed=False):
        return False
    if answer.unpaid:  # the right method gives this from the student's numbers, so no wrong one is to blame
        return False
    if (slips or holds_roundings(sources)) and can_follow(slips):
        own = ((mistake, work.variant.exercise.recomputed(mistake, as_typed(sources))) for mistake in known)
        if named_by(own, recomputed=holds_roundings(sources)):
            return bool(slips)
    if not named_by(_from_parts_left_out(work, name, name), recomputed=False) and not slips:
        named_by(((ROUNDED_TOO_EARLY, value) for value in _rounded_early(work, answer)), recomputed=False)
    return False


def _accounts_for(work: Work, answer: Answer, value: Any, tolerance: Fraction, recomputed: bool) -> bool:
    if value is None or len(values := answer.spread(value)) != len(answer.entries):
        return False
    wrong = [pair for pair in zip(answer.entries, values, strict=True) if pair[0].verdict == Verdict.WRONG]
    if not all(matches(work, answer, entry, value, tolerance, recomputed=recomputed) for entry, value in wrong):
        return False
    for entry, meant in wrong:
        entry.meant = meant
    return True


def _from_parts_left_out(work: Work, target: str, name: str) -> Iterator[tuple[str, Any]]:
    """What `target` becomes under each mistake of an earlier part that the student did not write down."""
    exercise = work.variant.exercise
    for earlier in exercise.inputs(name):
        if (answer := work.answers.get(earlier)) and not answer.given:
            for mistake, value in work.variant.mistakes(answer.question).items():
                yield mistake, exercise.recomputed(target, {earlier: value})
            yield from _from_parts_left_out(work, target, earlier)


def _rounded_early(work: Work, answer: Answer) -> Iterator[Any]:
    """The part's value when its inputs, their inputs, or the result itself were rounded too hard."""
    wrong = answer.having(Verdict.WRONG)
    if not answer.kind.numeric or answer.kind.name == "count" or not all(_is_near(e.typed, e.key) for e in wrong):
        return
    exercise, name = work.variant.exercise, answer.question.name
    for rounding in _COARSE_ROUNDINGS:

        def coarse(part: str, value: Any, rounding: Any = rounding) -> Any:
            rough = work.answers.get(part)
            if value is None or rough is None or not rough.kind.numeric or rough.kind.name == "count":
                return value
            return rough.gathered([Rational(rounding(as_fraction(x))) for x in rough.spread(value)])

        try:
            yield coarse(name, answer.question.key)
            yield exercise.recomputed(
                name, {part: coarse(part, getattr(exercise, part)) for part in exercise.inputs(name)}
            )
            chain: dict[str, Any] = {}
            for earlier in work.before(name):
                chain[earlier.question.name] = coarse(
                    earlier.question.name, exercise.recomputed(earlier.question.name, chain)
                )
            yield exercise.recomputed(name, chain)
        except DEAD_ENDS:
            continue


def _is_near(typed: Any, key: Any) -> bool:
    if is_infinite(typed) or is_infinite(key) or typed == key:
        return False
    return abs(as_fraction(typed) - as_fraction(key)) <= _REACH_OF_ROUNDING * abs(as_fraction(key))
