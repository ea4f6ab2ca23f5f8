"""Naming the known bugs that a failing function behaves as: one, or two at once."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any

from bayesdrill.coding.outcomes import passes
from bayesdrill.coding.patterns import AnyOf, Raises, fits, instance
from bayesdrill.coding.program import Bug, Program
from bayesdrill.coding.sandbox.jobs import Outcome
from bayesdrill.coding.values import Case


class Symptoms:
    """What a function gave for its cases, set against what each known bug would give. Cases go by their places."""

    def __init__(self, program: Program, cases: Sequence[Case], outcomes: Sequence[Outcome], failed: set[int]) -> None:
        self._program = program
        self._cases = cases
        self._outcomes = outcomes
        self._failed = failed
        self._failed_first = sorted(range(len(cases)), key=lambda place: place not in failed)
        self._answer = cache(self._answer_of)
        self._bites = cache(self._gives_a_wrong_answer)

    def named(self, bugs: Sequence[Bug]) -> tuple[str, ...]:
        explains = {}
        for bug in bugs:
            if explained := self._failures_explained(bug):
                explains[bug.name] = explained
        if explain_all := [name for name, explained in explains.items() if explained == self._failed]:
            return tuple(explain_all)
        return self._in_every_pair_that_fits(bugs) or self._explaining_some(explains)

    def _answer_of(self, bug: Bug, place: int) -> Any:
        return self._program.answer_of(bug, self._cases[place].arguments)

    def _gives_a_wrong_answer(self, bug: Bug, place: int) -> bool:
        wrong = self._answer(bug, place)
        return wrong is not None and not fits(self._cases[place].expected, instance(wrong))

    def _failures_explained(self, bug: Bug) -> set[int]:
        """The failed cases on which a bug behaves as the function did; none if any case shows that they differ."""
        explained = set()
        for place in self._failed_first:
            wrong = self._answer(bug, place)
            if wrong is None:
                continue
            if _behaves_as(wrong, self._outcomes[place]):
                explained.add(place)
            elif place in self._failed or self._bites(bug, place):
                return set()
        return explained & self._failed

    def _explaining_some(self, explains: dict[str, set[int]]) -> tuple[str, ...]:
        unexplained = self._failed.difference(*explains.values())
        if all(isinstance(self._cases[place].expected, Raises) for place in unexplained):
            return tuple(explains)  # together they explain all but a missing check of the arguments
        # One match may be chance, as with a label. Several are not.
        return tuple(name for name, explained in explains.items() if len(explained) > 1)

    def _in_every_pair_that_fits(self, bugs: Sequence[Bug]) -> tuple[str, ...]:
        pairs = [pair for pair in combinations(bugs, 2) if self._fits_both(pair)]
        return tuple(bug.name for bug in bugs if pairs and all(bug in pair for pair in pairs))

    def _fits_both(self, pair: tuple[Bug, Bug]) -> bool:
        """Whether each of the two shows in some case, no case speaks against them, and most failures are theirs."""
        seen: set[Bug] = set()
        unexplained = 0
        for place in self._failed_first:
            biting = [bug for bug in pair if self._bites(bug, place)]
            if place not in self._failed:
                if any(not _behaves_as(self._answer(bug, place), self._outcomes[place]) for bug in biting):
                    return False
            elif showing := self._showing(biting, place):
                seen.update(showing)
            elif len(biting) == len(pair) or isinstance(self._cases[place].expected, Raises):
                unexplained += 1  # nothing tells what the two give here
            else:
                return False
        return len(seen) == len(pair) and 2 * unexplained < len(self._failed)

    def _showing(self, biting: list[Bug], place: int) -> list[Bug]:
        """Those of the bugs, of which there are at most two, that show in what the function gave."""
        outcome = self._outcomes[place]
        right = self._cases[place].expected
        answers = [self._answer(bug, place) for bug in biting]
        alone = [bug for bug, wrong in zip(biting, answers, strict=True) if _behaves_as(wrong, outcome)]
        if alone:
            return alone
        if outcome.fault:
            return []
        if isinstance(right, Raises) and len(biting) == 1 and not isinstance(answers[0], Raises):
            return biting  # a missing check, where the other bug decides the value that comes instead
        if len(biting) == 2 and fits(_combined(right, *answers), outcome.value):
            return biting
        return []


def _combined(right: Any, first: Any, second: Any) -> Any:
    """What two bugs may give together: each spoils its own piece of the result, or both shift or scale a number."""
    if fits(right, instance(first)):
        return second
    if fits(right, instance(second)):
        return first
    answers = (right, first, second)
    if all(isinstance(each, list) and len(each) == len(right) for each in answers):
        return list(map(_combined, *answers))
    if all(isinstance(each, dict) and each.keys() == right.keys() for each in answers):
        return {key: _combined(right[key], first[key], second[key]) for key in right}
    if all(isinstance(each, float) for each in answers) and right:
        return AnyOf([first + second - right, first * second / right])
    return AnyOf([])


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
