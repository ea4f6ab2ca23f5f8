"""Whether what a function gave for its cases passes."""

from collections.abc import Sequence
from typing import Any

from bayesdrill.coding.patterns import AnyOf, Raises, fits
from bayesdrill.coding.sandbox.jobs import Outcome
from bayesdrill.coding.values import Case


def passes(expected: Any, outcome: Outcome) -> bool:
    if isinstance(expected, AnyOf):
        return any(passes(option, outcome) for option in expected.options)
    if isinstance(expected, Raises):
        return outcome.fault is not None and expected.name in outcome.fault.classes
    return outcome.fault is None and fits(expected, outcome.value)


def failures(cases: Sequence[Case], outcomes: Sequence[Outcome]) -> list[int]:
    """The places of the cases that failed."""
    pairs = enumerate(zip(cases, outcomes, strict=True))
    return [place for place, (case, outcome) in pairs if not passes(case.expected, outcome)]


def is_unwritten(outcomes: Sequence[Outcome]) -> bool:
    """Whether every call found the function missing, or ran into a stub."""
    return all(map(_met_unwritten_code, outcomes))


def _met_unwritten_code(outcome: Outcome) -> bool:
    if outcome.fault is None:
        return False
    return outcome.fault.kind == "missing" or "NotImplementedError" in outcome.fault.classes
