"""Five-exercise sheets as LMS quizzes, as whole processes. Run `python benchmarks/quizzes.py [VARIANTS]`."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from pdf import EXERCISES, seconds

ROUNDS = 5
R_EXAMS_SECONDS_A_SHEET = 0.205  # a stated baseline: exams2moodle of R/exams 2.4-2, one process, on a two-core machine


def measure(folder: Path, target: str, variants: int) -> float:
    assignment = folder / "quiz.toml"
    tables = "".join(f'[[exercise]]\nid = "{name}"\n' for name in EXERCISES)
    assignment.write_text(f'title = "Quiz"\n{tables}', encoding="utf-8")
    arguments = ("export", target, assignment, "--variants", variants, "-o", folder / target)
    return median(seconds(*arguments) for _ in range(ROUNDS))


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 200
    with tempfile.TemporaryDirectory() as scratch:
        moodle, qti = (measure(Path(scratch), target, size) for target in ("moodle", "qti"))
    print(f"export moodle {size} sheets {moodle:6.2f} s, {size * R_EXAMS_SECONDS_A_SHEET / moodle:5.1f} times R/exams")
    print(f"export qti    {size} sheets {qti:6.2f} s")
