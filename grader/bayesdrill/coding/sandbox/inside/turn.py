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
from functools import partial
from typing import IO, Any, NoReturn

import numpy as np

from .channel import Channel, plain
from .loading import Loader, cpu_limit
from .request import Request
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
    tables = (np.eye(2), np.eye(2, dtype=int), [[1, 2]], np.array(["a"]), None)
    calls = [pickle.dumps((table,)) for table in tables]
    request = Request(
        pieces=[("toy.py", _TOY)],
        tasks=[("toy.py", "toy", calls)],
        fatal={},
        stand_ins=(),
        cpu_seconds=0,  # no limit
        memory_mb=0,
        scratch_mb=0,
    )
    nowhere = Channel(1)
    for _ in range(10):
        _run_task(Loader(request, nowhere), nowhere, "toy.py", "toy", calls, request.cpu_seconds)


def take_turn(incoming: int, outgoing: int, confine: Callable[[], None], memory_in_use: int) -> NoReturn:
    try:
        with open(incoming, "rb", closefd=False) as stream:
            _serve(stream, Channel(outgoing), confine, memory_in_use)
        os.close(outgoing)  # the grader need not wait while the memory is handed back
    finally:
        os._exit(0)


def _serve(stream: IO[bytes], channel: Channel, confine: Callable[[], None], memory_in_use: int) -> None:
    try:
        request = Request(**pickle.load(stream))  # from the grader; nothing is ever unpickled in the other direction
        _confine(confine, channel)
        _set_limits(request, channel, memory_in_use)
        is_model_solution = not request.tasks
        stand_in_for = None if is_model_solution else partial(stand_in, channel=channel, replies=stream)
        loader = Loader(request, channel, stand_in_for)
        sys.meta_path.insert(-1, loader)  # before the finder that refuses
    except Exception as error:
        channel.send("failed", f"{type(error).__name__}: {error}")
        return
    channel.send("ready")
    # The model solution gets its tasks one by one, as the student's program calls it.
    tasks = iter(lambda: pickle.load(stream), None) if is_model_solution else request.tasks
    for file, name, calls in tasks:
        if not _run_task(loader, channel, file, name, calls, request.cpu_seconds):
            return
        channel.send("done")
        if threading.active_count() > 1:  # it would use up the next function's time
            channel.send("again")
            return


def _confine(confine: Callable[[], None], channel: Channel) -> None:
    try:
        confine()
    except OSError as error:
        channel.send("failed", f"unconfined: {error}")
        raise


def _run_task(loader: Loader, channel: Channel, file: str, name: str, calls: list[bytes], seconds: float) -> bool:
    """Call a function and send what each call gave. False when the process is no longer fit for the next one."""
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


def _set_limits(request: Request, channel: Channel, memory_in_use: int) -> None:
    # These write the current line from C, so it is known even when Python never runs again.
    faulthandler.enable(channel.descriptor, all_threads=False)
    if sys.platform == "win32":
        return
    for ending in (signal.SIGPROF, signal.SIGTERM):
        faulthandler.register(ending, channel.descriptor, all_threads=False, chain=True)
    limits = {
        resource.RLIMIT_CPU: int(request.cpu_seconds * (len(request.tasks) + _SPARE_CPU_LIMITS)) + 2,
        resource.RLIMIT_FSIZE: request.scratch_mb * _MEGABYTE,
        resource.RLIMIT_NOFILE: _MOST_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = memory_in_use + request.memory_mb * _MEGABYTE
    for which, limit in limits.items():
        _, hard = resource.getrlimit(which)
        lowest = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(which, (lowest, lowest))
