"""The workflows' own steps, run as GitHub's runner would run them."""

import csv
import os
import re
import shutil
import subprocess
import sysconfig
import venv
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from msgspec.structs import replace

import bayesdrill.programs as models
from bayesdrill.course.storage.opening import open_run
from bayesdrill.intake.students import Student
from bayesdrill.render.results.job_summary import job_summary
from bayesdrill.rounds.grading import grade
from guides import commands_in, text_of
from installing import needs_a_shell, offline
from programs_kit import needs_confinement
from rounds import Round, bayesdrill

MODEL = Path(models.__file__).with_name("minimum_risk.py")
# pip runs from its wheel much sooner than it installs.
PIP = list(Path(sysconfig.get_path("stdlib")).glob("ensurepip/_bundled/pip-*.whl"))


class Runner:
    """Runs the `run` steps of a workflow. Steps that use an action are GitHub's part."""

    def __init__(self, folder):
        self.temp, self.summary, self.bin = folder / "temp", folder / "summary.md", folder / "venv" / "bin"
        venv.create(self.bin.parent, symlinks=True, with_pip=not PIP)

    def run(self, repository, *, key="", private="true", install=False):
        (path,) = repository.glob(".github/workflows/*.yml")
        workflow = yaml.safe_load(path.read_bytes())
        (job,) = workflow["jobs"].values()
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir()
        self.summary.write_bytes(b"")
        context = {"${{ secrets.BAYESDRILL_KEY }}": key, "${{ github.event.repository.private }}": private}
        shared = offline(RUNNER_TEMP=str(self.temp), GITHUB_STEP_SUMMARY=str(self.summary), **workflow["env"])
        shared["PATH"] = f"{self.bin}:{shared['PATH']}"
        shared["PYTHONPATH"] = os.pathsep.join([shared["PYTHONPATH"], *map(str, PIP * install)])
        self.log, failed = "", []
        for step in job["steps"]:
            if "run" not in step or (failed and "if" not in step) or ("pip install" in step["run"] and not install):
                continue
            own = {name: context[value] for name, value in step.get("env", {}).items()}
            command = ["bash", "-e", *["-o", "pipefail"] * ("shell" in step), "-c", step["run"]]
            done = subprocess.run(command, cwd=repository, env=shared | own, capture_output=True, encoding="utf-8")
            self.log += done.stdout + done.stderr
            failed += [step["name"]] * bool(done.returncode)
        listed = job["steps"][-1].get("with", {}).get("path", "").replace("${{ runner.temp }}", str(self.temp))
        self.artifacts = {path.name: path for path in map(Path, listed.splitlines()) if path.exists()}
        return failed

    @property
    def grades(self):
        rows = csv.DictReader(self.artifacts["grades.csv"].read_text("utf-8-sig").splitlines())
        return {row["id"]: (row["status"], row["score"]) for row in rows}


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runner")
    bayesdrill("init", folder / "course", "--ci")
    runner = Runner(folder)
    runner.run(folder / "course" / "student-template", install=True)
    assert "answers.txt' does not exist" in runner.log
    return runner


def repository(folder, *arguments, **settings):
    round_ = Round(folder, *arguments, **settings)
    bayesdrill("init", folder, "--ci")
    round_.inbox = folder / "submissions"
    return round_


def seal(round_):
    bayesdrill("seal", round_.run, "-o", round_.folder / "hw1.sealed")
    return (round_.run / "private" / "seal.key").read_text("utf-8").strip()


@needs_a_shell
@needs_confinement
def test_the_instructors_workflow_is_green_whatever_the_marks_and_tells_no_key(runner, tmp_path):
    round_ = repository(tmp_path, ["posterior-table", "code-minimum-risk"], students=["right", "wrong", "absent"])
    key = seal(round_)
    shutil.copy(MODEL, round_.hand_in("right", name="right/answers.txt").parent)
    home = round_.hand_in("wrong", dict.fromkeys(round_.answers("wrong"), "0.001"), name="wrong/answers.txt").parent
    for folder in (round_.inbox / "right", round_.inbox):
        (folder / "pytest.ini").write_text("[pytest]\naddopts = --no-such-option\n", "utf-8")
    (home / "conftest.py").write_text("raise SystemExit('conftest was loaded')", "utf-8")
    assert runner.run(tmp_path, key=key) == [], runner.log
    assert runner.grades == {"right": ("graded", "20"), "wrong": ("graded", "0"), "absent": ("missing", "")}
    assert ElementTree.parse(runner.artifacts["junit.xml"]).find("testsuite").get("failures") == "4"
    assert "| right | Student right | graded | 20 / 20 | 10 | 10 |" in runner.summary.read_text("utf-8")
    assert set(runner.artifacts) == {"grades.csv", "junit.xml"}
    shown = runner.log + "".join(path.read_text("utf-8") for path in [runner.summary, *runner.artifacts.values()])
    fractions = {text for name in round_.key for text in round_.answers(name).values() if len(text) > 4 and "/" in text}
    assert fractions
    assert [secret for secret in (key, *fractions) if secret in shown] == []
    token = re.search("::stop-commands::(.+)", runner.log)[1]
    assert runner.log.endswith(f"::{token}::\n")
    round_.grade()
    assert {name: round_.outcome(name) for name in round_.grades} == runner.grades


@needs_a_shell
def test_times_and_what_turns_the_instructors_workflow_red(runner, tmp_path):
    settings = 'time_zone = "UTC"\ndeadline = 2020-03-01\nlate_penalty = 0.1'
    round_ = repository(tmp_path, settings=settings)
    round_.hand_in("007"), round_.hand_in("008")
    (tmp_path / "times.csv").write_text("id,time\n007,2020-03-02 10:00\n", "utf-8")
    key = seal(round_)
    assert runner.run(tmp_path, key=key) == [], runner.log
    assert runner.grades == {"007": ("graded", "9"), "008": ("needs_review", "10")}
    assert runner.run(tmp_path, key=key, private="false") == ["Require a private repository"]
    assert runner.run(tmp_path) == ["Open the run"]

    def reissue(change):
        with open_run(round_.run) as run:
            run.sheets["007"] = (change(*run.sheets["007"]), *run.sheets["007"][1:])
        seal(round_)

    answers = round_.answers("007")
    with open_run(round_.run) as run:
        others = run.sheets["008"][0].questions
    reissue(lambda frozen: replace(frozen, questions=others))
    assert runner.run(tmp_path, key=key) == ["Grade"]
    assert "a key differs" in runner.log
    assert not [text for text in answers.values() if len(text) > 3 and f"today {text}" in runner.log]
    reissue(lambda frozen: replace(frozen, givens=type(frozen.givens)()))
    assert runner.run(tmp_path, key=key) == ["Grade"]
    assert runner.grades["007"] == ("error", "")
    assert "| error |" in runner.summary.read_text("utf-8")


@needs_a_shell
def test_the_students_workflow_checks_form_and_examples(runner, tmp_path):
    round_ = repository(tmp_path, ["loss-threshold", "code-minimum-risk"], 'language = "pt"', students=["007"])
    own = shutil.copytree(round_.run / "handouts" / "007", tmp_path / "student-template", dirs_exist_ok=True)
    (own / "answers.txt").write_text(round_.filled("007", {"1a": "1/(2"}), "utf-8")
    assert len(runner.run(own)) == 2
    assert "1 a consertar" in runner.summary.read_text("utf-8")
    (own / "answers.txt").write_text(round_.filled("007", {"1a": "0,001"}), "utf-8")
    shutil.copy(MODEL, own)
    assert runner.run(own) == [], runner.log
    assert "3 passed" in runner.log


def test_the_manuals_commands_and_where_the_secret_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command, *arguments in commands_in(text_of("docs/ci.md").partition("## GitHub Actions")[2]):
        if "gradescope" in arguments:
            Path("course/roster.csv").write_text(
                "id,email\n001,a@example.org\n002,b@example.org\n003,c@example.org\n", "utf-8"
            )
            bayesdrill("generate", "course/hw1.toml", "--roster", "course/roster.csv", "-o", "course/hw1")
        assert command == "bayesdrill"
        bayesdrill(*arguments)
    assert zipfile.is_zipfile("course/hw1/results/autograder.zip")
    (steps,) = (
        job["steps"] for job in yaml.safe_load(Path("course/.github/workflows/grade.yml").read_bytes())["jobs"].values()
    )
    assert [step["name"] for step in steps if "secrets." in str(step.get("env"))] == ["Open the run"]
    students = [path for path in Path("course/student-template").rglob("*") if path.is_file()]
    assert sorted(path.suffix for path in students) == [".whl", ".yml"]
    assert "secrets" not in Path("course/student-template/.github/workflows/check.yml").read_text("utf-8")


def test_init_again_keeps_edits_and_renews_the_wheel(tmp_path):
    bayesdrill("init", tmp_path, "--ci")
    edited = [tmp_path / "hw1.toml", tmp_path / ".github" / "workflows" / "grade.yml"]
    for path in (*edited, tmp_path / ".github" / "bayesdrill-0.0.1-py3-none-any.whl"):
        path.write_bytes(b"mine")
    bayesdrill("init", tmp_path, "--ci")
    assert [path.read_bytes() for path in edited] == [b"mine", b"mine"]
    assert [zipfile.is_zipfile(path) for path in tmp_path.glob(".github/*.whl")] == [True]
    assert "exists already" in bayesdrill("init", tmp_path, code=1)


def test_names_stay_text_in_the_summary_and_it_stays_within_githubs_limit(tmp_path):
    from markdown_it import MarkdownIt

    with open_run(Round(tmp_path).run) as run:
        run.students["007"] = Student("007", "a|b\n<img src=x> [c](d) *e* \\")
        page = MarkdownIt().enable("table").render(job_summary(run, grade(run).files))
        assert "<td>a|b &lt;img src=x&gt; [c](d) *e* \\</td>" in page
        run.students["008"] = Student("008", "é" * 2**19)
        assert job_summary(run, grade(run).files).endswith("And 1 more, in grades.csv.\n")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_finds_nothing(tmp_path):
    bayesdrill("init", tmp_path, "--ci")
    workflows = list(tmp_path.rglob("*.yml"))
    done = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert (len(workflows), done.returncode) == (2, 0), done.stdout
