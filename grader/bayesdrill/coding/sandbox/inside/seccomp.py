"""The system call filter: what computing needs is listed, and anything else fails with "operation not permitted"."""

import errno
import struct
from collections.abc import Callable

# name : number on x86-64 : number on ARM64, from the kernel's unistd headers
_HARMLESS = """
    read:0:63 write:1:64 readv:19:65 writev:20:66 pread64:17:67 pwrite64:18:68 close:3:57 lseek:8:62 dup:32:23
    dup2:33: dup3:292:24 pipe:22: pipe2:293:59 fsync:74:82 fdatasync:75:83 ftruncate:77:46 stat:4: fstat:5:80
    lstat:6: newfstatat:262:79 statx:332:291 access:21: faccessat:269:48 faccessat2:439:439 readlink:89:
    readlinkat:267:78 getdents64:217:61 getcwd:79:17 chdir:80:49 mkdir:83: mkdirat:258:34 rmdir:84: unlink:87:
    unlinkat:263:35 rename:82: renameat:264:38 mmap:9:222 munmap:11:215 mremap:25:216 mprotect:10:226 madvise:28:233
    brk:12:214 futex:202:98 set_robust_list:273:99 rseq:334:293 sched_yield:24:124 sched_getaffinity:204:123
    rt_sigaction:13:134 rt_sigprocmask:14:135 rt_sigreturn:15:139 rt_sigtimedwait:128:137 sigaltstack:131:132
    restart_syscall:219:128 pause:34: poll:7: ppoll:271:73 select:23: pselect6:270:72 nanosleep:35:101
    clock_nanosleep:230:115 clock_gettime:228:113 clock_getres:229:114 gettimeofday:96:169 time:201: times:100:153
    alarm:37: getitimer:36:102 setitimer:38:103 getrusage:98:165 getrlimit:97:163 getrandom:318:278 uname:63:160
    sysinfo:99:179 getpid:39:172 getppid:110:173 gettid:186:178 getuid:102:174 geteuid:107:175 getgid:104:176
    getegid:108:177 exit:60:93 exit_group:231:94
"""
_CONDITIONAL = """
    open:2: openat:257:56 clone:56:220 clone3:435:435 kill:62:129 tgkill:234:131 prlimit64:302:261 fcntl:72:25
    ioctl:16:29
"""
_MACHINES = {"x86_64": (0xC000003E, 1), "aarch64": (0xC00000B7, 2)}  # audit architecture, column above

_LOAD, _AND, _IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_CLONE_THREAD = 0x10000
_TRUNCATE, _ACCESS_MODE = 0o1000, 3
_OWN_PROCESS = 0x7EADBEEF  # replaced in each process

_Instruction = tuple[int, int, int, int]


def prepare(machine: str) -> Callable[[int], bytes]:
    """A function from a process id to its filter, as classic BPF."""
    if machine not in _MACHINES:
        raise OSError(f"there is no system call filter for {machine}")
    architecture, column = _MACHINES[machine]
    # Opening to truncate without asking to write would get past Landlock before its version 3.
    opening = (0, 1, 2, 3, _TRUNCATE | 1, _TRUNCATE | 2)
    rules = {
        "open": _only(1, opening, mask=_TRUNCATE | _ACCESS_MODE),
        "openat": _only(2, opening, mask=_TRUNCATE | _ACCESS_MODE),
        "clone": _only(0, (_CLONE_THREAD,), mask=_CLONE_THREAD),
        "clone3": [(_RETURN, 0, 0, _FAIL | errno.ENOSYS)],  # its flags cannot be read, so libc is sent back to clone
        "kill": _only(0, (_OWN_PROCESS,)),
        "tgkill": _only(0, (_OWN_PROCESS,)),
        "prlimit64": _only(0, (0,)),
        "fcntl": _only(1, (0, 1, 2, 3, 4, 1030)),  # duplicating and flags; not F_SETOWN, which sends signals
        "ioctl": _only(1, (0x5421, 0x5450, 0x5451), error=errno.ENOTTY),  # FIONBIO, FIONCLEX, FIOCLEX
    }
    refuse = (_RETURN, 0, 0, _FAIL | errno.EPERM)
    program = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture), refuse, (_LOAD, 0, 0, 0)]
    for name, number in _numbers(_CONDITIONAL, column).items():
        program += [(_IF_EQUAL, 0, len(rules[name]), number), *rules[name]]
    program += _any_of(tuple(_numbers(_HARMLESS, column).values()), errno.EPERM)
    template = b"".join(struct.pack("HBBI", *instruction) for instruction in program)
    return lambda process: template.replace(struct.pack("I", _OWN_PROCESS), struct.pack("I", process))


def _numbers(table: str, column: int) -> dict[str, int]:
    rows = (entry.split(":") for entry in table.split())
    return {row[0]: int(row[column]) for row in rows if row[column]}


def _only(
    argument: int, values: tuple[int, ...], mask: int = 0xFFFFFFFF, error: int = errno.EPERM
) -> list[_Instruction]:
    return [(_LOAD, 0, 0, 16 + 8 * argument), (_AND, 0, 0, mask), *_any_of(values, error)]


def _any_of(values: tuple[int, ...], error: int) -> list[_Instruction]:
    tests = [(_IF_EQUAL, len(values) - index, 0, value) for index, value in enumerate(values)]
    return [*tests, (_RETURN, 0, 0, _FAIL | error), (_RETURN, 0, 0, _ALLOW)]
