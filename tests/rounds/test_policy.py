import pytest

from rounds import Round

PAST = 'time_zone = "America/Sao_Paulo"\ndeadline = 2020-03-31 23:59:00\n'


def graded_at(round_, moment, *options, code=0):
    times = round_.folder / "times.csv"
    times.write_text(f"id,time\n007,{moment}\n", encoding="utf-8")
    return round_.grade("--times", times, *options, code=code)


@pytest.mark.parametrize(
    ("moment", "score"),
    [
        ("2020-03-31 23:59:40", "10"),
        ("2020-04-01T02:59:00Z", "10"),  # still the 31st in São Paulo
        ("2020-04-01 00:00:10", "8"),
        ("2020-04-02 12:00:00", "6"),
        ("2020-04-04 12:00:00", "0"),
    ],
)
def test_each_day_begun_costs_until_the_door_closes(tmp_path, moment, score):
    round_ = Round(tmp_path, settings=f"{PAST}late_penalty = 0.2\nlate_days = 3")
    round_.hand_in("007")
    graded_at(round_, moment)
    assert round_.outcome("007") == ("graded", score)


def test_a_penalty_goes_when_an_extension_comes(tmp_path):
    round_ = Round(tmp_path, settings=f"{PAST}late_penalty = 0.2")
    round_.hand_in("007")
    graded_at(round_, "2020-04-02 12:00")
    round_.edit("late_penalty", 'extensions = { "07" = 2020-04-02 }\nlate_penalty')
    assert "Did you mean '007'" in round_.grade(code=1)
    round_.edit('"07"', '"007"')
    assert "007  6 of 10 -> 10 of 10" in round_.grade("--accept")
    assert round_.outcome("007") == ("graded", "10")


def test_work_with_no_time_waits_until_the_instructor_vouches_for_it(tmp_path):
    round_ = Round(tmp_path, settings=f"{PAST}late_penalty = 0.2")
    round_.hand_in("007")
    assert "gives no time" in round_.grade()
    assert round_.outcome("007") == ("needs_review", "10")
    round_.grade("--on-time")
    round_.grade()
    assert round_.outcome("007") == ("graded", "10")


def test_a_time_stays_with_the_attempt_that_it_came_with(tmp_path):
    round_ = Round(tmp_path, settings=f"{PAST}late_penalty = 0.2")
    round_.hand_in("007", round_.answers("007") | {"1e": "1"})
    graded_at(round_, "2020-03-30 12:00")
    round_.hand_in("007", name="second.txt")
    graded_at(round_, "2020-04-02 12:00")
    assert round_.outcome("007") == ("graded", "9")  # the later one would earn less after its penalty
    round_.command("assign", round_.run, "second.txt", "007", "--reason", "Asked for.")
    assert round_.outcome("007") == ("graded", "6")
    round_.command("assign", round_.run, "007.txt", "007", "--reason", "The first was better.")
    assert round_.outcome("007") == ("graded", "9")
    round_.hand_in("007", {"1a": "0.5"}, name="third.txt")
    round_.grade()
    round_.command("assign", round_.run, "third.txt", "007", "--reason", "Asked for.")
    assert "gives no time" in round_.grades["007"]["note"]


def test_a_corrected_time_that_moves_a_grade_is_shown_first(tmp_path):
    round_ = Round(tmp_path, settings=f"{PAST}late_penalty = 0.2")
    round_.hand_in("007")
    graded_at(round_, "2020-03-30 12:00")
    assert "007  10 of 10 -> 6 of 10" in graded_at(round_, "2020-04-02 12:00", code=1)
    round_.grade()
    assert round_.outcome("007") == ("graded", "10")
    graded_at(round_, "2020-04-02 12:00", "--accept")
    assert round_.outcome("007") == ("graded", "6")


def test_late_work_under_no_penalty_rule_waits(tmp_path):
    round_ = Round(tmp_path, settings=PAST)
    round_.hand_in("007")
    assert "set late_penalty" in graded_at(round_, "2020-04-02 12:00")
    assert round_.outcome("007") == ("needs_review", "10")


def test_keys_wait_for_each_students_own_deadline(tmp_path):
    round_ = Round(tmp_path, settings=f'{PAST}extensions = {{ "008" = 2999-01-01 }}')
    round_.hand_in("007")
    round_.hand_in("008")
    graded_at(round_, "2020-03-30 12:00")
    assert round_.outcome("008") == ("graded", "10")  # it came before its deadline, so it needs no time
    assert "Worked solution" in round_.feedback("007")
    assert "Worked solution" not in round_.feedback("008")
