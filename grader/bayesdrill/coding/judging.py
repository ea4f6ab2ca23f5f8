"""A function's mark, from what it gave for its hidden cases."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from bayesdrill.answers import Verdict
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.bugs import Symptoms
from bayesdrill.coding.discretion import discreet_outcome
from bayesdrill.coding.groups import MAIN_JOB, PlacedGroup, credit_for, fails_main_job
from bayesdrill.coding.messages import cause, comparison, fenced, unwritten
from bayesdrill.coding.outcomes import failures, is_unwritten
from bayesdrill.coding.patterns import Raises
from bayesdrill.coding.program import Program
from bayesdrill.coding.sandbox.jobs import Outcome
from bayesdrill.coding.showing import call_source
from bayesdrill.coding.values import Case
from bayesdrill.coding.wrong_types import wrong_type
from bayesdrill.marking.marker import Mark

_PASSED = Phrase("Passed {passed} of {count} hidden cases.", "Passou em {passed} de {count} casos ocultos.")
_NO_MAIN_JOB = Phrase(
    "It fails at its main job, without which no group earns points.",
    "A função falha na tarefa principal, sem a qual nenhum grupo pontua.",
)
_GROUPS = Phrase("Earned: {earned}. Lost: {lost}.", "Pontuou em: {earned}. Não pontuou em: {lost}.")


def judge_function(
    program: Program,
    name: str,
    cases: Sequence[Case],
    outcomes: Sequence[Outcome],
    lang: Lang,
    groups: Sequence[PlacedGroup] = (),
    own_words: Collection[str] = (),
) -> Mark:
    """Without `groups` it is all or nothing. `own_words` are those of the student's files."""
    if is_unwritten(outcomes):
        message = unwritten(discreet_outcome(outcomes[0], own_words), lang)
        return Mark(verdict=Verdict.BLANK, credit=Fraction(0), message=message)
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
        shown = min(failed, key=lambda place: _awkwardness(name, cases[place], groups, place))
        bugs = Symptoms(program, cases, outcomes, set(failed)).named(program.bugs(name))
    why = wrong_type(cases, outcomes, lang) or cause(name, discreet_outcome(outcomes[shown], own_words), lang)
    return Mark(
        verdict=Verdict.WRONG,
        credit=credit_for(groups, failed),
        message=" ".join(filter(None, [tally, groups_text(groups, failed, lang), why])),
        mistakes=bugs,
        detail=fenced(comparison(name, cases[shown], outcomes[shown], lang)),
    )


def groups_text(groups: Sequence[PlacedGroup], failed: Sequence[int], lang: Lang) -> str:
    """Which groups a function that failed some cases has earned."""
    if not groups:
        return ""
    if fails_main_job(groups, failed):
        return _NO_MAIN_JOB(lang)
    earned = [placed.group.name(lang) for placed in groups if placed.passes(failed)]
    lost = [placed.group.name(lang) for placed in groups if not placed.passes(failed)]
    return _GROUPS(lang, earned=", ".join([MAIN_JOB(lang), *earned]), lost=", ".join(lost))


def _ended_the_process(outcome: Outcome) -> bool:
    return outcome.fault is not None and outcome.fault.kind != "raised"


def _awkwardness(name: str, case: Case, groups: Sequence[PlacedGroup], place: int) -> tuple[bool, bool, int]:
    """The case to show is a short one of the main job, and rather one with a value than one that should raise."""
    is_in_a_group = not fails_main_job(groups, [place])
    return is_in_a_group, isinstance(case.expected, Raises), len(call_source(name, case.arguments))
