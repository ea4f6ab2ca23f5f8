"""Marking the typed answers to one variant."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import msgspec

from bayesdrill.answers import Essay, Judgement, Kind, ListOf, Quad, Reading, Verdict
from bayesdrill.answers.numerals import as_float
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Lang
from bayesdrill.marking.diagnosis import diagnose
from bayesdrill.marking.follow_through import follow
from bayesdrill.marking.rules import OPEN_ITEM, Rules, quad_credit
from bayesdrill.marking.work import CREDITED, Answer, Entry, Work


class Mark(msgspec.Struct, frozen=True, omit_defaults=True):
    """The verdict on one part, and why."""

    verdict: Verdict
    credit: Fraction  # the share of the part's points
    typed: str = ""
    read_as: str = ""
    message: str = ""  # plain text for the student, which tells no key
    mistakes: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()  # the letters of the earlier slips that this part was computed from
    entries: tuple[Verdict, ...] = ()
    missed: tuple[float | None, ...] = ()  # the typed numbers that are not the key, by entry, for the report
    waits: bool = False  # a person must look before the points are final
    detail: str = ""  # Markdown from a program's run, shown with the solution


def mark_variant(variant: Variant, typed: Mapping[str, str], rules: Rules = Rules()) -> dict[str, Mark]:  # noqa: B008
    """A mark for each part. `typed` and the result are keyed by the parts' letters."""
    judged = {asked.name: _judge(asked, typed.get(asked.letter, ""), variant, rules) for asked in variant.questions}
    work = Work(variant, {name: answer for name, (answer, _) in judged.items()})
    marks = {}
    for answer, judgement in judged.values():
        on_own_numbers = False
        if answer.having(Verdict.WRONG):
            follow(work, answer, rules.tolerance)
        if answer.having(Verdict.WRONG):
            on_own_numbers = diagnose(work, answer, rules.tolerance)
        built_on = on_own_numbers or answer.having(Verdict.FOLLOW_THROUGH)
        sources = work.sources(answer.question.name) if built_on else []
        follows = tuple(source.question.letter for source in sources if source.slipped)
        if answer.unpaid:
            judgement = msgspec.structs.replace(judgement, message=answer.unpaid(variant.lang))
        letter = answer.question.letter
        marks[letter] = _mark(answer, judgement, typed.get(letter, ""), follows, rules)
    return marks


@lru_cache(maxsize=256)  # `verify` and `practice` mark one variant over and over, a part at a time
def _against_key(kind: Kind, text: str, key: Any, lang: Lang, tolerance: Fraction) -> tuple[Reading, Judgement]:
    reading = kind.read(text, lang)
    return reading, kind.compare(reading, key, lang, tolerance)


def _judge(question: Question, text: str, variant: Variant, rules: Rules) -> tuple[Answer, Judgement]:
    kind = question.kind
    reading, judgement = _against_key(kind, text, question.key, variant.lang, rules.tolerance)
    if isinstance(kind, Essay):
        entries = [Entry(reading, question.key, Verdict.BLANK if reading.blank else Verdict.NEEDS_REVIEW)]
    elif not isinstance(kind, ListOf):
        entries = [Entry(reading, question.key, judgement.verdict)]
    elif len(judgement.entries) == len(question.key):
        triples = zip(reading.entries, question.key, judgement.entries, strict=True)
        entries = [Entry(entry, key, verdict.verdict) for entry, key, verdict in triples]
    else:
        nothing = kind.entry.read("", variant.lang)
        entries = [Entry(nothing, key, judgement.verdict) for key in question.key]
    for entry in entries:
        if entry.verdict == Verdict.RIGHT:
            entry.meant = entry.key
    return Answer(question, entries), judgement


def _mark(answer: Answer, judgement: Judgement, text: str, follows: tuple[str, ...], rules: Rules) -> Mark:
    kind, verdict = answer.question.kind, _overall([entry.verdict for entry in answer.entries])
    credit = Fraction(len(answer.having(Verdict.RIGHT)), len(answer.entries))
    credit += rules.follow_through * Fraction(len(answer.having(Verdict.FOLLOW_THROUGH)), len(answer.entries))
    if isinstance(kind, Quad) and (pattern := answer.entries[0].reading.value or verdict == Verdict.BLANK):
        key = answer.question.key
        credit = quad_credit(pattern if isinstance(pattern, str) else OPEN_ITEM * len(key), key, rules.quad_scoring)
    missed = answer.kind.numeric and answer.slipped
    return Mark(
        verdict,
        credit,
        typed=text,
        read_as="" if isinstance(kind, Essay) else judgement.read_as,
        message="" if verdict in CREDITED or answer.mistakes or isinstance(kind, Essay) else judgement.message,
        mistakes=tuple(answer.mistakes),
        follows=follows,
        entries=tuple(entry.verdict for entry in answer.entries) if isinstance(kind, ListOf) else (),
        missed=tuple(as_float(entry.typed) if entry.slipped else None for entry in answer.entries) if missed else (),
        waits=verdict == Verdict.NEEDS_REVIEW or (verdict == Verdict.UNREADABLE and _may_hold_an_answer(kind, text)),
    )


def _overall(verdicts: list[Verdict]) -> Verdict:
    if len(set(verdicts)) == 1:
        return verdicts[0]
    if all(verdict in CREDITED for verdict in verdicts):
        return Verdict.FOLLOW_THROUGH
    return Verdict.UNREADABLE if Verdict.UNREADABLE in verdicts else Verdict.WRONG


def _may_hold_an_answer(kind: Kind, text: str) -> bool:
    """Unreadable is not wrong, so a person looks, unless the text plainly has nothing of the right sort in it."""
    if not kind.is_quantity:
        return any(character.isalpha() for character in text)
    numbers = re.findall(r"\d+(?:[.,/]\d+)?|[¼-¾⅐-⅞]", text)
    return len(numbers) >= (min(kind.length, 2) if isinstance(kind, ListOf) else 1)
