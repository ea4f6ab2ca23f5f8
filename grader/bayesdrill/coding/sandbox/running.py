"""Running one job. When a function or a top-level statement takes the process down, a new one carries on without it."""

import atexit
import json
import os
import re
import signal
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import parent_process
from multiprocessing.util import Finalize
from typing import Any

import msgspec

from bayesdrill.coding.sandbox.jobs import (
    Fault,
    FaultKind,
    Job,
    NoConfinementError,
    Outcome,
    Piece,
    Place,
    Report,
    SandboxError,
    Task,
)
from bayesdrill.coding.sandbox.libraries import preloads
from bayesdrill.coding.sandbox.messages import decode_object, request, shown
from bayesdrill.coding.sandbox.processes import Launcher
from bayesdrill.coding.sandbox.understudy import Understudy
from bayesdrill.coding.sandbox.watching import Watch

_MOST_FATAL_STATEMENTS = 25
_MOST_SKIPPED_REPORTED = 20
_STACK_LINE = re.compile(rb'\s*File "<piece (\d{1,6})>", line (\d{1,9})')
_OUT_OF_TIME = {-getattr(signal, name) for name in ("SIGPROF", "SIGXCPU") if hasattr(signal, name)}
_KILLED = -9

_idle: defaultdict[tuple[tuple[str, ...], bool], list[Launcher]] = defaultdict(list)
_lock = threading.Lock()
_cannot_confine: list[str] = []  # the reason, once a turn has shown it


def run_job(job: Job) -> Report:
    """Raises SandboxError for a fault that is not the student's. Threads may call this side by side."""
    confined = job.confinement != "off" and not _cannot_confine
    if job.confinement == "required" and not confined:
        raise NoConfinementError(_cannot_confine[0])
    try:
        return _attempt(job, confined)
    except NoConfinementError as error:
        _cannot_confine.append(str(error))
        return run_job(job)
    except SandboxError:
        return _attempt(job, confined)


def why_not_confined() -> str | None:
    """None if programs can be confined on this machine, as found by trying."""
    try:
        run_job(Job((Piece("probe.py", ""),), (Task("probe.py", "probe", ()),)))
    except NoConfinementError as error:
        return str(error)
    return None


@atexit.register
def close_idle() -> None:
    """End the parents that wait for more jobs."""
    with _lock:
        _cannot_confine.clear()
        for launchers in _idle.values():
            while launchers:
                launchers.pop().close()


def _disown() -> None:
    """A forked copy of the grader must not talk to the original's parents."""
    global _lock
    _lock = threading.Lock()
    _inherited.extend(_idle.values())
    _idle.clear()


_inherited: list[list[Launcher]] = []  # kept, since dropping one would remove its scratch folder
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def _attempt(job: Job, confined: bool) -> Report:
    with _borrowed(job.allowed, confined) as launcher, _understudy(job, confined) as understudy:
        return _Run(job, launcher, understudy).finish()


@contextmanager
def _borrowed(allowed: tuple[str, ...], confined: bool) -> Iterator[Launcher]:
    with _lock:
        launcher = _idle[allowed, confined].pop() if _idle[allowed, confined] else None
    try:
        if launcher is None:
            launcher = Launcher(allowed, confined)
            if parent_process():  # a pool's worker ends without running atexit's functions
                Finalize(None, close_idle, exitpriority=0)
        yield launcher
    except BaseException as error:
        if launcher:
            launcher.close()
        if isinstance(error, OSError):
            raise SandboxError(f"cannot run programs: {error}") from error
        raise
    with _lock:
        _idle[allowed, confined].append(launcher)


@contextmanager
def _understudy(job: Job, confined: bool) -> Iterator[Understudy | None]:
    if not job.model:
        yield None
        return
    # With no task of its own it waits for calls, and its `stand_ins` say which functions to load for them.
    model = Job(job.model, (), job.allowed, job.limits, stand_ins=job.stand_ins)
    with (
        _borrowed(job.allowed, confined) as launcher,
        launcher.turn(request(model, (), {}), preloads(model)) as process,
    ):
        yield Understudy(job, process, Watch(process, job.limits, launcher.scratch))


class _Run:
    def __init__(self, job: Job, launcher: Launcher, understudy: Understudy | None) -> None:
        self._understudy = understudy
        self._job = job
        self._launcher = launcher
        self._done: list[tuple[Outcome, ...]] = []
        self._skipped: dict[Fault, None] = {}
        self._fatal: dict[tuple[int, ...], FaultKind] = {}
        self._killed_before = False

    def finish(self) -> Report:
        while len(self._done) < len(self._job.tasks):
            self._take_turn()
        return Report(tuple(self._done), tuple(self._skipped))

    def _take_turn(self) -> None:
        outcomes: list[Outcome] = []
        entered: list[tuple[int, ...]] = []  # top-level statements under way, outermost first
        last_place = None
        fault = None
        done_before = len(self._done)
        asked = request(self._job, self._job.tasks[done_before:], self._fatal)
        with self._launcher.turn(asked, preloads(self._job)) as process:
            watch = Watch(process, self._job.limits, self._launcher.scratch)
            for line in watch.lines():
                if found := _STACK_LINE.match(line):
                    last_place = last_place or self._place(int(found[1]), int(found[2]))
                    continue
                calls = len(self._job.tasks[len(self._done)].calls)
                # Once started, the program can write anything here, so each message is checked and may be dropped.
                try:
                    match json.loads(line, object_hook=decode_object):
                        case ["failed", str(reason)] if not watch.started:
                            raise _failure(reason, self._launcher.confined)
                        case ["ready"] if not watch.started:
                            watch.next_function()
                        case ["enter", int(piece), int(number), int(column)]:
                            entered.append((piece, number, column))
                        case ["leave"] if entered:
                            entered.pop()
                        case ["skipped", dict(told)] if len(self._skipped) < _MOST_SKIPPED_REPORTED:
                            self._skipped[self._fault(told)] = None
                        case ["value", value] if len(outcomes) < calls:
                            outcomes.append(Outcome(value))
                        case ["fault", dict(told)] if len(outcomes) < calls:
                            outcomes.append(Outcome(fault=self._fault(told)))
                        case ["ask", str(name), list(arguments), list(are_arrays)] if self._understudy:
                            watch.answer(self._understudy.reply(name, arguments, are_arrays))
                        case ["spent", dict(told)]:
                            fault = self._fault(told)
                            break
                        case ["done"] if len(outcomes) == calls:
                            self._done.append(tuple(outcomes))
                            outcomes = []
                            watch.next_function()
                            if len(self._done) == len(self._job.tasks):
                                return
                        case ["again"] if len(self._done) > done_before:
                            return
                except (ValueError, TypeError, LookupError, RecursionError):
                    continue
            status = process.end()
        if not watch.started:
            raise SandboxError(f"the process for a program ended before it began (status {status})")
        if status == _KILLED and not (fault or watch.stopped or self._killed_before):
            self._killed_before = True  # perhaps by a system short of memory, so it gets another go
            return
        crashed = last_place or (status < 0 and status != _KILLED)
        kind: FaultKind = "time" if status in _OUT_OF_TIME else "crash" if crashed else "exit"
        self._charge(fault or Fault(watch.stopped or kind, last_place), entered, outcomes)

    def _charge(self, fault: Fault, entered: list[tuple[int, ...]], outcomes: list[Outcome]) -> None:
        if entered and entered[-1] not in self._fatal and len(self._fatal) < _MOST_FATAL_STATEMENTS:
            self._fatal[entered[-1]] = fault.kind
        else:
            unanswered = len(self._job.tasks[len(self._done)].calls) - len(outcomes)
            self._done.append((*outcomes, *[Outcome(fault=fault)] * unanswered))

    def _fault(self, told: dict[str, Any]) -> Fault:
        fault = msgspec.convert(told, Fault)
        place = self._place(*told["at"]) if told.get("at") else None
        return Fault(fault.kind, place, tuple(map(shown, fault.classes[:20])), shown(fault.message))

    def _place(self, index: int, line: int) -> Place | None:
        if not 0 <= index < len(self._job.pieces):
            return None
        piece = self._job.pieces[index]
        lines = piece.text.split("\n")
        return Place(piece.file, piece.cell, line, shown(lines[line - 1].strip())) if 0 < line <= len(lines) else None


def _failure(reason: str, confined: bool) -> SandboxError:
    unconfined = reason.removeprefix("unconfined: ")
    return SandboxError(reason) if unconfined == reason or not confined else NoConfinementError(unconfined)
