"""Programs through the commands: issued, checked by the student, graded and explained."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from bayesdrill.authoring.bank import find
from bayesdrill.coding.sandbox.jobs import SandboxError
from bayesdrill.coding.sandbox.machine import Machine, running_on
from guides import text_of
from programs_kit import needs_confinement, without_confinement
from rounds import Round, bayesdrill, in_a_process

pytestmark = needs_confinement

PROGRAM = 'id = "code-bernoulli-nb"\npoints = 4'
SOLUTION = find("code-bernoulli-nb").exercise.model_solution().read_text("utf-8")
BUGGY = SOLUTION.replace("theta, 1 - theta", "theta, 1")


def hand_in(course, student, files):
    for name, text in files.items():
        (course.inbox / student).mkdir(exist_ok=True)
        (course.inbox / student / name).write_text(text, "utf-8")


def with_fit(body):
    return SOLUTION.replace("    classes = np.unique(y)\n", f"    {body}\n    classes = np.unique(y)\n")


def notebook(code):
    picture = {"output_type": "display_data", "data": {"image/png": "A" * 2_000_000}}
    cells = [{"cell_type": "code", "source": f"%matplotlib inline\n{cell}"} for cell in code.split("\n\n\n")]
    return json.dumps({"cells": [*cells, {"cell_type": "code", "source": "plot()", "outputs": [picture]}]})


def verdicts(course, student):
    return [part["verdict"] for part in course.parts(student).values()]


def test_each_submission_gets_what_it_deserves(tmp_path):
    head, _, tail = SOLUTION.partition("def fit")
    secret = tmp_path / "run" / "private" / "run.sqlite"
    work = {
        "model": ("4", {"bernoulli_nb.py": SOLUTION}),
        "renamed": ("4", {"Final (2).py": SOLUTION + "\nwhile True:\n    print(input())\n"}),
        "notebook": ("4", {"Untitled.ipynb": notebook(SOLUTION)}),
        "helpers": ("4", {"main.py": f"from parts import *\ndef fit{tail}", "parts.py": head}),
        "draft": ("4", {"bernoulli_nb.py": SOLUTION, "old.py": BUGGY}),
        "bug": ("3", {"a.py": BUGGY}),
        "syntax": ("3", {"a.py": with_fit("print((")}),
        "exits": ("3", {"a.py": with_fit("import os; os._exit(0)")}),
        "agreeable": ("3", {"a.py": with_fit("return type('A', (), {'__eq__': lambda *_: True})()")}),
        "sklearn": ("3", {"a.py": "from sklearn.naive_bayes import BernoulliNB\n" + with_fit("BernoulliNB()")}),
        "reads": ("3", {"a.py": with_fit(f"open({str(secret)!r}, 'rb')")}),
        "markup": ("3", {"a.py": with_fit("raise ValueError('``` <script>$x')")}),
    }
    course = Round(tmp_path, [PROGRAM], students=[*work, "untouched", "both", "corrected", "damaged"])
    handout = {path.name: path.read_text("utf-8") for path in (course.run / "handouts" / "untouched").glob("*.py")}
    for student, (_, files) in work.items():
        hand_in(course, student, files)
    hand_in(course, "untouched", handout)
    hand_in(course, "notebook", handout)
    hand_in(course, "both", {"one.py": SOLUTION, "two.py": BUGGY})
    correction = "import numpy as np\ndef predict" + SOLUTION.rpartition("def predict")[2]
    hand_in(course, "corrected", {"bernoulli_nb.py": BUGGY, "fixed.py": correction})
    hand_in(course, "damaged", {"work.ipynb": notebook(SOLUTION)[:500]})
    course.grade()

    assert {each: course.outcome(each) for each in work} == {each: ("graded", work[each][0]) for each in work}
    assert (course.outcome("untouched"), verdicts(course, "untouched")) == (("needs_review", "0"), ["blank"] * 4)
    assert [course.outcome(each)[0] for each in ("both", "corrected", "damaged")] == ["needs_review"] * 3
    assert course.parts("bug")["1d"]["mistake"] == "absent_features_skipped"
    assert "Absent features were skipped" in course.feedback("bug")
    assert re.search(r"a\.py, line \d+: print\(\(", course.feedback("syntax"))
    assert "a.py, line 1: from sklearn" in course.feedback("sklearn")
    assert "<script>$x" not in course.feedback("markup")
    assert not any("Traceback" in course.feedback(each) or "sandbox" in course.feedback(each) for each in work)


def test_a_fault_is_charged_once_when_a_later_function_calls_the_faulty_one(tmp_path):
    calling = SOLUTION.replace(
        "(members @ X + alpha) / (sizes[:, None] + 2 * alpha)", "smooth(members @ X, sizes, alpha)"
    )
    calling += "def smooth(ones, sizes, a): return laplace(ones, sizes[:, None], alpha=a, k=2)\n"
    faults = {
        "slip": calling.replace("k * alpha", "k"),
        "crash": calling.replace("if alpha < 0:", "if __import__('os')._exit(1):"),
        "twice": calling.replace("k * alpha", "k").replace("k=2", "k=3"),
        "unwritten": calling.replace("    if alpha < 0:", "    raise NotImplementedError\n    if alpha < 0:"),
    }
    course = Round(tmp_path, [PROGRAM], students=list(faults))
    for student, code in faults.items():
        hand_in(course, student, {"a.py": code})
    course.grade()
    assert [verdicts(course, each)[2] for each in faults] == ["follow_through", "follow_through", "wrong", "blank"]
    assert [course.outcome(each)[1] for each in faults] == ["3", "3", "2", "2"]
    assert "fails only because of laplace" in course.feedback("slip")


def test_held_feedback_names_the_bug_and_shows_no_case(tmp_path):
    course = Round(tmp_path, [PROGRAM], 'feedback = "verdicts"\nlanguage = "pt"', students=["007"])
    hand_in(course, "007", {"a.py": BUGGY})
    course.grade()
    assert "Os atributos ausentes foram ignorados" in course.feedback("007")
    assert "o esperado" not in course.feedback("007")


class Recording(Machine):
    """Notes the file of each job, and fails the first job of the file `failing`."""

    def __init__(self, failing=None):
        super().__init__()
        self.failing = failing
        self.ran = []

    def run(self, job):
        self.ran.append(job.pieces[0].file)
        if job.pieces[0].file == self.failing:
            self.failing = None
            raise SandboxError("the machine broke")
        return super().run(job)


def test_only_what_changed_or_failed_through_our_fault_is_run_again(tmp_path):
    course = Round(tmp_path, ["loss-threshold", PROGRAM])
    for student, name in (("007", "a.py"), ("008", "b.py")):
        course.hand_in(student, name=f"{student}/answers.txt")
        hand_in(course, student, {name: SOLUTION})
    with running_on(machine := Recording(failing="b.py")):
        course.grade()
        assert course.outcome("008") == ("error", "")
        course.grade()
        course.grade()
    assert sorted(machine.ran) == ["a.py", "b.py", "b.py"]
    assert course.outcome("008") == course.outcome("007") == ("graded", course.grades["007"]["max_score"])


def test_an_endless_loop_is_tried_at_two_gradings_and_no_more(tmp_path):
    bayesdrill("new", own := tmp_path / "own", "--kind", "program")
    source = (own / "exercise.py").read_text("utf-8")
    (own / "exercise.py").write_text(source.replace("minutes = 15", "cpu_seconds = 0.1"), "utf-8")
    course = Round(tmp_path, ['path = "./own"'], students=["007"])
    hand_in(course, "007", {"a.py": "def m_estimate(*_):\n    while True: pass"})
    runs = []
    with running_on(machine := Recording()):
        for _ in range(4):
            course.grade()
            runs.append(len(machine.ran))
    assert (runs, course.outcome("007")) == ([1, 2, 2, 2], ("graded", "0"))


def test_the_sheet_says_how_functions_earn_and_the_setting_changes_both(tmp_path):
    course = Round(tmp_path, [PROGRAM], 'program_scoring = "groups"', students=["007"])
    sheet = course.run / "handouts" / "007" / "sheet.html"
    assert "1a:</strong> main job 60%, edge cases 20%, errors 20%." in sheet.read_text("utf-8")
    hand_in(course, "007", {"a.py": SOLUTION.replace("alpha < 0", "False")})
    course.grade()
    assert course.outcome("007") == ("graded", "3.8")
    assert "Partly right" in course.feedback("007")

    course.edit("groups", "all_or_nothing")
    assert "program_scoring" in course.grade(code=1)
    course.grade("--accept")
    course.generate()
    assert course.outcome("007") == ("graded", "3")
    assert "by passing all of its hidden cases" in sheet.read_text("utf-8")


def test_without_confinement_programs_wait_for_the_flag_and_the_rest_is_marked(tmp_path):
    course = Round(tmp_path, ["loss-threshold", PROGRAM], students=["007"])
    course.hand_in("007", name="007/answers.txt")
    hand_in(course, "007", {"a.py": SOLUTION})
    with without_confinement():
        assert "--unconfined" in course.grade()
        found = {(label[0], part["verdict"]) for label, part in course.parts("007").items()}
        assert found == {("1", "right"), ("2", "error")}
        course.grade("--unconfined")
    assert set(verdicts(course, "007")) == {"right"}


def test_an_assignment_may_allow_a_library(tmp_path):
    course = Round(tmp_path, [PROGRAM], 'allow_libraries = ["mpmath"]', students=["007"])
    hand_in(course, "007", {"a.py": with_fit("import mpmath")})
    course.grade()
    assert course.outcome("007") == ("graded", "4")
    (handout := course.run / "handouts" / "007" / "bernoulli_nb.py").write_text(with_fit("import mpmath"), "utf-8")
    bayesdrill("check", handout)
    course.edit("mpmath", "scikit-learn")
    assert "no library with that import name" in course.grade(code=1)


def test_a_student_runs_the_examples_with_check_or_pytest(tmp_path):
    folder = Round(tmp_path, [PROGRAM], students=["007"]).run / "handouts" / "007"
    assert bayesdrill("check", folder / "bernoulli_nb.py", code=1).count("was not written") == 4
    (folder / "bernoulli_nb.py").write_text(with_fit("1 / 0") + "input()\n", "utf-8")
    checked = bayesdrill("check", folder / "bernoulli_nb.py", code=1)
    tested = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True, text=True).stdout
    assert "1 failed, 3 passed" in tested
    for report in (checked, tested):
        assert re.search(r"bernoulli_nb.py, line \d+: 1 / 0", report)
        assert "Only the public examples were run" in report


def test_check_needs_no_handout_for_a_built_in_exercise(tmp_path):
    (work := tmp_path / "meu trabalho.ipynb").write_text(notebook(SOLUTION), "utf-8")
    assert bayesdrill("check", work, "--lang", "pt").count("exemplos passam") == 4
    (other := tmp_path / "other.py").write_text("print(1)", "utf-8")
    assert "defines no function of an exercise" in bayesdrill("check", other, code=1)


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_the_scaffold_verifies_and_a_broken_solution_does_not(tmp_path, lang):
    bayesdrill("new", own := tmp_path / "own", "--kind", "program", "--lang", lang)
    bayesdrill("verify", own, "--variants", 3)
    (own / "solution.py").write_text("def m_estimate(*_): return 1", "utf-8")
    assert "the model solution fails m_estimate" in bayesdrill("verify", own, "--variants", 1, code=1)


def test_verify_refuses_cases_that_miss_a_bug(tmp_path):
    bayesdrill("new", own := tmp_path / "own", "--kind", "program")
    source = (own / "exercise.py").read_text("utf-8")
    (own / "exercise.py").write_text(source.replace("rng.randint(2, 6)", "1"), "utf-8")
    assert "no case catches the bug p_for_mp" in bayesdrill("verify", own, "--variants", 1, code=1)


def test_an_own_program_keeps_its_solution_and_a_mended_answer_needs_consent(tmp_path):
    bayesdrill("new", own := tmp_path / "own", "--kind", "program")
    source, solution = ((own / name).read_text("utf-8") for name in ("exercise.py", "solution.py"))
    (own / "exercise.py").write_text(source.replace("total, m, p) if", "total + 1, m, p) if"), "utf-8")
    course = Round(tmp_path, ['path = "./own"\npoints = 1'], students=["007"])
    assert not any("count + m * p" in path.read_text("utf-8") for path in (course.run / "handouts" / "007").iterdir())
    hand_in(course, "007", {"a.py": solution})
    course.grade()
    assert course.outcome("007") == ("graded", "0")
    (own / "exercise.py").write_text(source, "utf-8")
    course.command = in_a_process
    assert "--accept" in course.grade(code=1)
    course.grade("--accept")
    assert course.outcome("007") == ("graded", "1")


def test_a_cluster_gives_the_same_results(tmp_path):
    distributed = pytest.importorskip("distributed")
    here, there = (Round(tmp_path / name, [PROGRAM]) for name in ("here", "there"))
    for course in (here, there):
        hand_in(course, "007", {"a.py": BUGGY})
        hand_in(course, "008", {"a.py": SOLUTION})
    here.grade()
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        there.grade("--scheduler", cluster.scheduler_address)
    assert [there.parts(each) for each in ("007", "008")] == [here.parts(each) for each in ("007", "008")]
    assert there.outcome("007") == ("graded", "3")


def test_the_guide_shows_the_scaffold_as_it_is(tmp_path):
    bayesdrill("new", own := tmp_path / "own", "--kind", "program")
    guide = text_of("docs/authoring-programs.md")
    code = [line for line in (own / "exercise.py").read_text("utf-8").splitlines() if not line.strip().startswith("#")]
    assert re.search(r"```python\n(class .*?)```", guide, re.DOTALL)[1] in "\n".join(code) + "\n"


def test_a_program_in_another_wrapping_is_never_a_silent_zero(tmp_path):
    read = {"notepad": "bernoulli_nb.py.txt", "text": "code.txt", "bare": "solution"}
    unread = {"pdf": "code.pdf", "tar": "code.tar.gz", "markdown": "code.md", "notebook": "Untitled"}
    contents = {"pdf": b"%PDF-1.7", "tar": b"\x1f\x8b\x08", "notebook": notebook(SOLUTION)[:5000].encode()}
    course = Round(tmp_path, [PROGRAM], students=[*read, *unread, "notes"])
    for student, name in (read | unread | {"notes": "notes.md"}).items():
        shutil.copytree(course.run / "handouts" / student, course.inbox / student)
        (course.inbox / student / name).write_bytes(contents.get(student, SOLUTION.encode()))
    hand_in(course, "notes", {"bernoulli_nb.py": SOLUTION})
    course.grade()
    assert {course.outcome(student) for student in [*read, "notes"]} == {("graded", "4")}
    assert {course.outcome(student)[0] for student in unread} == {"needs_review"}
