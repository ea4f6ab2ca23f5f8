"""What `verify` checks of a variant's keys and mistakes, with the real marker."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import msgspec
from sympy import Rational

from bayesdrill.answers import Verdict
from bayesdrill.answers.numerals import is_infinite
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS
from bayesdrill.authoring.variant import FrozenVariant, Question, Variant
from bayesdrill.marking.marker import mark_variant

_CONSTANTS = ("0", "1", "2", "0.5")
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
    for asked in _keyed(variant):
        yield from _mistakes_missed(variant, asked, key)
        yield from _slip_charged_twice(variant, asked)


def typed_key(variant: Variant, digits: int | None = None) -> dict[str, str]:
    """The right answers as a student would type them, by letter; exact, or to so many digits."""
    return {asked.letter: asked.kind.write(asked.key, variant.lang, digits) for asked in _keyed(variant)}


def guessable_keys(variant: Variant) -> dict[str, str]:
    """The keys that should differ between variants, by part, as text to count. A formula is the same for all."""
    parts = [asked for asked in _keyed(variant) if not asked.kind.symbolic]
    return {asked.name: repr(asked.kind.dump(asked.key)) for asked in parts}


def share_earned(variant: Variant, typed: Mapping[str, str]) -> Fraction:
    """The share of the variant's points that these answers earn."""
    marks = mark_variant(variant, typed)
    earned = sum(marks[asked.letter].credit * asked.weight for asked in variant.questions)
    return max(Fraction(earned), Fraction(0)) / sum(asked.weight for asked in variant.questions)


def _keyed(variant: Variant) -> list[Question]:
    return [asked for asked in variant.questions if asked.kind.marked_by == "key"]


def _keys_refused(variant: Variant) -> Iterator[str]:
    for digits in (None, ASKED_DIGITS):
        marks = mark_variant(variant, typed_key(variant, digits))
        for asked in _keyed(variant):
            if marks[asked.letter].verdict != Verdict.RIGHT:
                yield f"the key of {asked.name} is marked {marks[asked.letter].verdict}"


def _constants_credited(variant: Variant) -> Iterator[str]:
    for constant in _CONSTANTS:
        typed = {asked.letter: "; ".join([constant] * len(asked.kind.spread(asked.key))) for asked in _keyed(variant)}
        if any(mark.verdict == Verdict.FOLLOW_THROUGH for mark in mark_variant(variant, typed).values()):
            yield f"typing {constant} everywhere earns follow-through"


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
    typed = _worked_on_from(variant, slipped, slip)
    marks = mark_variant(variant, typed)
    for asked in _keyed(variant):
        if asked is not slipped and asked.letter in typed and marks[asked.letter].credit < 1:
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


def _worked_on_from(variant: Variant, slipped: Question, slip: Any) -> dict[str, str]:
    """What a student types who makes this slip and no other, as far as it leads to answers that make sense."""
    answers: dict[str, Any] = {slipped.name: slip}
    typed = {}
    for asked in _keyed(variant):
        if asked is not slipped:
            answers[asked.name] = variant.exercise.recomputed(asked.name, answers)
        value = answers[asked.name]
        if value is None or not asked.kind.in_range(value) or _is_degenerate(asked, value):
            break
        typed[asked.letter] = asked.kind.write(value, variant.lang)
    return typed


def _is_degenerate(asked: Question, value: Any) -> bool:
    """Whether a slip led to a 0, or a probability of 1, that the key does not have. Those earn no follow-through."""
    if not asked.kind.is_quantity or value == asked.key:
        return False
    certain = (0, *asked.kind.entry_kind.certainties)
    pairs = zip(asked.kind.spread(value), asked.kind.spread(asked.key), strict=False)
    return any(entry in certain and entry != key for entry, key in pairs)
