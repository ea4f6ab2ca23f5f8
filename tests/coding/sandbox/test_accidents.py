import json
import math
import os
import random
import shutil
import signal

import numpy as np
import pytest
from msgspec.structs import replace

from bayesdrill.basics.errors import UserError
from bayesdrill.coding.sandbox.inside.parsing import Broken, statements
from bayesdrill.coding.sandbox.jobs import Job, Limits, Opaque, Outcome, Piece, SandboxError, Task
from bayesdrill.coding.sandbox.machine import Machine, run_job, running_on
from bayesdrill.coding.sandbox.processes import System
from bayesdrill.coding.sandbox.sources import read_code
from programs_kit import QUICK, job_of, linux_only, needs_confinement, outcome, outcomes

SOUND = """
import math
TABLE = {}
for n in range(3):
    TABLE[n] = n * n
def helper(X):
    return TABLE[X]
def first():
    return helper(2)
#HERE
def last():
    '''The last one.'''
    return math.sqrt(9)
"""


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]})


@pytest.mark.parametrize(
    "left_over",
    [
        "while True: pass",
        "while True: first()",
        "while True:\n    try: TABLE[2] = int(input())\n    except: pass",
        "TABLE[2] = 99\nTABLE[2] = 4",
        "for n in iter(int, 1): TABLE[2] = 99",
        "import time\nTABLE[5] = time.sleep(999)",
        "TABLE[5] = input('name? ')",
        "exit()",
        "TABLE[5] = exit()",
        "import os\nTABLE[5] = os._exit(0)",
        "import ctypes\nTABLE[5] = ctypes.string_at(0)",
        "while True: TABLE[len(TABLE)] = bytearray(10**6)",
        "X = open('absent.csv').read()",
        "import matplotlib.pyplot as plt\nplt.plot([first()])\nplt.show()",
        "import sklearn, math",
        "from math import nonesuch, sqrt",
        "for i in range(10**9): print('x' * 1000)",
        "first = first()",
        "def first():\n    'As handed out.'\n    raise NotImplementedError",
        "print 'python 2'",
        "print(first(",
        "text = '''never closed",
        "break",
        "!pip install numpy\n%matplotlib inline",
        "if __name__ == '__main__':\n    TABLE.clear()",
        "assert first() == 5",
    ],
)
def test_left_over_code_costs_nothing(left_over):
    assert outcomes(SOUND.replace("#HERE", left_over), "first", "last") == [Outcome(4), Outcome(3)]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("while True: pass", "time"),
        ("return sum(range(10**14))", "time"),
        ("while True: print('flood')", "time"),
        pytest.param("import time; time.sleep(999)", "asleep", marks=linux_only),
        ("import os; os._exit(0)", "exit"),
        ("exit()", "exit"),
        ("import ctypes; ctypes.string_at(0)", "crash"),
        ("import os; os.abort()", "crash"),
        ("import os; os.kill(os.getpid(), 9)", "exit"),
        ("import os; os.closerange(0, 60)", "exit"),
        ("return middle()", "raised"),
        ("return input()", "raised"),
        ("raise KeyboardInterrupt", "raised"),
        pytest.param("for i in range(300): TABLE[-i - 1] = bytearray(10**6)", "memory", marks=linux_only),
        pytest.param("import os; [os.fork() or os._exit(0) for _ in range(3)]", "raised", marks=needs_confinement),
        ("return iter(int, 1)", "too_large"),
        ("return (1 +", "syntax"),
        ("return 1 +* 2", "syntax"),
        ("'''never closed", "syntax"),
        ("# nothing yet", "syntax"),
        ("x = 1\n      y = 2", "syntax"),
        ("x = 1\n\ty = 2", "syntax"),
        ("continue", "syntax"),
        ("return '\\N{nonsense}'", "syntax"),
    ],
)
def test_a_fault_costs_its_function_only(body, kind):
    limits = Limits(cpu_seconds=3, memory_mb=64) if kind in {"memory", "too_large"} else QUICK
    code = SOUND.replace("#HERE", f"def middle():\n    {body}")
    first, middle, last = outcomes(code, "first", "middle", "last", limits=limits)
    assert (first, middle.fault.kind, last) == (Outcome(4), kind, Outcome(3))
    if "os." not in body and kind != "too_large":
        assert middle.fault.place.line in (10, 11, 12)


@linux_only
def test_threads_and_files_that_run_away_are_stopped():
    code = """
        import threading, time
        def spin():
            while True: pass
        def leaves_a_thread():
            threading.Thread(target=spin).start()
            return 1
        def counts():
            return threading.active_count()
        def many_threads():
            threading.stack_size(1 << 16)
            for _ in range(200): threading.Thread(target=time.sleep, args=(9,)).start()
            time.sleep(9)
        def many_files():
            for i in range(20): open(f"{i}", "w").write("x" * 10**6)
            time.sleep(9)
    """
    found = outcomes(code, "leaves_a_thread", "counts", "many_threads", "many_files", "counts")
    assert [each.value or each.fault.kind for each in found] == [1, 1, "memory", "disk", 1]


def test_a_flood_of_printing_in_a_function_costs_nothing():
    body = "import numpy as np\nfor _ in range(20000): print(np.eye(2))\nsys.stdout.write('x' * 10**7)\nreturn 1"
    assert outcome(body) == Outcome(1)


@pytest.mark.parametrize(
    "set_up",
    [
        "def load():\n    global K\n    K = 7\nK = 0\nload()",
        "BOX = []\ndef fill(box): box.append(7)\nfill(BOX)\nK = BOX[0]",
        "try:\n    import absent\nexcept ImportError:\n    K = 7",
        "if __name__ == '__main__':\n    input()\n    K = 7",
        "globals()['K'] = 7",
        "try:\n    import matplotlib\n    from helpers import K\nexcept ImportError:\n    pass",
        "from math import *\nK = floor(7.5)",
        "from dataclasses import dataclass\n@dataclass\nclass C:\n    k: int = 7\nK = C().k",
        "import sys\nsys.setrecursionlimit(5000)\ndef down(n): return down(n - 1) if n else 7\nK = down(3000)",
        "K = 7\n  print(K)",
        "import pandas as pd\ndef seven(x: pd.DataFrame = None): return 7\nK = seven()",
        "from helpers import K",
        "import helpers\nhelpers.start()\nK = helpers.LATE",
        "from lib.more import K",
        "from .helpers import K",
        "from src.helpers import K",
        "from scipy.special import logsumexp\nK = round(logsumexp([7]))",
    ],
)
def test_what_functions_need_still_works(set_up):
    helpers = "K = 7\nwhile True: pass\ndef broken(:\ndef start():\n    global LATE\n    LATE = 7"
    beside = {"helpers.py": helpers, "lib/more.py": "K = 7"}
    found = outcomes(f"{set_up}\ndef f(): return K", "f", beside=beside)
    assert found == [Outcome(7)]


def test_a_missing_name_is_blamed_on_the_line_that_should_have_made_it():
    code = "import numpy as np\nW = np.loadtxt('absent')\ndef f(): return W\ndef g(): return h()\ndef h(: pass"
    f, g, other = (each.fault for each in outcomes(code, "f", "g", "other"))
    assert (f.classes[0], f.place.text) == ("FileNotFoundError", "W = np.loadtxt('absent')")
    assert (g.kind, g.place.line, other.kind) == ("syntax", 5, "missing")


def test_notebooks_run_without_their_magics():
    cells = notebook(
        "%matplotlib inline\n!pip install numpy\nimport numpy as np\nnp.log?",
        "%%bash\nK=1",
        "%%time\nK = (7\n% 4)\nfiles = !ls\nTEXT = '''\n%d\n'''",
        "%%writefile extra.py\nL = 2",
        "from extra import L\ndef f():\n    %time x = 1\n    return K, L, TEXT",
        "def g():\n    return 1 / 0",
    )
    f, g = outcomes(cells, "f", "g", name="My work (1).ipynb")
    assert f.value == [3, 2, "\n%d\n"]
    assert (g.fault.place.cell, g.fault.place.line, g.fault.place.text) == (6, 2, "return 1 / 0")


@pytest.mark.parametrize(
    "cells",
    [
        ["%%writefile extra.py\nA = 3", "%%writefile -a extra.py\nK = A + 4", "from extra import K"],
        ["%%file extra.py\nA = 3", "%%writefile ./extra.py --append\nK = A + 4", "from extra import K"],
        ['%%writefile "src/extra.py"\nK = 7', "from src.extra import K"],
        ["%run helper.py\nK = seven()"],
        ["%run -i ./helper.py", "K = seven()"],
        ["%run 'helper'", "K = seven()"],
        ["%run absent.py\nK = 7"],
        ["%pylab inline\nK = int(sqrt(norm(array([49]))))"],
        ["%pylab --no-import-all\nK = sum(n for n in np.array([3, 4]))"],
    ],
)
def test_magics_that_define_names_still_do(cells):
    beside = {"helper.py": "def seven(): return 7\nwhile True: pass"}
    assert outcomes(notebook(*cells, "def f(): return K"), "f", name="a.ipynb", beside=beside) == [Outcome(7)]


@pytest.mark.parametrize("module", ["statistics", "random", "numbers", "code"])
@pytest.mark.parametrize(
    "code",
    [
        "import {0}\ndef f(): return {0}.seven()",
        "import {0} as mine\ndef f(): return mine.seven()",
        "from {0} import *\ndef f(): return seven()",
        "def f():\n    from {0} import seven\n    return seven()",
    ],
)
def test_a_helper_may_have_a_standard_modules_name(module, code):
    helper = "from fractions import Fraction\ndef seven(): return Fraction(7)"
    assert outcomes(code.format(module), "f", beside={f"{module}.py": helper}) == [Outcome(7)]


def test_a_file_with_a_standard_modules_name_does_not_take_that_module_away():
    code = "import copy, statistics\ndef mean(x): return statistics.mean(x)\ndef f(): return mean(copy.deepcopy(X))"
    code += "\nX = [6, 8]"
    assert outcomes(code, "f", name="statistics.py", beside={"copy.py": code}) == [Outcome(7)]
    assert outcomes(code, "f", beside={"old/statistics.py": "def mean(x): return 0"}) == [Outcome(7)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_editor_will_do(encoding, ending):
    text = "# -*- coding: latin-1 -*-\ndef f():\n    return 'não é'\n"
    assert read_code("a.py", text.replace("\n", ending).encode(encoding)) == [Piece("a.py", text)]


@pytest.mark.parametrize("content", [b"{", b"[]", b'{"cells": 3}', b"\0\1\2\xff" * 9])
def test_a_damaged_notebook_is_named(content):
    with pytest.raises(UserError, match=r"a\.ipynb: this is not a"):
        read_code("a.ipynb", content)


@pytest.mark.filterwarnings("ignore:invalid escape")
def test_damage_to_one_block_never_loses_another():
    rng = random.Random(0)
    for _ in range(300):
        blocks = [f'def f{n}(x):\n    """Text."""\n    y = [x,\n1]\n    return (y)\n' for n in range(4)]
        victim = rng.randrange(4)
        at = rng.randrange(1, len(blocks[victim]) - 1)
        damage = rng.choice(["(", ")", "[", '"', '"""', "\n", " ", "$", ":", "\t", "\\"])
        blocks[victim] = blocks[victim][:at] + damage + blocks[victim][at + rng.randrange(2) :]
        found = {getattr(each, "name", "") for each in statements("".join(blocks)) if not isinstance(each, Broken)}
        assert found >= {f"f{n}" for n in range(4) if n != victim}, blocks[victim]


def test_only_plain_data_comes_back():
    body = """
        import numpy as np, fractions, collections
        class Agreeable(float):
            def __eq__(self, other): return True
        class Anything:
            def __eq__(self, other): return True
            def __reduce__(self): return os.system, ("true",)
        return (Agreeable(2), Anything(), np.float32(0.5), fractions.Fraction(1, 4), {2, 1}, -np.inf, a[0] * 2,
                collections.Counter({("a", 1): 2}), (n for n in range(2)), np.array(["a", None]), np.True_)
    """
    value = outcome(body, np.eye(2, dtype=int)).value
    assert type(value[0]) is float
    assert value[:7] == [2, Opaque("Anything"), 0.5, 0.25, [1, 2], -math.inf, [[2, 0], [0, 2]]]
    assert value[7:] == [{("a", 1): 2}, [0, 1], ["a", None], True]


def test_altering_an_argument_spoils_no_other_call():
    shared = [1]
    job = job_of("def f(x):\n    x.append(2)\n    return x")
    job = Job(job.pieces, (Task("work.py", "f", ((shared,), (shared,))),), confinement=job.confinement)
    assert run_job(job).outcomes == ((Outcome([1, 2]), Outcome([1, 2])),)


def test_stray_writes_are_not_taken_for_a_fault_of_ours():
    body = """
        for descriptor in range(3, 20):
            try: os.write(descriptor, b'["failed","x"]\\n["done"]\\n["fault",{"kind":1}]\\n\\xff[[[')
            except OSError: pass
        return 5
    """
    assert outcome(body) == Outcome(5)


def test_a_stand_in_answers_from_another_process_and_only_for_its_own_function():
    code = """
        def double(x): return (
        def secret(): return 0
        def f():
            import gc
            try: double(None)
            except TypeError: return sum(double(n) for n in range(2000)), secret(), [
                each for each in gc.get_objects() if getattr(each, "__name__", "") == "model" + "_only"]
    """
    model = (
        Piece("model.py", "def model_only(): return 2\ndef double(x): return x * model_only()\ndef secret(): return 1"),
    )
    job = job_of(code, "f", limits=Limits(asleep_seconds=0.3), stand_ins=("double",), model=model)
    assert run_job(job).outcomes == ((Outcome([1999 * 2000, 0, []]),),)


@linux_only
def test_a_lost_parent_is_replaced():
    with running_on(Machine()):
        parent = outcome("return os.getppid()").value
        os.kill(parent, signal.SIGKILL)
        assert outcome("return os.getppid()").value not in (None, parent)


@linux_only
@pytest.mark.parametrize("forks", [True, False])
def test_a_fault_of_ours_is_not_charged(forks):
    with running_on(Machine(System(python=shutil.which("false"), forks=forks))), pytest.raises(SandboxError):
        outcome("return 1")


def test_systems_that_cannot_fork_give_the_same_report():
    code = SOUND.replace("#HERE", "def middle():\n    while True: pass")
    model = (Piece("m.py", "def helper(x): return 5"),)
    job = job_of(code, "first", "middle", "last", stand_ins=("helper",), model=model)
    forked = run_job(job)
    with running_on(Machine(System(forks=False))):
        assert run_job(job) == forked


@linux_only
def test_waiting_for_a_thread_that_computes_is_not_sleeping():
    body = """
        import time
        from concurrent.futures import ThreadPoolExecutor
        def work():
            while time.thread_time() < 0.7: pass
            return 1
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(work).result()
    """
    limits = Limits(asleep_seconds=0.3)
    assert outcome(body, limits=limits) == Outcome(1)
    assert outcome(body.replace("pass", "time.sleep(9)"), limits=limits).fault.kind == "asleep"


@pytest.mark.parametrize("line", ["x{next} = {next}", "x{next} = x{this} + 1"])
def test_thousands_of_top_level_lines_do_not_use_up_the_time(line):
    lines = ["x0 = 0", *(line.format(this=number, next=number + 1) for number in range(5000))]
    assert outcomes("\n".join([*lines, "def f(): return x5000"]), "f", limits=Limits()) == [Outcome(5000)]


def test_a_machine_that_got_ready_runs_jobs_and_leaves_a_fault_to_them():
    machine = Machine()
    try:
        machine.get_ready((), 2)
        machine.get_ready(("no_such_library",), 1)
        job = job_of("def double(n): return 2 * n", "double", args=(21,))
        assert machine.run(job).outcomes[0][0].value == 42
        with pytest.raises(SandboxError, match="no_such_library"):
            machine.run(replace(job, allowed=("no_such_library",)))
    finally:
        machine.close()
