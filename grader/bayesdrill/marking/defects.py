"""What `verify` checks of a variant's keys and mistakes, with the real marker."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from random import Random
from typing import Any

import msgspec
from sympy import Rational

from bayesdrill.answers import Verdict
from bayesdrill.answers.numerals import is_infinite
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS
from bayesdrill.authoring.variant import FrozenVariant, Question, Variant
from bayesdrill.marking.marker import mark_variant
from bayesdrill.marking.one_error import (
    keyed,
    parts_charged,
    some_misreadings,
    with_each_misconception,
    with_misreading,
    with_slip,
)

_CONSTANTS = ("0", "1", "2", "0.5")
_MISREADINGS_TRIED = 3  # in each variant
_SLIP = Rational(83, 100)


def storing_defects(variant: Variant) -> Iterator[str]:
    frozen = msgspec.json.decode(msgspec.json.encode(variant.freeze()), type=FrozenVariant)
    thawed = Variant.thaw(frozen, variant.entry, variant.lang)
    for asked, stored in zip(thawed.questions, frozen.questions, strict=True):
        if not asked.kind.same(asked.key, asked.kind.load(stored.key)):
            yield f"{asked.name} changes when the givens are stored and read back: a part may depend on nothing else"


def marking_defects(variant: Variant) -> Iterator[str]:
    if any(mark.credit > 0 for mark in mark_variant(variant, {}).values()):
        yield "a blank answer earns points"
    yield from _keys_refused(variant)
    yield from _constants_credited(variant)
    key = typed_key(variant)
    for asked in keyed(variant):
        yield from _mistakes_missed(variant, asked, key)
        yield from _trivial_answers_credited(variant, asked)
        yield from _slip_charged_twice(variant, asked)
    yield from _misconceptions_charged_twice(variant)


def misreading_costs(variant: Variant, rng: Random) -> list[int]:
    """How many parts are charged for each of a few misread givens that change some answer."""
    tried = some_misreadings(variant, rng, _MISREADINGS_TRIED)
    costs = [len(parts_charged(variant, with_misreading(variant, misreading))) for misreading in tried]
    return [cost for cost in costs if cost]


def typed_key(variant: Variant, digits: int | None = None) -> dict[str, str]:
    """The right answers as a student would type them, by letter; exact, or to so many digits."""
    return {asked.letter: asked.kind.write(asked.key, variant.lang, digits) for asked in keyed(variant)}


def guessable_keys(variant: Variant) -> dict[str, str]:
    """The keys that should differ between variants, by part, as text to count. A formula is the same for all."""
    parts = [asked for asked in keyed(variant) if not asked.kind.symbolic]
    return {asked.name: _as_counted(asked) for asked in parts}


def _as_counted(asked: Question) -> str:
    """Of lettered options, a classmate can pass on only the letters."""
    return asked.kind.write(asked.key, "en") if asked.kind.is_lettered else repr(asked.kind.dump(asked.key))


def share_earned(variant: Variant, typed: Mapping[str, str]) -> Fraction:
    """The share of the variant's points that these answers earn."""
    marks = mark_variant(variant, typed)
    earned = sum(marks[asked.letter].credit * asked.weight for asked in variant.questions)
    return max(Fraction(earned), Fraction(0)) / sum(asked.weight for asked in variant.questions)


def _keys_refused(variant: Variant) -> Iterator[str]:
    for digits in (None, ASKED_DIGITS):
        marks = mark_variant(variant, typed_key(variant, digits))
        for asked in keyed(variant):
            if marks[asked.letter].verdict != Verdict.RIGHT:
                yield f"the key of {asked.name} is marked {marks[asked.letter].verdict}"


def _constants_credited(variant: Variant) -> Iterator[str]:
    for constant in _CONSTANTS:
        typed = {asked.letter: "; ".join([constant] * len(asked.kind.spread(asked.key))) for asked in keyed(variant)}
        if any(mark.verdict == Verdict.FOLLOW_THROUGH for mark in mark_variant(variant, typed).values()):
            yield f"typing {constant} everywhere earns follow-through"


def _trivial_answers_credited(variant: Variant, asked: Question) -> Iterator[str]:
    for value in asked.kind.trivial_answers(asked.key):
        mark = mark_variant(variant, {asked.letter: asked.kind.write(value, variant.lang)})[asked.letter]
        if mark.verdict != Verdict.WRONG:
            yield f"a trivial answer to {asked.name} is marked {mark.verdict}: add a condition that it fails"


def _mistakes_missed(variant: Variant, asked: Question, key: dict[str, str]) -> Iterator[str]:
    """Each mistake, typed among the right answers to the other parts, must be wrong and be named."""
    precisions = (None, FEWEST_DIGITS) if asked.kind.is_quantity else (None,)
    for name, value in variant.mistakes(asked).items():
        for digits in precisions:
            typed = key | {asked.letter: asked.kind.write(value, variant.lang, digits)}
            mark = mark_variant(variant, typed)[asked.letter]
            if mark.verdict != Verdict.WRONG:
                yield f"the mistake {name} is marked {mark.verdict}"
            elif digits is None and name not in mark.mistakes:
                yield f"the mistake {name} is not named"


def _slip_charged_twice(variant: Variant, slipped: Question) -> Iterator[str]:
    """One number a little off, and all later parts worked soundly from it, must cost that part alone."""
    slip = _a_little_off(slipped)
    if slip is None:
        return
    for asked in parts_charged(variant, with_slip(variant, slipped, slip)):
        if asked is not slipped:
            yield f"a slip in {slipped.name} also costs {asked.name}"


def _a_little_off(asked: Question) -> Any:
    """The key with a slip in its first number, or None if it has no number that can slip."""
    if not asked.kind.is_quantity:
        return None
    first, *rest = asked.kind.spread(asked.key)
    if first == 0 or is_infinite(first):
        return None
    entry_kind = asked.kind.entry_kind
    slip = first + 1 if entry_kind.whole else entry_kind.rounded(first * _SLIP, 6)
    return asked.kind.gathered([slip, *rest])


def _misconceptions_charged_twice(variant: Variant) -> Iterator[str]:
    """One that is made in several parts must cost only the first."""
    exercise = variant.exercise
    for name, typed in with_each_misconception(variant):
        alike = exercise.of_one_misconception(name)
        made_in = [asked for asked in keyed(variant) if any(exercise.is_mistaken_in(asked.name, it) for it in alike)]
        if len(made_in) > 1:
            for asked in parts_charged(variant, typed)[1:]:
                yield f"the mistake {name} is charged again in {asked.name}"
