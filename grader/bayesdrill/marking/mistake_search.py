"""Naming the mistake behind a wrong answer, where chance would rarely give so good a fit."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from sympy import Rational

from bayesdrill.answers import Verdict
from bayesdrill.answers.digits import round_significant
from bayesdrill.answers.numerals import as_fraction, is_infinite
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS
from bayesdrill.authoring.exercise import DEAD_ENDS
from bayesdrill.authoring.variant import Question
from bayesdrill.marking.chance import chance_of_fit, fits_closely
from bayesdrill.marking.diagnosis import ROUNDED_TOO_EARLY
from bayesdrill.marking.follow_through import can_follow, matches
from bayesdrill.marking.work import Answer, Entry, Work, holds_roundings, own_values

Rounding = Callable[[Fraction], Fraction]

# How people round too hard: to two digits, to two or three decimal places, to one digit.
_COARSE_ROUNDINGS: tuple[Rounding, ...] = (
    lambda number: round_significant(number, 2),
    lambda number: round(number, 2),
    lambda number: round(number, 3),
    lambda number: round_significant(number, 1),
)
_REACH_OF_ROUNDING = Fraction(1, 3)
_RARELY = 1 / 1000


class _Fit(NamedTuple):
    """A mistake, and the wrong entries that it accounts for."""

    mistake: str
    entries: list[tuple[Entry, Any]]  # each with the value that the mistake gives it
    is_whole: bool  # it accounts for every wrong entry
    is_telling: bool  # chance would rarely fit so well
    on_own_slips: bool


def diagnose(work: Work, answer: Answer) -> None:
    """Note the mistakes that fit a wrong answer, and name those that chance would rarely give."""
    fits = _fits_until_one_convinces(work, answer)
    whole = [fit for fit in fits if fit.is_whole]
    named = _worth_naming(fits, work)
    answer.mistakes = list(dict.fromkeys(fit.mistake for fit in named))
    answer.suspected = list(dict.fromkeys(fit.mistake for fit in [*named, *whole]))
    for fit in [*named, *whole]:
        for entry, value in fit.entries:
            entry.meant = value if entry.meant is None else entry.meant
            entry.mistake = entry.mistake or (fit.mistake if fit.mistake in answer.mistakes else None)
    if named and all(fit.on_own_slips for fit in named):
        answer.follows = [source for source in work.sources(answer.question.name) if source.slipped]


def _fits_until_one_convinces(work: Work, answer: Answer) -> list[_Fit]:
    fits: list[_Fit] = []
    for found in _searches(work, answer):
        fits += found
        if any(fit.is_whole and fit.is_telling for fit in found):
            break
    return fits


def _worth_naming(fits: list[_Fit], work: Work) -> list[_Fit]:
    """Of the telling ones, first those that account for all, and among these a mistake that the student made before."""
    telling = [fit for fit in fits if fit.is_telling]
    best = [fit for fit in telling if fit.is_whole] or telling
    return [fit for fit in best if fit.mistake in work.seen_before] or best


def _searches(work: Work, answer: Answer) -> Iterator[list[_Fit]]:
    """The mistakes that fit, from the likeliest way of making them to the most roundabout."""
    name = answer.question.name
    known = work.variant.wrong_answers(answer.question)
    if answer.unpaid or answer.is_misread:  # the right method gives it, so only a number can point to a wrong one too
        yield _fits(work, answer, known.items() if answer.entry_kind.numeric else ())
        return

    sources = work.sources(name)
    slips = [source for source in sources if source.slipped]
    if slips and can_follow(slips):
        yield from _on_own_numbers(work, answer, sources)
    yield _fits(work, answer, known.items())
    if not slips and holds_roundings(sources):
        yield from _on_own_numbers(work, answer, sources)
    yield _fits(work, answer, _from_parts_left_out(work, name, name))
    if not slips:
        yield _fits(work, answer, ((ROUNDED_TOO_EARLY, value) for value in _rounded_early(work, answer)))


def _on_own_numbers(work: Work, answer: Answer, sources: list[Answer]) -> Iterator[list[_Fit]]:
    exercise, name = work.variant.exercise, answer.question.name
    known = work.variant.wrong_answers(answer.question)
    for own in own_values(sources):
        values = {mistake: exercise.answer_if_mistaken(name, mistake, own) for mistake in known}
        moved = [(mistake, value) for mistake, value in values.items() if value != known[mistake]]
        slipped = any(source.slipped for source in sources)
        yield _fits(work, answer, moved, recomputed=holds_roundings(sources), on_own_slips=slipped)


def _fits(
    work: Work,
    answer: Answer,
    candidates: Iterable[tuple[str, Any]],
    *,
    recomputed: bool = False,
    on_own_slips: bool = False,
) -> list[_Fit]:
    fits = []
    for mistake, value in candidates:
        values = answer.entry_by_entry(value)
        if values is None:
            continue
        pairs = list(zip(answer.entries, values, strict=True))
        wrong = [(entry, meant) for entry, meant in pairs if entry.verdict == Verdict.WRONG]
        fitted = [
            (entry, meant) for entry, meant in wrong if matches(work, answer, entry, meant, recomputed=recomputed)
        ]
        if not fitted or len(wrong) - len(fitted) > 1:  # one entry may be a slip on top of the mistake
            continue
        is_whole = len(fitted) == len(wrong)
        fits_the_rest = all(
            matches(work, answer, entry, meant, recomputed=recomputed)
            for entry, meant in pairs
            if entry.verdict == Verdict.RIGHT
        )
        if not (fits_the_rest or answer.entry_kind.numeric):  # a few labels fit part of almost any mistake
            continue
        is_telling = _is_telling(work, answer, mistake, fitted, fits_all=is_whole and fits_the_rest)
        fits.append(_Fit(mistake, fitted, is_whole=is_whole, is_telling=is_telling, on_own_slips=on_own_slips))
    return fits


def _is_telling(work: Work, answer: Answer, mistake: str, fitted: list[tuple[Entry, Any]], *, fits_all: bool) -> bool:
    """An answer that is just what a mistake gives tells of it. A loose fit, or one to part of a list, needs more."""
    kind = answer.entry_kind
    fewest_digits = FEWEST_DIGITS if mistake in work.seen_before else ASKED_DIGITS
    if fits_all and all(fits_closely(kind, entry, value, fewest_digits) for entry, value in fitted):
        return True
    return len(fitted) > 1 and prod(chance_of_fit(kind, entry, value) for entry, value in fitted) < _RARELY


def _from_parts_left_out(work: Work, target: str, name: str) -> Iterator[tuple[str, Any]]:
    """What `target` becomes under each mistake of an earlier part that the student did not write down."""
    exercise = work.variant.exercise
    for earlier in exercise.inputs(name):
        answer = work.answers.get(earlier)
        if answer and not answer.given:
            for mistake, value in work.variant.wrong_answers(answer.question).items():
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
