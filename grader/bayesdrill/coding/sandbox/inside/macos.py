"""Confinement on macOS, by the system's sandbox (Seatbelt)."""

import ctypes
import json
import os
import sys
from collections.abc import Callable

_SYSTEM = ["/usr/lib", "/System/Library", "/System/Volumes/Preboot/Cryptexes", "/dev/urandom"]


def profile(readable: list[str], listable: list[str], scratch: str) -> str:
    """Everything is denied, such as the network, new processes and system services, but for what is listed."""

    def paths(kind: str, names: list[str]) -> str:
        return " ".join(f"({kind} {json.dumps(os.path.realpath(name), ensure_ascii=False)})" for name in names)

    return f"""(version 1)
(deny default)
(allow file-read-metadata)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os") (sysctl-name-prefix "machdep.cpu."))
(allow signal (target self))
(allow file-read* file-map-executable {paths("subpath", readable + _SYSTEM)} {paths("literal", listable)})
(allow file-read* file-write* {paths("subpath", [scratch])} {paths("literal", [os.devnull])})
"""


def prepare(readable: list[str], scratch: str) -> Callable[[], None]:
    library = ctypes.CDLL("/usr/lib/libSystem.B.dylib")
    text = profile(readable, sys.path, scratch).encode()

    def confine() -> None:
        reason = ctypes.c_char_p()
        if library.sandbox_init(text, ctypes.c_uint64(0), ctypes.byref(reason)):
            raise OSError(f"the system's sandbox refused: {(reason.value or b'').decode(errors='replace')}")

    return confine
