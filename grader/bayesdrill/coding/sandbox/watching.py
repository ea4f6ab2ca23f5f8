"""Reading a running program's messages, and stopping it for what its own limits cannot see."""

import contextlib
import os
import signal
import time
from collections.abc import Iterator
from pathlib import Path

from bayesdrill.basics.files import MEGABYTE
from bayesdrill.coding.sandbox.jobs import FaultKind, Limits, SandboxError
from bayesdrill.coding.sandbox.processes import Process

_POLL_SECONDS = 0.05
_POLLS_AFTER_STOPPING = 20  # in which the process may still tell the line that it was on
_MOST_OUTPUT = 64 * MEGABYTE
_MOST_THREADS = 100
_MOST_SCRATCH_FILES = 2000
_BUSY_MACHINE_FACTOR = 5  # where sleeping cannot be told from waiting for a processor
_STARVED_SECONDS = 600
_AWAKE = (b"R", b"D")  # Linux's states of a thread that runs, or waits for a processor or the disk


class Watch:
    """The grader's watch over one process. `stopped` says why the program was stopped, if it was."""

    def __init__(self, process: Process, limits: Limits, scratch: Path) -> None:
        self._process = process
        self._limits = limits
        self._scratch = scratch
        self.stopped: FaultKind | None = None
        self.started = False
        self._was_answered = False
        self._seconds_asleep = 0.0
        self._seconds_waited = 0.0
        self._bytes_received = 0

    def next_function(self) -> None:
        """Each function has the limits afresh."""
        self.started = True
        self._seconds_asleep = 0.0
        self._seconds_waited = 0.0
        self._bytes_received = 0

    def answer(self, reply: bytes) -> None:
        self._was_answered = True
        with contextlib.suppress(OSError):  # it has ended, or does not read
            self._process.send(reply)

    def lines(self) -> Iterator[bytes]:
        """Each whole line that the process writes, until it ends or is stopped."""
        unfinished = bytearray()
        for chunk in self._chunks():
            finished, newline, rest = chunk.rpartition(b"\n")
            if newline:
                yield from filter(None, bytes(unfinished + finished).split(b"\n"))
                unfinished.clear()
            unfinished += rest

    def _chunks(self) -> Iterator[bytes]:
        last_check = time.monotonic()
        polls_left = _POLLS_AFTER_STOPPING
        while True:
            chunk = self._process.receive(_POLL_SECONDS)
            if chunk == b"" or not polls_left:
                return
            if chunk:
                self._bytes_received += len(chunk)
                if self._bytes_received > _MOST_OUTPUT:
                    self.stopped = "too_large"
                    return
                yield chunk
            elapsed = time.monotonic() - last_check
            if elapsed < _POLL_SECONDS:
                continue
            if self.stopped:
                polls_left -= 1
            else:
                self._stop_if_over_a_limit(min(elapsed, 2 * _POLL_SECONDS))  # our own delays are not the program's
            last_check = time.monotonic()

    def _stop_if_over_a_limit(self, elapsed: float) -> None:
        self._seconds_waited += elapsed
        if self._seconds_waited > _STARVED_SECONDS + _BUSY_MACHINE_FACTOR * self._limits.cpu_seconds:
            raise SandboxError("this machine is too busy to run programs")
        if not self.started:
            return
        self.stopped = self._broken_limit(elapsed)
        if self.stopped:
            with contextlib.suppress(OSError):
                os.kill(self._process.pid, signal.SIGTERM)  # it answers with the line that it is on

    def _broken_limit(self, elapsed: float) -> FaultKind | None:
        if _is_over_full(self._scratch, self._limits.scratch_mb * MEGABYTE):
            return "disk"
        try:
            threads = list(Path(f"/proc/{self._process.pid}/task").iterdir())
        except OSError:  # only Linux tells what a process is doing
            allowance = _BUSY_MACHINE_FACTOR * self._limits.cpu_seconds + self._limits.asleep_seconds
            return "time" if self._seconds_waited > allowance else None
        if len(threads) > _MOST_THREADS:
            return "memory"
        if not self._was_answered and not any(map(_is_awake, threads)):
            self._seconds_asleep += elapsed
        self._was_answered = False
        return "asleep" if self._seconds_asleep > self._limits.asleep_seconds else None


def _is_awake(thread: Path) -> bool:
    try:
        status = (thread / "stat").read_bytes()
    except OSError:  # it ran until a moment ago
        return True
    after_name = status.rpartition(b") ")[2]
    return after_name.startswith(_AWAKE)


def _is_over_full(scratch: Path, most_bytes: int) -> bool:
    size = 0
    count = 0
    folders = [str(scratch)]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size += entry.stat(follow_symlinks=False).st_size
                    count += 1
                    if size > most_bytes or count > _MOST_SCRATCH_FILES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # locked, or nested too deep to measure
            return True
    return False
