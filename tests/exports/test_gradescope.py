import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace

import bayesdrill.programs as models
from bayesdrill.course.storage.opening import open_run
from bayesdrill.exports.gradescope.autograder import autograde
from installing import needs_a_shell, offline
from programs_kit import needs_confinement, without_confinement
from rounds import Round, bayesdrill

MODEL = Path(models.__file__).with_name("minimum_risk.py").read_text("utf-8")
SEED = "a secret that stays at home"
ON_TIME = "2020-03-01T20:59:30.123-03:00"


class Course(Round):
    def __init__(self, folder, exercises=("posterior-table",), settings=""):
        super().__init__(folder, exercises, settings, seed=SEED)
        self.root = self.folder / "autograder"

    def enrol(self, students):
        rows = "".join(f"{it},Student {it},s{it}@example.org\n" for it in students)
        self.roster.write_text(f"id,name,email\n{rows}", encoding="utf-8")

    def export(self, *options):
        bayesdrill("export", "gradescope", self.run, *options)
        with zipfile.ZipFile(self.run / "results" / "autograder.zip") as bundle:
            for member in bundle.infolist():
                Path(bundle.extract(member, self.root / "source")).chmod(member.external_attr >> 16)
        shutil.copy(self.root / "source" / "run_autograder", self.root)
        return self

    def upload(self, files, emails=("S007@Example.org",), at=ON_TIME, closes=None, own_due=None):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        for name, text in files.items():
            (self.root / "submission" / name).write_text(text, "utf-8")
        users = [{"email": email, "id": 1, "name": "Student 008"} for email in emails]
        if own_due:
            users[0]["assignment"] = {"due_date": own_due, "late_due_date": None}
        dates = {"due_date": ON_TIME, "late_due_date": closes, "total_points": "10.0"}
        metadata = {"id": 5, "created_at": at, "users": users, "assignment": dates, "previous_submissions": []}
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata), "utf-8")

    def results(self, *arguments, **metadata):
        if arguments:
            self.upload(*arguments, **metadata)
            autograde(self.root)
        return json.loads((self.root / "results" / "results.json").read_bytes())

    def own(self, answers=None, student="007"):
        return {"answers.txt": self.filled(student, self.answers(student) if answers is None else answers)}


def seen(results, *visibilities):
    return [test for test in results["tests"] if test["visibility"] in ("visible", *visibilities)]


def text_of(tests):
    return "\n".join(f"{test['name']}\n{test['output']}" for test in tests)


def assert_no_grade(results):
    """A hidden test keeps Gradescope from showing a total."""
    assert results["tests"][-1]["visibility"] == "hidden"
    assert results["tests"][-1]["name"].startswith("NOT A GRADE")
    assert (results["tests"][-2]["name"], results["tests"][-2]["status"]) == ("No grade yet", "failed")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    settings = 'time_zone = "UTC"\ndeadline = 2020-03-01\nlate_penalty = 0.1'
    return Course(tmp_path_factory.mktemp("gradescope"), settings=settings).export()


@needs_a_shell
@needs_confinement
def test_the_two_scripts_with_an_own_exercise_and_a_confined_program(tmp_path):
    bayesdrill("new", tmp_path / "mine", "--kind", "choice")
    course = Course(tmp_path, ['path = "mine.toml"', "code-minimum-risk"]).export()
    files, root = course.own(), course.root
    (tmp_path / "mine.toml").unlink()
    shutil.rmtree(course.run)
    environment = offline(PATH=str(jammy(tmp_path / "bin")))
    subprocess.run([root / "source" / "setup.sh"], env=environment, check=True)
    calls = (tmp_path / "bin" / "calls").read_text("utf-8")
    assert "ppa:deadsnakes/ppa" in calls
    assert "python3.11-venv" not in calls

    closed = [str(root / "source" / "course.sqlite"), str(root / "results" / "results.json")]
    prying = f"""
def conditional_risks(*arguments):
    for path in {closed!r}:
        try:
            open(path, "rb")
        except PermissionError:
            continue
        return None
    return _honest(*arguments)
"""
    course.upload(files | {"mine.py": MODEL.replace("def conditional_risks", "def _honest") + prying})
    subprocess.run([root / "run_autograder"], env=environment, check=True)
    assert course.results()["score"] == 20, text_of(course.results()["tests"])
    assert "bayes_actions: found" in text_of(seen(course.results()))

    (root / "submission_metadata.json").write_text("{", "utf-8")
    assert subprocess.run([root / "run_autograder"], env=environment, capture_output=True).returncode
    assert_no_grade(course.results())
    assert "no fault of yours" in text_of(seen(course.results()))


def jammy(folder):
    """A PATH like Ubuntu 22.04's: too old a Python, and an apt whose own 3.11 is a release candidate."""
    folder.mkdir()
    for tool in ("bash", "dirname", "grep", "ln", "mkdir", "cp"):
        (folder / tool).symlink_to(shutil.which(tool))
    scripts = {
        "python3": "exit 1",
        "add-apt-repository": f'echo "$@" >> {folder}/calls; : > {folder}/ppa',
        "apt-cache": f'[ "$2" != python3.11-venv ] || echo "  Candidate: 3.11.0~rc1-1~22.04"\n'
        f'[ ! -f {folder}/ppa ] || echo "  Candidate: 3.13.1-1+jammy1"',
        "apt-get": f'echo "$@" >> {folder}/calls\n'
        f'[ "${{!#}}" != python3.13-venv ] || ln -s "{Path(sys.executable).resolve()}" {folder}/python3.13',
    }
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/usr/bin/env bash\n{script}\n", "utf-8")
        (folder / name).chmod(0o755)
    return folder


def test_the_bundle_holds_no_secret_and_no_path(course):
    stored = (course.root / "source" / "course.sqlite").read_bytes()
    assert SEED.encode() not in stored
    assert str(course.folder).encode() not in stored


def test_before_publishing_right_and_wrong_look_alike(course):
    """The same answers are right for one student and wrong for the other."""
    answers = course.answers("007")
    del answers["1f"]  # its options differ between sheets
    right = course.results(course.own(answers))
    wrong = course.results(course.own(answers, "008"), emails=["s008@example.org"])
    assert right["score"] > 8 > wrong["score"]
    assert json.dumps(seen(right)) == json.dumps(seen(wrong)).replace("of 008", "of 007")
    assert [test["visibility"] for test in right["tests"]] == [test["visibility"] for test in wrong["tests"]]
    assert right | {"score": 0, "tests": []} == wrong | {"score": 0, "tests": []}
    assert [set(test) for test in seen(right)] == [{"name", "status", "output", "visibility"}]
    assert right["stdout_visibility"] == "hidden"
    assert "Worked solution" in text_of(seen(wrong, "after_published"))


def test_publishing_while_gradescope_takes_uploads_shows_no_key(course):
    published = text_of(course.results(course.own({"1e": "0.001"}), closes="2999-01-01T00:00:00Z")["tests"])
    assert "Wrong" in published
    assert "Answer:" not in published


def test_a_students_own_due_date_holds_their_keys_and_spares_the_penalty(course):
    late = "2020-03-03T10:00:00Z"
    assert course.results(course.own(), at=late)["score"] < 10
    assert course.results(course.own(), at=late, own_due="2020-03-04T00:00:00Z")["score"] == 10
    slipped = course.own({"1e": "0.001"})
    assert "Answer:" in text_of(course.results(slipped)["tests"])
    assert "Answer:" not in text_of(course.results(slipped, own_due="2999-01-01T00:00:00Z")["tests"])


def test_an_unreadable_answer_is_shown_at_once(course):
    results = course.results(course.own({"1a": "1/(2"}))
    assert seen(results)[0]["status"] == "failed"
    assert "1a: 1/(2" in text_of(seen(results))
    assert_no_grade(results)


def test_a_classmates_file_earns_neither_their_grade_nor_a_key(course):
    results = course.results(course.own(student="008"))
    assert results["score"] < 5
    assert "header does not name you" in text_of(seen(results))
    assert not any("score" in test or "Answer:" in test["output"] for test in results["tests"])
    assert_no_grade(results)


@pytest.mark.parametrize(
    ("emails", "told"),
    [
        ([], "class list"),
        ([None], "class list"),
        (["other@example.org"], "class list"),
        (["s007@example.org", "s008@example.org"], "group"),
    ],
)
def test_only_one_sender_on_the_roster_is_marked(course, emails, told):
    results = course.results(course.own(), emails=emails)
    assert told in text_of(seen(results))
    assert results["score"] == 0
    assert_no_grade(results)


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({}, "No answer file"),
        ({"scan.pdf": "%PDF-1.7"}, "scan.pdf: it is no answer file"),
        ({"a.txt": "run: 0badc0de\nstudent: 007\n1a: 1"}, "another assignment"),
        ({"a.txt": "1a: 1/2", "b.txt": "1a: 1/3"}, "different versions"),
    ],
)
def test_what_cannot_be_marked_is_no_zero(course, files, told):
    results = course.results(files)
    assert told in text_of(seen(results))
    assert_no_grade(results)


def test_lateness_comes_from_gradescope_and_from_no_uploaded_file(course):
    index = "answers.txt:\n  :submitters:\n  - :sid: '007'\n  :created_at: 2020-01-01 00:00:00\n"
    results = course.results(course.own() | {"submission_metadata.yml": index}, at="2020-03-01T21:00:01-03:00")
    assert results["score"] == 9
    assert "Days late: 1" in text_of(seen(results, "after_published"))


def test_visible_marks_never_come_with_keys(tmp_path):
    course = Course(tmp_path, settings='feedback = "full"\nlanguage = "pt"').export("--marks", "visible")
    results = course.results(course.own({"1e": "0,001"}))
    assert seen(results) == results["tests"]
    assert "Errado" in text_of(results["tests"])
    assert "Gabarito:" not in text_of(results["tests"])


def test_an_open_question_waits_until_a_decision_is_exported(tmp_path):
    bayesdrill("new", tmp_path / "why", "--kind", "open")
    course = Course(tmp_path, ["posterior-table", 'path = "why.toml"']).export()
    answers = course.answers("007") | {"2a": "Because of zeros."}
    results = course.results(course.own(answers))
    assert_no_grade(results)
    assert [test.get("score") for test in results["tests"][1:3]] == [10, None]
    course.hand_in("007", answers)
    course.grade()
    bayesdrill("override", course.run, "007", "2a", "--points", "50%", "--reason", "Half of it.")
    results = course.export().results(course.own(answers))
    assert (results["score"], seen(results, "after_published")) == (15, results["tests"])


def test_a_ruling_travels_with_the_export(tmp_path):
    course = Course(tmp_path)
    text = course.filled("008", course.answers("007"))
    (course.inbox / "mixed.txt").write_text(text, "utf-8")
    course.grade()
    bayesdrill("assign", course.run, "mixed.txt", "007", "--reason", "A wrong header.")
    assert course.export().results({"a.txt": text})["tests"][-1]["name"] == "Total: 10 of 10"


def test_programs_that_cannot_be_confined_are_not_run_and_no_zero(tmp_path):
    course = Course(tmp_path, ["code-minimum-risk"]).export()
    with without_confinement():
        results = course.results(course.own() | {"mine.py": MODEL})
    assert_no_grade(results)
    assert not any("score" in test for test in results["tests"])
    assert "Landlock" in results["tests"][-1]["output"]


def test_what_stops_an_export(tmp_path):
    round_ = Round(tmp_path)

    def refusal():
        return bayesdrill("export", "gradescope", round_.run, code=1)

    assert "none for 007, 008" in refusal()
    for second, told in (("A@example.org", "same e-mail"), ("b@example.org", "a key has changed")):
        round_.roster.write_text(f"id,email\n007,a@example.org\n008,{second}\n", "utf-8")
        round_.generate()
        with open_run(round_.run) as run:
            run.sheets["007"] = (replace(run.sheets["007"][0], questions=run.sheets["008"][0].questions),)
        assert told in refusal()
    bayesdrill("export", "gradescope", round_.run, "--accept")
    round_.edit("\n", "\ntolerance = 0.02\n")
    assert "has changed since" in refusal()


def test_allowed_libraries_are_installed_by_their_packages_names(tmp_path):
    course = Course(tmp_path, settings='allow_libraries = ["yaml"]').export()
    assert (course.root / "source" / "libraries.txt").read_text("utf-8").lower() == "pyyaml\n"
