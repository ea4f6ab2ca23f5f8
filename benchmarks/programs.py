"""Grading a class's programs, against a pytest process for each submission. Both run on every core.

python benchmarks/programs.py [STUDENTS]...
"""

import csv
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.coding.patterns import Raises, instance
from bayesdrill.coding.program import Program
from bayesdrill.coding.sandbox.machine import why_not_confined
from bayesdrill.coding.showing import as_source, call_source
from workloads import bayesdrill, scratch_folder, sizes, write_assignment, write_roster

EXERCISE = "code-bernoulli-nb"
PEER_SAMPLE = 40  # submissions; each costs pytest the same
BUGS = (("k * alpha", "k"), ("np.log(prior) + ", ""), ("2 * alpha", "alpha"))


def submission(solution: str, number: int) -> str:
    """No two are alike, and one in four has a bug."""
    code = solution.replace(*BUGS[number // 4 % len(BUGS)]) if number % 4 == 0 else solution
    return code.replace("scores", f"scores_{number}")


def peer_tests(program: Program) -> str:
    """One variant's hidden cases, as plain pytest."""
    lines = ["import numpy as np", "import pytest", f"from {Path(program.file).stem} import *"]
    for name in program.functions():
        for number, (arguments, expected) in enumerate(program.hidden_cases(name)):
            call, wanted = call_source(name, arguments), as_source(instance(expected))
            body = f"assert np.allclose({call}, {wanted})"
            if isinstance(expected, Raises):
                body = f"pytest.raises({expected.name}, lambda: {call})"
            elif name == "fit":
                body = f"assert all(map(np.allclose, {call}[1:], {wanted}[1:]))"
            elif name == "predict":
                body = f"assert list({call}) == {wanted}"
            lines.append(f"def test_{name}_{number}(): {body}")
    return "\n".join(lines)


def pytest_seconds(folders: list[Path], tests: str) -> float:
    def run(folder: Path) -> None:
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
        assert b"passed" in done.stdout

    for folder in folders:
        (folder / "test_hidden.py").write_text(tests, "utf-8")
    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as workers:
        list(workers.map(run, folders))
    return time.perf_counter() - start


def children_cpu_seconds() -> float:
    """Of every process that has ended, with its own children. A busy machine disturbs this less than the clock."""
    times = os.times()
    return times.children_user + times.children_system


def main(students: int) -> None:
    assert why_not_confined() is None, why_not_confined()
    program = Recipe(find(EXERCISE)).draw(Random(0), "en").exercise
    assert isinstance(program, Program)
    solution = program.model_solution().read_text("utf-8")
    with scratch_folder() as root:
        folders = [root / "in" / f"s{number}" for number in range(students)]
        for number, folder in enumerate(folders):
            folder.mkdir(parents=True)
            (folder / program.file).write_text(submission(solution, number), "utf-8")
        assignment, roster = write_assignment(root, [EXERCISE], settings="points = 4"), write_roster(root, students)
        issued = bayesdrill("generate", assignment, "--roster", roster, "-o", root / "run").seconds
        before = children_cpu_seconds()
        first = bayesdrill("grade", root / "run", root / "in").seconds
        our_cpu = (children_cpu_seconds() - before) / students
        again = bayesdrill("grade", root / "run", root / "in").seconds
        with (root / "run/results/grades.csv").open(encoding="utf-8-sig") as grades:
            scores = {row["id"]: row["score"] for row in csv.DictReader(grades)}
        assert scores == {f"s{number}": "4" if number % 4 else "3" for number in range(students)}, scores
        sample = folders[:PEER_SAMPLE]
        before = children_cpu_seconds()
        peer = pytest_seconds(sample, peer_tests(program)) / len(sample)
        peer_cpu = (children_cpu_seconds() - before) / len(sample)
    print(f"generate, {students} students       {issued:6.2f} s")
    print(f"grade, confined, with feedback  {first:6.2f} s  {1000 * first / students:6.1f} ms a submission")
    print(f"grade again, nothing changed    {again:6.2f} s")
    print(f"pytest, unconfined                        {1000 * peer:6.1f} ms a submission")
    print(f"grading is {peer * students / first:.1f} times as fast, and takes 1/{peer_cpu / our_cpu:.1f} of the CPU")


if __name__ == "__main__":
    for size in sizes(200):
        main(size)
