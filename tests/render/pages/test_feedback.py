"""What feedback and a published link tell a student."""

import csv
import re
from fractions import Fraction
from random import Random

import pytest

from bayesdrill.render.points import OutOf, scores_as_printed
from browsing import barriers, sticking_out
from rounds import Round, bayesdrill

LATE_POLICY = 'deadline = 2020-03-01T23:59:00\ntime_zone = "America/Sao_Paulo"\nlate_penalty = 0.1\nlate_days = 5'


def words(page):
    return " ".join(re.sub(r"<[^>]+>", "", page.split("<main>")[1]).split())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """`late` also leaves the quad blank and has 1c overridden, `waits` is unreadable, and `absent` sends nothing."""
    folder = tmp_path_factory.mktemp("round")
    exercises = ('id = "loss-threshold"\npoints = 1', "true-false", 'id = "histogram-cells"\npoints = 1')
    round_ = Round(folder, exercises, LATE_POLICY, students=("late", "waits", "absent"))
    round_.hand_in("late", round_.answers("late") | {"2a": "", "1c": "42.9"})
    round_.hand_in("waits", round_.answers("waits") | {"1a": "3 mil"})
    times = folder / "times.csv"
    times.write_text("id,time\nlate,2020-03-03 08:15\nwaits,2020-03-01 10:00\n", encoding="utf-8")
    round_.grade("--times", times)
    bayesdrill("override", round_.run, "late", "1c", "--points", "50%", "--reason", "Only the sign is missing.")
    return round_


def test_a_blank_quad_comes_with_its_rule(graded):
    assert re.search(r"Blank−2 / 10 .*Leaving any item blank takes away 20%", words(graded.feedback("late")))


def test_late_work_comes_with_both_times_and_the_rule(graded):
    told = words(graded.feedback("late"))
    assert "Due 2020-03-01, 23:59 (America/Sao Paulo). Each day late, or part of one, costs 10%" in told
    assert "Handed in 2020-03-03, 08:15 (America/Sao Paulo). Days late: 2." in told
    assert "Days late" not in graded.feedback("waits")


def test_an_override_keeps_the_graders_own_reason(graded):
    assert re.search(r"At first Wrong\. .*needs its % sign.* Only the sign is missing", words(graded.feedback("late")))


def test_the_parts_add_up_to_their_exercise_as_printed(graded):
    for section in graded.feedback("late").split('<section class="exercise"')[1:]:
        pairs = re.findall(r">(−?[0-9.]+) / ([0-9.]+)</span>", section)
        total, *parts = ([Fraction(number.replace("−", "-")) for number in pair] for pair in pairs)
        assert [sum(column) for column in zip(*parts, strict=True)] == total


def test_full_marks_are_printed_as_full_and_both_columns_add_up():
    rng = Random(0)
    for _ in range(1000):
        weights = [rng.randint(1, 5) for _ in range(rng.randint(1, 8))]
        most = [Fraction(weight, sum(weights)) for weight in weights]
        scores = {place: OutOf(each * rng.choice([0, 1, 1, Fraction(1, 3)]), each) for place, each in enumerate(most)}
        printed = scores_as_printed(scores)
        assert sum(score.earned for score in printed.values()) == round(sum(it.earned for it in scores.values()), 2)
        assert sum(score.most for score in printed.values()) == 1
        for place, score in scores.items():
            assert (printed[place].earned == printed[place].most) == (score.earned == score.most)


def test_a_published_link_tells_waiting_from_missing(graded):
    site = graded.folder / "site"
    bayesdrill("publish", graded.run, "-o", site, "--feedback")
    with (graded.run / "results" / "links.csv").open(encoding="utf-8-sig", newline="") as file:
        pages = {row["id"]: site / row["link"] / "index.html" for row in csv.DictReader(file)}
    told = {student: words(page.read_text(encoding="utf-8")) for student, page in pages.items()}
    assert "received, and is waiting" in told["waits"] and "Due 2020-03-01, 23:59" in told["waits"]
    assert "No work of yours" in told["absent"] and "received" not in told["absent"]
    assert "Your feedback" in told["late"] and "answers.txt (a blank form" in told["late"]


@pytest.mark.slow
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_feedback_fits_a_phone_and_has_no_barriers(page, graded, theme):
    page.emulate_media(color_scheme=theme)
    page.goto((graded.run / "results" / "feedback" / "late.html").as_uri())
    assert not sticking_out(page)
    assert not barriers(page)
