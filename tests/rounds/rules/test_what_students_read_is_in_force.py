"""Rule 6."""

import shutil

import pytest

from homework import Homework

SETTINGS = 'time_zone = "America/Sao_Paulo"\ndeadline = 2020-09-10 23:59:00\nlate_penalty = 0.1'


def test_a_later_generate_prints_each_students_own_deadline(tmp_path):
    homework = Homework(tmp_path, SETTINGS)
    before = homework.key
    homework.add_setting('extensions = { "002" = 2020-09-30 }')
    homework.enrol(["001", "002", "003"])
    homework.generate()
    printed = [homework.due_on_sheet(student) for student in ("001", "002", "003")]
    assert printed == ["2020-09-10, 23:59", "2020-09-30, 23:59", "2020-09-10, 23:59"]
    assert before.items() <= homework.key.items()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("late_penalty", 'extensions = { "002" = 2020-09-30 }\nlate_penalty', "1 sheet(s) are out of date: 002."),
        ("09-10", "09-12", "2 sheet(s) are out of date: 001, 002."),
        ('"histogram-cells"', '"histogram-cells"\npoints = 7', "2 sheet(s) are out of date: 001, 002."),
    ],
)
def test_the_command_that_changes_the_terms_names_the_sheets(tmp_path, old, new, said):
    homework = Homework(tmp_path, SETTINGS)
    sheet = homework.run / "handouts" / "002" / "sheet.html"
    before = sheet.read_bytes()
    homework.edit(old, new)
    assert said in homework.grade()
    homework.generate()
    assert sheet.read_bytes() != before
    assert "out of date" not in homework.grade()


@pytest.mark.parametrize("loss", [shutil.rmtree, lambda private: (private / "run.sqlite").write_bytes(b"")])
def test_handouts_that_lost_their_store_get_no_new_keys(tmp_path, loss):
    homework = Homework(tmp_path)
    loss(homework.run / "private")
    assert "Restore private/" in homework.generate(code=1)
    assert "Restore private/" in homework.grade(code=1)
