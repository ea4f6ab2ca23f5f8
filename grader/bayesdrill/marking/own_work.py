"""Signs that a student worked from their own sheet. A classmate's answers agree with each other too."""

from math import prod

from bayesdrill.answers import Verdict
from bayesdrill.marking.chance import chance_of_value
from bayesdrill.marking.work import Answer, Entry, Work

_TELLING = 1 / 4  # a value that is commoner than this, such as 1/2 or "yes", may be anyone's


def shows_own_numbers(work: Work) -> bool:
    """Whether any answer to the exercise must have come from this student's givens."""
    return work.fits_a_misreading or any(_is_own(work, answer) for answer in work.answers.values())


def signs_in(work: Work) -> list[bool]:
    """For each answer that could show it, whether it comes from this student's givens."""
    return [_is_own(work, answer) for answer in work.answers.values() if _could_tell(work, answer)]


def _could_tell(work: Work, answer: Answer) -> bool:
    if not answer.given or answer.question.kind.marked_by != "key":
        return False
    if answer.question.kind.has_many_answers:
        return _has_conditions_of_its_own(work, answer)
    if not work.reads_data(answer.question.name):
        return False
    return prod(chance_of_value(answer.entry_kind, entry.key) for entry in answer.entries) < _TELLING


def _is_own(work: Work, answer: Answer) -> bool:
    if answer.question.kind.marked_by != "key" or answer.is_on_a_wrong_example:  # which may be a classmate's
        return False
    if answer.question.kind.has_many_answers:
        return _has_conditions_of_its_own(work, answer) and (answer.credited or answer.is_a_near_miss)
    sound = _sound_entries(work, answer)
    chance = prod(chance_of_value(answer.entry_kind, entry.meant) for entry in sound)
    return 2 * len(sound) >= len(answer.entries) and chance < _TELLING


def _has_conditions_of_its_own(work: Work, example: Answer) -> bool:
    """Whether they come from this sheet's givens. Those of a derivation are the same for all."""
    return bool(work.issued.exercise.data_read(example.question.name))


def _sound_entries(work: Work, answer: Answer) -> list[Entry]:
    """Those that the student's own givens account for, by the right method or by a known wrong one."""
    name = answer.question.name
    if work.reads_data(name):
        return [entry for entry in answer.entries if entry.meant is not None]
    rests_on_givens = answer.entry_kind.numeric and bool(work.variant.exercise.inputs(name))
    if not rests_on_givens:
        return []
    if any(source.slipped for source in work.sources(name)):
        return answer.having(Verdict.RIGHT)
    return [entry for entry in answer.entries if entry.meant is not None]
