"""The main job through the command line: issue, hand in, grade, explain."""

import json
import os
import re
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from rounds import SIX, Round, bayesdrill, in_a_process


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_a_whole_round(tmp_path, lang):
    round_ = Round(tmp_path, SIX, f'language = "{lang}"', students=["007", "008", "009", "010"])
    round_.hand_in("007")
    round_.hand_in("008", {})
    wrong = round_.key["009"]["4e"]["mistakes"]["no_prior"]
    round_.hand_in("009", round_.answers("009") | {"4e": wrong, "4f": ""})
    assert "grades.csv" in round_.grade().splitlines()[-1]
    assert list(round_.grades["007"])[:5] == ["id", "name", "score", "max_score", "status"]
    assert [round_.outcome(student) for student in round_.grades] == [
        ("graded", "60"),
        ("needs_review", "0"),  # nothing is filled in. The blank quad costs, but a total is never negative
        ("graded", "57"),
        ("missing", ""),
    ]
    assert round_.parts("008")["6a"]["points"] == -2
    assert round_.parts("009")["4e"]["mistake"] == "no_prior"
    assert ("The priors were left out" if lang == "en" else "Faltaram as probabilidades a priori") in round_.feedback(
        "009"
    )
    assert not (round_.run / "results" / "feedback" / "010.html").exists()


def test_handouts_hold_nothing_secret_and_need_no_network(tmp_path):
    round_ = Round(tmp_path, SIX, seed="a-very-secret-seed")
    handouts = round_.run / "handouts" / "007"
    assert sorted(path.name for path in handouts.iterdir()) == ["answers.txt", "sheet.html"]
    text = "".join(path.read_text(encoding="utf-8") for path in handouts.iterdir())
    assert "<math" in text
    assert not re.search(r"(src|href)=.https?:", text)
    for secret in (
        "a-very-secret-seed",
        *(answer for answer in round_.answers("007").values() if re.search(r"\d/\d\d", answer)),
    ):
        assert secret not in text


def test_numbers_depend_on_the_seed_the_student_and_the_exercise_alone(tmp_path):
    alone = Round(tmp_path / "a", ["laplace"], students=["007"]).answers("007")
    crowded = Round(tmp_path / "b", ["m-estimate", "laplace"], students=["001", "007"])
    assert {f"1{label[1]}": text for label, text in crowded.answers("007").items() if label[0] == "2"} == alone
    assert crowded.answers("001") != crowded.answers("007")
    assert Round(tmp_path / "c", ["laplace"], students=["007"], seed="another").answers("007") != alone


def test_generate_again_adds_students_and_changes_no_sheet(tmp_path):
    round_ = Round(tmp_path)
    sheet = round_.run / "handouts" / "007" / "sheet.html"
    before = (sheet.read_bytes(), sheet.stat().st_mtime_ns, round_.key)
    round_.enrol(["new", "007"])
    assert "Issued 1 sheet" in round_.generate()
    assert before == (sheet.read_bytes(), sheet.stat().st_mtime_ns, {s: k for s, k in round_.key.items() if s != "new"})
    assert "another seed" in round_.generate("--seed", "other", code=1)
    round_.edit("loss-threshold", "laplace")
    assert "never changes" in round_.generate(code=1)


def test_grade_adds_to_what_it_has_and_forgets_nothing(tmp_path):
    round_ = Round(tmp_path)
    first = round_.hand_in("007")
    round_.grade()
    first.unlink()
    round_.hand_in("008")
    round_.hand_in("008", name="again/copy.txt")
    round_.grade()
    assert (round_.outcome("007"), round_.outcome("008")) == (("graded", "10"), ("graded", "10"))


def test_what_is_in_doubt_waits_and_stops_nobody_else(tmp_path):
    students = ["twice", "other-run", "two-files", "binary", "huge", "fine"]
    round_, other = Round(tmp_path, students=students), Round(tmp_path / "other", students=students, seed="other")
    with round_.hand_in("twice").open("a", encoding="utf-8") as file:
        file.write("1a: 0.999\n")
    (round_.inbox / "old.txt").write_text(other.filled("other-run", other.answers("other-run")), encoding="utf-8")
    round_.hand_in("two-files")
    round_.hand_in("two-files", {"1a": "0.5"}, name="second.txt")
    (round_.inbox / "binary.txt").write_bytes(bytes(range(256)) * 9)
    with (round_.inbox / "huge.txt").open("wb") as file:
        file.truncate(1 << 30)
    (round_.inbox / "nobody.txt").write_text("1a: 0.5\n", encoding="utf-8")
    round_.hand_in("fine")
    assert "nobody.txt" in round_.grade()
    assert [row["status"] for row in round_.grades.values()] == ["needs_review"] * 5 + ["graded"]
    assert round_.outcome("twice") == ("needs_review", "7")
    assert "Worked solution" not in round_.feedback("twice")


def test_held_feedback_names_the_mistake_and_shows_no_key(tmp_path):
    round_ = Round(tmp_path, settings='feedback = "verdicts"')
    key = round_.key["007"]["1a"]
    round_.hand_in("007", {"1a": key["mistakes"]["one_half"]})
    round_.grade()
    page = round_.feedback("007")
    assert "The costs were ignored" in page
    assert not any(secret in page for secret in (key["answer"], "Worked solution", "One half is the threshold"))
    round_.edit('"verdicts"', '"full"')
    round_.grade()
    assert all(
        shown in round_.feedback("007") for shown in (key["answer"], "Worked solution", "One half is the threshold")
    )


def test_changed_points_and_dropped_parts_are_shown_before_they_apply(tmp_path):
    round_ = Round(tmp_path)
    round_.hand_in("007", round_.answers("007") | {"1e": "1"})
    round_.hand_in("008", {"1e": round_.answers("008")["1e"]})
    round_.grade()
    round_.edit('id = "loss-threshold"', 'id = "loss-threshold"\ndrop = ["e"]')
    assert "Gain (1):\n  007  9 of 10 -> 10 of 10\nLose (1):\n  008  1 of 10 -> 0 of 10" in round_.grade(code=1)
    assert round_.outcome("007") == ("graded", "9")
    round_.grade("--accept")
    assert round_.outcome("007") == ("graded", "10")


def test_users_text_stays_text(tmp_path):
    round_ = Round(tmp_path, settings='introduction = "<script>alert(1)</script> *Good luck*"')
    round_.roster.write_text('id,name\n009,"=HYPERLINK(""x"")</script><b>"\n', encoding="utf-8")
    round_.generate()
    round_.hand_in("009", {"1a": "<img src=x onerror=alert(1)>"})
    round_.grade()
    sheet = (round_.run / "handouts" / "009" / "sheet.html").read_text(encoding="utf-8")
    assert "<em>Good luck</em>" in sheet
    for page in (sheet, round_.feedback("009")):
        assert not any(markup in page for markup in ("<script>alert", "</script><b>", "<img src=x"))
    assert round_.grades["009"]["name"].startswith("'=")


def test_a_run_from_a_newer_release_or_a_damaged_one_is_refused(tmp_path):
    round_ = Round(tmp_path)
    database = round_.run / "private" / "run.sqlite"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "newer bayesdrill" in round_.grade(code=1)
    database.write_bytes(b"not a database at all" * 50)
    assert "not a database" in round_.grade(code=1)
    assert "no run" in bayesdrill("key", round_.inbox, code=1)


def test_init_writes_an_assignment_that_works_and_overwrites_nothing(tmp_path):
    for lang in ("en", "pt"):
        folder = tmp_path / lang
        bayesdrill(*bayesdrill("init", folder, "--lang", lang).splitlines()[-1].split()[1:])
        assert len(json.loads(bayesdrill("key", folder / "hw1", "--json"))) == 3
    assert "exists already" in bayesdrill("init", folder, code=1)


def test_the_demo_has_every_kind_of_student_and_can_run_twice(tmp_path):
    bayesdrill("demo", tmp_path, "--students", 16)
    output = bayesdrill("demo", tmp_path, "--students", 16)
    assert all((tmp_path / name).exists() for name in re.findall(r"(?m)  (\S+\.(?:html|txt|csv|toml))$", output))
    students = json.loads((tmp_path / "run" / "results" / "results.json").read_bytes())["students"]
    assert (students["002"]["score"], students["003"]["score"], students["008"]["status"]) == (10, 10, "missing")
    parts = [part for student in students.values() for part in student["parts"].values()]
    assert {"right", "wrong", "follow_through"} <= {part["verdict"] for part in parts}
    assert "rounded_too_early" in {part["mistake"] for part in parts}


def test_a_renamed_assignment_is_noticed(tmp_path):
    round_ = Round(tmp_path)
    moved = round_.assignment.rename(tmp_path / "other.toml")
    assert "name it with --assignment" in round_.grade()
    round_.grade("--assignment", moved)
    assert "--assignment" not in round_.grade()


def test_ids_and_reasons_with_accents_under_an_ascii_locale(tmp_path):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    round_ = Round(tmp_path, students=["joão"], run=partial(in_a_process, env=ascii_only))
    (round_.inbox / "a.txt").write_text("aluno: joão\n1a: √2/2\n", encoding="utf-8")
    round_.grade()
    round_.command("override", round_.run, "joão".encode(), "1a", "--points", 1, "--reason", "Revisão".encode())
    assert round_.outcome("joão") == ("graded", "1")
    assert [round_.parts("joão")["1a"][field] for field in ("typed", "override")] == ["√2/2", "Revisão"]
