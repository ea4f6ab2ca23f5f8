"""Only fair variants are issued: sound work is accepted, and no known mistake is."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from bayesdrill.answers import Kind
from bayesdrill.answers.numerals import as_float
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS
from bayesdrill.authoring.drawing import Redraw, require
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.givens import Givens
from bayesdrill.authoring.steps import Misfit
from bayesdrill.basics.errors import UserError
from exactbayes import NoAnswer

G = TypeVar("G", bound=Givens)
MOST_DRAWS = 1000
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
    # The earlier answers of three students: one rounds each step and works on from it, two round each true key.
    stepwise: dict[str, Any] = {}
    careful: dict[str, Any] = {}
    hasty: dict[str, Any] = {}
    for name, key in keys.items():
        kind, inputs = exercise.parts[name].kind(exercise), exercise.inputs(name)
        if not kind.in_range(key):
            raise Misfit(f"{name} is {key}, which is no valid {kind.name}", exercise.parts[name].function)
        reached = {tuple(keys[other] for other in inputs): key}
        histories = [tuple(earlier[other] for other in inputs) for earlier in (stepwise, careful, hasty)]
        for history in histories:
            if history not in reached:
                reached[history] = exercise.recomputed(name, dict(zip(inputs, history, strict=True)))
        worked = reached[histories[0]]
        require(worked is not None, f"{name} cannot be worked from rounded steps")
        careful[name], hasty[name] = kind.rounded(key, ASKED_DIGITS), kind.rounded(key, FEWEST_DIGITS)
        stepwise[name] = careful[name] if worked is key else kind.rounded(worked, ASKED_DIGITS)
        if kind.is_quantity:
            require(
                worked is key or kind.accepts(stepwise[name], key, rounded=not kind.whole, tolerance=tolerance),
                f"{name} is missed when each step is rounded to three digits",
            )
            _require_mistakes_fail(exercise, name, kind, [it for it in reached.values() if it is not None], tolerance)
        elif kind.symbolic:
            for wrong, value in exercise.wrong_answers(name).items():
                require(not kind.same(value, key), f"the mistake {wrong} would be accepted")
        else:
            require(all(value == key for value in reached.values()), f"{name} changes when earlier steps are rounded")


def _require_mistakes_fail(exercise: Exercise, name: str, kind: Kind, keys: list[Any], tolerance: Fraction) -> None:
    reach, targets = _ROUNDING_REACH + float(tolerance), [(key, _roughly(key)) for key in keys]
    for wrong, value in exercise.wrong_answers(name).items():
        near = _roughly(value)
        if close := [key for key, target in targets if not _plainly_differ(near, target, reach)]:
            typings = (value, kind.rounded(value, ASKED_DIGITS), kind.rounded(value, FEWEST_DIGITS))
            require(
                not any(
                    kind.accepts(typed, key, rounded=True, tolerance=tolerance) for key in close for typed in typings
                ),
                f"the mistake {wrong} would be accepted",
            )


def _roughly(value: Any) -> list[float | None]:
    return list(map(as_float, value)) if isinstance(value, tuple) else [as_float(value)]


def _plainly_differ(value: list[float | None], key: list[float | None], reach: float) -> bool:
    """A quick look that spares most mistakes the exact test."""
    return len(value) != len(key) or any(
        a is not None and b is not None and abs(a - b) > reach * abs(b) + _NEGLIGIBLE
        for a, b in zip(value, key, strict=True)
    )
