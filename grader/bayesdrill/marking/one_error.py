"""Simulated students who make one error and work on soundly from it, for `verify` and the benchmark."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from random import Random
from typing import Any

from bayesdrill.answers.precision import ASKED_DIGITS
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.marking.marker import mark_variant
from bayesdrill.marking.misreadings import Misreading, PrintedGivens, has_conditions_on_givens
from bayesdrill.marking.work import worked_out

Typed = dict[str, str]  # by the part's letter


def keyed(variant: Variant) -> list[Question]:
    return [asked for asked in variant.questions if asked.kind.marked_by == "key"]


def some_misreadings(variant: Variant, rng: Random, count: int) -> list[Misreading]:
    """So many of the ways to misread a printed given that some number depends on."""
    with_numbers = [asked for asked in keyed(variant) if asked.kind.is_quantity or has_conditions_on_givens(asked)]
    reads = [variant.exercise.givens_read(asked.name) for asked in with_numbers]
    givens = set().union(*reads)
    printed = PrintedGivens(variant)
    misreadings = [*printed.misreadings(givens), *printed.swaps(givens, givens)]
    rng.shuffle(misreadings)
    return list(islice(filter(printed.is_in_print, misreadings), count))


def with_misreading(variant: Variant, misreading: Misreading) -> Typed:
    return _as_typed(variant, misreading.applied_to(variant.exercise))


def with_each_misconception(variant: Variant) -> Iterator[tuple[str, Typed]]:
    """For each misconception that shows in this variant, its name and the work of one who holds it throughout."""
    exercise = variant.exercise
    showing = [mistake for asked in keyed(variant) for mistake in variant.mistakes(asked)]
    for name in dict.fromkeys(exercise.mistakes[mistake].misconception for mistake in showing):
        alike = [mistake for mistake in exercise.of_one_misconception(name) if mistake in showing]
        yield name, _as_typed(variant, exercise, mistakes=alike)


def with_slip(variant: Variant, slipped: Question, slip: Any) -> Typed:
    return _as_typed(variant, variant.exercise, slips={slipped.name: slip}, digits=None)


def parts_charged(variant: Variant, typed: Mapping[str, str]) -> list[Question]:
    """The answered parts that lose points, for a student whose other exercises are their own work."""
    marks = mark_variant(variant, typed, trusted=True)
    return [asked for asked in keyed(variant) if asked.letter in typed and marks[asked.letter].credit < 1]


def _as_typed(
    variant: Variant,
    as_read: Exercise,
    *,
    mistakes: Collection[str] = (),
    slips: Mapping[str, Any] | None = None,
    digits: int | None = ASKED_DIGITS,
) -> Typed:
    """The answers, as far as they make sense."""
    answers = dict(slips or {})
    typed = {}
    for asked in keyed(variant):
        value = answers[asked.name] = worked_out(as_read, asked.name, answers, mistakes)
        if value is None or not asked.kind.in_range(value) or _is_degenerate(asked, value):
            break
        typed[asked.letter] = asked.kind.write(value, variant.lang, digits)
    return typed


def _is_degenerate(asked: Question, value: Any) -> bool:
    """Whether an error led to a 0, or a probability of 1, that the key does not have. Those earn no follow-through."""
    if not asked.kind.is_quantity or value == asked.key:
        return False
    certain = (0, *asked.kind.entry_kind.certainties)
    pairs = zip(asked.kind.spread(value), asked.kind.spread(asked.key), strict=False)
    return any(entry in certain and entry != key for entry, key in pairs)
