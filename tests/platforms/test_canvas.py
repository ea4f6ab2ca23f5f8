"""Canvas's gradebook."""

import pytest

from homework import Homework


@pytest.mark.parametrize("test_student", ["aluno, Testar", "Student, Test"])
def test_the_test_student_gets_no_sheet(tmp_path, test_student):
    homework = Homework(tmp_path)
    lines = [
        "Student;ID;SIS User ID;SIS Login ID;Section;hw1 (77)",
        "    Points Possible;;;;;10,00",
        "Silva, Ana;101;A1;ana;S1;",
        f"{test_student};109;;a1b2c3;S1;",
    ]
    roster, run = homework.table("\n".join(lines)), tmp_path / "other"
    homework.command("generate", homework.assignment, "--roster", roster, "-o", run)
    assert [folder.name for folder in (run / "handouts").iterdir() if folder.is_dir()] == ["A1"]


def test_the_teachers_notes_return_unchanged(tmp_path):
    homework = Homework(tmp_path)
    homework.give("in", {"001.txt": homework.right()})
    lines = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Homework 1 (77)",
        "    Points Possible,,,,,,10.00",
        '"Lima, Ana",101,001,ana,S1,-1 for units,',
    ]
    homework.command("grades", homework.run, "--into", homework.table("\n".join(lines)))
    row = homework.rows("canvas-grades.csv")[-1]
    assert (row["Notes"], float(row["Homework 1 (77)"])) == ("-1 for units", 10)
