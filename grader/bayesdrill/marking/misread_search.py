"""Looking for the one misread given that explains a student's wrong answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

from bayesdrill.answers import Verdict
from bayesdrill.answers.numerals import as_float
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.marking.chance import chance_of_fit, chance_of_value
from bayesdrill.marking.follow_through import can_follow, matches
from bayesdrill.marking.misreadings import Misreading, PrintedGivens, has_conditions_on_givens
from bayesdrill.marking.work import CREDITED, Answer, Entry, Work, as_typed, holds_roundings, worked_out

# The most that chance may account for. One answer alone could be any slip, while two slips are rare to begin with,
# and rarer still in work that is otherwise right.
_FOR_ONE_PART = 1 / 250
_FOR_SEVERAL_PARTS = 1 / 50
_AMONG_RIGHT_ANSWERS = 1 / 2
_FOR_A_SIGN_OF_OWN_WORK = 1 / 20
_PER_PART_AGAINST = 5  # each part that does not fit asks for so many times more agreement
_MOST_STARTS = 2  # the first wrong part may be another slip
_WITHIN_REACH = 0.06  # rounding to two digits moves a number by less


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A misreading that fits, and how well."""

    misreading: Misreading
    parts: int  # how many wrong answers it explains
    chance: float  # that unrelated answers would fit some misreading as well
    is_convincing: bool

    @property
    def is_a_sign_of_own_work(self) -> bool:
        return self.chance <= _FOR_A_SIGN_OF_OWN_WORK


class _Agreement(NamedTuple):
    """How the answers to an exercise bear on one misreading."""

    chances: list[float]  # for each wrong answer that it explains, how easily that happens by chance
    left_wrong: int  # the wrong answers that nothing explains
    contradicted: int  # the answers that were worked from the number as it is printed


def find_misreading(work: Work, printed: PrintedGivens) -> Finding | None:
    """The misreading that best explains the answers which follow-through has left wrong."""
    charged = [answer for answer in work.answers.values() if _is_charged(answer)]
    unexplained = list(filter(_may_show_a_misreading, charged))
    findings: list[Finding] = []
    for start in unexplained[:_MOST_STARTS]:
        if start.question.kind.has_many_answers:
            findings += _findings_from_example(work, start, printed)
        else:
            findings += _findings_from_number(work, start, _worth_trying(work, start, charged, printed), printed)
        if any(finding.is_convincing for finding in findings):
            break
        charged.remove(start)
        if len(charged) < 2:
            break
    return min(findings, key=lambda finding: (not finding.is_convincing, -finding.parts, finding.chance), default=None)


def _is_charged(answer: Answer) -> bool:
    return bool(answer.having(Verdict.WRONG)) and answer.given and not answer.unpaid


def _may_show_a_misreading(answer: Answer) -> bool:
    if has_conditions_on_givens(answer.question):
        return not answer.question.kind.is_trivial(answer.reading.value)
    return answer.entry_kind.numeric and not answer.is_explained


def _worth_trying(work: Work, start: Answer, charged: list[Answer], printed: PrintedGivens) -> Iterator[Misreading]:
    """Those that could change this answer and, where several are wrong, another. That spares most of the work.

    A known mistake may look like the misreading of one or two numbers, as swapped costs do, but not of a table.
    """
    givens = work.givens_behind(start.question.name)
    in_others = set(givens) if _is_behind_all(work, start, charged) else set()
    for answer in charged:
        if answer is not start:
            reads = work.givens_behind(answer.question.name)
            is_known_mistake = answer.is_explained and answer.entry_kind.numeric and not _belies(work, start, answer)
            in_others.update(filter(printed.is_short, reads) if is_known_mistake else reads)
    yield from printed.misreadings(givens & in_others)
    yield from printed.swaps(givens, in_others)


def _belies(work: Work, start: Answer, answer: Answer) -> bool:
    """Whether the mistake that an answer fits would be made in `start` too, which it does not explain."""
    exercise = work.variant.exercise
    declared = [mistake for mistake in answer.mistakes if mistake in exercise.mistakes]
    return any(exercise.is_mistaken_in(start.question.name, mistake) for mistake in declared)


def _is_behind_all(work: Work, start: Answer, charged: list[Answer]) -> bool:
    """Whether any other wrong answers are worked from this one, perhaps with more digits than were typed."""
    return all(answer is start or start in work.sources(answer.question.name) for answer in charged)


def _findings_from_number(
    work: Work, start: Answer, misreadings: Iterable[Misreading], printed: PrintedGivens
) -> Iterator[Finding]:
    """Each misreading that fits this answer, weighed against all the answers."""
    place, entry = next((place, entry) for place, entry in enumerate(start.entries) if entry.verdict == Verdict.WRONG)
    typed = as_float(entry.typed) if entry.given else None
    if not typed:
        return
    earlier = _earlier_answers(work, start)[-1]
    reach = _WITHIN_REACH + float(work.tolerance)
    fitting = []
    rivals = set()  # the values of this size that misreadings give: the more there are, the less a fit proves
    for misreading in misreadings:
        as_read = printed.as_read(misreading)
        values = start.entry_by_entry(worked_out(as_read, start.question.name, earlier))
        ratio = (as_float(values[place]) or 0) / typed if values else 0
        if 1 / 2 < ratio < 2:
            rivals.add(ratio)
        if abs(ratio - 1) < reach:
            fitting.append((misreading, as_read))
    rivals.discard((as_float(entry.key) or 0) / typed)

    for misreading, as_read in fitting:
        if any(fitted is entry for fitted, _ in _best_fits(work, as_read, start)):
            yield from _weighed(work, misreading, as_read, rivals=len(rivals))


def _findings_from_example(work: Work, example: Answer, printed: PrintedGivens) -> Iterator[Finding]:
    """Each misreading for which the example is right.

    One that meets an equality speaks for itself, unless a known mistake gives the example too. An inequality is met
    by many, so later answers must bear it out.
    """

    def is_right_for(misreading: Misreading) -> bool:
        key = getattr(printed.as_read(misreading), example.question.name)
        return bool(key.admits(example.reading.value))

    givens = work.givens_behind(example.question.name)
    fitting = list(filter(is_right_for, [*printed.misreadings(givens), *printed.swaps(givens, givens)]))
    for misreading in fitting:
        beside = (misreading.nudged(+1), misreading.nudged(-1))
        if example.mistakes or misreading.may_be_of_a_code or any(map(is_right_for, beside)):
            yield from _weighed(work, misreading, printed.as_read(misreading), rivals=len(fitting))
        else:
            yield Finding(misreading=misreading, parts=1, chance=_FOR_ONE_PART, is_convincing=True)


def _weighed(work: Work, misreading: Misreading, as_read: Exercise, rivals: int) -> Iterator[Finding]:
    """The finding, if the misreading explains more wrong answers than it leaves."""
    chances, left_wrong, contradicted = _agreement(work, as_read, misreading.givens)
    if len(chances) > left_wrong:
        against = left_wrong + contradicted
        chance = max(rivals, 1) * prod(chances) * _PER_PART_AGAINST**against
        is_convincing = chance <= _most_left_to_chance(work, len(chances), against)
        yield Finding(misreading=misreading, parts=len(chances), chance=chance, is_convincing=is_convincing)


def _most_left_to_chance(work: Work, parts: int, against: int) -> float:
    if parts == 1:
        return _FOR_ONE_PART
    answers = [answer for answer in work.answers.values() if answer.entry_kind.numeric]
    right = [chance_of_value(it.entry_kind, entry.key) for it in answers for entry in it.having(Verdict.RIGHT)]
    is_otherwise_right = not against and prod(right) <= _FOR_SEVERAL_PARTS
    return _AMONG_RIGHT_ANSWERS if is_otherwise_right else _FOR_SEVERAL_PARTS


def _agreement(work: Work, as_read: Exercise, givens: set[str]) -> _Agreement:
    chances = []
    left_wrong = contradicted = 0
    counted: set[Any] = set()  # a number that is typed twice agrees only once
    for answer in filter(_is_evidence, work.answers.values()):
        wrong = answer.having(Verdict.WRONG)
        reads_it = not givens.isdisjoint(work.givens_behind(answer.question.name))
        fits = _best_fits(work, as_read, answer) if reads_it or wrong else []
        explained = [(entry, value) for entry, value in fits if entry.verdict == Verdict.WRONG]
        is_whole = len(explained) == len(wrong) and all(answer.entry_kind.in_range(value) for _, value in explained)
        if wrong and is_whole:
            # A part that does not read the given only adds digits to an earlier answer.
            chances.append(_chance_of_new_numbers(answer, explained, counted) if reads_it else 1.0)
        credited = [entry for entry in answer.entries if entry.verdict in CREDITED]
        if not is_whole and not answer.is_explained:
            left_wrong += 1
        elif reads_it and len(fits) - len(explained) < len(credited):
            contradicted += 1
    return _Agreement(chances=chances, left_wrong=left_wrong, contradicted=contradicted)


def _is_evidence(answer: Answer) -> bool:
    return bool(answer.given) and not answer.unpaid and answer.question.kind.marked_by == "key"


def _chance_of_new_numbers(answer: Answer, explained: list[tuple[Entry, Any]], counted: set[Any]) -> float:
    """That these entries fit by chance, less those in `counted`, to which they are added."""
    chances = {entry.typed: chance_of_fit(answer.entry_kind, entry, value) for entry, value in explained}
    new = [chance for typed, chance in chances.items() if typed not in counted]
    counted.update(chances)
    return prod(new)


def _best_fits(work: Work, as_read: Exercise, answer: Answer) -> list[tuple[Entry, Any]]:
    """The entries that are right for the exercise as it was read, each with its value there."""
    rounded = holds_roundings(work.sources(answer.question.name))
    best: list[tuple[Entry, Any]] = []
    for earlier in _earlier_answers(work, answer):
        values = answer.entry_by_entry(worked_out(as_read, answer.question.name, earlier))
        if values is None:
            continue
        pairs = zip(answer.entries, values, strict=True)
        fits = [(entry, value) for entry, value in pairs if matches(work, answer, entry, value, recomputed=rounded)]
        best = max(best, fits, key=len)
    return best


def _earlier_answers(work: Work, answer: Answer) -> list[dict[str, Any]]:
    """What a part may have been worked from: the givens alone, or the student's own earlier slips."""
    sources = work.sources(answer.question.name)
    slips = [source for source in sources if source.slipped]
    return [{}, as_typed(sources)] if slips and can_follow(slips) else [{}]
