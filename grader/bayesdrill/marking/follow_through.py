"""A slip costs once: a part that misses the key is computed again as the student would, and a match earns it.

That is from their own earlier answers, with the given that they misread and the misconceptions that they have shown.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from bayesdrill.answers import Verdict
from bayesdrill.answers.numerals import as_fraction, is_infinite
from bayesdrill.authoring.exercise import DEAD_ENDS
from bayesdrill.basics.language import Phrase
from bayesdrill.marking.work import Answer, Entry, Work, as_accepted, holds_roundings, own_values, worked_out

# A slip may become an exponent. One past this and past its key cubed is no slip, and could take hours to follow.
_WILDEST_SLIP = Fraction(10**5)
_MOST_ERRORS_AT_ONCE = 3
_NOTHING_TO_WORK_OUT = Phrase(
    "This agrees with an earlier wrong answer, but that one is impossible or leaves nothing to work out here.",
    "Isto condiz com uma resposta errada anterior, mas ela é impossível ou não deixa nada a calcular aqui.",
)
_NOT_FROM_THIS_SHEET = Phrase(
    "This agrees with your earlier answers, but too few of those come from the numbers on your sheet.",
    "Isto condiz com suas respostas anteriores, mas poucas delas vêm dos números da sua lista.",
)


class _Way(NamedTuple):
    """How a student may have worked a part out."""

    misread: bool = False
    mistakes: tuple[str, ...] = ()
    paid_in: tuple[Answer, ...] = ()  # the earlier answers that were charged for those


def follow(work: Work, answer: Answer) -> None:
    """Credit the wrong entries of `answer` that an earlier, charged error explains."""
    sources = work.sources(answer.question.name)
    # The student's own roundings of right answers explain it, so it is right.
    for entry, _ in _explained(work, answer, _Way(), as_accepted(sources)):
        entry.verdict, entry.meant = Verdict.RIGHT, entry.key
    slips = [source for source in sources if source.slipped]
    if not can_follow(slips):
        return
    if slips:
        _credit(work, answer, _Way())
    for way in _repeating_ways(work, answer):
        if _credit(work, answer, way):
            answer.repeats += [first for first in way.paid_in if first not in answer.repeats]
            _confirm(work, way)
    if answer.having(Verdict.FOLLOW_THROUGH):
        answer.follows = slips
    if work.misread and not any(earlier.is_misread for earlier in work.before(answer.question.name)):
        _charge_misread(work, answer)


def matches(work: Work, answer: Answer, entry: Entry, value: Any, *, recomputed: bool) -> bool:
    """Whether an entry would be right if `value` were its key."""
    try:
        judgement = answer.entry_kind.compare(entry.reading, value, work.variant.lang, work.tolerance, recomputed)
    except DEAD_ENDS:
        return False
    return judgement.verdict == Verdict.RIGHT


def can_follow(slips: list[Answer]) -> bool:
    """Whether it is safe to compute with these."""
    unexplained = [slip for slip in slips if not (slip.suspected or slip.is_misread or slip.repeats)]
    return not any(_is_wild(entry) for slip in unexplained if slip.entry_kind.numeric for entry in slip.entries)


def _repeating_ways(work: Work, answer: Answer) -> Iterator[_Way]:
    """Each error that an earlier part has paid for, made again; and then several of them together."""
    exercise, name = work.variant.exercise, answer.question.name
    errors: dict[str | None, _Way] = {}
    for earlier in work.before(name):
        if earlier.is_misread:
            errors[None] = _Way(misread=True, paid_in=(earlier,))
        for shown in filter(exercise.mistakes.__contains__, earlier.suspected):
            for mistake in exercise.of_one_misconception(shown):
                if exercise.inherits_mistake(name, mistake):
                    errors.setdefault(mistake, _Way(mistakes=(mistake,), paid_in=(earlier,)))
    for count in range(1, _MOST_ERRORS_AT_ONCE + 1):
        for together in combinations(errors.values(), count):
            yield _Way(
                misread=any(way.misread for way in together),
                mistakes=sum((way.mistakes for way in together), ()),
                paid_in=sum((way.paid_in for way in together), ()),
            )


def _credit(work: Work, answer: Answer, way: _Way) -> bool:
    """Pay for the wrong entries that this way of working gives. Returns whether there were any."""
    paid = False
    refused: list[Entry] = []  # a result of exactly 1 is not paid because rounded inputs make it 0.999
    for entry, value in _explained_by_own_answers(work, answer, way):
        if entry in refused:
            continue
        if reason := _why_unpaid(work, answer, way, value):
            answer.unpaid = reason
            refused.append(entry)
        else:
            entry.verdict, entry.meant = Verdict.FOLLOW_THROUGH, value
            paid = True
    return paid


def _confirm(work: Work, way: _Way) -> None:
    """A mistake that fitted too loosely to be named has now fitted twice."""
    exercise = work.variant.exercise
    repeated = {alike for mistake in way.mistakes for alike in exercise.of_one_misconception(mistake)}
    for first in way.paid_in:
        if not first.mistakes:
            first.mistakes = [mistake for mistake in first.suspected if mistake in repeated]
            for entry in first.having(Verdict.WRONG):
                entry.mistake = next(iter(first.mistakes), None)


def _charge_misread(work: Work, answer: Answer) -> None:
    if answer.unpaid:
        return
    for entry, value in _explained_by_own_answers(work, answer, _Way(misread=True)):
        entry.meant = value
        answer.is_misread = True


def _why_unpaid(work: Work, answer: Answer, way: _Way, value: Any) -> Phrase | None:
    """Why a value that follows from earlier errors earns nothing all the same."""
    sources = work.sources(answer.question.name)
    rests_on_nonsense = any(source.slipped and _is_degenerate(source) for source in sources)
    # Where a known misconception leads to 0 or 1, the author has said that it is that misconception again.
    is_declared = any(work.variant.exercise.is_mistaken_in(answer.question.name, it) for it in way.mistakes)
    is_trivial = not is_declared and _is_trivial(work, answer, sources, value)
    if rests_on_nonsense or is_trivial:
        return _NOTHING_TO_WORK_OUT
    if _is_constant(work, answer) or _is_borrowed(work, answer):
        return _NOT_FROM_THIS_SHEET
    return None


def _is_degenerate(slip: Answer) -> bool:
    """No step builds on an impossible value, or on probabilities that are all 0 or 1."""
    values = [entry.unrounded for entry in slip.entries]
    certain = all(value in slip.entry_kind.certainties for value in values)
    return certain or not all(map(slip.entry_kind.in_range, values))


def _is_wild(entry: Entry) -> bool:
    if is_infinite(entry.typed) or is_infinite(entry.key):
        return is_infinite(entry.typed) and entry.slipped
    return abs(as_fraction(entry.typed)) > max(_WILDEST_SLIP, abs(as_fraction(entry.key)) ** 3)


def _explained_by_own_answers(work: Work, answer: Answer, way: _Way) -> Iterator[tuple[Entry, Any]]:
    sources = work.sources(answer.question.name)
    # A slip may lead a part down another branch, where it reads answers that the key does not.
    others = [it for it in work.before(answer.question.name) if it.slipped and it not in sources and can_follow([it])]
    if not _is_only_inherited(work, answer, way, sources):
        for earlier in own_values([*sources, *others]):
            yield from _explained(work, answer, way, earlier)
    # An earlier answer that passed as right may hide the error, so the part is also worked from the start.
    if sources and (way.misread or way.mistakes) and all(_is_of(way, source) for source in sources):
        yield from _explained(work, answer, way, {})


def _is_only_inherited(work: Work, answer: Answer, way: _Way, sources: list[Answer]) -> bool:
    """Whether this way's mistakes reach a part only through typed answers, from which it was worked already."""
    exercise, name = work.variant.exercise, answer.question.name
    if way.misread or not way.mistakes or any(exercise.is_mistaken_in(name, mistake) for mistake in way.mistakes):
        return False
    return exercise.inputs(name) == [source.question.name for source in sources]


def _is_of(way: _Way, answer: Answer) -> bool:
    """Whether an earlier answer has no error besides those of this way of working."""
    return answer.credited or (way.misread and answer.is_misread) or not set(way.mistakes).isdisjoint(answer.suspected)


def _explained(work: Work, answer: Answer, way: _Way, earlier: dict[str, Any]) -> Iterator[tuple[Entry, Any]]:
    """The wrong entries that are right if the `earlier` values are, each with the value that those give it."""
    name = answer.question.name
    if not answer.having(Verdict.WRONG):
        return
    is_as_the_key = all(value == work.answers[part].question.key for part, value in earlier.items())
    if is_as_the_key and not (way.misread or way.mistakes):
        return
    if way.misread and work.misread:
        value = worked_out(work.misread.exercise, name, earlier, way.mistakes)
    else:
        value = work.variant.exercise.recomputed(name, earlier, way.mistakes)
    values = answer.entry_by_entry(value)
    if values is None:
        return
    for entry, expected in zip(answer.entries, values, strict=True):
        # An entry that the earlier answers do not move keeps its exact key.
        if entry.verdict != Verdict.WRONG or expected == entry.key:
            continue
        if matches(work, answer, entry, expected, recomputed=holds_roundings(work.sources(name))):
            yield entry, expected


def _is_trivial(work: Work, answer: Answer, sources: list[Answer], value: Any) -> bool:
    """Whether the slip left nothing to work out: the result is 0, a certainty, or a copy of another number."""
    if not answer.entry_kind.numeric:
        return False
    if value == 0 or is_infinite(value) or value in answer.entry_kind.certainties:
        return True
    entries = [source.entries[0] for source in sources if source.entry_kind.numeric and len(source.entries) == 1]
    if not any(entry.verdict == Verdict.WRONG and entry.typed in (0, 1) for entry in entries):
        return False
    at_hand = [entry.typed for entry in entries]
    at_hand += work.variant.exercise.data_read(answer.question.name)
    return value in at_hand


def _is_constant(work: Work, answer: Answer) -> bool:
    """One number typed everywhere can agree with itself by accident: 0.5 / (0.5 + 0.5) is 0.5."""
    if work.misread:  # the number comes from the sheet
        return False
    numeric = [each for each in work.answers.values() if each.entry_kind.numeric and each.given]
    if numeric == [answer]:  # there is no other number for it to agree with
        return False
    values = [entry.typed for each in numeric for entry in each.entries if entry.given]
    return len(values) > 1 and len(set(values)) == 1


def _is_borrowed(work: Work, answer: Answer) -> bool:
    """A classmate's numbers agree with each other too. Only numbers worked from the givens can tell them apart."""
    if work.reads_data(answer.question.name):
        return not (work.is_own or answer.entry_kind.numeric)
    grounded = [earlier for earlier in work.before(answer.question.name) if work.reads_data(earlier.question.name)]
    wrong = sum(1 for earlier in grounded if earlier.having(Verdict.WRONG))
    own = sum(1 for earlier in grounded if earlier.is_mostly_accounted_for)
    return not work.is_own or (wrong > 1 and 2 * own < len(grounded))
