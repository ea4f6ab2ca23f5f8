"""Marking a class's programs. Marks are kept under a hash of all that they depend on, so nothing runs twice."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from hashlib import sha256
from typing import NamedTuple

import msgspec

from bayesdrill.answers import Function, Verdict
from bayesdrill.authoring.variant import FrozenVariant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.coding.fingerprints import code_fingerprint
from bayesdrill.coding.program import Program
from bayesdrill.coding.sandbox.executors import Pool, open_pool
from bayesdrill.coding.sandbox.jobs import Job, Report, SandboxError
from bayesdrill.coding.sandbox.libraries import locate
from bayesdrill.coding.trial import Trial
from bayesdrill.course.assignment import letter
from bayesdrill.course.intake import Attempt
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import Plan
from bayesdrill.marking.marker import Mark

Marks = dict[str, Mark]  # by the part's letter
_SAVED_AT_ONCE = 100
_KEPT = msgspec.json.Decoder(Marks, dec_hook=lambda _, text: Fraction(text))


class _Work(NamedTuple):
    student: str
    number: int
    key: str


class _Tried(NamedTuple):
    work: _Work
    trial: Trial
    job: Job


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
    if scheduler is None:
        _require_installed(plan.assignment.allow_libraries)
    marking = _Marking(run, plan, attempts, unconfined)
    if waiting := list(marking.not_kept()):
        with open_pool(scheduler) as pool:
            try:
                for tried, report in progress(pool.run(marking.jobs(waiting)), len(waiting), "Running programs"):
                    marking.take(tried, report)
                marking.follow_through(pool)
            finally:
                marking.save()
    return marking.marks


class _Marking:
    def __init__(self, run: Run, plan: Plan, attempts: Mapping[str, Attempt], unconfined: bool) -> None:
        self._run = run
        self._plan = plan
        self._attempts = attempts
        self._unconfined = unconfined
        self.marks: dict[str, dict[int, Marks]] = {student: {} for student in attempts}
        self._unsaved: dict[str, bytes] = {}
        self._unsettled: dict[_Work, dict[str, Mark]] = {}
        self._chances: list[_Tried] = []

    def not_kept(self) -> Iterator[_Work]:
        """The work that must be run. The rest gets its kept marks."""
        for student, attempt in self._attempts.items():
            for number, frozen in enumerate(self._run.frozen_sheet(student), 1):
                if isinstance(frozen.questions[0].kind, Function):
                    work = _Work(student, number, _key(self._plan, number, frozen, attempt.programs))
                    if kept := self._run.program_runs.get(work.key):
                        self.marks[student][number] = _KEPT.decode(kept)
                    else:
                        yield work

    def jobs(self, waiting: list[_Work]) -> Iterator[tuple[_Tried, Job]]:
        for work in waiting:
            try:
                variant = self._plan.problem(work.number, self._frozen(work)).variant
                assert isinstance(variant.exercise, Program)
                names = [asked.name for asked in variant.questions]
                trial = Trial(variant.exercise, self._attempts[work.student].programs, variant.lang, names)
                job = trial.job(self._plan.assignment.allow_libraries, unconfined=self._unconfined)
            except Exception as error:
                self._fail(work, error)
            else:
                yield _Tried(work, trial, job), job

    def take(self, tried: _Tried, report: Report | SandboxError) -> None:
        work, trial, job = tried
        try:
            by_name = trial.marks(report)
            chances = [_Tried(work, trial, chance) for chance in trial.second_chances(job, by_name)]
        except Exception as error:
            self._fail(work, error)
            return
        if chances:
            self._chances += chances
            self._unsettled[work] = by_name
        else:
            self._settle(work, by_name.values())

    def follow_through(self, pool: Pool) -> None:
        credit = self._plan.assignment.rules.follow_through
        for (work, trial, chance), report in pool.run((tried, tried.job) for tried in self._chances):
            by_name, name = self._unsettled[work], chance.tasks[0].function
            by_name[name] = trial.followed_through(chance, report, by_name[name], credit)
        for work, by_name in self._unsettled.items():
            self._settle(work, by_name.values())

    def save(self) -> None:
        self._run.program_runs.update(self._unsaved)
        self._unsaved.clear()

    def _settle(self, work: _Work, in_order: Iterable[Mark]) -> None:
        found = self.marks[work.student][work.number] = {letter(place): mark for place, mark in enumerate(in_order)}
        if all(mark.verdict != Verdict.ERROR for mark in found.values()):
            self._unsaved[work.key] = msgspec.json.encode(found, enc_hook=str)
        if len(self._unsaved) >= _SAVED_AT_ONCE:
            self.save()

    def _fail(self, work: _Work, error: Exception) -> None:
        fault = Mark(Verdict.ERROR, Fraction(0), message=str(error) or type(error).__name__)
        self._settle(work, [fault] * len(self._frozen(work).questions))

    def _frozen(self, work: _Work) -> FrozenVariant:
        return self._run.frozen_sheet(work.student)[work.number - 1]


def _require_installed(allowed: tuple[str, ...]) -> None:
    try:
        locate(allowed)
    except SandboxError as error:
        raise UserError(f"allow_libraries: {error}") from error


def _key(plan: Plan, number: int, frozen: FrozenVariant, files: Mapping[str, bytes]) -> str:
    code = code_fingerprint(plan.entry(number, frozen.exercise).path)
    settings = plan.assignment
    inputs = (code, frozen.givens, files, settings.allow_libraries, settings.language, settings.follow_through)
    return sha256(msgspec.msgpack.encode(inputs, order="sorted")).hexdigest()
