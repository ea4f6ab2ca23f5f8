"""Rule 3."""

import pytest

from homework import ANA, PAST, PDF, WAITS, Homework, march


@pytest.mark.parametrize(("day", "deserved"), [(16, "7.5"), (13, "7.5"), (12, "8")])
def test_a_late_attempt_counts_only_if_it_earns_more(tmp_path, day, deserved):
    homework = Homework(tmp_path, PAST + "late_days = 2")
    homework.from_moodle("first", homework.right(3), march(9))
    homework.from_moodle("second", homework.right(), march(day))
    assert homework.result() == deserved


def test_a_one_line_addition_waits_and_can_be_laid_over_the_first(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("first", homework.right(3), march(9))
    addition = {f"{ANA}/forgot-1e.txt": f"1e: {homework.answers('001')['1e']}"}
    assert "leaves 1a, 1b, 1c blank" in homework.give("second", addition, "--times", homework.worksheet(march(9, 11)))
    assert homework.result() == WAITS
    homework.review("1+2", "An addition.")
    assert homework.result() == "8.75"


@pytest.mark.parametrize(("setting", "deserved"), [("", "7.5"), ('attempts = "best"', "10")])
def test_the_last_on_time_counts_or_else_the_best(tmp_path, setting, deserved):
    homework = Homework(tmp_path, PAST + setting)
    homework.from_moodle("first", homework.right(), march(8))
    homework.from_moodle("second", homework.right(changed={"1c": "987654"}), march(9))
    assert homework.result() == deserved


def test_a_blank_in_the_last_attempt_on_time_waits_though_the_first_comes_again_late(tmp_path):
    homework = Homework(tmp_path, PAST)
    for name, count, day in [("first", 5, 8), ("second", 4, 9), ("third", 5, 12)]:
        homework.from_moodle(name, homework.right(count), march(day))
    assert homework.result() == WAITS


def test_going_back_to_a_version_that_was_passed_over_waits(tmp_path):
    homework = Homework(tmp_path)
    homework.from_moodle("first", homework.right())
    homework.from_moodle("second", homework.right(2))
    homework.assign(f"second/{ANA}/answers.txt")
    homework.from_moodle("third", homework.right())
    assert homework.result() == WAITS


def test_going_back_to_a_version_that_was_set_aside_waits(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("first", homework.right())
    homework.from_moodle("second", homework.right(2))
    homework.assign(f"first/{ANA}/answers.txt", "-")
    homework.from_moodle("third", homework.right(), march(10, 22))
    assert homework.result() == WAITS


@pytest.mark.parametrize("kind", ["a PDF", "a slip in the header"])
def test_a_late_file_does_not_bury_doubtful_work_that_was_on_time(tmp_path, kind):
    homework = Homework(tmp_path, PAST)
    first = PDF if kind == "a PDF" else homework.right().replace("student: 001", "student: 010")
    homework.from_moodle("first", first, march(9))
    homework.from_moodle("second", homework.right(), march(13))
    assert homework.result() == WAITS


def test_a_draft_on_time_does_not_make_its_submission_punctual(tmp_path):
    homework = Homework(tmp_path, PAST)
    draft = homework.worksheet(march(9), status="Draft (not submitted)")
    assert "draft" in homework.give("in", {f"{ANA}/answers.txt": homework.right()}, "--times", draft)
    assert homework.result() == WAITS
    homework.from_moodle("in", homework.right(), march(12))
    assert homework.result() == "8"


def test_a_draft_that_is_downloaded_again_without_its_list_is_still_a_draft(tmp_path):
    homework = Homework(tmp_path, PAST)
    download = {f"{ANA}/answers.txt": homework.right()}
    homework.give("first", download, "--times", homework.worksheet(march(9), status="Draft (not submitted)"))
    assert "draft" in homework.give("second", download, "--on-time")
    assert homework.result() == WAITS


def test_a_running_extension_gets_no_zero_for_missing_work(tmp_path):
    homework = Homework(tmp_path, PAST + 'extensions = { "002" = 2999-01-01 }')
    homework.from_moodle("in", homework.right(), march(9))
    said = homework.command("grades", homework.run, "--into", homework.worksheet(march(9)), "--missing-as-zero")
    assert "have an extension (1): 002" in said
    assert [row["Grade"] for row in homework.rows("moodle-grades.csv")] == ["10.00", ""]
