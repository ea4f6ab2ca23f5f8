"""Keys that have moved since they were issued."""

from collections.abc import Iterator
from typing import NamedTuple

from bayesdrill.authoring.variant import FrozenVariant
from bayesdrill.course.sheet import Problem


class Drift(NamedTuple):
    """A key that today's code gives differently from the day it was issued."""

    student: str
    label: str
    exercise: str
    stored: str
    today: str


def drifts_in(student: str, problem: Problem, frozen: FrozenVariant) -> Iterator[Drift]:
    for asked, stored in zip(problem.variant.questions, frozen.questions, strict=True):
        kind = asked.kind
        if kind.dump(asked.key) == stored.key or kind.same(kind.load(stored.key), asked.key):
            continue
        issued = kind.load(stored.key)
        yield Drift(
            student=student,
            label=problem.label(asked),
            exercise=frozen.exercise,
            stored=kind.write(issued, "en") or issued,
            today=kind.write(asked.key, "en") or asked.key,
        )
