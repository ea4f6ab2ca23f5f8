"""What feedback and a published link tell a student."""

import csv
import re
from fractions import Fraction
from random import Random

import pytest

from bayesdrill.render.points import OutOf, as_printed, scores_as_printed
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


def test_the_parts_add_up_to_their_exercise_or_the_page_says_why_not(graded):
    page, add_up = graded.feedback("late"), []
    for section in page.split('<section class="exercise"')[1:]:
        pairs = re.findall(r">(−?[0-9.]+) / ([0-9.]+)</span>", section)
        total, *parts = ([Fraction(number.replace("−", "-")) for number in pair] for pair in pairs)
        assert sum(most for _, most in parts) == total[1]
        add_up.append(sum(earned for earned, _ in parts) == total[0])
    assert all(add_up) != ("shown rounded" in page)


@pytest.mark.parametrize("right", ["1a", "1b", "1c", "1d"])
def test_a_part_is_worth_the_same_in_the_feedback_as_on_the_sheet(tmp_path, right):
    round_ = Round(tmp_path, ['id = "histogram-cells"\npoints = 1'], students=["007"])
    round_.hand_in("007", {right: round_.answers("007")[right]})
    round_.grade()
    sheet = (round_.run / "handouts" / "007" / "sheet.html").read_text("utf-8")
    on_the_sheet = re.findall(r"\b(0\.\d+) points", sheet)
    assert on_the_sheet == re.findall(r" / (0\.\d+)</span>", round_.feedback("007")) != []


def test_scores_are_out_of_the_printed_points_and_within_a_hundredth():
    rng = Random(0)
    for _ in range(1000):
        weights = [rng.randint(1, 5) for _ in range(rng.randint(1, 8))]
        most = {place: Fraction(weight, sum(weights)) for place, weight in enumerate(weights)}
        shares = [0, 1, 1, Fraction(1, 3), Fraction(-1, 5)]
        scores = {place: OutOf(each * rng.choice(shares), each) for place, each in most.items()}
        printed = scores_as_printed(scores)
        assert {place: score.most for place, score in printed.items()} == as_printed(most)
        for place, score in scores.items():
            assert abs(printed[place].earned - score.earned) < Fraction(1, 100)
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
