"""A run stored by any release opens in this one, and loses no mark. Better marking may add some, under rule 2.

Each format has a simulated class on the whole bank in tests/runs/, with late work, overrides and a program.
None may ever be made again: a failure here calls for a migration.
"""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

from rounds import bayesdrill

RUNS = Path(__file__).parents[1] / "runs"


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("version", "overridden", "reason"), [(1, "1a", "Right method."), (2, "1b", "Simulated mark.")]
)
def test_a_kept_run_loses_no_mark_and_gains_only_with_consent(tmp_path, version, overridden, reason):
    run = shutil.copytree(RUNS / f"format-{version}", tmp_path / "run")
    said = bayesdrill("grade", run, "--unconfined", code=None)
    gainers = re.findall(r"(?m)^  (\S+)  .* -> ", said) if "grading stopped" in said else []
    assert "Lose (" not in said
    assert "No longer final" not in said
    bayesdrill("grade", run, "--unconfined", "--accept")

    students = json.loads((run / "results" / "results.json").read_bytes())["students"]
    today = {}
    for row in rows_of(run / "results" / "grades.csv"):
        today[row["id"], "total"] = (row["status"], row["score"])
        for label, part in students[row["id"]]["parts"].items():
            today[row["id"], label] = (part["verdict"], str(part["points"]))
    marks = map(dict.values, rows_of(run / "marks.csv"))
    stored = {(student, label): (verdict, points) for student, label, verdict, points in marks}
    assert today.keys() == stored.keys()
    for (student, label), (verdict, points) in stored.items():
        if today[student, label] != (verdict, points):
            assert student in gainers or stored[student, "total"][0] != "graded"
            assert float(today[student, label][1]) > float(points)
            assert label != "total" or today[student, label][0] == verdict
    assert reason in bayesdrill("explain", run, "002", overridden)
