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
_MOST_OUTPUT = 64 * MEGABYTE
_MOST_THREADS = 100
_MOST_SCRATCH_FILES = 2000
_BUSY_MACHINE_FACTOR = 5  # where sleeping cannot be told from waiting for a processor
_STARVED_SECONDS = 600


class Watch:
    """`stopped` says why the program was stopped, if it was."""

    def __init__(self, process: Process, limits: Limits, scratch: Path) -> None:
        self._process = process
        self._limits = limits
        self._scratch = scratch
        self.stopped: FaultKind | None = None
        self.started = False
        self._was_answered = False
        self._asleep = self._waited = 0.0
        self._received = 0

    def next_function(self) -> None:
        self.started = True
        self._asleep = self._waited = 0.0
        self._received = 0

    def answer(self, reply: bytes) -> None:
        self._was_answered = True
        with contextlib.suppress(OSError):  # it has ended, or does not read
            self._process.send(reply)

    def lines(self) -> Iterator[bytes]:
        unfinished = bytearray()
        checked = time.monotonic()
        last_words = 20  # polls
        while (chunk := self._process.receive(_POLL_SECONDS)) != b"" and last_words:
            if chunk:
                self._received += len(chunk)
                if self._received > _MOST_OUTPUT:
                    self.stopped = "too_large"
                    return
                finished, newline, rest = chunk.rpartition(b"\n")
                if newline:
                    yield from filter(None, bytes(unfinished + finished).split(b"\n"))
                    unfinished.clear()
                unfinished += rest
            if (elapsed := time.monotonic() - checked) < _POLL_SECONDS:
                continue
            if self.stopped:
                last_words -= 1
            elif reason := self._check(min(elapsed, 2 * _POLL_SECONDS)):  # our own delays are not the program's
                self.stopped = reason
                with contextlib.suppress(OSError):
                    os.kill(self._process.pid, signal.SIGTERM)  # it answers with the line that it is on
            checked = time.monotonic()

    def _check(self, elapsed: float) -> FaultKind | None:
        self._waited += elapsed
        if self._waited > _STARVED_SECONDS + _BUSY_MACHINE_FACTOR * self._limits.cpu_seconds:
            raise SandboxError("this machine is too busy to run programs")
        if not self.started:
            return None
        if self._scratch_is_full():
            return "disk"
        try:
            fields = Path(f"/proc/{self._process.pid}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            allowance = _BUSY_MACHINE_FACTOR * self._limits.cpu_seconds + self._limits.asleep_seconds
            return "time" if self._waited > allowance else None
        if int(fields[17]) > _MOST_THREADS:
            return "memory"
        if fields[0] not in b"RD" and not self._was_answered:  # not waiting for a processor, the disk or us
            self._asleep += elapsed
        self._was_answered = False
        return "asleep" if self._asleep > self._limits.asleep_seconds else None

    def _scratch_is_full(self) -> bool:
        size = count = 0
        folders = [str(self._scratch)]
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        size += entry.stat(follow_symlinks=False).st_size
                        count += 1
                        if size > self._limits.scratch_mb * MEGABYTE or count > _MOST_SCRATCH_FILES:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:  # locked, or nested too deep to measure
                return True
        return False
