"""Running one job. When a function or a top-level statement takes the process down, a new one carries on without it."""

import re
import signal
from typing import Any

import msgspec
from msgspec.structs import replace

from bayesdrill.coding.sandbox.inside.request import StatementPlace
from bayesdrill.coding.sandbox.jobs import (
    Fault,
    FaultKind,
    Job,
    NoConfinementError,
    Outcome,
    Place,
    Report,
    SandboxError,
    Task,
)
from bayesdrill.coding.sandbox.libraries import preloads
from bayesdrill.coding.sandbox.messages import read_message, request, shown
from bayesdrill.coding.sandbox.model_solution import ModelSolution
from bayesdrill.coding.sandbox.processes import Launcher
from bayesdrill.coding.sandbox.watching import Watch

_MOST_FATAL_STATEMENTS = 25
_MOST_SKIPPED_REPORTED = 20
_MOST_NAMES_REPORTED = 20
_STACK_LINE = re.compile(rb'\s*File "<piece (\d{1,6})>", line (\d{1,9})')
_OUT_OF_TIME = {-getattr(signal, name) for name in ("SIGPROF", "SIGXCPU") if hasattr(signal, name)}
_KILLED = -9
_MALFORMED = (ValueError, TypeError, LookupError, RecursionError)


def run_in_turns(job: Job, launcher: Launcher, model_solution: ModelSolution | None = None) -> Report:
    progress = _Progress(job)
    while not progress.finished:
        remaining = request(job, progress.remaining_tasks(), progress.fatal)
        with launcher.turn(remaining, preloads(job)) as process:
            watch = Watch(process, job.limits, launcher.scratch)
            turn = _Turn(progress, watch, model_solution, confined=launcher.confined)
            turn.listen()
            if turn.ended_well:
                continue
            status = process.end()
        turn.account_for_death(status)
    return Report(outcomes=tuple(progress.done), skipped=tuple(progress.skipped))


class _Progress:
    """What the turns so far have found out about a job."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.done: list[tuple[Outcome, ...]] = []  # for each finished task
        self.begun: list[Outcome] = []  # of a task that is to be resumed
        self.skipped: dict[Fault, None] = {}  # in order, and each once
        self.fatal: dict[StatementPlace, FaultKind] = {}  # the top-level statements that took a process down
        self.was_killed = False

    @property
    def finished(self) -> bool:
        return len(self.done) == len(self.job.tasks)

    def remaining_tasks(self) -> list[Task]:
        first, *later = self.job.tasks[len(self.done) :]
        return [replace(first, calls=first.calls[len(self.begun) :]), *later]

    def finish_task(self, outcomes: list[Outcome]) -> None:
        self.done.append(tuple(outcomes))
        self.begun = []

    def cut_short(self, outcomes: list[Outcome], fault: Fault) -> None:
        """The fault stands for the call that ended the process, and for those up to where the task is resumed."""
        task = self.job.tasks[len(self.done)]
        resumed = next((place for place in task.resume_at if place > len(outcomes)), len(task.calls))
        self.begun = outcomes + [Outcome(fault=fault)] * (resumed - len(outcomes))
        if resumed == len(task.calls):
            self.finish_task(self.begun)


class _Turn:
    """The grader's side of one process: it follows the messages, and decides what the process's death costs."""

    def __init__(
        self, progress: _Progress, watch: Watch, model_solution: ModelSolution | None, *, confined: bool
    ) -> None:
        self._progress = progress
        self._watch = watch
        self._model_solution = model_solution
        self._confined = confined
        self._done_before = len(progress.done)
        self._outcomes = list(progress.begun)  # of the task under way
        self._entered: list[StatementPlace] = []  # the top-level statements under way, outermost first
        self._last_place: Place | None = None  # from the stack that a dying process writes
        self._last_fault: Fault | None = None  # with which the process gave up
        self.ended_well = False

    def listen(self) -> None:
        for line in self._watch.lines():
            if frame := _STACK_LINE.match(line):
                self._last_place = self._last_place or self._place(int(frame[1]), int(frame[2]))
                continue
            # Once started, the program can write anything here, so each message is checked and may be dropped.
            try:
                self._take(read_message(line))
            except _MALFORMED:
                continue
            if self.ended_well or self._last_fault:
                return

    def account_for_death(self, status: int) -> None:
        if not self._watch.started:
            raise SandboxError(f"the process for a program ended before it began (status {status})")
        unexplained = not self._last_fault and not self._watch.stopped
        if status == _KILLED and unexplained and not self._progress.was_killed:
            self._progress.was_killed = True  # perhaps by a system short of memory, so it gets another go
            return
        self._charge(self._last_fault or Fault(kind=self._cause_of_death(status), place=self._last_place))

    def _take(self, message: object) -> None:
        match message:
            case ["value", value]:
                self._add_outcome(Outcome(value=value))
            case ["fault", dict(told)]:
                self._add_outcome(Outcome(fault=self._fault(told)))
            case ["enter", int(piece), int(line), int(column)]:
                self._entered.append((piece, line, column))
            case ["leave"]:
                del self._entered[-1:]
            case ["skipped", dict(told)]:
                self._add_skipped(self._fault(told))
            case ["ask", str(name), list(arguments), list(are_arrays)] if self._model_solution:
                self._watch.answer(self._model_solution.reply(name, arguments, are_arrays))
            case ["done"]:
                self._finish_task()
            case ["again"]:  # it wants a new process for the next function
                self.ended_well = len(self._progress.done) > self._done_before
            case ["spent", dict(told)]:
                self._last_fault = self._fault(told)
            case ["ready"] if not self._watch.started:
                self._watch.next_function()
            case ["failed", str(reason)] if not self._watch.started:
                raise self._failure_to_start(reason)

    def _unanswered_calls(self) -> int:
        task = self._progress.job.tasks[len(self._progress.done)]
        return len(task.calls) - len(self._outcomes)

    def _add_outcome(self, outcome: Outcome) -> None:
        if self._unanswered_calls():
            self._outcomes.append(outcome)

    def _add_skipped(self, fault: Fault) -> None:
        if len(self._progress.skipped) < _MOST_SKIPPED_REPORTED:
            self._progress.skipped[fault] = None

    def _finish_task(self) -> None:
        if self._unanswered_calls():
            return
        self._progress.finish_task(self._outcomes)
        self._outcomes = []
        self._watch.next_function()
        self.ended_well = self._progress.finished

    def _failure_to_start(self, reason: str) -> SandboxError:
        if self._confined and reason.startswith("unconfined: "):
            return NoConfinementError(reason.removeprefix("unconfined: "))
        return SandboxError(reason)

    def _cause_of_death(self, status: int) -> FaultKind:
        if self._watch.stopped:
            return self._watch.stopped
        if status in _OUT_OF_TIME:
            return "time"
        by_a_signal = status < 0 and status != _KILLED
        return "crash" if by_a_signal or self._last_place else "exit"

    def _charge(self, fault: Fault) -> None:
        """To the top-level statement under way, which the next turn passes over, or else to the function."""
        fatal = self._progress.fatal
        if self._entered and self._entered[-1] not in fatal and len(fatal) < _MOST_FATAL_STATEMENTS:
            fatal[self._entered[-1]] = fault.kind
            return
        self._progress.cut_short(self._outcomes, fault)

    def _fault(self, told: dict[str, Any]) -> Fault:
        fault = msgspec.convert(told, Fault)
        return Fault(
            kind=fault.kind,
            place=self._place(*told["at"]) if told.get("at") else None,
            classes=tuple(map(shown, fault.classes[:_MOST_NAMES_REPORTED])),
            message=shown(fault.message),
            spoils=tuple(map(shown, fault.spoils[:_MOST_NAMES_REPORTED])),
        )

    def _place(self, piece_number: int, line: int) -> Place | None:
        pieces = self._progress.job.pieces
        if not 0 <= piece_number < len(pieces):
            return None
        piece = pieces[piece_number]
        lines = piece.text.split("\n")
        if not 0 < line <= len(lines):
            return None
        return Place(file=piece.file, cell=piece.cell, line=line, text=shown(lines[line - 1].strip()))
