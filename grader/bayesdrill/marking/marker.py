"""Marking the typed answers to one variant, or to a whole sheet."""

from collections.abc import Collection, Mapping
from dataclasses import replace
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
from bayesdrill.marking.diagnosis import MISREAD_GIVEN
from bayesdrill.marking.follow_through import follow
from bayesdrill.marking.messages import message_on
from bayesdrill.marking.misread_search import find_misreading
from bayesdrill.marking.misreadings import PrintedGivens
from bayesdrill.marking.mistake_search import diagnose
from bayesdrill.marking.own_work import shows_own_numbers, signs_in
from bayesdrill.marking.premises import has_one_slip, hold_to_premises, lacks_a_premise, on_own_examples
from bayesdrill.marking.work import CREDITED, Answer, Entry, Misread, Work

_FOR_A_NEAR_MISS = Fraction(1, 2)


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
    repeats: bool = False  # it has the misread given or the misconception that one of `follows` paid for


class SheetMarker:
    """Marks one student's exercises, each with the others as evidence. All are added before any marks are taken.

    A `trusted` student, such as one who practises alone, needs no sign of having worked from their own numbers.
    """

    def __init__(self, rules: Rules, *, trusted: bool = False) -> None:
        self._rules = rules
        self._trusted = trusted
        self._works: dict[int, Work] = {}
        self._signs: dict[int, list[bool]] = {}  # worked out for each exercise when another first needs them

    def add(self, number: int, variant: Variant, typed: Mapping[str, str]) -> dict[str, Verdict]:
        """Take an exercise's answers, by letter, in place of any that it had. Returns their verdicts so far."""
        earlier = [work for other, work in self._works.items() if other < number]
        seen = {mistake for work in earlier for answer in work.answers.values() for mistake in answer.mistakes}
        work = self._works[number] = _worked_through(variant, typed, self._rules, seen)
        self._signs.pop(number, None)
        return {answer.question.letter: _overall(answer) for answer in work.answers.values()}

    def marks(self, number: int) -> dict[str, Mark]:
        """A mark for each part of an exercise, by its letter."""
        work = self._works[number]
        answers = work.answers.values()
        if any(answer.is_a_near_miss for answer in answers):
            work = replace(work, is_vouched_for=self._vouches_for(number))
        may_be_copied = any(answer.rests_on_an_error for answer in answers) and not shows_own_numbers(work)
        if may_be_copied and not self._vouches_for(number):
            typed = {answer.question.letter: answer.text for answer in answers}
            work = _traced(replace(work, is_own=False, misread=None), typed)
        return {answer.question.letter: _mark(work, answer, self._rules) for answer in work.answers.values()}

    def _vouches_for(self, number: int) -> bool:
        """Whether half of the answers to the other exercises, of those that could show it, are the student's own."""
        if self._trusted:
            return True
        signs = []
        for other in self._works.keys() - {number}:
            if other not in self._signs:
                self._signs[other] = signs_in(self._works[other])
            signs += self._signs[other]
        return bool(signs) and 2 * sum(signs) >= len(signs)


def mark_variant(
    variant: Variant,
    typed: Mapping[str, str],
    rules: Rules = Rules(),  # noqa: B008
    *,
    trusted: bool = False,
) -> dict[str, Mark]:
    """A mark for each part of an exercise that stands alone. `typed` and the result are keyed by the parts' letters."""
    marker = SheetMarker(rules, trusted=trusted)
    marker.add(1, variant, typed)
    return marker.marks(1)


def _worked_through(variant: Variant, typed: Mapping[str, str], rules: Rules, seen_before: Collection[str]) -> Work:
    """The answers with their errors traced; and traced again, if a misread given explains what was left."""
    own = on_own_examples(variant, typed)
    work = _traced(Work(variant=own, issued=variant, tolerance=rules.tolerance, seen_before=seen_before), typed)
    if all(answer.credited or not answer.given for answer in work.answers.values()):
        return work
    printed = PrintedGivens(own)
    finding = find_misreading(work, printed)
    if finding and finding.is_convincing:
        misread = Misread(exercise=printed.as_read(finding.misreading), message=printed.describe(finding.misreading))
        work = _traced(replace(work, misread=misread), typed)
    work.fits_a_misreading = bool(finding and finding.is_a_sign_of_own_work)
    return work


def _traced(work: Work, typed: Mapping[str, str]) -> Work:
    """Judge each answer anew, follow the wrong ones through, and name the mistakes of those that stay wrong."""
    questions = work.variant.questions
    work = replace(work, answers={asked.name: _judge(work, asked, typed.get(asked.letter, "")) for asked in questions})
    for answer in work.answers.values():
        if lacks_a_premise(work, answer):
            continue
        if answer.having(Verdict.WRONG):
            follow(work, answer)
        if answer.having(Verdict.WRONG):
            diagnose(work, answer)
            answer.has_one_slip = has_one_slip(work, answer)
        hold_to_premises(work, answer)
    return work


@lru_cache(maxsize=256)  # `verify` and `practice` mark one variant over and over, a part at a time
def _against_key(kind: Kind, text: str, key: Any, lang: Lang, tolerance: Fraction) -> tuple[Reading, Judgement]:
    reading = kind.read(text, lang)
    return reading, kind.compare(reading, key, lang, tolerance)


def _judge(work: Work, question: Question, text: str) -> Answer:
    """An answer against its key alone."""
    reading, judgement = _against_key(question.kind, text, question.key, work.variant.lang, work.tolerance)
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


def _mark(work: Work, answer: Answer, rules: Rules) -> Mark:
    kind = answer.question.kind
    verdict = _overall(answer)
    if kind.marked_by == "person":
        return Mark(verdict=verdict, credit=Fraction(0), typed=answer.text, waits=verdict == Verdict.NEEDS_REVIEW)
    only_misread = answer.is_misread and not answer.mistakes
    return Mark(
        verdict=verdict,
        credit=_credit(work, answer, rules),
        typed=answer.text,
        read_as=answer.judgement.read_as,
        message=message_on(work, answer),
        mistakes=(MISREAD_GIVEN,) if only_misread else tuple(answer.mistakes),
        follows=tuple(sorted({earlier.question.letter for earlier in (*answer.follows, *answer.repeats)})),
        repeats=bool(answer.repeats),
        entries=tuple(entry.verdict for entry in answer.entries) if kind.is_list else (),
        missed=_missed(answer),
        waits=verdict == Verdict.UNREADABLE and kind.may_hold_an_answer(answer.text),  # unreadable is not wrong
    )


def _credit(work: Work, answer: Answer, rules: Rules) -> Fraction:
    by_its_own_rule = answer.question.kind.credit(answer.reading, answer.question.key, rules)
    if by_its_own_rule is not None:
        return by_its_own_rule
    if answer.is_a_near_miss and work.is_vouched_for:
        return _FOR_A_NEAR_MISS
    right, followed = len(answer.having(Verdict.RIGHT)), len(answer.having(Verdict.FOLLOW_THROUGH))
    return (right + rules.follow_through * followed) / Fraction(len(answer.entries))


def _missed(answer: Answer) -> tuple[float | None, ...]:
    if not (answer.entry_kind.numeric and answer.slipped):
        return ()
    return tuple(as_float(entry.typed) if entry.slipped else None for entry in answer.entries)


def _overall(answer: Answer) -> Verdict:
    verdicts = [entry.verdict for entry in answer.entries]
    if len(set(verdicts)) == 1:
        return verdicts[0]
    if all(verdict in CREDITED for verdict in verdicts):
        return Verdict.FOLLOW_THROUGH
    return Verdict.UNREADABLE if Verdict.UNREADABLE in verdicts else Verdict.WRONG
