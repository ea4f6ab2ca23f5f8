"""One turn: read a job, give up every right, call the student's functions, and end."""

import builtins
import faulthandler
import os
import pickle
import random
import signal
import site
import sys
import threading
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from .channel import Channel, plain
from .loading import Loader, cpu_limit
from .stand_ins import stand_in

if sys.platform != "win32":
    import resource

_MEGABYTE = 1 << 20
_MOST_OPEN_FILES = 64
_SPARE_CPU_LIMITS = 8  # for top-level statements, beside one for each function
_RESERVE = [bytes(4 * _MEGABYTE)]  # given back so that a full memory can still be reported
_TOY = """
import numpy as np
TINY = 1e-9
def toy(table):
    table = np.asarray(table)
    values, counts = np.unique(table, return_counts=True)
    scores = np.exp(np.log(table + TINY) @ (1 - table).T - table.max()).sum(axis=1)
    return values[scores.argmax(axis=0)], counts / counts.sum(), {"rows": np.array([table == 1]).mean(axis=0)}
"""


def quieten() -> None:
    """Printing goes nowhere and costs next to nothing, and there is nothing to read."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
    real_print = print

    def quiet_print(*values: object, file: Any = None, **options: Any) -> None:
        if (file or sys.stdout) not in (sys.__stdout__, sys.__stderr__):
            real_print(*values, file=file, **options)

    vars(builtins).update(print=quiet_print, display=quiet_print, breakpoint=quiet_print)
    site.setquit()
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        for ending in (signal.SIGPROF, signal.SIGTERM, signal.SIGCHLD):
            signal.signal(ending, signal.SIG_DFL)  # whoever started the grader may have been ignoring them
    warnings.simplefilter("ignore")


def rehearse() -> None:
    """Run a toy job in the parent, which so pays once for what Python and numpy set up at first use."""
    calls = [pickle.dumps((table,)) for table in (np.eye(2), np.eye(2, dtype=int), [[1, 2]], np.array(["a"]), None)]
    job = {"pieces": [("toy.py", _TOY)], "tasks": [("toy.py", "toy", calls)], "fatal": {}, "cpu_seconds": 0}
    job["stand_ins"] = ()
    for _ in range(10):
        _run_task(Loader(job, Channel(1)), Channel(1), "toy.py", "toy", calls, 0)


def take_turn(incoming: int, outgoing: int, confine: Callable[[], None], memory_in_use: int) -> NoReturn:
    channel = Channel(outgoing)
    try:
        try:
            stream = open(incoming, "rb", closefd=False)  # noqa: SIM115
            job = pickle.load(stream)  # from the grader; nothing is ever unpickled in the other direction
            try:
                confine()
            except OSError as error:
                channel.send("failed", f"unconfined: {error}")
                raise
            _set_limits(job, channel, memory_in_use)
            serves = not job["tasks"]
            replace = None if serves else lambda name, own: stand_in(name, own, channel, stream)
            loader = Loader(job, channel, replace)
            sys.meta_path.insert(-1, loader)
        except Exception as error:
            channel.send("failed", f"{type(error).__name__}: {error}")
        else:
            channel.send("ready")
            for file, name, calls in iter(lambda: pickle.load(stream), None) if serves else job["tasks"]:
                if not _run_task(loader, channel, file, name, calls, job["cpu_seconds"]):
                    break
                channel.send("done")
                if threading.active_count() > 1:  # it would use up the next function's time
                    channel.send("again")
                    break
        os.close(outgoing)  # the grader need not wait while the memory is handed back
    finally:
        os._exit(0)


def _run_task(loader: Loader, channel: Channel, file: str, name: str, calls: list[Any], seconds: float) -> bool:
    """False when the process is no longer fit for the next function."""
    with cpu_limit(seconds):
        function = loader.function(file, name)
        if loader.mentions_random:
            random.seed(0)
            np.random.seed(0)
        for pickled in calls:
            if not callable(function):
                channel.send("fault", function)
                continue
            try:
                channel.send("value", plain(function(*pickle.loads(pickled))))
            except BaseException as error:
                if isinstance(error, MemoryError):
                    _RESERVE.clear()
                fault = loader.explain(error)
                if isinstance(error, MemoryError | RecursionError):
                    channel.send("spent", fault)
                    return False
                channel.send("fault", fault)
    return True


def _set_limits(job: dict[str, Any], channel: Channel, memory_in_use: int) -> None:
    # These write the current line from C, so it is known even when Python never runs again.
    faulthandler.enable(channel.descriptor, all_threads=False)
    if sys.platform == "win32":
        return
    for ending in (signal.SIGPROF, signal.SIGTERM):
        faulthandler.register(ending, channel.descriptor, all_threads=False, chain=True)
    limits = {
        resource.RLIMIT_CPU: int(job["cpu_seconds"] * (len(job["tasks"]) + _SPARE_CPU_LIMITS)) + 2,
        resource.RLIMIT_FSIZE: job["scratch_mb"] * _MEGABYTE,
        resource.RLIMIT_NOFILE: _MOST_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = memory_in_use + job["memory_mb"] * _MEGABYTE
    for which, limit in limits.items():
        _, hard = resource.getrlimit(which)
        lowest = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(which, (lowest, lowest))
