"""Whose each file is."""

import pytest
from msgspec.structs import replace

from bayesdrill.intake.students import Student
from downloads import CLASS, answers, gradescope, zipped
from receiving import Reception

JOAO = "João da Silva_101_assignsubmission_file"
EIGHT = "Student Eight_102_assignsubmission_file"
PDF = b"%PDF-1.7 ..."


@pytest.mark.parametrize(
    "files",
    [
        {"any name (2).dat": answers()},
        {"answers.py": answers()},
        {"x": answers().encode("utf-16")},
        {"x": answers("007 (João)").encode("cp1252")},
        {"x": answers("João da Silva")},
        {"hw_007-final.txt": answers(None)},
        {"007/deep/a.txt": answers(None)},
        {"007.zip": zipped({"hw/a.txt": answers(None), "__MACOSX/hw/._a.txt": b"\0\5", "hw/.DS_Store": b"\0"})},
        {"a.txt": answers(), "copy/a.txt": answers(), "crlf.txt": answers().replace("\n", "\r\n")},
        {"007/answers.txt": answers(first="", second=""), "007/done.txt": answers(), "007/sheet.pdf": PDF},
        {"007/a.txt": answers(), "007/working.jpg": b"\xff\xd8\xff..."},
        {f"{JOAO}/a.txt": answers(None)},
        {f"{JOAO}/a.zip": zipped({"b.zip": zipped({"a.txt": answers()})})},
        {"Participant_008_assignsubmission_file/a.txt": answers()},
        {"dasilvajoão_3143_9001_008-2.txt": answers(None)},
        {"silvajooda_3143_1_a.txt": answers(None)},
        {"João da Silva_101_assignsubmission_onlinetext/onlinetext.html": "<p>1a:&nbsp;1/2<br>1b: 0.3</p>"},
        {"dasilvajoão_3143_text.html": "<title>1b: 2</title><h1>Lista 1: J</h1><div><p>1a: 1/2</p><p>1b: 3</p></div>"},
        gradescope(([("Other Name", "007")], "2027-03-01 10:00:00 Z", {"a.txt": answers(None)})),
    ],
)
def test_a_students_work_is_found(tmp_path, files):
    reception = Reception(tmp_path).take(files)
    assert (reception.firsts(), reception.doubts(), reception.unowned()) == ({"007": "1/2"}, {}, [])


@pytest.mark.parametrize("name", ["0070.txt", "x007.txt", "ab.txt", "Nobody_007_assignsubmission_file/a.txt"])
def test_only_whole_ids_count_and_the_rest_fits_nobody(tmp_path, name):
    reception = Reception(tmp_path).take({name: answers(None)})
    assert (reception.firsts(), reception.doubts(), len(reception.unowned())) == ({}, {}, 1)


def test_copy_and_homework_numbers_are_not_ids(tmp_path):
    reception = Reception(tmp_path, [Student("1"), Student("2"), Student("3")])
    assert reception.take({"lista 1/3/answers (2).txt": answers(None)}).firsts() == {"3": "1/2"}


@pytest.mark.parametrize("files", [{"007/008.txt": answers(None)}, {"both.txt": answers() + answers("008")}])
def test_a_file_with_two_ids_is_nobodys_yet(tmp_path, files):
    reception = Reception(tmp_path).take(files)
    assert (reception.firsts(), reception.doubts()) == ({}, {"007": ["unclear_owner"], "008": ["unclear_owner"]})


def test_a_document_beside_one_students_answers_is_not_lost(tmp_path):
    reception = Reception(tmp_path).take({"a.txt": answers(), "mine.pdf": PDF, "008.pdf": PDF + b"8"})
    unread = {student: [it.file.name for it in reception.standing(student).unread] for student in ("007", "008")}
    assert unread == {"007": ["mine.pdf"], "008": ["008.pdf"]}


def test_nobody_gets_or_overwrites_a_classmates_grade(tmp_path):
    reception = Reception(tmp_path).take({f"{JOAO}/a.txt": answers(), f"{EIGHT}/a.txt": answers()})
    assert (reception.firsts(), reception.doubts()) == ({"007": "1/2"}, {"008": ["wrong_header"]})
    (copy,) = reception.standing("008").files
    reception.assign(copy.key, "")
    assert (reception.firsts(), reception.doubts()) == ({"007": "1/2"}, {})
    reception.assign(copy.key, "008")
    assert (reception.firsts(), reception.doubts()) == ({"007": "1/2", "008": "1/2"}, {})


def test_namesakes_are_told_apart_by_the_lms_id_or_the_header(tmp_path):
    reception = Reception(tmp_path, [Student("007", "Same Name", lms_id="1"), Student("008", "Same Name", lms_id="2")])
    reception.take(
        {"namesame_2_9_a.txt": answers(None, "2"), "Same Name_50_assignsubmission_file/a": answers(first="1")}
    )
    assert reception.firsts() == {"007": "1", "008": "2"}


def test_an_lms_id_and_a_name_that_disagree_are_not_guessed_between(tmp_path):
    reception = Reception(tmp_path, [CLASS[0], replace(CLASS[1], lms_id="101")]).take({f"{JOAO}/a.txt": answers(None)})
    assert (reception.firsts(), set(reception.doubts())) == ({}, {"007", "008"})


def test_saying_whose_a_file_is_settles_nothing_else(tmp_path):
    reception = Reception(tmp_path).take({"a.txt": answers()}).take({"z.txt": answers(None, "5")})
    (stray,) = reception.unowned()
    reception.assign(stray.key, "008")
    assert (reception.firsts(), reception.doubts()) == ({"007": "1/2", "008": "5"}, {})
    reception.assign(stray.key, "007")
    assert (reception.firsts(), reception.doubts()) == ({}, {"007": ["several_attempts"]})


def test_programs_in_a_shared_folder_need_an_id(tmp_path):
    files = {"a.txt": answers(), "b.txt": answers("008"), "007_nb.py": "seven", "nb.py": "whose?"}
    reception = Reception(tmp_path, functions={"fit"}).take(files)
    assert (reception.programs(), reception.doubts()) == ({"007_nb.py": "seven"}, {"008": ["unclear_owner"]})
    assert [file.file.name for file in reception.unowned()] == ["nb.py"]
