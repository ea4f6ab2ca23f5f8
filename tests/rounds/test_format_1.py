"""A run of format 1 opens whole, or stays as it was.

The release that wrote format 1 made tests/runs/format-1-histories, with a simulated class. results-then/ has what it
wrote, and the sealed copy's key protects nothing else. 001 to 003 came from Moodle, 004 and 005 from Canvas, 006 from
Gradescope, 007 to 009 in plain folders, and 010 and 011 on paper.
"""

import csv
import shutil
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.storage.opening import open_run
from downloads import lay_out, worksheet
from rounds import bayesdrill

KEPT = Path(__file__).parents[1] / "runs" / "format-1-histories"
THEN = KEPT / "results-then"


@pytest.fixture(params=["as it lay", "sealed"])
def run(tmp_path, request):
    if request.param == "as it lay":
        return shutil.copytree(KEPT, tmp_path / "run")
    bayesdrill("unseal", f"{KEPT}.sealed", "--key-file", f"{KEPT}.test-key", "-o", tmp_path / "run")
    return tmp_path / "run"


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def grades_in(folder):
    return {row["id"]: (row["status"], row["score"], row["days_late"]) for row in rows_of(folder / "grades.csv")}


def test_grades_stay_but_for_one_that_rule_3_raises_with_consent(run):
    assert "Gain (1):\n  002  6 of 10 -> 10 of 10\nNo grade was changed" in bayesdrill("grade", run, code=1)
    assert "grading stopped" in bayesdrill("grades", run, code=1)
    bayesdrill("grade", run, "--accept")
    assert grades_in(run / "results") == grades_in(THEN) | {"002": ("graded", "10", "")}


def test_every_file_and_link_is_kept(run):
    bayesdrill("grade", run, "--accept")
    bayesdrill("generate", KEPT / "hw1.toml", "--roster", KEPT / "roster.csv", "-o", run)  # restores the handouts
    bayesdrill("publish", run, "--url", "https://example.edu/hw1")
    assert rows_of(run / "results" / "links.csv") == rows_of(THEN / "links.csv")

    then, now = (rows_of(folder / "files.csv") for folder in (THEN, run / "results"))
    assert {(row["file"], row["sha256"]) for row in then} == {(row["file"], row["sha256"]) for row in now}
    with open_run(run) as opened:
        for row in then:
            if row["file"].endswith(".txt"):
                assert sha256(opened.files.get(row["sha256"])).hexdigest() == row["sha256"]


def test_every_time_is_kept(run):
    with open_run(run) as opened:
        classwork = Classwork.of(opened)
        written = opened.assignment.zones.written
        times = {
            student: [written(sending.time) for sending in classwork.standing(student).sendings if sending.time]
            for student in ("001", "002", "003", "005", "006", "007")
        }
    assert times == {
        "001": ["2020-03-08 21:30", "2020-03-10 21:30"],
        "002": ["2020-03-09 21:30", "2020-03-12 21:30"],
        "003": ["2020-03-15 21:30"],
        "005": ["2020-03-13 08:00"],
        "006": ["2020-03-11 09:00"],
        "007": ["2020-03-09 08:00", "2020-03-10 08:00"],
    }


def test_every_decision_keeps_its_reason(run):
    reasons = {
        "003": "Half of the idea.",
        "006": "The value is plain.",
        "007": "She asked for the first.",
        "009": "It came from her address.",
        "011": "Marked on paper.",
    }
    for student, reason in reasons.items():
        assert reason in bayesdrill("explain", run, student)
    with open_run(run) as opened:
        assert "It is no work." in [getattr(event, "reason", "") for event in opened.log.events]


def test_an_old_download_changes_nothing_and_new_work_after_its_keys_waits(run):
    bayesdrill("grade", run, "--accept")
    before = grades_in(run / "results")
    with open_run(run) as opened:
        old = [row for row in rows_of(THEN / "files.csv") if row["file"].startswith("friday/")]
        lay_out(run.parent, {row["file"]: opened.files.get(row["sha256"]) for row in old})
    days = {1: 10, 2: 12, 3: 15}
    rows = [(100 + n, f"Student 00{n}", "Submitted for grading", f"2020-03-{day} 21:30") for n, day in days.items()]
    times = lay_out(run.parent, {"worksheet.csv": worksheet(*rows)}) / "worksheet.csv"
    bayesdrill("grade", run, run.parent / "friday", "--times", times)
    assert grades_in(run / "results") == before
    assert "after its keys" in bayesdrill("grade", run, lay_out(run.parent / "new", {"008.txt": "1a: 1"}), "--on-time")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE header SET record = x'c1'",
        "UPDATE parcels SET record = CAST(replace(record, '987654', '987655') AS BLOB)",
        "UPDATE stamps SET record = x'01'",
        "UPDATE overrides SET record = x'80'",
        "UPDATE workbooks SET record = x'80'",
        "UPDATE results SET record = x'c1' WHERE key = '011'",
        "DROP TABLE ledger",
    ],
)
def test_a_failed_migration_leaves_the_run_as_it_was(tmp_path, damage):
    run = shutil.copytree(KEPT, tmp_path / "run")
    store = run / "private" / "run.sqlite"
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute(damage)
    before = store.read_bytes()
    assert "run.sqlite" in bayesdrill("grade", run, code=1)
    assert store.read_bytes() == before
    assert not (run / "results").exists()
