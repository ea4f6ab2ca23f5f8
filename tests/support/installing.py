"""Installing our wheel without a network: the environment under test borrows this one's libraries."""

import os
import sysconfig
from importlib.util import find_spec
from shutil import which

import pytest

needs_a_shell = pytest.mark.skipif(
    os.name != "posix" or not which("bash") or not find_spec("ensurepip"), reason="needs bash and Python's ensurepip"
)


def offline(**more):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTEST_"))}
    pip = dict.fromkeys(["PIP_NO_INDEX", "PIP_NO_DEPS", "PIP_IGNORE_INSTALLED", "PIP_DISABLE_PIP_VERSION_CHECK"], "1")
    return kept | pip | {"PIP_COMPILE": "0", "PYTHONPATH": sysconfig.get_path("purelib")} | more
