"""Five-exercise PDF sheets with their solutions, as whole processes. Run `python benchmarks/pdf.py [STUDENTS]`."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

ROUNDS = 3
EXERCISES = ("histogram-cells", "laplace", "posterior-table", "loss-threshold", "true-false")
R_EXAMS_SECONDS_A_SHEET = 0.570  # a stated baseline: R/exams 2.4-2, one process, on a two-core machine


def seconds(*arguments: object) -> float:
    start = perf_counter()
    subprocess.run([sys.executable, "-m", "bayesdrill", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - start


def measure(folder: Path, students: int) -> dict[str, float]:
    assignment, roster = folder / "exam.toml", folder / "roster.csv"
    tables = "".join(f'[[exercise]]\nid = "{name}"\n' for name in EXERCISES)
    assignment.write_text(f'title = "Exam"\n{tables}', encoding="utf-8")
    roster.write_text("id,name\n" + "".join(f"{n},Student {n}\n" for n in range(students)), encoding="utf-8")
    runs = [folder / f"run{number}" for number in range(ROUNDS)]
    issuing = [seconds("generate", assignment, "--roster", roster, "-o", run, "--format", "pdf") for run in runs]
    return {"generate --format pdf": median(issuing), "print": median(seconds("print", run) for run in runs)}


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 200
    with tempfile.TemporaryDirectory() as scratch:
        for name, took in measure(Path(scratch), size).items():
            print(f"{name:24}{size} sheets {took:6.2f} s, {size * R_EXAMS_SECONDS_A_SHEET / took:5.1f} times R/exams")
