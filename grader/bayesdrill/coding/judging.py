"""Comparing what a function gave with what it should have given, and naming the bug."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from bayesdrill.answers import Verdict
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.messages import cause, comparison, fenced, place_text
from bayesdrill.coding.patterns import AnyOf, Raises, fits, instance
from bayesdrill.coding.program import Bug, Program
from bayesdrill.coding.sandbox.jobs import Outcome
from bayesdrill.coding.showing import call_source
from bayesdrill.coding.values import Case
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
    """Whether every call found the function missing, or ran into a stub."""
    return all(map(_met_unwritten_code, outcomes))


def unwritten(outcome: Outcome, lang: Lang) -> str:
    """The message for an unwritten function. Its line tells whether it is this one, or one that it calls."""
    if outcome.fault and outcome.fault.place:
        return f"{_UNFINISHED(lang)} {place_text(outcome.fault.place, lang)}"
    return cause(outcome, lang)


def judge_function(program: Program, name: str, cases: Sequence[Case], outcomes: Sequence[Outcome], lang: Lang) -> Mark:
    """A function's mark, from what it gave for its hidden cases."""
    if is_unwritten(outcomes):
        return Mark(verdict=Verdict.BLANK, credit=Fraction(0), message=unwritten(outcomes[0], lang))
    failed = failures(cases, outcomes)
    tally = _PASSED(lang, passed=len(cases) - len(failed), count=len(cases))
    if not failed:
        return Mark(verdict=Verdict.RIGHT, credit=Fraction(1), message=tally)
    ended = [place for place in failed if _ended_the_process(outcomes[place])]
    if ended:
        # That fault stands for the calls after it too, which were never made, so no bug can be told.
        shown = ended[0]
        bugs: tuple[str, ...] = ()
    else:
        shown = min(failed, key=lambda place: _awkwardness(name, cases[place]))
        bugs = _bugs(program, name, cases, outcomes, set(failed))
    return Mark(
        verdict=Verdict.WRONG,
        credit=Fraction(0),
        message=f"{tally} {cause(outcomes[shown], lang)}".strip(),
        mistakes=bugs,
        detail=fenced(comparison(name, cases[shown], outcomes[shown], lang)),
    )


def _met_unwritten_code(outcome: Outcome) -> bool:
    if outcome.fault is None:
        return False
    return outcome.fault.kind == "missing" or "NotImplementedError" in outcome.fault.classes


def _ended_the_process(outcome: Outcome) -> bool:
    return outcome.fault is not None and outcome.fault.kind != "raised"


def _awkwardness(name: str, case: Case) -> tuple[bool, int]:
    """The case to show is a short one, and rather one with a value than one that should raise."""
    return isinstance(case.expected, Raises), len(call_source(name, case.arguments))


def _bugs(
    program: Program, name: str, cases: Sequence[Case], outcomes: Sequence[Outcome], failed: set[int]
) -> tuple[str, ...]:
    """The names of the bugs that behave as the function did."""
    explains: dict[str, set[int]] = {}
    for bug in program.bugs(name):
        if explained := _failures_explained(program, bug, cases, outcomes, failed):
            explains[bug.name] = explained
    if explain_all := [bug for bug, explained in explains.items() if explained == failed]:
        return tuple(explain_all)
    unexplained = failed.difference(*explains.values())
    if all(isinstance(cases[place].expected, Raises) for place in unexplained):
        return tuple(explains)  # together they explain all but a missing check of the arguments
    # One match may be chance, as with a label. Several are not.
    return tuple(bug for bug, explained in explains.items() if len(explained) > 1)


def _failures_explained(
    program: Program, bug: Bug, cases: Sequence[Case], outcomes: Sequence[Outcome], failed: set[int]
) -> set[int]:
    """The failed cases on which a bug behaves as the function did; none if any case shows that they differ."""
    explained = set()
    failed_first = sorted(range(len(cases)), key=lambda place: place not in failed)
    for place in failed_first:
        wrong = program.answer_of(bug, cases[place].arguments)
        if wrong is None:
            continue
        if _behaves_as(wrong, outcomes[place]):
            explained.add(place)
        elif place in failed or not fits(cases[place].expected, instance(wrong)):
            return set()
    return explained & failed


def _behaves_as(wrong: Any, outcome: Outcome) -> bool:
    if passes(wrong, outcome):
        return True
    # Where numpy gives nan or an infinity, plain Python raises an error.
    raised = set(outcome.fault.classes if outcome.fault else ())
    function_broke_down = bool(raised & {"ArithmeticError", "ValueError"}) or _holds_non_finite(outcome.value)
    bug_breaks_down = wrong == Raises("ZeroDivisionError") or _holds_non_finite(wrong)
    return function_broke_down and bug_breaks_down


def _holds_non_finite(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_holds_non_finite, value))
    return isinstance(value, float) and not math.isfinite(value)
