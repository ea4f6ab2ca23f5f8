import subprocess
import sys
from xml.etree import ElementTree

import pytest

from rounds import Round


@pytest.fixture(scope="module")
def round_(tmp_path_factory):
    students = ["right", "slipped", "doubled", "absent"]
    round_ = Round(tmp_path_factory.mktemp("plugin"), ["loss-threshold", "laplace"], students=students)
    round_.hand_in("right")
    swapped = round_.key["slipped"]["1e"]["mistakes"]["formula_swapped"]
    round_.hand_in("slipped", round_.answers("slipped") | {"1e": swapped})
    round_.hand_in("doubled")
    round_.hand_in("doubled", {"1a": "0.5"}, name="again.txt")
    for folder in (round_.inbox, round_.run, round_.folder):
        for name in ("conftest.py", "test_mine.py"):
            (folder / name).write_text(
                f"open({str(round_.folder / 'imported')!r}, 'w')\ndef test(): pass\n", encoding="utf-8"
            )
    return round_


def outcomes(round_, *options):
    report = round_.folder / "junit.xml"
    command = ["--bayesdrill", round_.run, f"--submissions={round_.inbox}", f"--junitxml={report}", *options]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "pytest", *command], cwd=round_.folder, capture_output=True, text=True
    )
    cases = ElementTree.parse(report).iter("testcase")
    found = {case.get("name"): [child.tag for child in case if child.tag != "properties"] for case in cases}
    return done, {name: tags[0] if tags else "passed" for name, tags in found.items()}


def test_one_test_per_student_and_exercise_and_nothing_else_is_imported(round_):
    done, found = outcomes(round_)
    assert found == {
        "right[1-loss-threshold]": "passed",
        "right[2-laplace]": "passed",
        "slipped[1-loss-threshold]": "failure",
        "slipped[2-laplace]": "passed",
        "doubled[1-loss-threshold]": "skipped",
        "doubled[2-laplace]": "skipped",
        "absent[1-loss-threshold]": "failure",
        "absent[2-laplace]": "failure",
    }
    assert done.returncode == 1
    assert "formula swapped" in done.stdout
    assert not (round_.folder / "imported").exists()


def test_the_pass_mark_and_selection(round_):
    done, found = outcomes(round_, "--pass-mark", "90%", "-k", "slipped")
    assert (done.returncode, list(found.values())) == (0, ["passed", "passed"])


def test_the_plugin_and_light_commands_load_nothing_heavy(round_):
    script = f"""
import sys
import bayesdrill.pytest_plugin
assert [name for name in sys.modules if name.startswith("bayesdrill")] == ["bayesdrill", "bayesdrill.pytest_plugin"]
from bayesdrill.cli import main
for arguments in (["--help"], ["check", {str(round_.inbox / "right.txt")!r}]):
    try:
        main(arguments)
    except SystemExit as stop:
        assert not stop.code
assert not {{"numpy", "scipy", "bayesdrill.exercises", "bayesdrill.authoring"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("setting", ["pythonpath = .", "addopts = -q"])
def test_settings_that_came_with_a_submission_run_nothing(tmp_path, setting):
    round_ = Round(tmp_path)
    (round_.inbox / "pytest.ini").write_text(f"[pytest]\n{setting}\n", encoding="utf-8")
    (round_.inbox / "sympy.py").write_text(f"open({str(tmp_path / 'imported')!r}, 'w')\n", encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "--bayesdrill=run", "--pass-mark=0"]
    bare, joined = (
        subprocess.run([*command, *option], cwd=tmp_path, capture_output=True, text=True)
        for option in (["--submissions", "inbox"], ["--submissions=inbox"])
    )
    assert "write --submissions=PATH" in bare.stderr
    assert joined.returncode in (0, 1)
    assert not (tmp_path / "imported").exists()


@pytest.mark.parametrize(
    ("working_folder", "options", "advice"),
    [
        (".", ["--bayesdrill=run", "--submissions", "inbox"], "write --submissions=PATH"),
        ("inbox", ["--bayesdrill=../run", "--submissions=."], "run pytest from outside"),
        ("inbox/007", ["--bayesdrill=../../run", "--submissions=.."], "run pytest from outside"),
    ],
)
def test_a_form_that_is_open_to_a_pytest_ini_is_refused_for_a_harmless_folder(
    tmp_path, working_folder, options, advice
):
    round_ = Round(tmp_path)
    round_.hand_in("007", name="007/answers.txt")
    command = [sys.executable, "-m", "pytest", *options]
    done = subprocess.run(command, cwd=tmp_path / working_folder, capture_output=True, text=True)
    assert (done.returncode, advice in done.stderr) == (pytest.ExitCode.USAGE_ERROR, True)
    assert not (round_.run / "results").exists()
