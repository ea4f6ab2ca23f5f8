"""Rule 5."""

from datetime import UTC, datetime, timedelta

import pytest

from downloads import gradescope
from homework import ANA, BIA, PAST, WAITS, Homework, march


def test_a_strangers_file_replaces_nobodys(tmp_path):
    homework = Homework(tmp_path)
    own = ([("Bia Reis", "002")], "2020-03-09 10:00:00 Z", {"answers.txt": homework.right(5, "002")})
    strangers = ([("Caio Melo", "777")], "2020-03-09 11:00:00 Z", {"answers.txt": homework.right(1, "002")})
    assert "sent by Caio Melo" in homework.give("in", gradescope(own, strangers))
    assert homework.result("002") == "10"


def test_a_stranger_gets_nobodys_feedback(tmp_path):
    homework = Homework(tmp_path)
    homework.give("in", {"Caio Melo_13_assignsubmission_file/answers.txt": homework.right(1, "002")})
    assert (homework.result("002"), homework.packed_feedback()) == (WAITS, {})
    homework.assign("answers.txt", "002")
    assert (homework.result("002"), homework.packed_feedback()) == ("2.5", {})


def test_a_namesake_gets_no_grade(tmp_path):
    homework = Homework(tmp_path)
    homework.give("in", {"001.txt": homework.right()})
    header = "Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade"
    worksheet = homework.table(f"{header}\nParticipant 77,Ana Lima,777,other@example.edu,No submission,,10.00")
    assert "Do not upload" in homework.command("grades", homework.run, "--into", worksheet)
    assert [row["Grade"] for row in homework.rows("moodle-grades.csv")] == [""]


@pytest.mark.parametrize("name", ["answers_2020_03_20.txt", "hw1_001_2020_03.txt", "answers_20_03_2020_a.txt"])
def test_a_date_in_a_name_is_no_postmark(tmp_path, name):
    homework = Homework(tmp_path, PAST)
    homework.give("mail", {name: homework.right()})
    assert homework.result() == WAITS


def test_work_that_the_worksheet_lists_and_the_download_lacks_gets_no_grade(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("in", homework.right(2), march(9))
    newer = homework.worksheet(march(10, 22), march(10, 21))
    assert "which no download has brought" in homework.give("in", {}, "--times", newer)
    assert (homework.result("001"), homework.result("002")) == (WAITS, WAITS)
    homework.command("grades", homework.run, "--into", newer, "--missing-as-zero")
    assert [row["Grade"] for row in homework.rows("moodle-grades.csv")] == ["", ""]


def test_nor_does_it_when_only_the_worksheet_to_fill_in_lists_it(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("in", homework.right(2), march(9))
    homework.command("grades", homework.run, "--into", homework.worksheet(march(10), march(10)), "--missing-as-zero")
    assert [row["Grade"] for row in homework.rows("moodle-grades.csv")] == ["", ""]


def test_listed_work_that_was_on_time_is_not_forgotten_for_a_late_file(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.give(
        "first", {f"{BIA}/a.txt": homework.right(5, "002")}, "--times", homework.worksheet(march(9), march(9))
    )
    homework.from_moodle("second", homework.right(), march(13))
    assert homework.result() == WAITS


def test_a_stale_worksheet_does_not_bury_newer_work(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("first", homework.right(1), march(7))
    homework.from_moodle("second", homework.right(2), march(8))
    assert "one list of times is stale" in homework.from_moodle("third", homework.right(), march(7))
    assert homework.result() == WAITS
    homework.from_moodle("fourth", homework.right(), march(9))
    assert homework.result() == "10"


def test_another_assignments_worksheet_is_refused_by_both_commands(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("in", homework.right(), march(9))
    other = homework.table(homework.worksheet(march(30)).read_text("utf-8").replace("Participant 1", "Participant 91"))
    assert "another assignment's" in homework.give("in", {}, "--times", other, code=1)
    assert "another assignment's" in homework.command("grades", homework.run, "--into", other, code=1)
    assert homework.result() == "10"


def test_a_time_in_the_future_is_refused(tmp_path):
    homework = Homework(tmp_path, PAST)
    times = homework.table("id,time\n001,2962-03-10 10:00")
    assert ":2: 2962-03-10 10:00 is in the future" in homework.give("in", {"001.txt": ""}, "--times", times, code=1)


def test_the_hour_of_grading_is_no_time_of_sending(tmp_path):
    now = datetime.now(UTC)
    homework = Homework(tmp_path, PAST.replace("2020-03-10 23:59:00", f"{now - timedelta(hours=20):%Y-%m-%d %H:%M:00}"))
    homework.from_moodle("in", homework.right())
    assert (homework.result(), homework.grades["001"]["days_late"]) == (WAITS, "")


def test_vouching_does_not_clear_what_canvas_calls_late(tmp_path):
    homework = Homework(tmp_path, PAST)
    files = {"limaana_LATE_501_9001_a.txt": homework.right(), "reisbia_502_9002_a.txt": homework.right(5, "002")}
    assert "001: the LMS says it is late" in homework.give("in", files, "--on-time")
    assert (homework.result("001"), homework.result("002")) == (WAITS, "10")


def test_a_new_download_under_the_old_name_may_bring_back_replaced_work(tmp_path):
    homework = Homework(tmp_path)
    homework.from_moodle("download", homework.right(), march(7))
    homework.from_moodle("download (1)", homework.right(changed={"1c": "987654"}), march(8))
    homework.give("download", {f"{ANA}/answers.txt": homework.right(), f"{BIA}/a.txt": homework.right(5, "002")})
    assert homework.result() == WAITS


def test_the_list_that_comes_with_another_runs_download_grants_no_extension(tmp_path):
    homework, other = Homework(tmp_path / "hw2", PAST), Homework(tmp_path / "hw1", PAST, seed="other")
    download = {f"{ANA}/answers.txt": other.right(), f"{BIA}/answers.txt": other.right(student="002")}
    status = "Submitted for grading - Extension granted until: Monday, 1 January 2999, 10:00 AM"
    said = homework.give("wrong", download, "--times", homework.worksheet(march(9), march(9), status=status))
    assert "table.csv is left out" in said
    assert "2999" not in homework.command("explain", homework.run, "001")
