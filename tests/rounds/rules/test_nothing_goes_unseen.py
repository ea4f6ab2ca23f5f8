"""Rule 1."""

import pytest

from homework import ANA, BIA, PDF, PHOTO, WAITS, Homework

ESSAY = ("histogram-cells", "why-histograms-fail")


def test_answers_on_the_issued_pdf_wait_and_the_pdf_as_issued_does_not(tmp_path):
    homework = Homework(tmp_path)
    homework.generate("--format", "html,pdf")
    issued = (homework.run / "handouts" / "001" / "sheet.pdf").read_bytes()
    homework.give("first", {f"{ANA}/answers.txt": homework.right(2), f"{ANA}/sheet.pdf": issued})
    assert homework.result() == "5"
    homework.give("second", {f"{ANA}/answers.txt": homework.right(2), f"{ANA}/sheet.pdf": issued + b"% 1c: 1000"})
    assert (homework.result(), homework.fates()[f"second/{ANA}/sheet.pdf"]) == (WAITS, "review")


def test_an_essay_in_a_second_file_is_shown_beside_its_question(tmp_path):
    homework = Homework(tmp_path, exercises=ESSAY)
    essay = "The number of cells grows exponentially."
    homework.give("in", {f"{ANA}/answers.txt": homework.right(), f"{ANA}/question2.txt": essay})
    assert homework.result() == WAITS
    assert essay in homework.review("80%", "Good.")
    assert homework.result() == "18"


def test_see_photo_waits_and_a_photo_beside_complete_answers_does_not(tmp_path):
    homework = Homework(tmp_path)
    files = {"001/answers.txt": homework.right(changed={"1b": "see photo"}), "001/1b.jpg": PHOTO}
    homework.give("in", files | {"002/answers.txt": homework.right(student="002"), "002/work.jpg": PHOTO})
    assert (homework.result("001"), homework.result("002")) == (WAITS, "10")


def test_saying_whose_file_it_is_does_not_pick_the_answer_from_its_working(tmp_path):
    homework = Homework(tmp_path)
    working = f"cells = 4321\nso the average is {homework.answers('001')['1b']}"
    homework.give("in", {"001.txt": homework.right(changed={"1b": working})})
    homework.assign("in/001.txt")
    assert homework.result() in ("10", WAITS)


def test_a_corrected_pdf_does_not_keep_the_marks_of_the_first(tmp_path):
    homework = Homework(tmp_path)
    homework.give("first", {f"{ANA}/work.pdf": PDF})
    homework.assign("work.pdf")
    for label in homework.answers("001"):
        homework.command("override", homework.run, "001", label, "--points", "0", "--reason", "Wrong.")
    assert homework.result() == "0"
    homework.give("second", {f"{ANA}/work.pdf": PDF + b" corrected"})
    homework.assign(f"second/{ANA}/work.pdf")
    assert (homework.result(), homework.fates()[f"second/{ANA}/work.pdf"]) == (WAITS, "used")


@pytest.mark.parametrize(
    ("exercise", "name", "content"),
    [
        ("why-histograms-fail", "essay.txt", "Most cells stay empty."),
        ("why-histograms-fail", "essay.py", "# Most cells stay empty."),
        ("code-bernoulli-nb", "code.docx", b"PK\x03\x04def laplace"),
        ("code-bernoulli-nb", "code.md", "```\ndef laplace(count, total, k, alpha=1.0): return 1\n```"),
    ],
)
def test_work_in_a_file_that_was_assigned_is_not_ignored(tmp_path, exercise, name, content):
    homework = Homework(tmp_path, exercises=("histogram-cells", exercise))
    homework.give("first", {"001.txt": homework.right()})
    homework.give("second", {name: content})
    homework.assign(name)
    assert homework.result() == WAITS
    assert homework.fates()[f"second/{name}"] != "ignored"


def test_a_hand_in_with_nothing_filled_in_waits(tmp_path):
    homework = Homework(tmp_path)
    assert "nothing is filled in" in homework.from_moodle("in", homework.right(0))
    assert homework.result() == WAITS


@pytest.mark.parametrize("where", ["text box", "answer file"])
def test_a_correction_in_words_is_shown_beside_the_wrong_answer_and_not_beside_a_right_one(tmp_path, where):
    homework = Homework(tmp_path)
    files = {}
    for folder, student, changed in ((ANA, "001", {"1d": "0.123"}), (BIA, "002", {})):
        answers = homework.right(student=student, changed=changed)
        remark = f"Sorry, 1d should be {homework.answers(student)['1d']}"
        if where == "text box":
            files[f"{folder.removesuffix('file')}onlinetext/onlinetext.html"] = f"<p>{remark}</p>"
        else:
            answers = f"{remark}\n{answers}"
        files[f"{folder}/answers.txt"] = answers
    homework.give("in", files)
    assert (homework.result("001"), homework.result("002")) == (WAITS, "10")
    assert "Sorry, 1d should be" in homework.review(f"={homework.answers('001')['1d']}", "Corrected.")
    assert homework.result("001") == "10"


def test_a_photo_with_no_id_holds_those_in_its_folder_who_have_a_blank(tmp_path):
    homework = Homework(tmp_path)
    homework.give("in", {"a.txt": homework.right(), "b.txt": homework.right(4, "002"), "IMG_1.jpg": PHOTO})
    assert (homework.result("001"), homework.result("002")) == ("10", WAITS)
    homework.assign("IMG_1.jpg", "-")
    assert homework.result("002") == "8.75"


@pytest.mark.parametrize("name", ["Bia Reis.pdf", "hw1_REIS_BIA.pdf", "Bia Reis/work.pdf"])
def test_a_student_whose_name_is_on_a_file_does_not_pass_for_absent(tmp_path, name):
    homework = Homework(tmp_path)
    homework.give("in", {"a.txt": homework.right(), name: PDF})
    assert (homework.result("001"), homework.result("002")) == ("10", WAITS)


def test_nobody_is_given_zero_while_a_file_fits_nobody(tmp_path):
    homework = Homework(tmp_path)
    homework.give("in", {"a.txt": homework.right(), "scan.pdf": PDF})
    assert "scan.pdf" in homework.command("grades", homework.run, "--missing-as-zero", code=1)
    homework.assign("scan.pdf", "-")
    assert "Wrote 2 grades" in homework.command("grades", homework.run, "--missing-as-zero")
