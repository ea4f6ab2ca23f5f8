"""Only fair variants are issued: sound work is accepted, and no known mistake is."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, TypeVar

from bayesdrill.answers import Kind
from bayesdrill.answers.numerals import as_float
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS
from bayesdrill.authoring.drawing import Redraw
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.steps import Misfit
from bayesdrill.basics.errors import UserError
from exactbayes import NoAnswer

T = TypeVar("T")
MOST_DRAWS = 1000
# Rounding to two digits moves a number by 5% at most, on the student's side and on ours.
_ROUNDING_REACH = 0.12
_NEGLIGIBLE = 1e-300  # floats lose their digits below this


def redrawing(draw: Callable[[], T], refusals: Counter[str] | None = None) -> T:
    """Call `draw` until it is not refused, counting the reasons in `refusals`."""
    reasons: Counter[str] = Counter()
    for _ in range(MOST_DRAWS):
        try:
            drawn = draw()
        except (Redraw, NoAnswer) as refusal:
            reasons[str(refusal)] += 1
        else:
            if refusals is not None:
                refusals.update(reasons)
            return drawn
    reason, count = reasons.most_common(1)[0]
    raise UserError(f"no fair variant in {MOST_DRAWS} draws; {count} were refused because {reason}")


def require_fair(exercise: Exercise, tolerance: Fraction, waived: Collection[str] = ()) -> None:
    """Raise `Redraw` unless every student who gets these givens can be marked fairly, but for what is `waived`."""
    for objection in objections(exercise, tolerance):
        if objection not in waived:
            raise Redraw(objection)


def objections(exercise: Exercise, tolerance: Fraction) -> Iterator[str]:
    """Each way in which these givens are unfair. Givens that leave a part with no key, as a tie does, raise instead."""
    try:
        exercise.check()
    except Redraw as refusal:
        yield str(refusal)
    students = _RoundingStudents(exercise)
    for name, key in exercise.keys().items():
        kind = exercise.parts[name].kind(exercise)
        if not kind.in_range(key):
            raise Misfit(f"{name} is {key}, which is no valid {kind.name}", exercise.parts[name].function)
        reached = students.work_out(name, kind, key)
        if reached.stepwise is None:
            yield f"{name} cannot be worked from rounded steps"
        elif kind.is_quantity:
            if reached.stepwise is not key:
                typed = kind.rounded(reached.stepwise, ASKED_DIGITS)
                if not kind.accepts(typed, key, rounded=not kind.whole, tolerance=tolerance):
                    yield f"{name} is missed when each step is rounded to three digits"
            for mistake, value in exercise.wrong_answers(name, that_must_show=True).items():
                if would_be_accepted(value, kind, reached.by_anyone, tolerance):
                    yield f"the mistake {mistake} would be accepted"
        elif kind.symbolic:
            for mistake, value in exercise.wrong_answers(name, that_must_show=True).items():
                if kind.same(value, key):
                    yield f"the mistake {mistake} would be accepted"
        elif any(value != key for value in reached.by_anyone):
            yield f"{name} changes when earlier steps are rounded"


class _Reached(NamedTuple):
    """What sound work gives for a part. Rounded answers may lead nowhere, which is None."""

    stepwise: Any  # by rounding each step to the digits that the sheet asks for
    by_anyone: list[Any]  # by any of the students, or from the exact keys


class _RoundingStudents:
    """Three students who work soundly through the parts, each from their own rounded earlier answers.

    One rounds each step to the digits that the sheet asks for, and works on from that. The other two round each true
    key: to those digits, and to the fewest that are accepted.
    """

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._earlier: dict[str, _Answered] = {}

    def work_out(self, name: str, kind: Kind, key: Any) -> _Reached:
        """What they get for the next part."""
        inputs = self._exercise.inputs(name)
        reached = self._from_inputs(name, inputs, key) if inputs else _Reached(stepwise=key, by_anyone=[key])
        stepwise = key if reached.stepwise is None else reached.stepwise
        self._earlier[name] = _Answered(kind=kind, key=key, stepwise=stepwise)
        return reached

    def _from_inputs(self, name: str, inputs: list[str], key: Any) -> _Reached:
        typings = [self._earlier[other].typings for other in inputs]
        exact, stepwise, careful, hasty = zip(*typings, strict=True)  # each holds one value for each input
        # Rounding often changes nothing, and then nothing is worked out twice.
        results = {exact: key}
        for values in (stepwise, careful, hasty):
            if values not in results:
                results[values] = self._exercise.recomputed(name, dict(zip(inputs, values, strict=True)))
        return _Reached(stepwise=results[stepwise], by_anyone=list(results.values()))


@dataclass
class _Answered:
    """An earlier part. It is rounded only if a later one reads it."""

    kind: Kind
    key: Any
    stepwise: Any

    @cached_property
    def typings(self) -> tuple[Any, Any, Any, Any]:
        """The key, and then each of the three students' answers."""
        careful = self.kind.rounded(self.key, ASKED_DIGITS)
        stepwise = careful if self.stepwise is self.key else self.kind.rounded(self.stepwise, ASKED_DIGITS)
        return self.key, stepwise, careful, self.kind.rounded(self.key, FEWEST_DIGITS)


def would_be_accepted(value: Any, kind: Kind, keys: list[Any], tolerance: Fraction) -> bool:
    """Whether a mistake's numbers pass for any of the keys, typed exactly or rounded."""
    reach = _ROUNDING_REACH + float(tolerance)
    rough_value = _roughly(value)
    close_keys = [key for key in keys if key is not None and not _plainly_differ(rough_value, _roughly(key), reach)]
    if not close_keys:
        return False
    typings = {value, kind.rounded(value, ASKED_DIGITS), kind.rounded(value, FEWEST_DIGITS)}
    pairs = product(close_keys, typings)
    return any(kind.accepts(typed, key, rounded=True, tolerance=tolerance) for key, typed in pairs)


def _roughly(value: Any) -> list[float | None]:
    return list(map(as_float, value)) if isinstance(value, tuple) else [as_float(value)]


def _plainly_differ(value: list[float | None], key: list[float | None], reach: float) -> bool:
    """A quick look that spares most mistakes the exact test."""
    if len(value) != len(key):
        return True
    for entry, key_entry in zip(value, key, strict=True):
        if entry is None or key_entry is None:
            continue
        if abs(entry - key_entry) > reach * abs(key_entry) + _NEGLIGIBLE:
            return True
    return False
