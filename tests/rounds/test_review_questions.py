"""Each kind of question that `review` asks about files and attempts, and what each reply does."""

import pytest

from homework import ANA, BIA, PAST, PHOTO, WAITS, Homework, march


@pytest.mark.parametrize(("reply", "result"), [("001", "10"), ("-", "missing")])
def test_whose_file_is_this(tmp_path, reply, result):
    homework = Homework(tmp_path)
    homework.give("in", {"mine.txt": homework.right().replace("student: 001", "")})
    assert "no student has the id '009'" in homework.review("009", reply, "Asked.")
    assert homework.result() == result


@pytest.mark.parametrize(("reply", "result"), [("1", "5"), ("2", "10"), ("-2", "5"), ("", WAITS), ("q", WAITS)])
def test_which_attempt_counts(tmp_path, reply, result):
    homework = Homework(tmp_path)
    homework.from_moodle("first", homework.right(2))
    homework.from_moodle("second", homework.right())
    assert "numbered from 1 to 2" in homework.review("3", reply, "Asked.")
    assert homework.result() == result


@pytest.mark.parametrize(("replies", "result"), [(["y", "Asked."], "10"), (["2020-03-12 10:00"], "8")])
def test_when_was_it_sent(tmp_path, replies, result):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("in", homework.right())
    said = homework.review("soon", "2962-03-12 10:00", *replies)
    assert ("cannot read this time" in said, "in the future" in said, homework.result()) == (True, True, result)


def test_what_canvas_calls_late_needs_its_time(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.give("in", {"limaana_LATE_501_9001_answers.txt": homework.right()})
    assert "the LMS calls it late" in homework.review("y", "Asked.", "2020-03-11 10:00")
    assert homework.result() == "9"


def test_work_with_the_time_of_other_work_can_be_given_its_own(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("first", homework.right(2), march(9))
    homework.from_moodle("second", homework.right(), march(9))
    assert f"second/{ANA}" in homework.review("2020-03-09 10:00", "2020-03-12 10:00")
    assert homework.result() == "8"


def test_must_we_wait_for_another_download(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.give("in", {f"{ANA}/a.txt": homework.right()}, "--times", homework.worksheet(march(9), march(9)))
    assert homework.result("002") == WAITS
    homework.review("y", "She withdrew it.")
    assert homework.result("002") == "missing"


def test_does_a_draft_count(tmp_path):
    homework = Homework(tmp_path, PAST)
    draft = homework.worksheet(march(11), status="Draft (not submitted)")
    homework.give("in", {f"{ANA}/a.txt": homework.right()}, "--times", draft)
    assert "as a draft" in homework.review("1", "She forgot to submit.")
    assert homework.result() == "9"


def test_does_a_blank_file_count(tmp_path):
    homework = Homework(tmp_path)
    homework.from_moodle("in", homework.right(0))
    homework.review("1", "It is blank.")
    assert homework.result() == "0"


@pytest.mark.parametrize(("reply", "result"), [("1", "10"), ("-1", "missing")])
def test_does_a_file_with_a_classmates_header_count(tmp_path, reply, result):
    homework = Homework(tmp_path)
    mislabelled = homework.right().replace("student: 001", "student: 002")
    homework.give("in", {f"{ANA}/a.txt": mislabelled, f"{BIA}/a.txt": homework.right(2, "002")})
    assert "its header names 002" in homework.review(reply, "Asked.")
    assert (homework.result("001"), homework.result("002")) == (result, "5")


def test_a_file_for_another_run_earns_its_right_answers_and_asks_about_the_rest(tmp_path):
    homework = Homework(tmp_path)
    homework.from_moodle("in", homework.right(changed={"1c": "987654"}).replace("run: ", "run: x"))
    assert "may be for other numbers" in homework.review("1", "A slip.", "0", "Wrong.")
    assert homework.result() == "7.5"


@pytest.mark.parametrize(("reply", "result"), [("1", "2.5"), ("2", "10")])
def test_does_work_sent_after_its_keys_count(tmp_path, reply, result):
    homework = Homework(tmp_path)
    homework.from_moodle("first", homework.right(1))
    homework.packed_feedback()
    homework.from_moodle("second", homework.right())
    homework.review(reply, "Asked.")
    assert homework.result() == result


def test_a_photo_that_came_with_the_same_answers_is_shown_before_a_choice_passes_it_over(tmp_path):
    homework = Homework(tmp_path)
    homework.give("first", {"001/a.txt": homework.right(4)})
    homework.give("second", {"001/a.txt": homework.right(2)})
    homework.give("third", {"001/a.txt": homework.right(4), "001/1e.jpg": PHOTO})
    assert "third/001/a.txt, third/001/1e.jpg: first seen" in homework.review("q")


def test_does_a_later_photo_correct_the_answers(tmp_path):
    homework = Homework(tmp_path)
    homework.give("first", {"001/a.txt": homework.right()})
    homework.give("second", {"001/a.txt": homework.right(), "001/more.jpg": PHOTO})
    assert homework.result() == WAITS
    assert "more.jpg" in homework.review("1", "It is only working.")
    assert homework.result() == "10"


@pytest.mark.parametrize(("reply", "result"), [("={key}", "10"), ("40%", "9.25"), ("-", "8.75")])
def test_what_does_a_photo_earn_for_a_blank_part(tmp_path, reply, result):
    homework = Homework(tmp_path)
    homework.give("in", {"001/a.txt": homework.right(4), "001/work.jpg": PHOTO})
    assert "which value answers 1e?" in homework.review(reply.format(key=homework.answers("001")["1e"]), "Seen.")
    assert homework.result() == result


def test_which_of_two_values_answers_the_part(tmp_path):
    homework = Homework(tmp_path)
    key = homework.answers("001")["1b"]
    homework.from_moodle("in", homework.right(changed={"1b": f"4321\n{key}"}))
    assert "which value answers 1b?" in homework.review(f"={key}", "The first is working.")
    assert homework.result() == "10"
