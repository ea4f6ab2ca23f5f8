"""A run stored by any release opens in this one, and gives the same grades.

Each folder of tests/runs/ has a simulated class on the whole bank: late work, two attempts, overrides and a program.
None may ever be made again: a failure here calls for a migration.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

from rounds import bayesdrill

RUNS = Path(__file__).parents[1] / "runs"


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("version", [1])
def test_a_kept_run_gives_the_same_grades(tmp_path, version):
    run = shutil.copytree(RUNS / f"format-{version}", tmp_path / "run")
    bayesdrill("grade", run, "--unconfined")
    students = json.loads((run / "results" / "results.json").read_bytes())["students"]
    today = []
    for row in rows_of(run / "results" / "grades.csv"):
        today.append([row["id"], "total", row["status"], row["score"]])
        parts = students[row["id"]]["parts"].items()
        today += [[row["id"], label, part["verdict"], str(part["points"])] for label, part in parts]
    assert today == [list(row.values()) for row in rows_of(run / "marks.csv")]
    assert "Right method." in bayesdrill("explain", run, "002", "1a")
