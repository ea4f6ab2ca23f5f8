"""Running jobs on this machine, with the processes that are kept between them."""

import atexit
import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import parent_process
from multiprocessing.util import Finalize

from bayesdrill.basics.parallel import usable_cores
from bayesdrill.coding.sandbox.jobs import Job, NoConfinementError, Piece, Report, SandboxError, Task
from bayesdrill.coding.sandbox.model_solution import serving_model_solution
from bayesdrill.coding.sandbox.processes import THIS_SYSTEM, Launcher, System
from bayesdrill.coding.sandbox.turns import run_in_turns

_PROBE = Job(pieces=(Piece("probe.py", ""),), tasks=(Task(file="probe.py", function="probe", calls=()),))


class Machine:
    """Runs jobs, each with a launcher to itself. Launchers are slow to start, so they are kept for the next job."""

    def __init__(self, system: System = THIS_SYSTEM) -> None:
        self._system = system
        self._lock = threading.Lock()
        self._idle: defaultdict[tuple[tuple[str, ...], bool], list[Launcher]] = defaultdict(list)
        self._disowned: list[list[Launcher]] = []  # kept, since dropping one would remove its scratch folder
        self._why_not_confined: str | None = None  # known once a turn has shown it

    def run(self, job: Job) -> Report:
        """Raises SandboxError for a fault that is not the student's. Threads may call this side by side."""
        if job.confinement == "required" and self._why_not_confined is not None:
            raise NoConfinementError(self._why_not_confined)
        confined = job.confinement != "off" and self._why_not_confined is None
        try:
            return self._try(job, confined=confined)
        except NoConfinementError as error:
            self._why_not_confined = str(error)
            return self.run(job)
        except SandboxError:  # such as a launcher that was killed while it waited
            return self._try(job, confined=confined)

    def get_ready(self, allowed: tuple[str, ...], count: int) -> None:
        """Have launchers start while the grader does something else. A fault is left for the first job to report."""
        with suppress(SandboxError), ExitStack() as lent:
            for _ in range(count):
                lent.enter_context(self._launcher(allowed, confined=self._why_not_confined is None)).get_ready()

    def close(self) -> None:
        """End the launchers that wait for more jobs."""
        with self._lock:
            for launchers in self._idle.values():
                while launchers:
                    launchers.pop().close()

    def disown(self) -> None:
        """For a forked copy of the grader, which must not talk to the original's launchers."""
        self._lock = threading.Lock()
        self._disowned.extend(self._idle.values())
        self._idle.clear()

    def _try(self, job: Job, *, confined: bool) -> Report:
        with self._launcher(job.allowed, confined=confined) as launcher:
            if not job.model:
                return run_in_turns(job, launcher)
            with (
                self._launcher(job.allowed, confined=confined) as second_launcher,
                serving_model_solution(job, second_launcher) as model_solution,
            ):
                return run_in_turns(job, launcher, model_solution)

    @contextmanager
    def _launcher(self, allowed: tuple[str, ...], *, confined: bool) -> Iterator[Launcher]:
        """Lends a launcher, and takes it back unless something went wrong."""
        with self._lock:
            idle = self._idle[allowed, confined]
            launcher = idle.pop() if idle else None
        try:
            if launcher is None:
                launcher = Launcher(self._system, allowed, confined=confined)
                if parent_process():  # a pool's worker ends without running atexit's functions
                    Finalize(None, self.close, exitpriority=0)
            yield launcher
        except BaseException as error:
            if launcher:
                launcher.close()
            if isinstance(error, OSError):
                raise SandboxError(f"cannot run programs: {error}") from error
            raise
        with self._lock:
            idle.append(launcher)


_machine = Machine()
atexit.register(_machine.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _machine.disown())


def run_job(job: Job) -> Report:
    """Run a job on this process's machine."""
    return _machine.run(job)


def get_ready(allowed: tuple[str, ...]) -> None:
    """Have this process's machine prepare for a job on each core."""
    _machine.get_ready(allowed, usable_cores())


def why_not_confined() -> str | None:
    """None if programs can be confined here, as found by trying."""
    try:
        run_job(_PROBE)
    except NoConfinementError as error:
        return str(error)
    return None


@contextmanager
def running_on(machine: Machine) -> Iterator[None]:
    """Send this process's jobs to another machine, such as `Machine(System(newest_landlock=0))`, to see what then."""
    global _machine
    usual, _machine = _machine, machine
    try:
        yield
    finally:
        _machine = usual
        machine.close()
