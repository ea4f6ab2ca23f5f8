"""What `verify` checks of a programming exercise, with the real sandbox and the real comparison."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from bayesdrill.answers import Verdict
from bayesdrill.authoring.variant import Recipe, Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_text
from bayesdrill.basics.language import Lang
from bayesdrill.coding.examples import Examples
from bayesdrill.coding.handout import public_examples
from bayesdrill.coding.judging import judge_function
from bayesdrill.coding.patterns import Raises, instance
from bayesdrill.coding.program import Program
from bayesdrill.coding.sandbox.jobs import Fault, Outcome, SandboxError
from bayesdrill.coding.sandbox.machine import run_job
from bayesdrill.coding.sources import Sources
from bayesdrill.coding.trial import Trial
from bayesdrill.marking.marker import Mark


class TriedRecipe(Recipe):
    """Tries each variant of a program as it is drawn. The author's code runs even where it cannot be confined."""

    def __init__(self, recipe: Recipe) -> None:
        vars(self).update(vars(recipe))
        self.defects: dict[str, int] = {}  # with the first draw that showed each
        self._draws = 0

    def draw(self, rng: Random, lang: Lang, refusals: Counter[str] | None = None) -> Variant:
        variant = super().draw(rng, lang, refusals)
        with self.entry.blaming_author():
            for defect in _defects(variant, with_handout=self._draws < len(self.entry.languages)):
                self.defects.setdefault(defect, self._draws)
        self._draws += 1
        return variant


def _defects(variant: Variant, *, with_handout: bool) -> Iterator[str]:
    program = variant.exercise
    assert isinstance(program, Program)
    solution = {program.file: read_text(program.model_solution()).encode()}
    for name, mark in _marks(program, solution).items():
        if mark.verdict != Verdict.RIGHT:
            yield f"the model solution fails {name}: {mark.message}"
    yield from _bugs(program)
    if with_handout:
        yield from _handout(variant, program, solution)


def _marks(program: Program, files: dict[str, bytes]) -> dict[str, Mark]:
    trial = Trial(program, files, "en")
    try:
        return trial.marks(run_job(trial.job(unconfined=True)))
    except SandboxError as error:
        raise UserError(str(error)) from error


def _handout(variant: Variant, program: Program, solution: dict[str, bytes]) -> Iterator[str]:
    starter = {name: text.encode() for name, text in program.handout_files(variant.lang).items()}
    for name, mark in _marks(program, starter).items():
        if mark.verdict != Verdict.BLANK:
            yield f"the starter's {name} is marked {mark.verdict}: it should raise NotImplementedError"
    examples = Examples(public_examples(program, "en"))
    for name, checked in examples.run(Sources(solution), dict.fromkeys(examples.cases, program.file)).items():
        if not checked.passed:
            yield f"the model solution fails a public example of {name}"


def _bugs(program: Program) -> Iterator[str]:
    rng = Random(0)
    for name in program.functions():
        cases = program.hidden_cases(name)
        for bug in program.bugs(name):
            answers = [program.answer_of(bug, case.arguments) for case in cases]
            patterns = [case.expected if wrong is None else wrong for case, wrong in zip(cases, answers, strict=True)]
            mark = judge_function(program, name, cases, [_outcome(instance(each, rng)) for each in patterns], "en")
            if mark.verdict != Verdict.WRONG:
                yield f"the bug {bug.name} is marked {mark.verdict}"
            elif bug.name not in mark.mistakes:
                yield f"the bug {bug.name} is not named"


def _outcome(value: Any) -> Outcome:
    return Outcome(fault=Fault("raised", classes=(value.name,))) if isinstance(value, Raises) else Outcome(value)
