"""`assign RUN NAME -` for a whole zip or folder."""

import zipfile

import pytest

from homework import ANA, BIA, PAST, PDF, WAITS, Homework, march


def give_zip(homework, name, files, *options):
    with zipfile.ZipFile(homework.folder / name, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return homework.command("grade", homework.run, homework.folder / name, *options)


@pytest.mark.parametrize("name", ["wrong.zip", "first.zip"])
def test_grades_go_back_to_what_they_were_without_a_zip_and_its_times(tmp_path, name):
    homework = Homework(tmp_path, PAST)
    work = {f"{ANA}/answers.txt": homework.right(3)}
    give_zip(homework, "first.zip", work, "--times", homework.worksheet(march(9)))
    before = homework.grades
    wrong = work | {f"{ANA}/sheet.pdf": PDF, f"{BIA}/sheet.pdf": PDF}
    give_zip(homework, name, wrong, "--times", homework.worksheet(march(12), march(12)))
    assert (homework.result("001"), homework.result("002")) == (WAITS, WAITS)

    assert "Set aside 3 file(s)" in homework.assign(tmp_path / name, "-")
    assert homework.grades == before
    assert homework.fates()[f"{name}/{BIA}/sheet.pdf"] == "set_aside"
    assert homework.fates()[f"first.zip/{ANA}/answers.txt"] == "used"


def test_a_list_that_came_alone_later_still_finds_no_work_of_a_zip_that_was_set_aside(tmp_path):
    homework = Homework(tmp_path, PAST)
    give_zip(homework, "a.zip", {f"{ANA}/answers.txt": homework.right()}, "--times", homework.worksheet(march(9)))
    homework.assign("a.zip", "-")
    homework.command("grade", homework.run, "--times", homework.worksheet(march(9)))
    assert homework.result() == WAITS


def test_a_folder_that_is_given_again_comes_back_with_its_times(tmp_path):
    homework = Homework(tmp_path, PAST)
    homework.from_moodle("download", homework.right(), march(9))
    homework.assign("download/", "-")
    assert homework.result() == "missing"
    homework.from_moodle("download", homework.right(), march(9))
    assert homework.result() == "10"
    assert list(homework.fates().values()) == ["used"]
