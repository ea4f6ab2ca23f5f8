from pathlib import Path

import pytest
from openpyxl import load_workbook

from bayesdrill.basics.spreadsheets import Dialect, csv_text, read_sheets, xlsx_bytes
from bayesdrill.course.issue.exams import SPARES, VERSIONS, issue_codes
from bayesdrill.course.storage.opening import open_run
from bayesdrill.intake.students import Student
from bayesdrill.rounds.printing import entry_workbook
from guides import commands_in, run_as_written, text_of
from rounds import Round, assignment_text, bayesdrill

EXERCISES = ['id = "loss-threshold"\npoints = 6', 'id = "true-false"\npoints = 4']
PAST = 'deadline = 2020-01-01T10:00:00\ntime_zone = "UTC"\nlate_penalty = 0.5'


class Exam(Round):
    def __init__(self, folder, settings="", seed="test"):
        super().__init__(folder, EXERCISES, settings, seed=seed)
        self.empty = self.folder / "empty.xlsx"
        with open_run(self.run) as run:
            self.empty.write_bytes(entry_workbook(run))

    def coded(self, series):
        """A coded sheet's code and key."""
        with open_run(self.run) as run:
            [code] = issue_codes(run, series, 1)
            problems = run.plan.sheet(Student(code), run.sheets[code]).problems
            return code, {
                it.label(asked): asked.kind.write(asked.key, "en") for it in problems for asked in it.variant.questions
            }

    def pages(self, answers, marks):
        """The workbook's rows, with these cells filled in by student and heading."""
        pages = {}
        for (name, rows), typed in zip(read_sheets(self.empty)[0].items(), (answers, marks), strict=False):
            header = rows[0].cells
            pages[name] = [header] + [
                [student, *(cells.get(heading.partition(" (")[0], "") for heading in header[1:])]
                for student, cells in dict(typed).items()
            ]
        return pages

    def enter(self, answers=(), marks=(), name="entry.xlsx", code=0):
        (self.folder / name).write_bytes(xlsx_bytes(self.pages(answers, marks)))
        return bayesdrill("grade", self.run, self.folder / name, code=code)


@pytest.fixture
def exam(tmp_path):
    return Exam(tmp_path)


def test_typed_answers_are_judged_and_never_late(tmp_path):
    exam = Exam(tmp_path, PAST)
    assert "1 used" in exam.enter({"007": exam.answers("007"), "008": {}})
    assert (exam.outcome("007"), exam.outcome("008")) == (("graded", "10"), ("missing", ""))


def test_a_mark_that_shows_as_a_percentage_is_a_share(exam):
    book = load_workbook(exam.empty)
    marks = book["marks"]
    for heading in marks[1]:
        if heading.value in ("1 (6)", "2 (4)"):
            marks.cell(2, heading.column, 1.0).number_format = "0%"
    book.save(exam.folder / "entry.xlsx")
    bayesdrill("grade", exam.run, exam.folder / "entry.xlsx")
    assert exam.outcome("007") == ("graded", "10")


def test_marks_as_points_shares_and_for_a_whole_exercise(exam):
    exam.enter(marks={"007": {"1": "4,5", "2a": "50%"}, "008": {"1": 6, "2": "-"}})
    assert exam.outcome("007") == ("graded", "6.5")
    assert exam.outcome("008") == ("graded", "5.2")  # a blank quad costs a fifth of its points


def test_a_mark_wins_over_an_answer_and_follows_its_correction(exam):
    for typed in ("0.999", "0.998"):
        exam.enter({"007": exam.answers("007") | {"2a": typed}}, {"007": {"2a": "3"}})
        assert exam.outcome("007") == ("graded", "9")


def test_a_half_typed_paper_waits(exam):
    assert "no answer or mark for 1a, 1b" in exam.enter(marks={"007": {"2": "4"}})
    assert exam.outcome("007") == ("needs_review", "4")


def test_a_corrected_workbook_replaces_the_earlier_one(exam):
    exam.enter({"007": exam.answers("008")}, {"007": {"2a": "1"}})
    assert "007's mark for 2a was removed" in exam.enter({"008": exam.answers("008")})
    assert (exam.outcome("007"), exam.outcome("008")) == (("missing", ""), ("graded", "10"))
    with open_run(exam.run) as run:
        first, second = run.workbooks.values()
    assert first.content != second.content == (exam.folder / "entry.xlsx").read_bytes()


def test_assistants_workbooks_add_up_but_may_not_clash(exam):
    exam.enter(marks={"007": {"1": "5"}}, name="first.xlsx")
    exam.enter(marks={"007": {"2": "4"}}, name="second.xlsx")
    assert exam.outcome("007") == ("graded", "9")
    for name, mark in (("a.xlsx", "1"), ("b.xlsx", "2")):
        (exam.inbox / name).write_bytes(xlsx_bytes(exam.pages({}, {"008": {"2a": mark}})))
    assert "008's mark for 2a" in exam.grade(code=1)
    (exam.inbox / "b.xlsx").unlink()
    assert "Fits nobody" not in exam.grade()
    assert exam.outcome("008") == ("needs_review", "1")


def test_a_later_workbook_corrects_another_and_the_change_is_named(exam):
    exam.enter(marks={"007": {"1": "5", "2": "4"}}, name="first.xlsx")
    assert "007's mark for 2a" in exam.enter(marks={"007": {"2": "2"}}, name="second.xlsx")
    assert exam.outcome("007") == ("graded", "7")


def test_a_spare_is_marked_against_its_own_key(exam):
    code, key = exam.coded(SPARES)
    exam.enter({"007": key | {"sheet code": code.lower().replace("-", " ")}})
    assert exam.outcome("007") == ("graded", "10")
    assert "both 007 and 008" in exam.enter({it: {"sheet code": code} for it in ("007", "008")}, code=1)
    exam.enter({"007": exam.answers("008")})
    exam.enter({"007": exam.answers("007")})
    assert exam.outcome("007") == ("graded", "10")


def test_a_version_is_shared_and_its_code_is_required(exam):
    code, key = exam.coded(VERSIONS)
    exam.enter(dict.fromkeys(("007", "008"), key | {"sheet code": code}))
    assert exam.outcome("007") == exam.outcome("008") == ("graded", "10")
    assert "code is missing for 007" in exam.enter({"007": key}, code=1)


@pytest.mark.parametrize(
    ("student", "cells", "cause"),
    [
        ("0007", {"1": "1"}, "Did you mean '007'"),
        ("", {"1": "1"}, "the id is missing"),
        ("007", {"2a": "4.5"}, "is worth 4"),
        ("007", {"2a": "ok"}, "A mark is a number"),
        ("007", {"2a": "2027-03-07"}, "turned into a date"),
        ("007", {"2": "1", "2a": "2"}, "given twice"),
        ("007", {"sheet code": "S-AAAAA"}, "no sheet has the code"),
    ],
)
def test_a_slip_is_named_with_its_row_and_nothing_is_stored(exam, student, cells, cause):
    said = exam.enter(marks={"008": {"1": "1"}, student: cells}, code=1)
    assert "marks, row 3" in said and cause in said
    with open_run(exam.run) as run:
        assert not len(run.workbooks) and not run.log.events


def test_only_this_runs_workbook_gives_marks(tmp_path):
    exam, other = Exam(tmp_path / "a"), Exam(tmp_path / "b", seed="other")
    forged = exam.inbox / "007.xlsx"
    forged.write_bytes(xlsx_bytes(other.pages({}, {"007": {"1": "6", "2": "4"}})))
    assert "not made for this run" in bayesdrill("grade", exam.run, forged, code=1)
    exam.grade()
    assert exam.outcome("007") == ("needs_review", "0")


def test_a_page_saved_as_csv_in_portuguese(tmp_path):
    exam = Exam(tmp_path, 'language = "pt"')
    rows = exam.pages({"007": exam.answers("007")}, {})["respostas"]
    rows[:1] = [["Prova 1"], [], [heading.upper() for heading in rows[0]]]
    (tmp_path / "entry.csv").write_bytes(csv_text(rows, Dialect(";", "\r\n")).encode("cp1252"))
    bayesdrill("grade", exam.run, tmp_path / "entry.csv")
    assert exam.outcome("007") == ("graded", "10")


def test_marks_keep_their_share_when_the_points_change(exam):
    exam.edit("points = 4", "points = 8")
    bayesdrill("grade", exam.run)
    exam.enter(marks={"007": {"1": "0", "2a": "2"}})
    assert exam.outcome("007") == ("graded", "4")


def test_answers_both_in_a_file_and_on_paper_wait(exam):
    exam.hand_in("007")
    exam.grade()
    assert "both in a file and on paper" in exam.enter({"007": exam.answers("008")})
    exam.enter(marks={"007": {"2a": "1"}})
    assert exam.outcome("007") == ("needs_review", "7")  # it may have been typed on the wrong row
    exam.enter()
    assert exam.outcome("007") == ("graded", "10")


def test_the_guides_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("exam.toml").write_text(assignment_text(["true-false"]), encoding="utf-8")
    Path("roster.csv").write_text("id\n007\n", encoding="utf-8")
    said = [run_as_written(command) for command in commands_in(text_of("docs/paper.md"), prompt="")]
    assert "3 sheets, with 2 spares" in said[1]
    assert "1 used" in said[2]


def test_the_workbooks_mark_stands_again_when_an_override_of_it_is_withdrawn(exam):
    exam.enter(marks={"007": {"1": "6", "2a": "2"}})
    bayesdrill("override", exam.run, "007", "2a", "--points", "4", "--reason", "On appeal.")
    bayesdrill("override", exam.run, "007", "2a", "--withdraw", "--reason", "The wrong student.")
    assert exam.outcome("007") == ("graded", "8")


def test_a_paper_is_never_marked_on_reissued_numbers(exam):
    old = exam.answers("007")
    exam.enter({"007": old})
    assert "on paper" in bayesdrill("reissue", exam.run, "007", "--reason", "A retake.", code=1)
    exam.enter()
    bayesdrill("reissue", exam.run, "007", "--reason", "A retake.")
    exam.enter({"007": old})
    assert exam.outcome("007")[0] == "needs_review"
    exam.enter({"007": exam.answers("007")})
    assert exam.outcome("007") == ("graded", "10")
