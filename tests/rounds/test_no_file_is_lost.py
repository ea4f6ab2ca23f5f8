"""The ways in which other graders have lost submissions."""

import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from downloads import lay_out, zipped
from lms_course import drill, rows_of, solved, start, statuses

FULL = ("4", "graded")


@pytest.fixture(autouse=True)
def issued(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start()


def grade(files):
    output = drill(f"grade hw1 {lay_out(Path('in'), files)}")
    shutil.rmtree("in")
    return output


def test_every_file_is_accounted_for_with_its_hash_and_never_forgotten():
    files = {"a.txt": solved("001").encode(), "b.txt": b"1a: 1", "002.docx": zipped({"a": "b"}), "c.zip": b"PK"}
    assert "in/b.txt fits nobody" in grade(files)
    grade({"later.txt": solved("005")})
    ledger = {Path(row[0]).name: row[4] for row in rows_of("hw1/results/files.csv")[1:]}
    assert set(ledger) == {*files, "later.txt"}
    assert all(ledger[name] == sha256(files[name]).hexdigest() for name in ("a.txt", "b.txt", "002.docx"))
    assert [status for _, status in statuses().values()] == ["graded", "needs_review", "missing", "missing", "graded"]


def test_a_second_attempt_is_never_mixed_with_the_first():
    lines = solved("001").splitlines()
    grade({"a.txt": "\n".join(line for line in lines if not line.startswith("1a:"))})
    grade({"a.txt": "\n".join(line for line in lines if not line.startswith("1b:"))})
    assert statuses()["001"][1] == "needs_review"


@pytest.mark.parametrize("name", ["final FINAL.txt.txt", "002.txt", "umaluno_1_2_answers-2.txt", "sem extensão"])
def test_the_files_name_does_not_matter(name):
    grade({name: solved("001")})
    assert statuses()["001"] == FULL


def test_the_assignment_defines_the_parts_and_not_the_file():
    grade({"a.txt": solved("001").partition("# ----")[0], "b.txt": solved("002") + "9z: 1\n"})
    assert (statuses()["001"], statuses()["002"]) == (("0", "needs_review"), FULL)
