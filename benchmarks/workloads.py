"""What the benchmarks share: assignments, simulated classes, and timing whole processes."""

import os
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

# The five exercises on which R/exams was timed.
FIVE = ("histogram-cells", "laplace", "posterior-table", "loss-threshold", "true-false")
MIXED = ("right", "careless", "late-rounding", "careless")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest single process


def process(*command):
    """Run `python -m ...` to its end."""
    start = perf_counter()
    line = [sys.executable, "-m", *map(str, command)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as child:
        remarks = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"failed: {command}\n{remarks}")
    return Cost(perf_counter() - start, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)))


def bayesdrill(*arguments):
    return process("bayesdrill", *arguments)


def median_of(rounds, measure):
    """`measure(round)` gives a Cost."""
    return sorted(map(measure, range(rounds)))[rounds // 2]


def sizes(*usual):
    """The sizes named on the command line, or else the usual ones."""
    return [int(size) for size in sys.argv[1:]] or usual


@contextmanager
def scratch_folder():
    with TemporaryDirectory() as name:
        yield Path(name)


def write_assignment(folder, exercises=FIVE, lang="en", settings=""):
    """`settings` are lines for each exercise's table."""
    tables = "".join(f'[[exercise]]\nid = "{name}"\n{settings}\n' for name in exercises)
    (folder / "hw.toml").write_text(f'title = "Benchmark"\nlanguage = "{lang}"\n{tables}', encoding="utf-8")
    return folder / "hw.toml"


def write_roster(folder, students):
    rows = "".join(f"s{number},Student {number}\n" for number in range(students))
    (folder / "roster.csv").write_text(f"id,name\n{rows}", encoding="utf-8")
    return folder / "roster.csv"


def hand_in(run_folder, inbox, habits=MIXED):
    """An answer file from every simulated student of a run."""
    from bayesdrill.basics.parallel import in_parallel
    from bayesdrill.course.storage.opening import open_run

    inbox.mkdir()
    with open_run(run_folder) as run:
        jobs = ((place, student, run.sheets[student.id]) for place, student in enumerate(run.students.values()))
        list(in_parallel(partial(_answer, run.plan, inbox, habits), jobs, len(run.students)))
    return inbox


def _answer(plan, inbox, habits, job):
    from bayesdrill.course.simulation import simulate
    from bayesdrill.render.sheets.answer_file import answer_file_text

    place, student, frozen = job
    sheet = plan.sheet(student, frozen)
    answers = simulate(sheet, habits[place % len(habits)], Random(place))
    (inbox / f"{student.id}.txt").write_text(answer_file_text(sheet, answers), encoding="utf-8")
