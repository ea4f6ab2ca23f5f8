"""Marking many students' programs: side by side, with follow-through, and with a fault of ours kept to one of them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from itertools import chain
from string import ascii_lowercase
from typing import Generic, TypeVar

import msgspec

from bayesdrill.answers import Verdict
from bayesdrill.answers.rules import ProgramScoring
from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.variant import FrozenVariant, Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang
from bayesdrill.coding.fingerprints import code_fingerprint
from bayesdrill.coding.program import Program
from bayesdrill.coding.sandbox.executors import Pool, open_pool
from bayesdrill.coding.sandbox.jobs import Job, Report, SandboxError
from bayesdrill.coding.sandbox.libraries import locate
from bayesdrill.coding.trial import Trial
from bayesdrill.marking.marker import Mark

Id = TypeVar("Id")


@dataclass(frozen=True, kw_only=True)
class ProgramRules:
    """What an assignment settles for all of its programs."""

    lang: Lang
    allowed: tuple[str, ...]  # libraries beyond numpy and scipy
    follow_through: Fraction  # the credit of a function that fails only because of an earlier one
    scoring: ProgramScoring = "groups"


@dataclass(frozen=True, kw_only=True)
class Work(Generic[Id]):
    """One student's files for one programming exercise. The id is the caller's own."""

    id: Id
    entry: Entry
    variant: FrozenVariant
    files: Mapping[str, bytes]
    earlier_try: Mapping[str, Mark] | None = None  # the marks that an earlier grading gave it, at a time limit

    def fingerprint(self, rules: ProgramRules) -> str:
        """A hash of all that the marks depend on, to keep them under."""
        inputs = (code_fingerprint(self.entry.path), self.variant.givens, self.files, rules)
        return sha256(msgspec.msgpack.encode(inputs, order="sorted", enc_hook=str)).hexdigest()


@dataclass(frozen=True, kw_only=True)
class MarkedWork(Generic[Id]):
    id: Id
    marks: dict[str, Mark]  # by the part's letter
    lasting: bool  # False where another try may give better marks: after a fault of ours, or at a time limit

    @property
    def is_complete(self) -> bool:
        """Whether no fault of ours is among the marks, so that they may stand as an earlier try."""
        return all(mark.verdict != Verdict.ERROR for mark in self.marks.values())


def mark_work(
    works: Iterable[Work[Id]], rules: ProgramRules, *, unconfined: bool = False, scheduler: str | None = None
) -> Iterator[MarkedWork[Id]]:
    """Each work's marks, in the order in which they are ready. A fault of ours is an `error` for that work alone.

    With `unconfined`, programs run even where they cannot be confined. `scheduler` is a Dask cluster's address.
    """
    if scheduler is None:
        _require_installed(rules.allowed)
    remaining = iter(works)
    first = next(remaining, None)
    if first is None:
        return  # without asking a cluster that may be gone
    with open_pool(scheduler) as pool:
        yield from _Batch[Id](pool, rules, unconfined=unconfined).mark(chain([first], remaining))


def _require_installed(allowed: tuple[str, ...]) -> None:
    try:
        locate(allowed)
    except SandboxError as error:
        raise UserError(f"allow_libraries: {error}") from error


class _Marking(Generic[Id]):
    """One work on its way: a first run of every function, then a second chance for those that call a wrong one."""

    def __init__(self, work: Work[Id], rules: ProgramRules, *, unconfined: bool) -> None:
        variant = Variant.thaw(work.variant, work.entry, rules.lang)
        assert isinstance(variant.exercise, Program)
        self.work = work
        self._credit = rules.follow_through
        names = [asked.name for asked in variant.questions]
        self._trial = Trial(variant.exercise, work.files, rules.lang, names, rules.scoring)
        self.job = self._trial.job(rules.allowed, unconfined=unconfined)
        self.second_chances: list[Job] = []
        self._marks: dict[str, Mark] = {}  # by the function's name
        self._met_time_limit = False

    def take_first_run(self, report: Report | SandboxError) -> None:
        self._marks = self._trial.marks(report)
        self.second_chances = list(self._trial.second_chances(self.job, self._marks))
        self._note_time_limit(report)

    def take_second_chance(self, chance: Job, report: Report | SandboxError) -> None:
        name = chance.tasks[0].function
        self._marks[name] = self._trial.followed_through(chance, report, self._marks[name], self._credit)
        self._note_time_limit(report)

    def result(self) -> MarkedWork[Id]:
        """Marks lost at a time limit last once a later grading has done no better. Each function keeps its best."""
        marks = dict(zip(ascii_lowercase, self._marks.values(), strict=False))
        verdicts = {mark.verdict for mark in marks.values()}
        hangs_on_time = self._met_time_limit and verdicts != {Verdict.RIGHT}
        if earlier := self.work.earlier_try:
            has_gained = any(mark.credit > earlier[part].credit for part, mark in marks.items())
            hangs_on_time = hangs_on_time and has_gained
            marks = {part: _best(mark, earlier[part]) for part, mark in marks.items()}
        return MarkedWork(id=self.work.id, marks=marks, lasting=Verdict.ERROR not in verdicts and not hangs_on_time)

    def _note_time_limit(self, report: Report | SandboxError) -> None:
        if isinstance(report, Report) and report.met_time_limit:
            self._met_time_limit = True


class _Batch(Generic[Id]):
    def __init__(self, pool: Pool, rules: ProgramRules, *, unconfined: bool) -> None:
        self._pool = pool
        self._rules = rules
        self._unconfined = unconfined
        self._never_run: list[MarkedWork[Id]] = []

    def mark(self, works: Iterable[Work[Id]]) -> Iterator[MarkedWork[Id]]:
        unsettled = []
        for marking, report in self._pool.run(self._first_runs(works)):
            try:
                marking.take_first_run(report)
            except Exception as error:
                yield _failed(marking.work, error)
                continue
            if marking.second_chances:
                unsettled.append(marking)
            else:
                yield marking.result()
        yield from self._never_run
        for (marking, chance), report in self._pool.run(_second_chances(unsettled)):
            marking.take_second_chance(chance, report)
        for marking in unsettled:
            yield marking.result()

    def _first_runs(self, works: Iterable[Work[Id]]) -> Iterator[tuple[_Marking[Id], Job]]:
        for work in works:
            try:
                marking = _Marking(work, self._rules, unconfined=self._unconfined)
            except Exception as error:
                self._never_run.append(_failed(work, error))
            else:
                yield marking, marking.job


def _best(new: Mark, earlier: Mark) -> Mark:
    return earlier if new.verdict == Verdict.ERROR or new.credit < earlier.credit else new


def _second_chances(markings: list[_Marking[Id]]) -> Iterator[tuple[tuple[_Marking[Id], Job], Job]]:
    for marking in markings:
        for chance in marking.second_chances:
            yield (marking, chance), chance


def _failed(work: Work[Id], error: Exception) -> MarkedWork[Id]:
    fault = Mark(verdict=Verdict.ERROR, credit=Fraction(0), message=str(error) or type(error).__name__)
    letters = ascii_lowercase[: len(work.variant.questions)]
    return MarkedWork(id=work.id, marks=dict.fromkeys(letters, fault), lasting=False)
