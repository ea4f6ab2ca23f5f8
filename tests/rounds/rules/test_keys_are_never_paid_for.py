"""Rule 4, and `reissue`."""

import re
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from bayesdrill.course.storage.opening import open_run
from homework import ANA, BIA, PAST, WAITS, Homework, has_keys, march, moodle_time
from rounds import bayesdrill

EXTENSION = 'extensions = { "001" = 2999-01-01 }'


def own_quad(folder, statements):
    """The table of an exercise that draws four from so many statements."""
    pool = "".join(f'[[statement]]\ntrue = "{n} is {n}."\nfalse = "{n} is not {n}."\n' for n in range(statements))
    (folder / "pool.toml").write_text(f'kind = "quad"\ntitle = "Pool"\n{pool}', encoding="utf-8")
    return 'path = "pool.toml"'


def reissued_after_the_keys(homework):
    """Both answer, their keys go out, and Ana then answers a new sheet rightly. Gives what the two commands said."""
    download = {f"{ANA}/answers.txt": homework.right(1), f"{BIA}/answers.txt": homework.right(99, "002")}
    homework.give("in", download, "--times", homework.worksheet(march(9), march(9)))
    homework.add_setting(EXTENSION)
    said = homework.command("reissue", homework.run, "001", "--reason", "Ill.")
    return said + homework.from_moodle("again", homework.right(99), moodle_time(datetime.now(UTC)))


@pytest.fixture
def released(tmp_path):
    """Ana earned 5, and her keys have gone out."""
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("first", homework.right(2), march(9))
    assert has_keys(homework.packed_feedback()[ANA])
    return homework


def test_an_extension_saved_with_another_edit_is_not_overlooked(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("in", homework.right(2), march(9))
    homework.add_setting(EXTENSION)
    homework.edit("Homework 1", "Homework One")
    assert "extensions" in homework.command("publish", homework.run, "--feedback", code=1)
    assert not list(homework.run.rglob("feedback.html"))


def test_an_extension_on_moodle_holds_the_keys(tmp_path):
    homework = Homework(tmp_path, PAST)
    until = moodle_time(datetime.now(UTC) + timedelta(days=3))
    worksheet = homework.worksheet(march(9), status=f"Submitted for grading - Extension granted until: {until}")
    homework.give("in", {f"{ANA}/answers.txt": homework.right(2)}, "--times", worksheet)
    assert not has_keys(homework.packed_feedback()[ANA])


def test_a_blank_file_buys_no_key(tmp_path):
    homework = Homework(tmp_path)
    homework.from_moodle("in", homework.right(0))
    assert homework.packed_feedback() == {}
    assert not has_keys(homework.feedback("001"))


def test_keys_that_are_sent_back_wait(tmp_path):
    homework = Homework(tmp_path)
    homework.from_moodle("first", homework.right(1))
    assert has_keys(homework.packed_feedback()[ANA])
    assert "after its keys went out" in homework.from_moodle("second", homework.right())
    assert homework.result() == WAITS


def test_work_that_is_downloaded_again_after_its_keys_stays_final(released):
    released.from_moodle("second", released.right(2))
    assert released.result() == "5"


def test_keys_go_out_when_late_work_is_free_and_has_no_end(tmp_path):
    homework = Homework(tmp_path, PAST.replace("0.1", "0"))
    homework.from_moodle("in", homework.right(2), march(9))
    assert has_keys(homework.packed_feedback()[ANA])


def test_a_key_that_all_share_stays_back_while_anyone_may_hand_in(tmp_path):
    homework = Homework(tmp_path, PAST + EXTENSION, exercises=("histogram-cells", "true-false"))
    download = {f"{BIA}/answers.txt": homework.right(99, "002")}
    homework.give("in", download, "--times", homework.worksheet("-", march(9)))
    own_numbers, shared = homework.packed_feedback()[BIA].rsplit("<section", 1)
    assert (has_keys(own_numbers), has_keys(shared)) == (True, False)
    homework.edit(EXTENSION, "")
    homework.command("grade", homework.run)
    assert has_keys(homework.packed_feedback()[BIA].rpartition("<section")[2])


def test_an_extension_after_the_keys_is_met_with_an_offer_to_reissue(released):
    released.add_setting(EXTENSION)
    assert "reissue" in released.command("grade", released.run)
    released.from_moodle("second", released.right(), moodle_time(datetime.now(UTC)))
    assert released.result() == WAITS


def test_work_on_a_reissued_sheet_counts_and_nobody_elses_numbers_change(released):
    before = released.key
    released.add_setting(EXTENSION)
    released.command("reissue", released.run, "001", "--reason", "Ill.")
    assert (released.key["001"] != before["001"], released.key["002"]) == (True, before["002"])
    released.from_moodle("second", released.right(4), moodle_time(datetime.now(UTC)))
    assert released.result() == "8.75"
    assert not has_keys(released.packed_feedback()[ANA])


def test_work_on_the_old_sheet_is_recognised_waits_and_can_count_on_its_own_numbers(released):
    old = released.right(3)
    released.add_setting(EXTENSION)
    released.command("reissue", released.run, "001", "--reason", "Ill.")
    said = released.from_moodle("second", old, moodle_time(datetime.now(UTC)))
    assert ("before the reissue" in said, released.result()) == (True, WAITS)
    assert f"first/{ANA}/answers.txt" in released.fates()
    released.review("2", "She had no keys yet.")
    assert released.result() == "7.5"


def test_a_weak_seed_gives_away_no_link(tmp_path):
    links = []
    for name in ("real", "guessed"):
        homework = Homework(tmp_path / name, seed="1")
        homework.command("publish", homework.run)
        links.append({value for row in homework.rows("links.csv") for value in row.values() if len(value) > 20})
    assert links[0]
    assert links[0].isdisjoint(links[1])


def test_git_sees_no_keys_and_publishing_again_keeps_the_feedback(released, monkeypatch):
    monkeypatch.chdir(released.folder)
    subprocess.run(["git", "init", "-q"], check=True)
    bayesdrill("publish", released.run, "--feedback", "-o", "site")
    bayesdrill("export", "moodle", released.assignment, "--variants", "2", "-o", "quiz.xml")
    seen = subprocess.run(["git", "status", "--short", "site", "quiz.xml"], capture_output=True, check=True)
    assert seen.stdout == b""
    bayesdrill("publish", released.run, "-o", "site")
    assert len(list((released.folder / "site").rglob("feedback.html"))) == 1


def test_a_key_that_all_share_stays_back_until_a_reissued_sheet_is_answered(tmp_path):
    homework = Homework(tmp_path, PAST, exercises=("histogram-cells", "true-false"))
    homework.command("reissue", homework.run, "001", "--reason", "Ill.")
    download = {f"{BIA}/answers.txt": homework.right(99, "002")}
    homework.give("in", download, "--times", homework.worksheet("-", march(9)))
    own_numbers, shared = homework.packed_feedback()[BIA].rsplit("<section", 1)
    assert (has_keys(own_numbers), has_keys(shared)) == (True, False)


@pytest.fixture
def bias_keys_are_out(tmp_path):
    """Ana has handed in nothing. The sheets share a formula and a pool of statements, and one prediction."""
    homework = Homework(tmp_path, PAST, exercises=("loss-threshold", own_quad(tmp_path, 6)), seed="c")
    download = {f"{BIA}/answers.txt": homework.right(99, "002")}
    homework.give("in", download, "--times", homework.worksheet("-", march(9)))
    with open_run(homework.run) as run:
        ana, bia = (run.sheets[student][0].questions for student in ("001", "002"))
    assert [mine.name for mine, hers in zip(ana, bia, strict=True) if mine.key == hers.key] == ["action", "formula"]
    return homework


def test_after_a_late_extension_only_the_keys_that_classmates_have_wait(bias_keys_are_out):
    homework = bias_keys_are_out
    homework.add_setting(EXTENSION)
    said = homework.give("late", {f"{ANA}/answers.txt": homework.right(99)})
    assert "the keys of 1e, 2a had gone out" in said
    assert homework.result() == WAITS
    for label in ("1e", "2a"):
        homework.command("override", homework.run, "001", label, "--points", "0", "--reason", "It was known.")
    assert 0 < float(homework.result()) < 10


def test_a_shared_key_that_earned_nothing_needs_nobody(bias_keys_are_out):
    homework = bias_keys_are_out
    homework.add_setting(EXTENSION)
    homework.give("late", {f"{ANA}/answers.txt": homework.right(4)})
    assert homework.result() != WAITS


@pytest.mark.parametrize("timed", [True, False])
def test_work_from_before_the_shared_keys_is_paid_whenever_it_is_graded(bias_keys_are_out, timed):
    homework = bias_keys_are_out
    options = ["--times", homework.worksheet(march(9), march(9))] if timed else ["--on-time"]
    homework.give("found", {f"{ANA}/answers.txt": homework.right(99)}, *options)
    assert homework.result() == "20"


def test_an_extension_from_the_start_holds_the_keys_so_nothing_waits(tmp_path):
    homework = Homework(tmp_path, PAST + EXTENSION, exercises=("loss-threshold", "true-false"))
    download = {f"{BIA}/answers.txt": homework.right(99, "002")}
    homework.give("in", download, "--times", homework.worksheet("-", march(9)))
    homework.give("late", {f"{ANA}/answers.txt": homework.right(99)})
    assert homework.result() == "20"


def test_reissue_names_the_keys_that_new_numbers_cannot_change(bias_keys_are_out):
    homework = bias_keys_are_out
    assert "the keys of 1e, 2a, which" in homework.command("reissue", homework.run, "002", "--reason", "Ill.")


@pytest.mark.parametrize("feedback", ["auto", "full"])
def test_a_formula_that_a_reissue_cannot_change_waits(tmp_path, feedback):
    homework = Homework(tmp_path, f'{PAST}feedback = "{feedback}"')
    assert "the keys of 1e had gone out" in reissued_after_the_keys(homework)
    assert homework.result() == WAITS
    assert "its key had gone out" in homework.command("review", homework.run, "--list")
    homework.command("override", homework.run, "001", "1e", "--points", "0", "--reason", "It was known.")
    assert homework.result() == "8.75"


def test_numbers_that_the_assignment_pins_wait_after_a_reissue(tmp_path):
    homework = Homework(tmp_path, PAST, exercises=('id = "histogram-cells"\ngivens = { bins = 10, dimensions = 6 }',))
    assert "the keys of 1a, 1d, 1e had gone out" in reissued_after_the_keys(homework)


@pytest.mark.parametrize("seed", "abcd")
def test_a_reissued_sheet_of_numbers_and_statements_is_graded_by_itself(tmp_path, seed):
    exercises = ("laplace", "posterior-table", "m-estimate", "true-false")
    homework = Homework(tmp_path, PAST, exercises=exercises, seed=seed)
    assert "gone out" not in reissued_after_the_keys(homework).replace("The keys of 001 have gone out", "")
    assert homework.result() == "40"


@pytest.mark.parametrize(("statements", "result"), [(12, "10"), (7, WAITS)])
def test_a_reissue_draws_statements_whose_keys_are_not_out_while_the_pool_has_them(tmp_path, statements, result):
    homework = Homework(tmp_path, PAST, exercises=(own_quad(tmp_path, statements),))
    reissued_after_the_keys(homework)
    assert homework.result() == result


def test_a_reissue_repeats_a_classmates_statement_before_the_students_own(tmp_path):
    homework = Homework(tmp_path, PAST, exercises=(own_quad(tmp_path, 8),))
    reissued_after_the_keys(homework)
    with open_run(homework.run) as run:
        first, second = (run.sheets[name][0].givens["items"] for name in ("001", "001/2"))
    assert len({item["statement"] for item in (*first, *second)}) == 8


def held_from(homework, student):
    note = re.search(r"The answers to ([^.]*?) are held back", homework.feedback(student))
    return note[1] if note else ""


@pytest.fixture
def without_a_deadline(tmp_path):
    """Bia has a final grade, and Ana has handed in nothing. By chance they have the same key in 1d."""
    homework = Homework(tmp_path, exercises=("loss-threshold", "true-false"), seed="c")
    homework.said = homework.give("in", {f"{BIA}/answers.txt": homework.right(99, "002")})
    return homework


def test_with_no_deadline_only_the_shared_keys_wait_for_a_classmate(without_a_deadline):
    homework = without_a_deadline
    assert held_from(homework, "002") == "1e, 2a"
    assert "for the sake of 001" in homework.said and "set a deadline" in homework.said
    assert "stay back" not in homework.from_moodle("later", homework.right(99))
    assert (homework.result(), held_from(homework, "002")) == ("20", "")


@pytest.mark.parametrize("setting", ['feedback = "full"', 'time_zone = "UTC"\ndeadline = 2020-03-10\nlate_penalty = 0'])
def test_the_keys_that_wait_for_a_classmate_can_be_released(without_a_deadline, setting):
    homework = without_a_deadline
    homework.add_setting(setting)
    homework.command("grade", homework.run, "--on-time")
    assert (homework.result("002"), held_from(homework, "002")) == ("20", "")


def test_no_key_waits_for_a_classmate_who_is_excused(without_a_deadline):
    homework = without_a_deadline
    homework.command("override", homework.run, "001", "--excuse", "--reason", "Left.")
    assert held_from(homework, "002") == ""


def test_with_no_deadline_a_blank_file_does_not_buy_a_classmates_keys(without_a_deadline):
    homework = without_a_deadline
    homework.from_moodle("blank", homework.right(0))
    assert held_from(homework, "002") == "1e, 2a"
