"""What `verify` checks of a programming exercise, with the real sandbox and the real comparison."""

from collections.abc import Iterator
from random import Random
from typing import Any

from bayesdrill.answers import Verdict
from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_text
from bayesdrill.basics.language import Lang
from bayesdrill.coding.examples import Examples
from bayesdrill.coding.groups import credit_for
from bayesdrill.coding.judging import judge_function
from bayesdrill.coding.outcomes import failures
from bayesdrill.coding.patterns import AnyOf, Raises, instance
from bayesdrill.coding.program import Bug, Program, public_examples
from bayesdrill.coding.sandbox.jobs import Fault, Outcome, SandboxError
from bayesdrill.coding.sandbox.machine import run_job
from bayesdrill.coding.sources import Sources
from bayesdrill.coding.trial import Trial
from bayesdrill.coding.values import Case
from bayesdrill.marking.marker import Mark


def program_defects(variant: Variant, *, with_handout: bool) -> Iterator[str]:
    """Nothing for any other kind of exercise. The author's code is run even where it cannot be confined."""
    program = variant.exercise
    if not isinstance(program, Program):
        return
    solution = {program.file: read_text(program.model_solution()).encode()}
    for name, mark in _marks(program, solution).items():
        if mark.verdict != Verdict.RIGHT:
            yield f"the model solution fails {name}: {mark.message}"
    yield from _bug_defects(program)
    yield from _constant_defects(program)
    if with_handout:
        yield from _handout_defects(program, variant.lang, solution)


def _marks(program: Program, files: dict[str, bytes]) -> dict[str, Mark]:
    trial = Trial(program, files, "en")
    try:
        return trial.marks(run_job(trial.job(unconfined=True)))
    except SandboxError as error:
        raise UserError(str(error)) from error


def _handout_defects(program: Program, lang: Lang, solution: dict[str, bytes]) -> Iterator[str]:
    starter = {name: text.encode() for name, text in program.handout_files(lang).items()}
    for name, mark in _marks(program, starter).items():
        if mark.verdict != Verdict.BLANK:
            yield f"the starter's {name} is marked {mark.verdict}: it should raise NotImplementedError"
    examples = Examples(public_examples(program, "en"))
    homes = dict.fromkeys(examples.functions, program.file)
    for name, checked in examples.run(Sources(solution), homes).items():
        if not checked.passed:
            yield f"the model solution fails a public example of {name}"


def _bug_defects(program: Program) -> Iterator[str]:
    rng = Random(0)
    for name in program.functions():
        cases = program.hidden_cases(name)
        for bug in program.bugs(name):
            outcomes = [_outcome_with(bug, program, case, rng) for case in cases]
            mark = judge_function(program, name, cases, outcomes, "en")
            if mark.verdict != Verdict.WRONG:
                yield f"the bug {bug.name} is marked {mark.verdict}"
            elif bug.name not in mark.mistakes:
                yield f"the bug {bug.name} is not named"


def _constant_defects(program: Program) -> Iterator[str]:
    """A constant that earns anything passes the first case, so the answers to that one are those to try."""
    rng = Random(0)
    for name in program.functions():
        cases = program.hidden_cases(name)
        groups = program.hidden_groups.get(name, ())
        first = cases[0].expected
        for answer in first.options if isinstance(first, AnyOf) else [first]:
            always = [_outcome_of(instance(answer, rng))] * len(cases)
            if credit_for(groups, failures(cases, always)):
                yield f"a constant earns points in {name}: its main job needs cases that no one answer passes"
                break


def _outcome_with(bug: Bug, program: Program, case: Case, rng: Random) -> Outcome:
    """What a function with this bug, and no other, would give."""
    wrong = program.answer_of(bug, case.arguments)
    return _outcome_of(instance(case.expected if wrong is None else wrong, rng))


def _outcome_of(value: Any) -> Outcome:
    if isinstance(value, Raises):
        return Outcome(fault=Fault(kind="raised", classes=(value.name,)))
    return Outcome(value=value)
