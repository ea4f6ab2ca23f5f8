"""Only fair variants are issued: sound work is accepted, and no known mistake is."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from bayesdrill.answers import Formula, Kind, ListOf
from bayesdrill.answers.numerals import as_float
from bayesdrill.authoring.drawing import Redraw, require
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.givens import Givens
from bayesdrill.authoring.steps import Misfit
from bayesdrill.basics.errors import UserError
from exactbayes import NoAnswer

G = TypeVar("G", bound=Givens)
MOST_DRAWS = 1000
ASKED_DIGITS = 3
FEWEST_DIGITS = 2
# Rounding to two digits moves a number by 5% at most, on the student's side and on ours.
_ROUNDING_REACH = 0.12
_NEGLIGIBLE = 1e-300  # floats lose their digits below this


def redrawing(draw: Callable[[], G], refusals: Counter[str] | None = None) -> G:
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


def require_fair(exercise: Exercise, tolerance: Fraction) -> None:
    """Raise `Redraw` unless every student who gets these givens can be marked fairly."""
    exercise.check()
    keys = exercise.keys()
    kinds = {name: exercise.parts[name].kind(exercise) for name in keys}
    worked: dict[str, Any] = {}
    for name, key in keys.items():
        kind, inputs = kinds[name], exercise.inputs(name)
        if not kind.in_range(key):
            raise Misfit(f"{name} is {key}, which is no valid {kind.name}", exercise.parts[name].function)
        accepted = [key]
        if inputs:
            roundings = [
                {other: worked[other] for other in inputs},
                {other: kinds[other].rounded(keys[other], ASKED_DIGITS) for other in inputs},
                {other: kinds[other].rounded(keys[other], FEWEST_DIGITS) for other in inputs},
            ]
            accepted += [
                exercise.recomputed(name, answers) if any(keys[other] != answers[other] for other in inputs) else key
                for answers in roundings
            ]
        stepwise = accepted[min(1, len(inputs))]
        require(stepwise is not None, f"{name} cannot be worked from rounded steps")
        worked[name] = kind.rounded(stepwise, ASKED_DIGITS)
        if is_quantity(kind):
            require(
                kind.accepts(worked[name], key, rounded=kind.name != "count", tolerance=tolerance),
                f"{name} is missed when each step is rounded to three digits",
            )
            _require_mistakes_fail(exercise, name, kind, set(accepted) - {None}, tolerance)
        elif isinstance(kind, Formula):
            for wrong, value in exercise.wrong_answers(name).items():
                require(not kind.same(value, key), f"the mistake {wrong} would be accepted")
        else:
            require(all(value == key for value in accepted), f"{name} changes when earlier steps are rounded")


def is_quantity(kind: Kind) -> bool:
    """Whether answers of this kind are numbers, alone or in a list."""
    return (kind.entry if isinstance(kind, ListOf) else kind).numeric


def _require_mistakes_fail(exercise: Exercise, name: str, kind: Kind, keys: set[Any], tolerance: Fraction) -> None:
    roughly = float(tolerance)
    for wrong, value in exercise.wrong_answers(name).items():
        for key in keys:
            if _plainly_differ(value, key, roughly):
                continue
            typings = (value, kind.rounded(value, ASKED_DIGITS), kind.rounded(value, FEWEST_DIGITS))
            require(
                not any(kind.accepts(typed, key, rounded=True, tolerance=tolerance) for typed in typings),
                f"the mistake {wrong} would be accepted",
            )


def _plainly_differ(value: Any, key: Any, tolerance: float) -> bool:
    """A quick look that spares most mistakes the exact test."""
    if isinstance(key, tuple):
        return len(value) != len(key) or any(_plainly_differ(a, b, tolerance) for a, b in zip(value, key, strict=True))
    near, exact = as_float(value), as_float(key)
    if near is None or exact is None:
        return False
    return abs(near - exact) > (_ROUNDING_REACH + tolerance) * abs(exact) + _NEGLIGIBLE
