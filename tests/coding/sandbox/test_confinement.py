"""Each guard is tried on a file, a server or a process that the test made itself."""

import ctypes
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import exactbayes
from bayesdrill.coding.sandbox import libraries
from bayesdrill.coding.sandbox.inside import macos, seccomp
from bayesdrill.coding.sandbox.jobs import Limits, NoConfinementError, Outcome, SandboxError
from bayesdrill.coding.sandbox.machine import Machine, running_on
from bayesdrill.coding.sandbox.processes import System
from programs_kit import linux_only, needs_confinement, outcome, without_confinement

pytestmark = needs_confinement


def refused(body, *args, **settings):
    fault = outcome(body, *args, **settings).fault
    return fault is not None and "PermissionError" in fault.classes


@pytest.fixture(scope="module", params=[1, 2, 3])
def any_landlock(request):
    """The rights that older kernels know."""
    with running_on(Machine(System(newest_landlock=request.param))):
        yield


@pytest.fixture
def new_parent():
    with running_on(Machine()):
        yield


@pytest.mark.parametrize(
    "action",
    [
        "open(a[0]).read()",
        "os.listdir(os.path.dirname(a[0]))",
        "open(a[0], 'a').write('x')",
        "open(a[0] + '.new', 'w')",
        "os.remove(a[0])",
        "os.truncate(a[0], 0)",
        "os.open(a[0], os.O_TRUNC)",
        "os.open(a[0], os.O_TRUNC | 3)",
        "os.chmod(a[0], 0)",
        "os.utime(a[0], (0, 0))",
        "os.rename(a[0], 'mine')",
        "os.link(a[0], 'mine')",
        "os.symlink(a[0], 'mine')",
    ],
)
def test_the_instructors_files_are_out_of_reach(tmp_path, any_landlock, action):
    key = tmp_path / "key.txt"
    key.write_text("42", "utf-8")
    before = key.stat()
    assert "OSError" in outcome(action, str(key)).fault.classes
    assert (key.stat(), list(tmp_path.iterdir())) == (before, [key])


def test_scratch_is_writable_and_emptied(any_landlock):
    body = "os.makedirs('a/b'); os.mkdir('locked', 0)\nopen('a/b/c', 'w').write('1')\nreturn open('a/b/c').read()"
    assert outcome(body) == Outcome("1")
    assert outcome("return os.listdir()") == Outcome([])


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_no_connection(kind):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        body = "import socket\nsocket.socket(type=a[0]).connect(a[1])"
        assert outcome(body, int(kind), server.getsockname(), confinement="off").fault is None
        assert refused(body, int(kind), server.getsockname())


@linux_only
@pytest.mark.parametrize(
    "action",
    [
        "os.kill(a[0], 15)",
        "import resource; resource.prlimit(a[0], resource.RLIMIT_NOFILE, (0, 0))",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, a[0])",
        "os.setpriority(os.PRIO_PROCESS, a[0], 5)",
        "open(f'/proc/{a[0]}/environ').read()",
        "os.setsid()",
        "import subprocess; subprocess.run(['true'])",
        "os.execv('/bin/true', ['true'])",
    ],
)
def test_no_other_process_is_touched_or_started(action):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        assert refused(action, bystander.pid)
        assert bystander.poll() is None


@linux_only
def test_limits_cannot_be_raised():
    assert outcome("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))").fault.classes[0] == "ValueError"


@pytest.mark.parametrize("module", ["sklearn", "pgmpy", "exactbayes", "bayesdrill.programs"])
def test_libraries_that_would_do_the_work_are_refused(module):
    assert outcome(f"import {module}").fault.classes[:2] == ("RefusedImportError", "ModuleNotFoundError")
    assert outcome(f"try: import {module}\nexcept ImportError: return 1") == Outcome(1)


def test_answers_beside_numpy_stay_unreadable():
    assert refused("open(a[0]).read()", exactbayes.__file__)
    assert refused("open(a[0]).read()", pytest.__file__)
    assert outcome("sys.path.append(a[0]); import pytest", str(Path(pytest.__file__).parents[1])).fault


def test_an_allowed_library_works_and_the_answers_cannot_be_allowed():
    body = "from sklearn.naive_bayes import BernoulliNB\nreturn BernoulliNB().fit([[0], [1]], [3, 7]).predict([[1]])"
    assert outcome(body, allowed=("sklearn",), limits=Limits()) == Outcome([7])
    for name in ("exactbayes", "scikit-learn"):
        with pytest.raises(SandboxError, match=name):
            libraries.locate((name,))


def test_the_standard_library_works():
    body = (
        "import csv, decimal, hashlib, json, logging, tempfile, unicodedata, zlib\ntempfile.TemporaryFile()\nreturn 1"
    )
    assert outcome(body, limits=Limits()) == Outcome(1)


@linux_only
def test_a_program_starts_from_memory_that_holds_no_secret(monkeypatch, new_parent):
    secret = os.urandom(12).hex()
    monkeypatch.setenv("COURSE_TOKEN", secret)
    assert outcome(f"return {secret!r}", secret, confinement="off") == Outcome(secret)
    assert secret not in str(outcome("return dict(os.environ), sys.argv").value)
    search = """
        import re
        found = 0
        with open("/proc/self/maps") as maps, open("/proc/self/mem", "rb", 0) as memory:
            for start, end in re.findall(r"(\\w+)-(\\w+) rw", maps.read()):
                memory.seek(int(start, 16))
                try: found += len(re.findall(a[0].encode() + b"(?=" + a[1].encode() + b")", memory.read(int(end, 16) - int(start, 16))))
                except OSError: pass
        return found
    """  # noqa: E501
    assert outcome(search, secret[:12], secret[12:], confinement="off", limits=Limits()) == Outcome(0)
    assert outcome(search, secret[:12], secret[12:], secret, confinement="off", limits=Limits()).value > 0


@linux_only
def test_a_program_does_not_outlive_a_killed_grader(tmp_path):
    script = (
        "from programs_kit import *; "
        "outcome('open(str(os.getpid()), \"w\"); import time; time.sleep(30)', limits=Limits(asleep_seconds=30))"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "support"), "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as grader:
        while not (marks := list(tmp_path.glob("*/*"))) and grader.poll() is None:
            time.sleep(0.05)
        grader.kill()
    stat = Path("/proc", marks[0].name, "stat")
    for _ in range(200):
        try:
            if b") Z" in stat.read_bytes():
                return
        except OSError:
            return
        time.sleep(0.05)
    pytest.fail("the program is still there")


@linux_only
def test_confinement_needs_no_privilege(tmp_path):
    """Root is tried without its capabilities, which is all that sets it apart for Landlock and seccomp."""
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("setpriv is not installed")
    drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    script = "from bayesdrill.coding.sandbox.machine import why_not_confined; print(why_not_confined())"
    assert subprocess.check_output([*drop, sys.executable, "-c", script], text=True).strip() == "None"


@linux_only
def test_without_landlock_nothing_is_run():
    with without_confinement():
        with pytest.raises(NoConfinementError, match="Landlock"):
            outcome("return 1", confinement="required")
        assert outcome("return 1", confinement="if_possible") == Outcome(1)


@pytest.mark.parametrize(("machine", "architecture", "read", "socket_call"), [("aarch64", 0xC00000B7, 63, 198)])
def test_the_filter_for_another_processor(machine, architecture, read, socket_call):
    program = seccomp.prepare(machine)(77)

    class Instruction(ctypes.Structure):
        _fields_ = (("code", ctypes.c_uint16), ("yes", ctypes.c_uint8), ("no", ctypes.c_uint8), ("k", ctypes.c_uint32))

    def allows(number, first=0, architecture=architecture):
        data, at, value = {0: number, 4: architecture, 16: first}, 0, 0
        while (step := Instruction.from_buffer_copy(program, 8 * at)).code != 0x06:
            at += 1 + ((step.yes if value == step.k else step.no) if step.code == 0x15 else 0)
            value = {0x20: data.get(step.k, 0), 0x54: value & step.k}.get(step.code, value)
        return step.k == 0x7FFF0000

    assert [allows(read), allows(129, 77), allows(220, 0x3D0F00)] == [True] * 3
    assert [allows(socket_call), allows(129, 78), allows(220, 17), allows(read, architecture=1)] == [False] * 4


def test_a_path_stays_text_in_the_macos_profile():
    assert '(subpath "/a \\") (allow default")' in macos.profile(['/a ") (allow default'], [], "/scratch")
