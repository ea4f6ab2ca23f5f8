"""Comparing what a function gave with what it should have given, and naming the bug."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from bayesdrill.answers import Verdict
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.messages import cause, comparison, fenced, place_text
from bayesdrill.coding.patterns import AnyOf, Raises, fits, instance
from bayesdrill.coding.program import Program
from bayesdrill.coding.sandbox.jobs import Outcome
from bayesdrill.coding.values import Case, call_source
from bayesdrill.marking.marker import Mark

UNWRITTEN = Phrase("This function was not written.", "Esta função não foi escrita.")
_UNFINISHED = Phrase("It reaches code that was not written.", "A função chega a um trecho que não foi escrito.")
_PASSED = Phrase("Passed {passed} of {count} hidden cases.", "Passou em {passed} de {count} casos ocultos.")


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
    faults = (outcome.fault for outcome in outcomes)
    return all(fault and (fault.kind == "missing" or "NotImplementedError" in fault.classes) for fault in faults)


def unwritten(outcome: Outcome, lang: Lang) -> str:
    """The line tells whether it is this function that is missing, or one that it calls."""
    place = outcome.fault and outcome.fault.place
    return f"{_UNFINISHED(lang)} {place_text(place, lang)}" if place else cause(outcome, lang)


def judge_function(program: Program, name: str, cases: Sequence[Case], outcomes: Sequence[Outcome], lang: Lang) -> Mark:
    if is_unwritten(outcomes):
        return Mark(Verdict.BLANK, Fraction(0), message=unwritten(outcomes[0], lang))
    failed = failures(cases, outcomes)
    tally = _PASSED(lang, passed=len(cases) - len(failed), count=len(cases))
    if not failed:
        return Mark(Verdict.RIGHT, Fraction(1), message=tally)
    # A fault that ends the process stands for the calls after it too, which were never made.
    ended = [place for place in failed if (fault := outcomes[place].fault) and fault.kind != "raised"][:1]
    shown = ended[0] if ended else min(failed, key=lambda place: _awkwardness(name, cases[place]))
    return Mark(
        Verdict.WRONG,
        Fraction(0),
        message=f"{tally} {cause(outcomes[shown], lang)}".strip(),
        mistakes=() if ended else _bugs(program, name, cases, outcomes, set(failed)),
        detail=fenced(comparison(name, cases[shown], outcomes[shown], lang)),
    )


def _awkwardness(name: str, case: Case) -> tuple[bool, int]:
    return isinstance(case.expected, Raises), len(call_source(name, case.arguments))


def _bugs(
    program: Program, name: str, cases: Sequence[Case], outcomes: Sequence[Outcome], failed: set[int]
) -> tuple[str, ...]:
    """The bugs that behave as the function did. Each must agree with it on every case on which it has a say."""
    explains: dict[str, set[int]] = {}
    for bug in program.bugs(name):
        explained = set()
        for place in sorted(range(len(cases)), key=lambda place: place not in failed):
            wrong = program.answer_of(bug, cases[place].arguments)
            if wrong is None:
                continue
            if _behaves_as(wrong, outcomes[place]):
                explained |= {place} & failed
            elif place in failed or not fits(cases[place].expected, instance(wrong)):
                break
        else:
            if explained:
                explains[bug.name] = explained
    if whole := [bug for bug, explained in explains.items() if explained == failed]:
        return tuple(whole)
    unchecked = {place for place in failed if isinstance(cases[place].expected, Raises)}
    rest_explained = failed.difference(*explains.values()) <= unchecked
    # One match may be chance, as with a label. Several are not.
    return tuple(bug for bug, explained in explains.items() if rest_explained or len(explained) > 1)


def _behaves_as(wrong: Any, outcome: Outcome) -> bool:
    if passes(wrong, outcome):
        return True
    # Where numpy gives nan or an infinity, plain Python raises an error.
    raised = set(outcome.fault.classes if outcome.fault else ())
    broke_down = bool(raised & {"ArithmeticError", "ValueError"}) or _holds_non_finite(outcome.value)
    return broke_down and (wrong == Raises("ZeroDivisionError") or _holds_non_finite(wrong))


def _holds_non_finite(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_holds_non_finite, value))
    return isinstance(value, float) and not math.isfinite(value)
