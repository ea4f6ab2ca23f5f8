"""Running a scrap of student code in the sandbox."""

import sys
import textwrap

import pytest

from bayesdrill.coding.sandbox.jobs import Job, Limits, Task
from bayesdrill.coding.sandbox.machine import Machine, run_job, running_on, why_not_confined
from bayesdrill.coding.sandbox.processes import System
from bayesdrill.coding.sandbox.sources import read_code

QUICK = Limits(cpu_seconds=0.25, asleep_seconds=0.3, memory_mb=64, scratch_mb=2)

needs_confinement = pytest.mark.skipif(why_not_confined() is not None, reason="programs cannot be confined here")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="tries what Linux offers")


def without_confinement():
    """Within this block, programs meet a Linux that has no Landlock."""
    return running_on(Machine(System(newest_landlock=0)))


def job_of(code, *functions, args=(), name="work.py", beside=None, limits=QUICK, **settings):
    files = {name: code, **(beside or {})}
    pieces = [piece for file, text in files.items() for piece in read_code(file, textwrap.dedent(text).encode())]
    settings.setdefault("confinement", "if_possible")
    return Job(tuple(pieces), tuple(Task(name, each, (args,)) for each in functions), limits=limits, **settings)


def outcomes(code, *functions, **settings):
    return [calls[0] for calls in run_job(job_of(code, *functions, **settings)).outcomes]


def outcome(body, *args, **settings):
    """Of a function with this body, whose arguments are `a`."""
    code = "import os, sys\ndef f(*a):\n" + textwrap.indent(textwrap.dedent(body), "    ")
    return outcomes(code, "f", args=args, **settings)[0]
