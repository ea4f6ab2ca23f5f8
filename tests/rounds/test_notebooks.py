"""A sheet as a notebook: issued, filled in as students do, run by a real kernel, checked and graded."""

import base64
import json
import re
import shutil
import zipfile
from random import Random

import nbformat
import pytest

from bayesdrill.answers.notebook import read_notebook
from bayesdrill.authoring.bank import built_in, find
from programs_kit import needs_confinement
from rounds import Round, bayesdrill

pytestmark = needs_confinement

TYPED = 'id = "loss-threshold"\npoints = 6'
PROGRAM = 'id = "code-bernoulli-nb"\npoints = 4'
ESSAY = next(entry.id for entry in built_in().values() if entry.exercise.kind == "open")
SOLUTION = find("code-bernoulli-nb").exercise.model_solution().read_text("utf-8")


class Notebook:
    """A student's copy of what they were issued."""

    def __init__(self, course, student):
        self.course, self.student = course, student
        self.node = nbformat.read(course.run / "handouts" / student / "sheet.ipynb", as_version=4)

    def cell(self, beginning):
        return next(cell for cell in self.node.cells if cell.source.startswith(beginning))

    def answer(self, changes=None):
        """With the key, but for these."""
        answers = self.course.answers(self.student) | (changes or {})
        for cell in self.node.cells:
            if labelled := re.fullmatch(r"\*\*\w+ (\w+):\*\* ", cell.source):
                cell.source += answers[labelled[1]]
        return self

    def program(self, code=SOLUTION):
        for function in re.findall(r"(?ms)^def .*?(?=^def |\Z)", code):
            self.cell(function.partition("(")[0] + "(").source = function
        return self

    def add(self, source, kind="markdown"):
        self.node.cells.append(getattr(nbformat.v4, f"new_{kind}_cell")(source))
        return self

    def hand_in(self, name="sheet.ipynb"):
        path = self.course.inbox / self.student / name
        path.parent.mkdir(exist_ok=True)
        nbformat.write(self.node, path)
        return path


def issue(folder, students, exercises=(TYPED, PROGRAM), settings=""):
    course = Round(folder, exercises, settings, students=students)
    course.generate("--format", "ipynb")
    return course


def copy_handout(course, student):
    shutil.copytree(course.run / "handouts" / student, course.inbox / student)


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.slow
def test_the_whole_bank_makes_a_valid_notebook_with_its_figures_and_no_key(tmp_path, lang):
    course = issue(tmp_path, ["007"], list(built_in())[:99], f'language = "{lang}"')
    handout = course.run / "handouts" / "007"
    node = Notebook(course, "007").node
    nbformat.validate(node)
    text = "\n".join(cell.source for cell in node.cells)
    pictures = re.findall(r'src="data:image/png;base64,([^"]+)"', text)
    assert len(pictures) == (handout / "sheet.html").read_text("utf-8").count("<figure>") > 0
    assert all(base64.b64decode(picture).startswith(b"\x89PNG") for picture in pictures)

    read = read_notebook((handout / "sheet.ipynb").read_bytes())
    assert (read.answers.answers, read.has_code, read.other_cells) == ({}, False, ())
    assert list(read.stamp.tokens) == sorted(
        re.findall(r"(?m)^(\d+[a-z]): $", (handout / "answers.txt").read_text("utf-8"))
    )
    long_keys = [key for key in course.answers("007").values() if re.fullmatch(r"\d{3,}/\d{3,}", key)]
    assert long_keys
    assert not [key for key in long_keys if key in text + str(read.stamp)]
    assert "logaddexp.reduce(scores)" not in text

    Notebook(course, "007").answer().hand_in()
    course.grade()
    keyed = [label for label, key in course.answers("007").items() if key]
    assert {course.parts("007")[label]["verdict"] for label in keyed} == {"right"}


def test_each_way_of_handing_in_gets_what_it_deserves(tmp_path):
    expected = {
        "whole": ("graded", "10"),
        "folder": ("graded", "10"),
        "beside_py": ("graded", "10"),
        "beside_txt": ("graded", "10"),
        "same": ("graded", "10"),
        "scratch": ("graded", "10"),
        "colab": ("graded", "10"),
        "exported": ("graded", "10"),
        "no_code": ("graded", "6"),
    }
    course = issue(tmp_path, list(expected))
    Notebook(course, "whole").answer().program().hand_in("Cópia de Untitled (3).IPYNB")
    copy_handout(course, "folder")
    Notebook(course, "folder").answer().program().hand_in("mine.ipynb")
    Notebook(course, "beside_py").answer().hand_in().with_name("a.py").write_text(SOLUTION, "utf-8")
    Notebook(course, "beside_txt").program().hand_in()
    Notebook(course, "same").answer().program().hand_in()
    Notebook(course, "scratch").answer().program().add("Notes").add("0.3 * 0.2", "code").hand_in()
    Notebook(course, "no_code").answer().hand_in()
    path = Notebook(course, "colab").answer().program().hand_in()
    cells = json.loads(path.read_bytes())["cells"]
    bare = [
        {"cell_type": it["cell_type"], "source": "".join(it["source"]).replace("\n", "\r\n") + "\n"} for it in cells
    ]
    path.write_text(json.dumps({"cells": bare}), "utf-8-sig")
    code = [cell.source for cell in Notebook(course, "exported").program().node.cells if cell.cell_type == "code"]
    for student in ("beside_txt", "same", "exported"):
        course.hand_in(student, name=f"{student}/answers.txt")
    (course.inbox / "exported" / "sheet.py").write_text("\n\n".join(code), "utf-8")
    course.grade()
    assert {student: course.outcome(student) for student in expected} == expected


def test_what_may_be_work_waits_for_a_person(tmp_path):
    students = ["untouched", "folder", "next_cell", "question", "code", "comment", "picture", "pasted", "twice"]
    students += ["differ", "only_notes", "notes_beside", "no_stamp"]
    course = issue(tmp_path, students)

    def with_1a(student, text=""):
        return Notebook(course, student).answer({"1a": text}).program()

    Notebook(course, "untouched").hand_in()
    copy_handout(course, "folder")
    with_1a("next_cell").add("The first is 0.25").hand_in()
    notebook = with_1a("question")
    notebook.cell("### 1a").source += " 0.25"
    notebook.hand_in()
    with_1a("code").add("1 / 4", "code").hand_in()
    Notebook(course, "comment").answer({"1a": ""}).program(SOLUTION + "    # 1a is 0.25").hand_in()
    with_1a("picture", "![image.png](attachment:image.png)").hand_in()
    Notebook(course, "pasted").answer().add(SOLUTION).hand_in()
    with_1a("twice", "0.25").add("1a: 0.5").hand_in()
    with_1a("differ", "0.25").hand_in()
    course.hand_in("differ", name="differ/answers.txt")
    Notebook(course, "only_notes").add("All my answers: 1/4, 1/2").hand_in()
    Notebook(course, "notes_beside").program().add("The first is 0.25").hand_in()
    course.hand_in("notes_beside", course.answers("notes_beside") | {"1a": ""}, "notes_beside/answers.txt")
    notebook = Notebook(course, "no_stamp").answer().program()
    del notebook.node.cells[0]
    notebook.hand_in()
    course.grade()
    assert {student: course.outcome(student)[0] for student in students} == dict.fromkeys(students, "needs_review")
    results = json.loads((course.run / "results" / "results.json").read_bytes())["students"]
    assert "nothing is filled in" in str(results["untouched"])
    assert "has other writing in cell" in str(results["next_cell"])


@pytest.mark.parametrize(("chosen", "verdict"), [("sheet.ipynb", "wrong"), ("answers.txt", "right")])
def test_of_two_files_that_differ_the_chosen_one_counts_with_the_notebooks_code(tmp_path, chosen, verdict):
    course = issue(tmp_path, ["007"])
    Notebook(course, "007").answer({"1a": "0.98765"}).program().hand_in()
    course.hand_in("007", name="007/answers.txt")
    course.grade()
    bayesdrill("assign", course.run, f"007/{chosen}", "007", "--reason", "Asked.")
    assert course.outcome("007")[0] == "graded"
    assert (course.parts("007")["1a"]["verdict"], course.parts("007")["2a"]["verdict"]) == (verdict, "right")


def test_of_two_notebooks_the_chosen_one_counts_whole(tmp_path):
    course = issue(tmp_path, ["007"])
    Notebook(course, "007").answer().program().hand_in("sheet (1).ipynb")
    Notebook(course, "007").answer({"1a": "0.98765"}).program(SOLUTION.replace("k * alpha", "k")).hand_in()
    course.grade()
    assert course.outcome("007")[0] == "needs_review"
    bayesdrill("assign", course.run, "007/sheet (1).ipynb", "007", "--reason", "Asked.")
    assert course.outcome("007") == ("graded", "10")


def test_a_notebook_says_whose_it_is(tmp_path):
    course = issue(tmp_path, ["007", "008"], [PROGRAM])
    for student, name, code in (("007", "a", SOLUTION), ("008", "b", SOLUTION.replace("k * alpha", "k"))):
        Notebook(course, student).program(code).hand_in().rename(course.inbox / f"{name}.ipynb")
    course.grade()
    assert [course.outcome(student) for student in ("007", "008")] == [("graded", "4"), ("graded", "3")]


def test_code_in_the_notebook_of_another_run_or_another_student_waits(tmp_path):
    course = issue(tmp_path / "this", ["007", "008", "009"], [PROGRAM])
    other = Round(tmp_path / "other", [PROGRAM], students=["007"], seed="other")
    other.generate("--format", "ipynb")
    Notebook(other, "007").program().hand_in().rename(course.inbox / "a.ipynb")
    borrowed = Notebook(course, "008").program().hand_in()
    with zipfile.ZipFile(download := tmp_path / "download.zip", "w") as archive:
        archive.write(borrowed, "Student 009_41_assignsubmission_file/sheet.ipynb")
    borrowed.unlink()
    course.grade(download)
    assert [course.outcome(student)[0] for student in ("007", "009")] == ["needs_review"] * 2
    assert course.outcome("008")[0] != "graded"


def test_an_essay_keeps_its_lines_and_ends_with_its_cell(tmp_path):
    course = issue(tmp_path, ["007"], [ESSAY, TYPED])
    rng = Random(0)
    lines = ["# Title", "2a: is no label here", "", "- **bold** $x^2$", "run: away", "    indented", "não é 1a: 3"]
    for _ in range(30):
        essay = "\n".join(["Begin", *rng.choices(lines, k=5), "End"])
        path = Notebook(course, "007").answer({"1a": essay}).hand_in()
        read = read_notebook(path.read_bytes())
        assert {label: typed.text for label, typed in read.answers.answers.items()} == course.answers("007") | {
            "1a": essay
        }
        assert read.other_cells == ()


@pytest.mark.parametrize(
    "cell",
    [
        "**Answer 1a:**3/4\n",
        "**Resposta 1a:**\n\n3/4",
        "**Answer 1a: 3/4**",
        "**1a**: 3/4",
        "1a: 3/4",
        " **1a:** 3/4  ",
    ],
)
def test_an_answer_is_read_wherever_it_is_typed_in_its_cell(tmp_path, cell):
    notebook = Notebook(issue(tmp_path, ["007"], [TYPED]), "007")
    notebook.cell("**Answer 1a:**").source = cell
    assert read_notebook(notebook.hand_in().read_bytes()).answers.answers["1a"].text == "3/4"


def test_answers_past_the_limit_are_left_to_a_person(tmp_path):
    notebook = Notebook(issue(tmp_path, ["007"], [TYPED]), "007").answer({"1a": "1" * 2_000_000})
    read = read_notebook(notebook.hand_in().read_bytes())
    assert ("1a" in read.answers.answers, "1b" in read.answers.answers, read.other_cells) == (False, True, (4,))


def test_check_reads_the_answers_and_runs_an_own_exercise_from_the_notebook_alone(tmp_path):
    bayesdrill("new", own := tmp_path / "own", "--kind", "program")
    course = issue(tmp_path, ["007"], [TYPED, 'path = "./own"'])
    code = (own / "solution.py").read_text("utf-8")
    report = bayesdrill("check", Notebook(course, "007").answer().program(code).hand_in())
    assert "0 blank, 0 to mend" in report
    assert "ok  m_estimate: 1 of 1 examples pass" in report
    report = bayesdrill("check", Notebook(course, "007").answer({"1a": "0.3.4"}).add("x").hand_in(), code=1)
    assert re.search(r"!!  1a: 0\.3\.4 .*\(cell 4\)", report)
    assert re.search(r"\?\?  cell \d+ has writing", report)


@pytest.mark.slow
def test_a_real_kernel_runs_the_examples_and_the_result_is_graded(tmp_path):
    from nbclient import NotebookClient

    course = issue(tmp_path, ["007"])
    code = SOLUTION.replace("k * alpha", "k * alfa").partition("def predict")[0]
    notebook = Notebook(course, "007").answer().program(code)
    hostile = "import sys; sys.modules.update(bayesdrill=None, msgspec=None); fits = report = Case = Path = None"
    notebook.cell("def fit(").source += f"\n{hostile}"
    notebook.node.cells.insert(1, nbformat.v4.new_code_cell("import sys; sys.modules['bayesdrill'] = None"))
    NotebookClient(notebook.node, timeout=60).execute()
    printed = "".join(output.text for cell in notebook.node.cells for output in cell.get("outputs", ()))
    assert re.findall(r"(?m)^(\S\S)  (\w+):", printed) == [
        ("--", "laplace"),
        ("ok", "posterior"),
        ("ok", "fit"),
        ("--", "predict"),
    ]
    assert re.search(r"NameError.*laplace, line \d: .*alfa", printed)
    notebook.hand_in()
    course.grade()
    assert [course.parts("007")[f"2{part}"]["verdict"] for part in "abc"] == ["wrong", "right", "right"]
