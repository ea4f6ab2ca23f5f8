"""Marking the typed answers to one variant."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import msgspec

from bayesdrill.answers import Judgement, Kind, Reading, Verdict
from bayesdrill.answers.numerals import as_float
from bayesdrill.answers.rules import Rules
from bayesdrill.answers.verdicts import NOTHING_TYPED
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Lang
from bayesdrill.marking.diagnosis import diagnose
from bayesdrill.marking.follow_through import follow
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
    answers = {asked.name: _judge(asked, typed.get(asked.letter, ""), variant, rules) for asked in variant.questions}
    work = Work(variant, answers)
    marks = {}
    for answer in answers.values():
        follows = _trace_back(work, answer, rules.tolerance)
        marks[answer.question.letter] = _mark(answer, follows, rules, variant.lang)
    return marks


@lru_cache(maxsize=256)  # `verify` and `practice` mark one variant over and over, a part at a time
def _against_key(kind: Kind, text: str, key: Any, lang: Lang, tolerance: Fraction) -> tuple[Reading, Judgement]:
    reading = kind.read(text, lang)
    return reading, kind.compare(reading, key, lang, tolerance)


def _judge(question: Question, text: str, variant: Variant, rules: Rules) -> Answer:
    """An answer against its key alone."""
    reading, judgement = _against_key(question.kind, text, question.key, variant.lang, rules.tolerance)
    entries = _entries(question, reading, judgement)
    for entry in entries:
        if entry.verdict == Verdict.RIGHT:
            entry.meant = entry.key
    return Answer(question=question, text=text, reading=reading, judgement=judgement, entries=entries)


def _entries(question: Question, reading: Reading, judgement: Judgement) -> list[Entry]:
    if question.kind.marked_by == "person":
        return [Entry(reading, question.key, Verdict.BLANK if reading.blank else Verdict.NEEDS_REVIEW)]
    if not question.kind.is_list:
        return [Entry(reading, question.key, judgement.verdict)]
    if not judgement.entries:  # the list is blank or unreadable as a whole
        return [Entry(NOTHING_TYPED, key, judgement.verdict) for key in question.key]
    triples = zip(reading.entries, question.key, judgement.entries, strict=True)
    return [Entry(entry, key, judged.verdict) for entry, key, judged in triples]


def _trace_back(work: Work, answer: Answer, tolerance: Fraction) -> tuple[str, ...]:
    """Follow a wrong answer through and name its mistake. Returns the letters of the slips that it was built on."""
    if not answer.having(Verdict.WRONG):
        return ()
    follow(work, answer, tolerance)
    mistaken_on_own_numbers = bool(answer.having(Verdict.WRONG)) and diagnose(work, answer, tolerance)
    if not (mistaken_on_own_numbers or answer.having(Verdict.FOLLOW_THROUGH)):
        return ()
    return tuple(source.question.letter for source in work.sources(answer.question.name) if source.slipped)


def _mark(answer: Answer, follows: tuple[str, ...], rules: Rules, lang: Lang) -> Mark:
    kind = answer.question.kind
    verdicts = [entry.verdict for entry in answer.entries]
    verdict = _overall(verdicts)
    if kind.marked_by == "person":
        return Mark(verdict=verdict, credit=Fraction(0), typed=answer.text, waits=verdict == Verdict.NEEDS_REVIEW)
    return Mark(
        verdict=verdict,
        credit=_credit(answer, rules),
        typed=answer.text,
        read_as=answer.judgement.read_as,
        message=_message(answer, verdict, lang),
        mistakes=tuple(answer.mistakes),
        follows=follows,
        entries=tuple(verdicts) if kind.is_list else (),
        missed=_missed(answer),
        waits=verdict == Verdict.UNREADABLE and kind.may_hold_an_answer(answer.text),  # unreadable is not wrong
    )


def _credit(answer: Answer, rules: Rules) -> Fraction:
    by_its_own_rule = answer.question.kind.credit(answer.reading, answer.question.key, rules)
    if by_its_own_rule is not None:
        return by_its_own_rule
    right, followed = len(answer.having(Verdict.RIGHT)), len(answer.having(Verdict.FOLLOW_THROUGH))
    return (right + rules.follow_through * followed) / Fraction(len(answer.entries))


def _message(answer: Answer, verdict: Verdict, lang: Lang) -> str:
    if verdict in CREDITED or answer.mistakes:
        return ""
    return answer.unpaid(lang) if answer.unpaid else answer.judgement.message


def _missed(answer: Answer) -> tuple[float | None, ...]:
    if not (answer.entry_kind.numeric and answer.slipped):
        return ()
    return tuple(as_float(entry.typed) if entry.slipped else None for entry in answer.entries)


def _overall(verdicts: list[Verdict]) -> Verdict:
    if len(set(verdicts)) == 1:
        return verdicts[0]
    if all(verdict in CREDITED for verdict in verdicts):
        return Verdict.FOLLOW_THROUGH
    return Verdict.UNREADABLE if Verdict.UNREADABLE in verdicts else Verdict.WRONG
