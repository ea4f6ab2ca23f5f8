"""Confinement on Linux: Landlock for files, seccomp for everything else, and no capabilities even for root.

Landlock's first version (Linux 5.13) is enough. What later ones add is refused by the system call filter on every
kernel: truncation (version 3), TCP (4), device ioctls (5), signals and UNIX sockets (6 and later).
"""

import ctypes
import errno
import os
import signal
import stat
import struct
import sys
from collections.abc import Callable
from functools import cache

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
    ruleset = _Ruleset(newest_landlock)
    for path in (*readable, *shared_objects(), "/etc/ld.so.cache", "/dev/urandom"):
        ruleset.allow(path, _READ_FILE | _READ_DIR)
    for folder in sys.path:
        if os.path.isdir(folder):  # noqa: PTH112
            ruleset.allow(folder, _READ_DIR)
    ruleset.allow(os.devnull, _READ_FILE | _WRITE_FILE | _TRUNCATE)
    ruleset.allow(scratch, _SCRATCH | _REFER | _TRUNCATE)
    filter_for = seccomp.prepare(os.uname().machine if sys.maxsize > 2**32 else "32-bit Python")

    _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("prctl", _SET_DUMPABLE, 0, 0, 0, 0)  # a crash calls no crash reporter
    _call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))
    ruleset.enforce()

    def confine() -> None:
        _call("prctl", _SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        program = filter_for(os.getpid())
        address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
        _call("prctl", _SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, address), 0, 0)

    return confine


class _Ruleset:
    """Landlock's list of the files that may be used. All others are refused once it is enforced."""

    def __init__(self, newest_version: int) -> None:
        try:
            version = min(_call("syscall", _CREATE_RULESET, 0, 0, 1), newest_version)
            if version < 1:
                raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
        except OSError as error:
            raise OSError(f"Landlock, part of Linux since 5.13, is not available here ({error.strerror})") from error
        self._handled = _RIGHTS_BY_VERSION[version]
        self._descriptor = _call("syscall", _CREATE_RULESET, struct.pack("Q", self._handled), 8, 0)

    def allow(self, path: str, rights: int) -> None:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            return
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _READ_FILE | _WRITE_FILE | _TRUNCATE
        _call("syscall", _ADD_RULE, self._descriptor, 1, struct.pack("=Qi", rights & self._handled, descriptor), 0)
        os.close(descriptor)

    def enforce(self) -> None:
        _call("syscall", _RESTRICT_SELF, self._descriptor, 0)
        os.close(self._descriptor)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: int | bytes) -> int:
    """A function of the C library. Raises OSError when it fails."""
    as_c = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]
    result: int = getattr(_libc(), function)(*as_c)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
