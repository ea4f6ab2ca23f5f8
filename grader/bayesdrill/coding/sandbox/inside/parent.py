"""The clean parent: it loads numpy once and forks a process for each turn.

It never reads a job or a result. It is handed one end of a socket and passes that on, so the memory that a program
starts from holds nothing of any student or of the run.
"""

import contextlib
import gc
import importlib
import json
import os
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from .libraries import Libraries, Refusal, standard_library

_COMMON = "collections dataclasses fractions functools itertools math statistics string typing numpy.ma numpy.random"
_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000  # at Python's own 700, merely loading a program sets off several


def main(settings: dict[str, Any]) -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    sys.meta_path += [Libraries(settings["libraries"]), Refusal()]
    for name in _COMMON.split():
        importlib.import_module(name)
    from .turn import quieten, rehearse, take_turn

    incoming, outgoing = os.dup(0), os.dup(1)
    _preload(settings["preload"])
    memory = os.open("/proc/self/statm", os.O_RDONLY) if sys.platform == "linux" else None
    confine = _confinement(settings)
    quieten()
    sys.argv = ["submission"]
    if not settings["forks"]:
        take_turn(incoming, outgoing, confine, _in_use(memory))
    os.close(outgoing)
    rehearse()
    _fork_on_request(socket.socket(fileno=incoming), partial(take_turn, confine=confine), memory)


def _fork_on_request(control: socket.socket, take_turn: Callable[..., NoReturn], memory: int | None) -> None:
    """Each request brings a socket for the new process. It is answered with that process's id, and later its status."""
    while True:
        gc.freeze()
        request, descriptors, _, _ = socket.recv_fds(control, 4096, 1)
        if not request:
            return
        _preload(json.loads(request))
        in_use = _in_use(memory)
        child = os.fork()
        if child == 0:
            control.close()
            take_turn(descriptors[0], descriptors[0], memory_in_use=in_use)
        os.close(descriptors[0])
        try:
            control.send(b"%d" % child)
            control.recv(1)  # the end of the turn, or of the grader
        finally:
            os.kill(child, signal.SIGKILL)
        _, status = os.waitpid(child, 0)
        control.send(b"%d" % os.waitstatus_to_exitcode(status))


def _in_use(memory: int | None) -> int:
    """The address space that the libraries take, which is not the student's to pay for."""
    return 0 if memory is None else int(os.pread(memory, 64, 0).split()[0]) * os.sysconf("SC_PAGE_SIZE")


def _preload(names: list[str]) -> None:
    for name in names:
        with contextlib.suppress(Exception):  # the student's own import will report it
            importlib.import_module(name)


def _confinement(settings: dict[str, Any]) -> Callable[[], None]:
    """The function by which a turn confines itself. It raises OSError where that cannot be done."""
    if not settings["confined"]:
        return lambda: None
    readable = standard_library() + settings["readable"]
    try:
        if sys.platform == "linux":
            from . import linux

            return linux.prepare(readable, settings["scratch"], settings["newest_landlock"])
        if sys.platform == "darwin":
            from . import macos

            return macos.prepare(readable, settings["scratch"])
        raise OSError("programs can be confined only on Linux and macOS")
    except OSError as error:
        reason = str(error)

    def refuse() -> None:
        raise OSError(reason)

    return refuse
