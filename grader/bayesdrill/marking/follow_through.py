"""A slip costs once: a part that misses the key is computed again from the student's own earlier answers."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from bayesdrill.answers import Verdict
from bayesdrill.answers.numerals import as_fraction, is_infinite
from bayesdrill.authoring.exercise import DEAD_ENDS
from bayesdrill.basics.language import Phrase
from bayesdrill.marking.work import Answer, Entry, Work, as_accepted, as_meant, as_typed, holds_roundings

# A slip may become an exponent. One past this and past its key cubed is no slip, and could take hours to follow.
_WILDEST_SLIP = Fraction(10**5)
_NOTHING_TO_WORK_OUT = Phrase(
    "This agrees with an earlier wrong answer, but that one is impossible or leaves nothing to work out here.",
    "Isto condiz com uma resposta errada anterior, mas ela é impossível ou não deixa nada a calcular aqui.",
)
_NOT_FROM_THIS_SHEET = Phrase(
    "This agrees with your earlier answers, but too few of those come from the numbers on your sheet.",
    "Isto condiz com suas respostas anteriores, mas poucas delas vêm dos números da sua lista.",
)


def follow(work: Work, answer: Answer, tolerance: Fraction) -> None:
    """Credit the wrong entries of `answer` that earlier answers explain."""
    sources = work.sources(answer.question.name)
    # The student's own roundings of right answers explain it, so it is right.
    for entry, _ in _explained(work, answer, sources, as_accepted(sources), tolerance):
        entry.verdict, entry.meant = Verdict.RIGHT, entry.key
    slips = [source for source in sources if source.slipped]
    if not slips or not can_follow(slips):
        return
    for earlier in (as_meant(sources), as_typed(sources)):
        for entry, value in _explained(work, answer, sources, earlier, tolerance):
            if reason := _why_unpaid(work, answer, sources, value):
                answer.unpaid = reason
            else:
                entry.verdict, entry.meant = Verdict.FOLLOW_THROUGH, value


def _why_unpaid(work: Work, answer: Answer, sources: list[Answer], value: Any) -> Phrase | None:
    """Why a value that follows from earlier slips earns nothing all the same."""
    rests_on_nonsense = any(source.slipped and _is_degenerate(source) for source in sources)
    if rests_on_nonsense or _is_trivial(work, answer, sources, value):
        return _NOTHING_TO_WORK_OUT
    if _is_constant(work) or _is_borrowed(work, answer):
        return _NOT_FROM_THIS_SHEET
    return None


def matches(work: Work, answer: Answer, entry: Entry, value: Any, tolerance: Fraction, *, recomputed: bool) -> bool:
    """Whether an entry would be right if `value` were its key."""
    try:
        judgement = answer.entry_kind.compare(entry.reading, value, work.variant.lang, tolerance, recomputed)
    except DEAD_ENDS:
        return False
    return judgement.verdict == Verdict.RIGHT


def can_follow(slips: list[Answer]) -> bool:
    """Whether it is safe to compute with these."""
    unexplained = [slip for slip in slips if slip.entry_kind.numeric and not slip.mistakes]
    return not any(_is_wild(entry) for slip in unexplained for entry in slip.entries)


def _is_degenerate(slip: Answer) -> bool:
    """No step builds on an impossible value, or on probabilities that are all 0 or 1."""
    values = [entry.typed for entry in slip.entries]
    certain = all(value in slip.entry_kind.certainties for value in values)
    return certain or not all(map(slip.entry_kind.in_range, values))


def _is_wild(entry: Entry) -> bool:
    if is_infinite(entry.typed) or is_infinite(entry.key):
        return is_infinite(entry.typed) and entry.slipped
    return abs(as_fraction(entry.typed)) > max(_WILDEST_SLIP, abs(as_fraction(entry.key)) ** 3)


def _explained(
    work: Work, answer: Answer, sources: list[Answer], earlier: dict[str, Any], tolerance: Fraction
) -> Iterator[tuple[Entry, Any]]:
    """The wrong entries that are right if the `earlier` values are, each with the value that those give it."""
    if not answer.having(Verdict.WRONG):
        return
    if all(earlier[source.question.name] == source.question.key for source in sources):
        return
    values = answer.entry_by_entry(work.variant.exercise.recomputed(answer.question.name, earlier))
    if values is None:
        return
    for entry, expected in zip(answer.entries, values, strict=True):
        # An entry that the earlier answers do not move keeps its exact key.
        if entry.verdict != Verdict.WRONG or expected == entry.key:
            continue
        if matches(work, answer, entry, expected, tolerance, recomputed=holds_roundings(sources)):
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


def _is_constant(work: Work) -> bool:
    """One number typed everywhere can agree with itself by accident: 0.5 / (0.5 + 0.5) is 0.5."""
    numeric = [answer for answer in work.answers.values() if answer.entry_kind.numeric and answer.given]
    values = [entry.reading.value for answer in numeric for entry in answer.entries if entry.reading.value is not None]
    return len(values) > 1 and len(set(values)) == 1


def _is_borrowed(work: Work, answer: Answer) -> bool:
    """A classmate's numbers agree with each other too. Only parts that read the givens can tell them apart."""
    data_read = work.variant.exercise.data_read
    if data_read(answer.question.name):
        return False
    grounded = [earlier for earlier in work.before(answer.question.name) if data_read(earlier.question.name)]
    wrong = sum(1 for earlier in grounded if earlier.having(Verdict.WRONG))
    own = sum(1 for earlier in grounded if earlier.mistakes or earlier.credited)
    return wrong > 1 and 2 * own < len(grounded)
