"""Confinement on Linux: Landlock for files, seccomp for everything else, and no capabilities even for root.

Landlock's first version (Linux 5.13) is enough. What later ones add is refused by the system call filter on every
kernel: truncation (version 3), TCP (4), device ioctls (5), signals and UNIX sockets (6 and later).
"""

import ctypes
import os
import signal
import stat
import struct
import sys
from collections.abc import Callable

from . import seccomp
from .libraries import shared_objects

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_REGULAR, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_SCRATCH = _WRITE_FILE | _READ_FILE | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REGULAR
_RIGHTS_BY_VERSION = {1: _REFER - 1, 2: _TRUNCATE - 1, 3: 2 * _TRUNCATE - 1}
_SET_PDEATHSIG, _SET_DUMPABLE, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 4, 22, 38
_CAPABILITY_VERSION_3 = 0x20080522


def prepare(readable: list[str], scratch: str, newest_landlock: int) -> Callable[[], None]:
    """Confine this process's files for good. The function returned does the rest, in a child or in this process."""
    libc = ctypes.CDLL(None, use_errno=True)

    def call(function: str, *arguments: int | bytes) -> int:
        result: int = getattr(libc, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
        if result < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return result

    try:
        version = call("syscall", _CREATE_RULESET, 0, 0, 1)
    except OSError as error:
        raise OSError(f"Landlock, part of Linux since 5.13, is not available here ({error.strerror})") from error
    handled = _RIGHTS_BY_VERSION[min(version, newest_landlock)]
    ruleset = call("syscall", _CREATE_RULESET, struct.pack("Q", handled), 8, 0)

    def allow(path: str, rights: int) -> None:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            return
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _READ_FILE | _WRITE_FILE | _TRUNCATE
        call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & handled, descriptor), 0)
        os.close(descriptor)

    for path in (*readable, *shared_objects(), "/etc/ld.so.cache", "/dev/urandom"):
        allow(path, _READ_FILE | _READ_DIR)
    for folder in sys.path:
        if os.path.isdir(folder):  # noqa: PTH112
            allow(folder, _READ_DIR)
    allow(os.devnull, _READ_FILE | _WRITE_FILE | _TRUNCATE)
    allow(scratch, _SCRATCH | _REFER | _TRUNCATE)
    filter_for = seccomp.prepare(os.uname().machine if sys.maxsize > 2**32 else "32-bit Python")

    call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call("prctl", _SET_DUMPABLE, 0, 0, 0, 0)  # a crash calls no crash reporter
    call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)

    def confine() -> None:
        call("prctl", _SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        program = filter_for(os.getpid())
        address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
        call("prctl", _SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, address), 0, 0)

    return confine
