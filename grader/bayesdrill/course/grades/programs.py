"""Marking a class's programs. Marks are kept under a hash of all that they depend on, so nothing runs twice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from bayesdrill.answers import Verdict
from bayesdrill.basics.parallel import Progress
from bayesdrill.course.assignment import letter
from bayesdrill.course.grades.case import Case, ProgramMarks
from bayesdrill.course.grades.classwork import DAMAGED, IssuedClass
from bayesdrill.course.grades.sandboxing import Sandboxing
from bayesdrill.course.sheet import Plan
from bayesdrill.course.storage.store import decoder, encode
from bayesdrill.intake.attempts import Attempt
from bayesdrill.marking.marker import Mark

if TYPE_CHECKING:
    from bayesdrill.coding.batch import Work

_SAVED_AT_ONCE = 100
_TRIED = "tried/"  # before the hash of marks that hang on a time limit, and that the next grading may better


class _Place(NamedTuple):
    student: str
    contender: int
    number: int  # of the exercise


class ClassPrograms:
    def __init__(self, issued: IssuedClass, plan: Plan) -> None:
        self._issued = issued
        self._run = issued.run
        self._plan = plan
        self._marks: dict[tuple[str, int], dict[int, dict[str, Mark]]] = {}
        self._to_try_again: set[str] = set()

    def marks_of(self, case: Case) -> list[ProgramMarks]:
        return [self._marks.get((case.student, place), {}) for place in range(len(case.contenders))]

    def are_lasting(self, case: Case) -> bool:
        return case.student not in self._to_try_again

    def mark(self, cases: Sequence[Case], sandboxing: Sandboxing, progress: Progress) -> None:
        """A fault of ours is an `error` for that work alone."""
        if not cases or not self._plan.has_programs:
            return
        from bayesdrill.coding.batch import ProgramRules, mark_work

        assignment = self._plan.assignment
        rules = ProgramRules(
            lang=assignment.language,
            allowed=assignment.allow_libraries,
            follow_through=assignment.rules.follow_through,
            scoring=assignment.program_scoring,
        )
        to_run = {}
        for work in self._all_work(cases):
            inputs = work.fingerprint(rules)
            if kept := self._stored(inputs):
                self._take(work.id, kept)
            else:
                to_run[work.id] = replace(work, earlier_try=self._stored(_TRIED + inputs)), inputs

        works = [work for work, _ in to_run.values()]
        results = mark_work(works, rules, unconfined=sandboxing.unconfined, scheduler=sandboxing.scheduler)
        unsaved: dict[str, bytes] = {}
        try:
            for marked in progress(results, len(works), "Running programs"):
                self._take(marked.id, marked.marks)
                _, inputs = to_run[marked.id]
                if marked.is_complete:
                    unsaved[inputs if marked.lasting else _TRIED + inputs] = encode(marked.marks)
                if not marked.lasting:
                    self._to_try_again.add(marked.id.student)
                if len(unsaved) >= _SAVED_AT_ONCE:
                    self._run.program_runs.update(unsaved)
                    unsaved.clear()
        finally:
            self._run.program_runs.update(unsaved)

    def _stored(self, key: str) -> dict[str, Mark] | None:
        encoded = self._run.program_runs.get(key)
        return decoder(dict[str, Mark]).decode(encoded) if encoded else None

    def _take(self, place: _Place, marks: dict[str, Mark]) -> None:
        self._marks.setdefault((place.student, place.contender), {})[place.number] = marks

    def _all_work(self, cases: Sequence[Case]) -> Iterator["Work[_Place]"]:
        from bayesdrill.coding.batch import Work

        for case in cases:
            for index, contender in enumerate(case.contenders):
                files = program_files(self._issued, contender.attempt)
                for number, frozen in enumerate(self._run.sheets[case.sheets[index]], 1):
                    if frozen.questions[0].kind.marked_by != "tests":
                        continue
                    place = _Place(student=case.student, contender=index, number=number)
                    if len(files) == len(contender.attempt.programs_by_name()):
                        yield Work(
                            id=place, entry=self._plan.entry(number, frozen.exercise), variant=frozen, files=files
                        )
                    else:
                        fault = Mark(verdict=Verdict.ERROR, credit=Fraction(0), message=f"a program {DAMAGED.en}")
                        self._take(place, {letter(part): fault for part in range(len(frozen.questions))})


def start_sandbox(plan: Plan, sandboxing: Sandboxing) -> None:
    """Lets the sandbox load its libraries on the other cores, while the hand-ins are still being read."""
    if plan.has_programs and sandboxing.scheduler is None:
        from bayesdrill.coding.sandbox.machine import get_ready

        get_ready(plan.assignment.allow_libraries)


def program_files(issued: IssuedClass, attempt: Attempt) -> dict[str, bytes]:
    """By the names under which they are run. A damaged one is left out."""
    contents = {name: issued.run.files.get(program.sha256) for name, program in attempt.programs_by_name().items()}
    return {name: content for name, content in contents.items() if content is not None}
