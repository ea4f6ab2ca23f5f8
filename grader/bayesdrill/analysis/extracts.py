"""What the class's analysis needs of one student's result: plain numbers, which are quick to read again."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from bayesdrill.answers import Verdict
from bayesdrill.answers.numerals import as_float
from bayesdrill.authoring.variant import FrozenVariant
from bayesdrill.course.results import ExerciseResult, PartResult, StudentResult
from bayesdrill.course.sheet import FrozenSheet

Place = tuple[str, str, int]  # the exercise's id, the part's name and the entry's place in a list
Numbers = dict[Place, float]


class Pattern(NamedTuple):
    """What wrong answers have in common: their text, or a relation to each student's own key."""

    relation: str  # "text", "complement", "reciprocal", "near" or "multiple"
    detail: str = ""


class MarkedPart(msgspec.Struct, frozen=True, kw_only=True, array_like=True):
    number: int
    exercise: str
    name: str
    label: str
    credit: float
    rest: float  # the student's points on the other exercises
    verdict: Verdict
    mistakes: tuple[str, ...]
    patterns: tuple[Pattern, ...] | None  # of a wrong answer that has no name
    waits: bool = False  # then it has no credit yet


class Paper(msgspec.Struct, frozen=True, kw_only=True):
    student: str
    keys: Sequence[Numbers]  # by exercise
    wrong: Sequence[Numbers]  # the numbers that they typed which miss those
    share: float | None = None  # their score over the maximum, if that is final
    parts: tuple[MarkedPart, ...] = ()

    @property
    def could_show_copying(self) -> bool:
        """A signal takes two wrong numbers in each of two exercises."""
        return sum(len(wrong) > 1 for wrong in self.wrong) > 1


def with_shared_names(paper: Paper) -> Paper:
    """The same in a third of the memory. As it is read from a run, each paper has its own copy of every name."""

    def placed(numbers: Numbers) -> Numbers:
        return {_first_of(place): number for place, number in numbers.items()}

    parts = tuple(
        replace(part, exercise=_first_of(part.exercise), name=_first_of(part.name), label=_first_of(part.label))
        for part in paper.parts
    )
    return replace(paper, keys=list(map(placed, paper.keys)), wrong=list(map(placed, paper.wrong)), parts=parts)


@lru_cache(maxsize=4096)
def _first_of(name: Hashable) -> Any:
    """The first equal name that came this way."""
    return name


def paper_of(result: StudentResult, sheet: FrozenSheet) -> Paper:
    keys = [keys_of(variant) for variant in sheet]
    wrong = [_wrong_numbers(exercise) for exercise in result.exercises]
    if result.score is None or not result.used:
        return Paper(student=result.student, keys=keys, wrong=wrong)
    share = float(result.score / (result.max_score or 1)) if result.status == "graded" else None
    return Paper(student=result.student, keys=keys, wrong=wrong, share=share, parts=tuple(_parts(result, keys)))


def keys_of(variant: FrozenVariant) -> Numbers:
    numbers: Numbers = {}
    for asked in variant.questions:
        if asked.kind.is_quantity:
            entries = asked.kind.spread(asked.kind.load(asked.key))
            numbers |= _placed(variant.exercise, asked.name, map(as_float, entries))
    return numbers


def _wrong_numbers(exercise: ExerciseResult) -> Numbers:
    numbers: Numbers = {}
    for part in exercise.parts:
        numbers |= _placed(exercise.exercise, part.name, part.mark.missed)
    return numbers


def _placed(exercise: str, part: str, numbers: Iterable[float | None]) -> Numbers:
    return {(exercise, part, place): number for place, number in enumerate(numbers) if number is not None}


def _parts(result: StudentResult, keys: Sequence[Numbers]) -> Iterator[MarkedPart]:
    points = [float(exercise.points) for exercise in result.exercises]
    for exercise, own, own_keys in zip(result.exercises, points, keys, strict=True):
        for part in exercise.parts:
            if not part.max_points or part.is_given:
                continue
            # Parts of one exercise hang together, so a lone exercise is the only one measured against itself.
            left_out = own if len(points) > 1 else float(part.points)
            yield MarkedPart(
                number=exercise.number,
                exercise=exercise.exercise,
                name=part.name,
                label=part.label,
                credit=max(float(part.mark.credit), 0),
                rest=sum(points) - left_out,
                verdict=part.mark.verdict,
                mistakes=part.mark.mistakes,
                patterns=_patterns(part, own_keys.get((exercise.exercise, part.name, 0))),
                waits=part.waits,
            )


def _patterns(part: PartResult, key: float | None) -> tuple[Pattern, ...] | None:
    """Students have different numbers, so a shared error shows more often as a relation than as the same text."""
    mark = part.mark
    if mark.verdict != Verdict.WRONG or mark.mistakes or not mark.read_as:
        return None
    if not mark.missed:
        return ()
    typed = mark.missed[0]
    if len(mark.missed) > 1 or not typed or not key:
        return (Pattern("text", mark.read_as),)
    return Pattern("text", mark.read_as), _relation(typed, key)


def _relation(typed: float, key: float) -> Pattern:
    if abs(typed + key - 1) < 0.005:
        return Pattern("complement")
    if abs(typed * key - 1) < 0.01:
        return Pattern("reciprocal")
    if abs(typed / key - 1) < 0.05:
        return Pattern("near")
    return Pattern("multiple", f"{typed / key:.2g}")
