import itertools

import pytest
from msgspec.structs import replace

from bayesdrill.course.intake import Ruling, attribute, collect
from bayesdrill.course.roster import Student
from downloads import CLASS, EXPECTED, answers, gradescope, lay_out, zipped

WITH_PROGRAMS = replace(EXPECTED, functions={"fit"})
JOAO = "João da Silva_101_assignsubmission_file"
EIGHT = "Student Eight_102_assignsubmission_file"
PDF = b"%PDF-1.7 ..."


@pytest.fixture
def receive(tmp_path):
    """Collects each dict of files as one download."""
    numbers = itertools.count()

    def parcels(*downloads):
        folders = [lay_out(tmp_path / f"x{next(numbers)}" / "in", files) for files in downloads]
        return [parcel for folder in folders for parcel in collect([folder])]

    return parcels


def firsts(result):
    return {who: one.answers and one.answers.answers["1a"].text for who, one in result.attempts.items()}


def codes(result):
    return {student: [concern.code for concern in found] for student, found in result.concerns.items()}


def outcomes(result):
    return sorted(fate.outcome for fate in result.ledger)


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
        {"dasilvajoão_3143_008_a-2.txt": answers(None)},
        {"silvajooda_3143_1_a.txt": answers(None)},
        {"João da Silva_101_assignsubmission_onlinetext/onlinetext.html": "<p>1a:&nbsp;1/2<br>1b: 0.3</p>"},
        {"dasilvajoão_3143_text.html": "<title>1b: 2</title><h1>Lista 1: J</h1><div><p>1a: 1/2</p><p>1b: 3</p></div>"},
        gradescope(([("Other Name", "007")], "2027-03-01 10:00:00 Z", {"a.txt": answers(None)})),
    ],
)
def test_a_students_work_is_found(receive, files):
    result = attribute(receive(files), EXPECTED)
    assert (firsts(result), codes(result)) == ({"007": "1/2"}, {})
    assert outcomes(result).count("used") == 1


@pytest.mark.parametrize(
    ("files", "code", "marked"),
    [
        ({"a": answers() + "1a: 1/3"}, "conflicting_label", True),
        ({"a": answers() + "0.7"}, "second_answer", True),
        ({"a": answers(second="") + "1c: 0.3"}, "unknown_label", True),
        ({"a": "the second is 0.3\n" + answers(second="")}, "stray_lines", True),
        ({"a": answers(first="1/2\nb) spam", second="")}, "stray_lines", True),
        ({"007/a": answers("070")}, "unknown_student", True),
        ({"007/a": answers(first="", second=""), "007/scan.pdf": PDF}, "unreadable_file", True),
        ({"a": answers(run="00000000")}, "other_run", False),
        ({"a": answers(), "b": answers(first="1/3")}, "several_attempts", False),
        ({f"{JOAO}/a.docx": zipped({"word/document.xml": "1a: 1/2"})}, "unreadable_file", False),
        ({"007.rtf": "{\\rtf1\n" + answers()}, "unreadable_file", False),
        ({"007.txt": bytes(range(256))}, "unreadable_file", False),
        ({"007.txt": ""}, "unreadable_file", False),
        ({"007.txt": answers() + "#" * 2**20}, "unreadable_file", False),
        ({"007.zip": b"PK"}, "unreadable_file", False),
    ],
)
def test_what_needs_a_person(receive, files, code, marked):
    result = attribute(receive(files), EXPECTED)
    assert (codes(result), "007" in result.attempts) == ({"007": [code]}, marked)
    assert len(result.ledger) == len(files)


@pytest.mark.parametrize("name", ["0070.txt", "x007.txt", "ab.txt", "Nobody_007_assignsubmission_file/a.txt"])
def test_only_whole_ids_count_and_the_rest_fits_nobody(receive, name):
    result = attribute(receive({name: answers(None)}), EXPECTED)
    assert (firsts(result), codes(result), outcomes(result)) == ({}, {}, ["unmatched"])


def test_copy_and_homework_numbers_are_not_ids(receive):
    expected = replace(EXPECTED, students=[Student("1"), Student("2"), Student("3")])
    assert firsts(attribute(receive({"lista 1/3/answers (2).txt": answers(None)}), expected)) == {"3": "1/2"}


@pytest.mark.parametrize("files", [{"007/008.txt": answers(None)}, {"both.txt": answers() + answers("008")}])
def test_a_file_with_two_ids_is_nobodys_yet(receive, files):
    result = attribute(receive(files), EXPECTED)
    assert (firsts(result), codes(result)) == ({}, {"007": ["unclear_owner"], "008": ["unclear_owner"]})


def test_a_document_beside_one_students_answers_is_not_lost(receive):
    result = attribute(receive({"a.txt": answers(), "mine.pdf": PDF, "008.pdf": PDF}), EXPECTED)
    assert (codes(result), outcomes(result)) == ({"008": ["unreadable_file"]}, ["review", "unmatched", "used"])


def test_nobody_gets_or_overwrites_a_classmates_grade(receive):
    parcels = receive({f"{JOAO}/a.txt": answers(), f"{EIGHT}/a.txt": answers()})
    result = attribute(parcels, EXPECTED)
    assert (firsts(result), codes(result)) == ({"007": "1/2"}, {"008": ["sender_differs"]})
    (key,) = result.concerns["008"][0].keys
    aside = attribute(parcels, EXPECTED, [Ruling(key, "")])
    assert (firsts(aside), codes(aside), outcomes(aside)) == ({"007": "1/2"}, {}, ["set_aside", "used"])
    given = attribute(parcels, EXPECTED, [Ruling(key, "008")])
    assert (firsts(given), codes(given)) == ({"007": "1/2", "008": "1/2"}, {})


def test_namesakes_are_told_apart_by_the_lms_id_or_the_header(receive):
    twins = [Student("007", "Same Name", lms_id="1"), Student("008", "Same Name", lms_id="2")]
    files = {"namesame_2_9_a.txt": answers(None, "2"), "Same Name_50_assignsubmission_file/a.txt": answers(first="1")}
    assert firsts(attribute(receive(files), replace(EXPECTED, students=twins))) == {"007": "1", "008": "2"}


def test_an_lms_id_and_a_name_that_disagree_are_not_guessed_between(receive):
    students = [CLASS[0], replace(CLASS[1], lms_id="101")]
    result = attribute(receive({f"{JOAO}/a.txt": answers(None)}), replace(EXPECTED, students=students))
    assert (firsts(result), set(result.concerns)) == ({}, {"007", "008"})


def sent(day, files):
    return gradescope(([("J", "007")], f"2027-03-0{day} 10:00:00 Z", files))


def test_the_later_attempt_wins_whole_in_any_order(receive):
    early = sent(1, {"a.txt": answers(first="1"), "nb.py": "old", "extra.py": "old extra"})
    parcels = receive(early, sent(2, {"a.txt": answers(first="2", second=""), "nb.py": "new"}))
    for order in itertools.permutations(parcels):
        result = attribute(order, WITH_PROGRAMS)
        attempt = result.attempts["007"]
        assert (attempt.programs, attempt.answers.answers["1b"].text, codes(result)) == ({"nb.py": b"new"}, "", {})


def test_sending_the_same_work_again_is_not_later(receive):
    result = attribute(receive(sent(1, {"a": answers()}), sent(5, {"b": answers()}), {"c": answers()}), EXPECTED)
    assert (result.attempts["007"].sent_at.day, codes(result)) == (1, {})


@pytest.mark.parametrize(
    ("later", "code"),
    [({"a": answers(first="", second="")}, "blank_resubmission"), ({"a.pdf": PDF}, "unreadable_file")],
)
def test_a_later_blank_or_unreadable_attempt_needs_a_person(receive, later, code):
    assert codes(attribute(receive(sent(1, {"a": answers()}), sent(2, later)), EXPECTED)) == {"007": [code]}


def test_a_helper_in_a_subfolder_is_part_of_the_attempt_and_an_old_version_is_not(receive):
    files = {"007/a.txt": answers(), "007/nb.py": "new", "007/lib/utils.py": "helper", "007/more/io.py": "other"}
    result = attribute(receive(files), WITH_PROGRAMS)
    assert (set(result.attempts["007"].programs), codes(result)) == ({"nb.py", "utils.py", "io.py"}, {})
    assert codes(attribute(receive(files | {"007/old/nb.py": "old"}), WITH_PROGRAMS)) == {"007": ["several_attempts"]}


def test_a_ruling_chooses_the_attempt_and_clears_its_concerns(receive):
    parcels = receive({"a": answers()}, {"a": answers(first="9", run="other")}, {"z": answers(None, "5")})
    hashes = [parcel.files[0].sha256 for parcel in parcels]
    result = attribute(parcels, EXPECTED, [Ruling(hashes[1], "007"), Ruling(hashes[2], "008")])
    assert (firsts(result), codes(result)) == ({"007": "9", "008": "5"}, {})


@pytest.mark.parametrize(
    "downloads",
    [
        [{"mine/a.txt": answers(), "mine/nb.py": "code"}],
        [{"007/a.txt": answers(), "007/src/nb.py": "code"}],
        [{"007/a.txt": answers()}, {"007/a.txt": answers(), "007/nb.py": "code"}],
        [{"dasilvajoão_1_2_a.txt": answers(), "dasilvajoão_1_3_nb-1.py": "code"}],
        [{f"{JOAO}/a.txt": answers(), f"{JOAO}/code.zip": zipped({"nb.py": "code", ".venv/lib/x.py": "other"})}],
    ],
)
def test_programs_belong_to_the_attempt(receive, downloads):
    result = attribute(receive(*downloads), WITH_PROGRAMS)
    assert (result.attempts["007"].programs, firsts(result), codes(result)) == ({"nb.py": b"code"}, {"007": "1/2"}, {})


def test_a_notebook_with_large_plots_is_a_program(receive):
    result = attribute(receive({"a.txt": answers(), "nb (1).ipynb": "{" + " " * 2**20 + "}"}), WITH_PROGRAMS)
    assert list(result.attempts["007"].programs) == ["nb.ipynb"]


def test_programs_in_a_shared_folder_need_an_id(receive):
    parcels = receive({"a.txt": answers(), "b.txt": answers("008"), "007_nb.py": "seven", "nb.py": "whose?"})
    result = attribute(parcels, WITH_PROGRAMS)
    assert (result.attempts["007"].programs, codes(result)) == ({"007_nb.py": b"seven"}, {"008": ["unowned_program"]})
    ruled = attribute(parcels, WITH_PROGRAMS, [Ruling(result.concerns["008"][0].keys[0], "008")])
    assert (ruled.attempts["008"].programs, codes(ruled)) == ({"nb.py": b"whose?"}, {})


def test_markup_in_a_text_box_keeps_its_meaning(receive):
    page = {"João da Silva_1_assignsubmission_onlinetext/onlinetext.html": "<p>1a: 8<sup>15</sup> &lt; x<![x]></p>"}
    assert firsts(attribute(receive(page), EXPECTED)) == {"007": "8^(15) < x<![x]>"}
