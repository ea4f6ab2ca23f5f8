"""Marking a class's programs. Marks are kept under a hash of all that they depend on, so nothing runs twice."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from bayesdrill import marking, sandbox
from bayesdrill.answers import Function, Verdict
from bayesdrill.authoring.program import Program, code_fingerprint
from bayesdrill.authoring.variant import FrozenVariant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.course.intake import Attempt
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import Plan, letter
from bayesdrill.marking.marker import Mark
from bayesdrill.marking.programs import Trial
from bayesdrill.sandbox.executors import open_pool
from bayesdrill.sandbox.jobs import Job, Report, SandboxError
from bayesdrill.sandbox.libraries import locate

Marks = dict[str, Mark]  # by the part's letter
_SAVED_AT_ONCE = 100
_OUR_CODE = tuple(Path(str(room.__file__)).parent for room in (marking, sandbox))
_KEPT = msgspec.json.Decoder(Marks, dec_hook=lambda _, text: Fraction(text))


class _Work(NamedTuple):
    student: str
    number: int
    key: str


def mark_programs(
    run: Run,
    plan: Plan,
    attempts: Mapping[str, Attempt],
    *,
    unconfined: bool = False,
    scheduler: str | None = None,
    progress: Progress = silently,
) -> dict[str, dict[int, Marks]]:
    """By student, then by the number of the exercise. A fault of ours is an `error` for that work alone."""
    allowed = plan.assignment.allow_libraries
    if scheduler is None:
        _require_installed(allowed)
    marks: dict[str, dict[int, Marks]] = {student: {} for student in attempts}
    waiting = []
    for student, attempt in attempts.items():
        for number, frozen in enumerate(run.frozen_sheet(student), 1):
            if isinstance(frozen.questions[0].kind, Function):
                key = _key(plan, number, frozen, attempt.programs)
                if kept := run.program_runs.get(key):
                    marks[student][number] = _KEPT.decode(kept)
                else:
                    waiting.append(_Work(student, number, key))
    if not waiting:
        return marks

    def fail(work: _Work, error: Exception) -> None:
        fault = Mark(Verdict.ERROR, Fraction(0), message=str(error) or type(error).__name__)
        parts = run.frozen_sheet(work.student)[work.number - 1].questions
        marks[work.student][work.number] = {letter(place): fault for place in range(len(parts))}

    def jobs() -> Iterator[tuple[tuple[_Work, Trial], Job]]:
        for work in waiting:
            try:
                variant = plan.problem(work.number, run.frozen_sheet(work.student)[work.number - 1]).variant
                assert isinstance(variant.exercise, Program)
                names = [asked.name for asked in variant.questions]
                trial = Trial(variant.exercise, attempts[work.student].programs, variant.lang, names)
                job = trial.job(allowed, unconfined=unconfined)
            except Exception as error:
                fail(work, error)
            else:
                yield (work, trial), job

    with open_pool(scheduler) as pool, closing(_Keeper(run)) as keeper:
        for (work, trial), report in progress(pool.run(jobs()), len(waiting), "Running programs"):
            try:
                found = {letter(place): mark for place, mark in enumerate(trial.marks(report).values())}
            except Exception as error:
                fail(work, error)
                continue
            marks[work.student][work.number] = found
            if isinstance(report, Report):
                keeper.keep(work.key, found)
    return marks


class _Keeper:
    """Saves marks in batches, so that an interrupted grading keeps its work without a write for each student."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._unsaved: dict[str, bytes] = {}

    def keep(self, key: str, marks: Marks) -> None:
        self._unsaved[key] = msgspec.json.encode(marks, enc_hook=str)
        if len(self._unsaved) >= _SAVED_AT_ONCE:
            self.close()

    def close(self) -> None:
        self._run.program_runs.update(self._unsaved)
        self._unsaved.clear()


def _require_installed(allowed: tuple[str, ...]) -> None:
    try:
        locate(allowed)
    except SandboxError as error:
        raise UserError(f"allow_libraries: {error}") from error


def _key(plan: Plan, number: int, frozen: FrozenVariant, files: Mapping[str, bytes]) -> str:
    code = code_fingerprint(plan.entry(number, frozen.exercise).path, *_OUR_CODE)
    inputs = (code, frozen.givens, files, plan.assignment.allow_libraries, plan.assignment.language)
    return sha256(msgspec.msgpack.encode(inputs, order="sorted")).hexdigest()
