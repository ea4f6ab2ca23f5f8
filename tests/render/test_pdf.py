from hashlib import sha256
from io import BytesIO

import pytest
from PIL import Image
from pypdf import PdfReader

from bayesdrill.authoring.bank import built_in
from bayesdrill.course.assignment import Assignment, Choice, Slot
from bayesdrill.course.sheet import Plan
from bayesdrill.course.storage.opening import open_run
from bayesdrill.intake.students import Student
from bayesdrill.render.printing.pdf import Printing, solutions_document
from bayesdrill.render.printing.typesetting import typeset
from rounds import Round, bayesdrill

HOSTILE = 'Ana" #panic() $x$ *b* \\ ] // 李'


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_the_whole_bank_typesets(lang, tmp_path):
    slots = tuple(Slot((Choice(name),), 1.0) for name in built_in())
    plan = Plan(Assignment(title="All", language=lang, slots=slots), tmp_path)
    sheet = plan.sheet(Student("1"), tuple(variant.freeze() for variant in plan.draw("seed", "1")))
    assert len(PdfReader(BytesIO(typeset(solutions_document(sheet, Printing())))).outline) == len(slots)


def test_pdf_is_added_to_a_run_and_the_sheet_holds_no_solution(tmp_path):
    course = Round(tmp_path, ["loss-threshold", "true-false"], 'language = "pt"\nhints = true')
    course.generate("--format", "pdf")
    bayesdrill("print", course.run, "--solutions")
    sheet, solutions = course.run / "handouts" / "007" / "sheet.pdf", course.run / "private" / "paper" / "solutions.pdf"
    asked, solved = "".join(pages(sheet)), "".join(pages(solutions))
    assert all(words in asked for words in ("Student 007", "Matrícula", "answers.txt", "Dica:", "2a"))
    assert f"Resposta: {course.answers('007')['2a']}" in solved
    assert "Resposta:" not in asked
    written = sheet.stat().st_mtime_ns
    course.generate("--format", "html,pdf")
    assert sheet.stat().st_mtime_ns == written


def test_a_pdf_made_with_the_numbers_equals_one_added_later(tmp_path):
    course = Round(tmp_path, ["posterior-table", "true-false"])
    course.enrol(["007", "008", "009"])
    course.generate("--format", "pdf")
    sheet = course.run / "handouts" / "009" / "sheet.pdf"
    first = sheet.read_bytes()
    with open_run(course.run) as run:
        assert sha256(first).hexdigest() in run.handouts["009"].files
    sheet.unlink()
    course.generate("--format", "pdf")
    assert sheet.read_bytes() == first


def test_a_name_or_a_title_is_never_markup(tmp_path):
    (tmp_path / "a.toml").write_text(f"title = '{HOSTILE}'\n[[exercise]]\nid = 'laplace'", encoding="utf-8")
    (tmp_path / "r.csv").write_text(f"id\tname\n1\t{HOSTILE}", encoding="utf-8")
    run = tmp_path / "run"
    bayesdrill("generate", tmp_path / "a.toml", "--roster", tmp_path / "r.csv", "-o", run, "--format", "pdf")
    bayesdrill("print", run)
    for path in (run / "handouts/1/sheet.pdf", run / "private/paper/exam.pdf", run / "private/paper/key.pdf"):
        assert pages(path)[0].count(HOSTILE[:-2]) >= 2


def test_each_student_starts_on_a_new_leaf_and_spares_follow(tmp_path):
    course = Round(tmp_path, ["true-false"])
    bayesdrill("print", course.run, "--spares", 1, "--solutions", "--paper", "letter", "--no-answer-sheet")
    folder = course.run / "private" / "paper"
    first, back, second, _, spare = pages(folder / "exam.pdf")
    assert "Student 007" in first and "1 / 1" in first and not back
    assert "Student 008" in second
    assert "Sheet code" in spare and "Student 00" not in spare
    assert PdfReader(folder / "exam.pdf").pages[0].mediabox.width == 612
    assert f"1a {course.answers('008')['1a']}" in pages(folder / "key.pdf")[0].partition("Student 008")[2]
    assert len(pages(folder / "solutions.pdf")) >= 3


def test_versions_take_turns_and_printing_again_changes_nothing(tmp_path):
    course = Round(tmp_path, ["true-false"], students=("1", "2", "3"))
    folder = course.run / "private" / "paper"
    bayesdrill("print", course.run, "--versions", 2)
    fronts = pages(folder / "exam.pdf")[::4]
    assert fronts[0] == fronts[2] != fronts[1]
    (folder / "entry.xlsx").write_bytes(b"typed in")
    assert "left as it is" in bayesdrill("print", course.run, "--versions", 2)
    assert pages(folder / "exam.pdf")[::4] == fronts
    assert (folder / "entry.xlsx").read_bytes() == b"typed in"


def test_the_key_gives_a_shared_rubric_once(tmp_path):
    question = 'kind = "open"\ntitle = "Why"\n[[question]]\ntext = "Why?"\nrubric = "Names a zero."\nanswer = "A zero."'
    (tmp_path / "why.toml").write_text(question, encoding="utf-8")
    course = Round(tmp_path, ['path = "why.toml"'])
    bayesdrill("print", course.run)
    [key] = pages(course.run / "private" / "paper" / "key.pdf")
    assert (key.count("1a rubric 1"), key.count("Names a zero.")) == (2, 1)


def test_the_key_gives_each_sheets_numbers_for_a_rubric_that_it_states_once(tmp_path):
    course = Round(tmp_path, ["wrong-but-useful"], 'language = "pt"', students=("1", "2", "3"))
    bayesdrill("print", course.run, "--no-answer-sheet")
    key = "".join(pages(course.run / "private" / "paper" / "key.pdf"))
    assert (key.count("critérios 1: A = 0,"), key.count("Critérios 1"), key.count("Resposta-modelo para 1")) == (
        3,
        1,
        1,
    )


def test_a_compact_exam_has_a_letterhead_and_a_bad_logo_is_named(tmp_path):
    course = Round(tmp_path, ["loss-threshold", "laplace", "true-false"], students=("1",))
    Image.new("RGB", (900, 300), "navy").save(tmp_path / "logo.png")
    said = bayesdrill("print", course.run, "--compact", "--institution", "#1 *School*", "--logo", tmp_path / "logo.png")
    assert "on 2 pages and 1 blank back" in said
    questions, _, answers = PdfReader(course.run / "private" / "paper" / "exam.pdf").pages
    assert all("#1 *school*" in page.extract_text().lower() and page.images for page in (questions, answers))
    assert "no picture that can be read" in bayesdrill("print", course.run, "--logo", course.roster, code=1)
