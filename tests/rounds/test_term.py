import csv
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from bayesdrill.basics.spreadsheets import read_table
from bayesdrill.course.results import Grade
from bayesdrill.course.term import Points, RunGrades, close_term, weak_topics
from bayesdrill.course.term_file import Course, Group
from bayesdrill.intake.students import Student
from desks import essay_round
from homework import PAST
from rounds import Round, bayesdrill

COURSE = """title = "Machine learning"
out_of = 10

[[group]]
name = "Homework"
runs = ["hw1/run", "hw2/run"]
weight = 30
drop_lowest = 1

[[group]]
name = "Exam"
runs = ["exam/run"]
weight = 70
"""


def run_of(name, scores, names=None):
    """A score is out of 10, or a status."""
    grades = {}
    for student, score in scores.items():
        status, points = (score, None) if isinstance(score, str) else ("graded", Fraction(score))
        grades[student] = Grade(student=student, status=status, score=points, max_score=Fraction(10))
    students = {student: Student(student, (names or {}).get(student, "")) for student in scores}
    return RunGrades(name=name, students=students, grades=grades, topics={})


def test_the_term_is_the_best_that_dropping_can_give_over_what_was_not_excused():
    rng = Random(0)
    for _ in range(300):
        groups, runs, weighted = [], [], []
        for number in range(rng.randint(1, 3)):
            scores = {f"{number}-{n}": rng.choice([*range(13), "missing", "excused"]) for n in range(rng.randint(1, 4))}
            group = Group(
                name=str(number), runs=tuple(scores), weight=rng.randint(1, 9), drop_lowest=rng.randrange(len(scores))
            )
            groups.append(group)
            runs += [run_of(name, {"a": score}) for name, score in scores.items()]
            counted = [0 if score == "missing" else score for score in scores.values() if score != "excused"]
            kept = max(1, len(counted) - group.drop_lowest)
            if counted:
                weighted += [max(sum(some) / kept for some in combinations(counted, kept))] * group.weight
        (student,) = close_term(Course(title="T", groups=tuple(groups)), runs).students
        assert student.grade.score == (pytest.approx(min(10, sum(weighted) / len(weighted))) if weighted else None)


def statuses(first, second, names, ids=None):
    course = Course(title="T", ids=ids or {}, groups=(Group(name="G", runs=("1", "2"), weight=1),))
    term = close_term(course, [run_of("1", first, names), run_of("2", second, names)])
    return {each.student.id: each.grade.final_score for each in term.students}


@pytest.mark.parametrize(
    ("other", "names"),
    [("7", {"007": "Ana", "7": "Anna"}), ("ana", {"007": "Ana Conceição", "ana": "CONCEICAO, Ana M."}), ("ana", {})],
)
def test_ids_that_may_be_one_student_wait_until_the_file_says(other, names):
    rosters = {"007": 8, "x": 5}, {other: 6, "x": 5}
    assert statuses(*rosters, names) == {"007": None, other: None, "x": 5}
    assert statuses(*rosters, names, {other: "007"}) == {"007": 7, "x": 5}
    assert statuses(*rosters, names, {other: other}) == {"007": 4, other: 3, "x": 5}


def test_one_who_left_and_one_who_joined_are_two():
    assert statuses({"1": 8}, {"2": 6}, {"1": "Ana Lima", "2": "Bia Lima"}) == {"1": 4, "2": 3}


def test_a_topic_that_was_learnt_in_the_end_does_not_stay_weak():
    first, second = {"a": Points(0, 10), "b": Points(2, 10)}, {"a": Points(7, 10), "b": Points(4, 10)}
    assert weak_topics([first, second]) == {"b": 0.3}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    first, second = (
        Round(folder / "hw1", students="abc"),
        Round(folder / "hw2", ['id = "laplace"\npoints = 3'], students="abcd"),
    )
    first.hand_in("a")
    first.hand_in("b", {"1a": "0.987"})
    second.hand_in("b")
    first.grade()
    second.grade()
    (folder / "exam").mkdir()
    exam = essay_round(folder / "exam", {"a": "One.", "b": "Two.", "c": "Three.", "d": None})
    bayesdrill("override", exam.run, "a", "1a", "--points", 5, "--reason", "Half.")
    bayesdrill("override", exam.run, "b", "--excuse", "--reason", "Ill.")
    (folder / "course.toml").write_text(COURSE, encoding="utf-8")
    return folder


def test_term_writes_the_grades_and_a_page(folder):
    told = bayesdrill("term", folder / "course.toml", "-o", folder / "term.csv")
    assert "Not on the roster of hw1/run, which counts 0 for them (1): d" in told and "Not final in exam/run" in told
    rows = list(csv.reader((folder / "term.csv").read_text(encoding="utf-8").splitlines()))
    assert [row[:7] for row in rows] == [
        ["id", "name", "score", "max_score", "status", "Homework", "Exam"],
        ["a", "Student a", "6.5", "10", "graded", "10", "5"],
        ["b", "Student b", "10", "10", "graded", "10", ""],
        ["c", "Student c", "0", "10", "needs_review", "0", "0"],
        ["d", "Student d", "0", "10", "graded", "0", "0"],
    ]
    assert "Stays weak: decisions (0%)" in (folder / "term.html").read_text(encoding="utf-8")
    bayesdrill("term", folder / "course.toml", "-o", folder / "term.xlsx")
    assert [list(row.cells) for row in read_table(folder / "term.xlsx").rows] == rows[1:]


def test_only_final_terms_go_into_a_gradebook(folder):
    lines = ["Student,ID,SIS User ID,SIS Login ID,Section,Final (12)", "    Points Possible,,,,,100.00"]
    lines += [f'"{it}, Student",{n},{it},{it},A,' for n, it in enumerate("abc", 100)]
    (folder / "canvas.csv").write_text("\n".join(lines), encoding="utf-8")
    told = bayesdrill("term", folder / "course.toml", "--into", folder / "canvas.csv")
    assert "Waiting for review (1): c" in told and "No row of their own in the LMS's file (1): d" in told
    filled = list(csv.reader((folder / "term-canvas-grades.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row[-1] for row in filled[2:]] == ["65.00", "100.00", ""]


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ('"hw2/run"', '"hw3"', ":6: 'hw3' is no run"),
        ('"hw2/run"', '"hw1/run/"', ":6: 'hw1/run/' is in this group twice"),
        ("drop_lowest = 1", "drop_lowest = 2", ":8: dropping 2 of 2"),
        ("drop_lowest", "drop_lowset", ":8: unknown setting 'drop_lowset'. Did you mean"),
        ("weight = 70", "weight = nan", ":13: weight"),
        ("weight = 70", "", "'weight' is missing"),
        ('"Exam"', '"homework"', ":11: two groups"),
        ("out_of = 10", 'ids = { a = "b" }', "has both"),
        ("out_of = 10", 'ids = { z = "b" }', "on no roster"),
    ],
)
def test_a_slip_in_the_file_is_named(folder, old, new, refusal):
    (folder / "bad.toml").write_text(COURSE.replace(old, new), encoding="utf-8")
    assert refusal in bayesdrill("term", folder / "bad.toml", code=1)


def test_the_file_that_init_writes_works_once_its_run_is_graded(tmp_path):
    bayesdrill(*bayesdrill("init", tmp_path, "--lang", "pt").splitlines()[-1].split()[1:])
    assert "bayesdrill grade" in bayesdrill("term", tmp_path / "course.toml", code=1)
    (tmp_path / "inbox").mkdir()
    bayesdrill("grade", tmp_path / "hw1", tmp_path / "inbox")
    assert "3 graded" in bayesdrill("term", tmp_path / "course.toml")
    assert "this is an assignment" in bayesdrill("term", tmp_path / "hw1.toml", code=1)


@pytest.mark.parametrize(
    ("settings", "stray", "told"),
    [
        ("", True, "1 file(s) in run fit nobody"),
        (PAST + 'extensions = { "b" = 2999-01-01 }', False, "An extension is still running in run for b"),
    ],
)
def test_a_zero_waits_while_the_work_may_be_here_or_to_come(tmp_path, settings, stray, told):
    round_ = Round(tmp_path, settings=settings, students="ab")
    round_.hand_in("a")
    if stray:
        (round_.inbox / "whose.txt").write_text("1a: 2", encoding="utf-8")
    round_.grade("--on-time")
    course = tmp_path / "course.toml"
    course.write_text('title = "T"\n[[group]]\nname = "All"\nruns = ["run"]\nweight = 1\n', encoding="utf-8")
    assert told in bayesdrill("term", course)
    rows = csv.DictReader((tmp_path / "term.csv").read_text(encoding="utf-8").splitlines())
    assert [row["status"] for row in rows] == ["graded", "needs_review"]
