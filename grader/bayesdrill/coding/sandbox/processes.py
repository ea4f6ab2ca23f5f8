"""Starting and ending the process of one turn: forked from a clean parent on Linux, started afresh elsewhere."""

import contextlib
import json
import os
import queue
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol

from msgspec import Struct

from bayesdrill.coding.sandbox.jobs import SandboxError
from bayesdrill.coding.sandbox.libraries import locate

_PATIENCE_SECONDS = 300
_READING_SECONDS = 30
_CHUNK = 120_000
_START = (
    "import sys, json; sys.path.append(sys.argv[1]); from inside.parent import main; "
    "sys.path.pop(); main(json.loads(sys.argv[2]))"
)
_NEEDED_TO_START = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")


class System(Struct, frozen=True, kw_only=True):
    """What programs are run with. The defaults are this machine's, and other values play another machine."""

    python: str = sys.executable
    forks: bool = sys.platform == "linux"  # on macOS, the system's numerical library does not survive a fork
    newest_landlock: int = 3  # later versions add nothing that the system call filter leaves open; 0 is none at all


THIS_SYSTEM = System()


class Process(Protocol):
    """The process of one turn."""

    pid: int

    def receive(self, seconds: float) -> bytes | None:
        """What it has written: None if nothing came in time, and empty once it has closed its end."""

    def send(self, message: bytes) -> None: ...

    def end(self) -> int:
        """Kill it, and give its exit code, or minus the signal that ended it."""


class _Parent(NamedTuple):
    process: subprocess.Popen[bytes]
    control: socket.socket


class Launcher:
    """Runs one turn at a time, each in the same scratch folder, emptied in between."""

    def __init__(self, system: System, allowed: tuple[str, ...], *, confined: bool) -> None:
        installed = locate(allowed)
        self._system = system
        self._folder = tempfile.TemporaryDirectory(prefix="bayesdrill-", ignore_cleanup_errors=True)
        self.confined = confined
        self.scratch = Path(self._folder.name)
        self._settings = {
            "libraries": installed.folders,
            "readable": installed.readable,
            "scratch": str(self.scratch),
            "confined": confined,
            "forks": system.forks,
            "newest_landlock": system.newest_landlock,
        }
        self._parent: _Parent | None = None

    def get_ready(self) -> None:
        """Start the parent, without waiting for it."""
        if self._system.forks:
            self._control()

    @contextlib.contextmanager
    def turn(self, job: bytes, preload: list[str]) -> Iterator[Process]:
        """A new process that has been sent `job`, with the modules in `preload` imported already."""
        process: Process
        if self._system.forks:
            process = _Forked(self._control(), job, preload)
        else:
            process = _Spawned(self._start(preload, stdin=subprocess.PIPE, stdout=subprocess.PIPE), job)
        try:
            yield process
        finally:
            process.end()
            self._empty_scratch()

    def close(self) -> None:
        if self._parent:
            self._parent.control.close()
            self._parent.process.kill()
            self._parent.process.wait()
        with contextlib.suppress(SandboxError, OSError):
            self._empty_scratch()
            self._folder.cleanup()

    def _control(self) -> socket.socket:
        """The line to the parent that forks the processes, which is started at first need."""
        if not self._parent:
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            ours.settimeout(_PATIENCE_SECONDS)
            with theirs:
                process = self._start([], stdin=theirs, stdout=subprocess.DEVNULL)
            self._parent = _Parent(process=process, control=ours)
        return self._parent.control

    def _start(self, preload: list[str], **streams: Any) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
        environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(self.scratch))
        environment |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg", "MALLOC_ARENA_MAX": "1"}
        environment["LD_BIND_NOW"] = "1"  # or each forked process would look up the C library's functions again
        settings = json.dumps(self._settings | {"preload": preload})
        command = [self._system.python, "-S", "-P", "-c", _START, str(Path(__file__).parent), settings]
        return subprocess.Popen(command, env=environment, cwd=self.scratch, start_new_session=True, **streams)

    def _empty_scratch(self) -> None:
        if not any(self.scratch.iterdir()):
            return
        if sys.platform == "win32":
            shutil.rmtree(self.scratch, ignore_errors=True)
            self.scratch.mkdir(exist_ok=True)
        else:  # unlike shutil, these cope with folders that are locked or nested thousands deep
            for command in (["chmod", "-R", "u+rwx", "."], ["find", ".", "-mindepth", "1", "-delete"]):
                subprocess.run(command, cwd=self.scratch, capture_output=True, check=False)
        if any(self.scratch.iterdir()):
            raise SandboxError(f"cannot empty the scratch folder {self.scratch}")


class _Forked:
    """A process that the parent forked. The parent tells its id, and at the end its status."""

    def __init__(self, control: socket.socket, job: bytes, preload: list[str]) -> None:
        self._control = control
        self._status: int | None = None
        self._socket, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(control, [json.dumps(preload).encode()], [theirs.fileno()])
        self.pid = self._answer()
        self._socket.sendall(job)
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLHUP)

    def receive(self, seconds: float) -> bytes | None:
        # Waking for each message would cost more than most programs do, so at first only its end is waited for.
        self._poll.poll(1000 * seconds)
        try:
            chunk = self._socket.recv(_CHUNK, socket.MSG_DONTWAIT)
            self._poll.modify(self._socket, select.POLLIN)
            return chunk
        except BlockingIOError:
            return None
        except ConnectionError:
            return b""

    def send(self, message: bytes) -> None:
        self._socket.settimeout(_READING_SECONDS)
        try:
            self._socket.sendall(message)
        except TimeoutError:
            self._socket.shutdown(socket.SHUT_WR)  # so that the next message fails at once
            raise
        finally:
            self._socket.settimeout(None)

    def end(self) -> int:
        if self._status is None:
            with self._socket:
                self._control.send(b".")
                self._status = self._answer()
        return self._status

    def _answer(self) -> int:
        if not (answer := self._control.recv(32)):
            raise SandboxError("the process that starts programs has ended")
        return int(answer)


class _Spawned:
    """A new Python, for systems that cannot fork one."""

    def __init__(self, process: subprocess.Popen[bytes], job: bytes) -> None:
        self._process = process
        self.pid = process.pid
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.send(job)
        # A pipe has no time limit on Windows, so threads wait on them.
        threading.Thread(target=self._write, args=(process.stdin,), daemon=True).start()
        threading.Thread(target=self._read, args=(process.stdout,), daemon=True).start()

    def _write(self, incoming: IO[bytes]) -> None:
        with contextlib.suppress(OSError), incoming:
            while message := self._unsent.get():
                incoming.write(message)
                incoming.flush()

    def _read(self, outgoing: IO[bytes]) -> None:
        with contextlib.suppress(OSError), outgoing:
            while chunk := os.read(outgoing.fileno(), _CHUNK):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def send(self, message: bytes) -> None:
        self._unsent.put(message)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None

    def end(self) -> int:
        self._process.kill()
        self._unsent.put(b"")
        return self._process.wait()
