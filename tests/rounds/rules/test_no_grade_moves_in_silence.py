"""Rule 2."""

import sqlite3
from contextlib import closing

import pytest

from homework import PAST, WAITS, Homework, march
from rounds import bayesdrill, in_a_process

OWN_EXERCISE = 'path = "mine"'


def test_a_new_hand_in_that_moves_a_grade_is_named(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("first", homework.right(2), march(8))
    assert "001  5 of 10 -> 10 of 10" in homework.from_moodle("second", homework.right(), march(9))


def test_an_edit_that_keeps_the_keys_and_ends_follow_through_stops(tmp_path):
    bayesdrill("new", tmp_path / "mine")
    homework = Homework(tmp_path, exercises=[OWN_EXERCISE], run=in_a_process)
    key = homework.answers("001")
    homework.give("in", {"001.txt": homework.filled("001", {"1a": f"({key['1a']})*1.1", "1b": f"({key['1b']})/1.1"})})
    assert homework.result() == "5"

    source = tmp_path / "mine" / "exercise.py"
    inlined = "/ (self.share * self.old_rate + (1 - self.share) * self.new_rate)"
    source.write_text(source.read_text("utf-8").replace("/ self.faulty", inlined), "utf-8")
    assert "Lose (1):\n  001  5 of 10 -> 0 of 10" in homework.command("grade", homework.run, code=1)
    assert homework.result() == "5"


def test_a_corrected_time_is_kept_until_it_is_accepted(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.give("in", {"001.txt": homework.right()}, "--times", homework.table("id,time\n001,2020-03-15 10:00"))
    stop = homework.command("grade", homework.run, "--times", homework.table("id,time\n001,2020-03-05 10:00"), code=1)
    assert ("Gain (1)" in stop, homework.result()) == (True, "5")
    homework.command("grade", homework.run, "--accept")
    assert homework.result() == "10"


def test_vouching_is_undone_by_a_stop(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.give("in", {"001.txt": homework.right(2)})
    homework.edit('"histogram-cells"', '"histogram-cells"\npoints = 5')
    homework.command("grade", homework.run, "--on-time", code=1)
    homework.edit("\npoints = 5", "")
    homework.command("grade", homework.run)
    assert homework.result() == WAITS


@pytest.mark.parametrize("penalty", ["0.1", "0"])
def test_a_later_time_for_the_same_download_stops_even_if_it_costs_nothing(tmp_path, penalty):
    homework = Homework(tmp_path, PAST.replace("0.1", penalty))
    homework.from_moodle("in", homework.right(), march(9))
    assert "download that again" in homework.from_moodle("in", homework.right(), march(15), code=1)
    homework.command("grade", homework.run, "--accept")
    assert homework.result() == {"0.1": "5", "0": "10"}[penalty]


def test_a_changed_byte_in_a_stored_submission_changes_no_grade(tmp_path):
    homework = Homework(tmp_path)
    text = homework.right(changed={"1a": "987654"})
    homework.give("in", {"001.txt": text})
    before = homework.result()
    with closing(sqlite3.connect(homework.run / "private" / "run.sqlite")) as store, store:
        store.execute("UPDATE files SET record = CAST(replace(record, '987654', '987655') AS BLOB)")
        store.execute("DELETE FROM contents")
    assert "damaged" in homework.command("grade", homework.run, code=1)
    assert homework.result() == before
    homework.give("in", {"001.txt": text})  # which mends it
    assert homework.result() == before


def test_no_zeroed_page_of_the_store_gives_a_traceback_or_another_grade(tmp_path):
    homework = Homework(tmp_path)
    homework.give("in", {"001.txt": homework.right(3)})
    store = homework.run / "private" / "run.sqlite"
    whole, page = store.read_bytes(), 4096
    refused = 0
    for start in range(0, len(whole), page):
        store.write_bytes(whole[:start] + bytes(page) + whole[start + page :])
        refused += "Error:" in homework.command("grade", homework.run, code=None)
        assert homework.result() == "7.5"
    assert refused


def test_a_seed_does_not_put_new_keys_under_the_handouts_of_an_earlier_release(tmp_path):
    homework = Homework(tmp_path)
    settings = 'title = "Homework"\n[[exercise]]\nid = "enumeration"\n'
    (tmp_path / "old.toml").write_text(settings)
    handout = tmp_path / "old" / "handouts" / "001" / "answers.txt"
    handout.parent.mkdir(parents=True)
    handout.write_text("run: 03d3062b\nstudent: 001\n")  # as 0.1.0 issued it with this seed
    arguments = ["--roster", homework.roster, "-o", tmp_path / "old", "--seed", "7"]
    assert "store is gone" in homework.command("generate", tmp_path / "old.toml", *arguments, code=1)


@pytest.mark.parametrize(("in_moodle", "is_named"), [("8.50", True), ("10.00", False), ("", False)])
def test_a_grade_that_replaces_another_in_the_lms_is_named(tmp_path, in_moodle, is_named):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("in", homework.right(), march(9))
    worksheet = homework.worksheet(march(9))
    worksheet.write_text(worksheet.read_text("utf-8").replace(",,10.00", f",{in_moodle},10.00", 1), encoding="utf-8")
    said = homework.command("grades", homework.run, "--into", worksheet)
    assert ("Replaces another grade in the LMS (1): 001 (8.50 -> 10.00)" in said) == is_named


def test_a_sealed_copy_that_would_grade_otherwise_is_named_until_it_is_sealed_again(tmp_path):
    homework = Homework(tmp_path)
    homework.command("seal", homework.run)
    assert "run.sealed" not in homework.from_moodle("in", homework.right())
    said = homework.command("override", homework.run, "001", "1a", "--points", "0", "--reason", "Copied.")
    assert "run.sealed still grades by earlier" in said
    homework.command("seal", homework.run)
    assert "run.sealed" not in homework.command("grade", homework.run)
