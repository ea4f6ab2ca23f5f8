"""Given and bonus parts, marks for a whole exercise or sheet, and excuses."""

import pytest

from bayesdrill.basics.spreadsheets import read_table
from desks import essay_round
from rounds import Round, bayesdrill

CELLS = 'id = "histogram-cells"'  # of five parts


def override(round_, *arguments, code=0):
    return bayesdrill("override", round_.run, *arguments, "--reason", "Because.", code=code)


def only(round_, student, *labels):
    round_.hand_in(student, {label: round_.answers(student)[label] for label in labels})


def test_a_faulty_parts_points_go_to_all_who_handed_in_and_lower_nobody(tmp_path):
    round_ = Round(tmp_path, [CELLS], students="abc")
    only(round_, "a", "1a")
    only(round_, "b", "1a", "1b")
    round_.grade()
    before = [float(round_.outcome(it)[1]) for it in "ab"]
    round_.edit(CELLS, CELLS + '\nfull_credit = ["b"]')
    stopped = round_.grade(code=1)
    assert "full_credit of exercise 1" in stopped and "Gain (1)" in stopped and "Lose" not in stopped
    round_.grade("--accept")
    assert [round_.outcome(it) for it in "abc"] == [("graded", f"{before[1]:g}")] * 2 + [("missing", "")]
    assert "Everyone gets the points" in round_.feedback("a")
    assert "full_credit" in override(round_, "a", "1b", "--points", "0", code=1)
    assert "already" in override(round_, "a", "1", "--points", "0", code=1)
    override(round_, "a", "1", "--points", "9")
    assert round_.outcome("a") == ("graded", "9")


def test_bonus_points_come_on_top_and_a_blank_bonus_quad_costs_nothing(tmp_path):
    round_ = Round(
        tmp_path, [CELLS + '\nbonus = ["d"]', 'id = "true-false"\nbonus = true\npoints = 2'], "duration = 90"
    )
    round_.hand_in("007")
    only(round_, "008", "1a", "1b", "1c", "1e")
    round_.grade()
    bonus = round_.parts("007")["1d"]["max_points"]
    assert float(round_.grades["007"]["score"]) == pytest.approx(12 + bonus, abs=1e-4) and bonus > 0
    assert (round_.grades["008"]["score"], round_.grades["008"]["max_score"]) == ("10", "10")
    sheet = (round_.run / "handouts" / "007" / "sheet.html").read_text(encoding="utf-8")
    assert "Bonus: 1d, 2a." in sheet and "10 points · 90 min" in sheet
    override(round_, "007", "all", "--points", "7")
    assert round_.outcome("007") == ("graded", "7")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('bonus = ["z"]', "has no part 'z'"),
        ('full_credit = ["z"]', "has no part 'z'"),
        ('bonus = ["a", "b", "c", "d", "e"]', "write bonus = true"),
        ("bonus = true", "no maximum"),
    ],
)
def test_a_policy_that_makes_no_sense_is_refused_at_its_line(tmp_path, lines, cause):
    round_ = Round(tmp_path, [CELLS])
    round_.edit(CELLS, f"{CELLS}\n{lines}")
    refusal = round_.grade(code=1)
    assert "hw1.toml:6: " in refusal and cause in refusal


def test_a_mark_for_an_exercise_or_the_sheet_settles_its_parts_and_can_be_withdrawn(tmp_path):
    round_ = essay_round(tmp_path, {"a": "Zeros."}, others=[CELLS])
    override(round_, "a", "2", "--points", "7")
    assert round_.outcome("a") == ("needs_review", "7")
    override(round_, "a", "all", "--points", "65%")
    assert round_.outcome("a") == ("graded", "13")
    assert "outside 0 to 20" in override(round_, "a", "all", "--points", "21", code=1)
    assert "no exercise 3" in override(round_, "a", "3", "--points", "1", code=1)
    override(round_, "a", "all", "--withdraw")
    assert round_.outcome("a") == ("needs_review", "0")


def test_a_mark_with_nothing_handed_in_releases_no_key_and_gives_way_to_later_work(tmp_path):
    round_ = Round(tmp_path, [CELLS], 'feedback = "full"')
    round_.grade()
    override(round_, "007", "all", "--points", "8")
    assert round_.outcome("007") == ("graded", "8") and "Worked solution" not in round_.feedback("007")
    override(round_, "007", "all", "--withdraw")
    assert round_.outcome("007") == ("missing", "")
    override(round_, "007", "all", "--points", "8")
    only(round_, "007", "1a")
    round_.grade()
    assert round_.grades["007"]["note"].endswith("to review: 1a, 1b, 1c, 1d, 1e")


def test_a_quad_may_be_given_its_negative_mark_and_no_other_part(tmp_path):
    round_ = Round(tmp_path, [CELLS, "true-false"])
    round_.hand_in("007")
    round_.grade()
    override(round_, "007", "2a", "--points=-2")
    assert round_.outcome("007") == ("graded", "8")
    assert "outside -2 to 10" in override(round_, "007", "2a", "--points=-3", code=1)
    assert "outside 0 to" in override(round_, "007", "1a", "--points=-0.5", code=1)


def test_an_excused_student_has_no_grade_until_work_comes_after_the_excuse(tmp_path):
    round_ = Round(tmp_path, ["posterior-table"])
    round_.hand_in("008")
    round_.grade()
    override(round_, "007", "--excuse")
    assert "10 of 10 -> excused" in override(round_, "008", "--excuse")
    round_.grade()
    assert [round_.outcome(it) for it in ("007", "008")] == [("excused", "")] * 2
    assert "Excused (2)" in bayesdrill("grades", round_.run, "--missing-as-zero")
    round_.hand_in("007")
    assert "after the student was excused" in round_.grade()
    for student in ("007", "008"):
        override(round_, student, "all", "--withdraw")
        assert round_.outcome(student) == ("graded", "10")


def test_the_terminal_and_the_workbooks_speak_portuguese(tmp_path):
    round_ = essay_round(tmp_path, {"a": "Zeros.", "b": "Fica melhor."}, 'language = "pt"')
    bayesdrill("review", round_.run, "--share", 1)
    workbook = round_.run / "private" / "review" / "marker-1.xlsx"
    table = read_table(workbook)
    assert {"pontos", "comentário"} < set(table.header.cells)
    (tmp_path / "notas.csv").write_text(
        f"caso;pontos;ler como;comentário\n{table.first_rows[1].cells[-1]};2,5;;\n", encoding="utf-8"
    )
    assert "1 decisão" in bayesdrill("review", round_.run, tmp_path / "notas.csv")
    dialogue = bayesdrill("review", round_.run, stdin="11\n7,5\n\n")
    assert all(text in dialogue for text in ("questão discursiva", "Critérios:", "fora do intervalo", "Motivo"))
    assert [round_.outcome(it)[1] for it in "ab"] == ["7.5", "2.5"]
