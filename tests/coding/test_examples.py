"""The public examples, as the test file in a student's handout runs them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

from bayesdrill.authoring.bank import built_in, find
from bayesdrill.authoring.variant import Recipe
from rounds import bayesdrill

# As version 0.1.0 wrote it for code-bernoulli-nb. Students keep such files, so this one is never written again.
ISSUED = Path(__file__).parents[1] / "cases" / "issued-test-file.txt"


def test_a_test_file_of_the_first_release_still_runs(tmp_path):
    shutil.copy(ISSUED, tmp_path / "test_bernoulli_nb.py")
    solution = find("code-bernoulli-nb").exercise.model_solution().read_text("utf-8")
    work = tmp_path / "bernoulli_nb.py"
    work.write_text(solution.replace("def fit(", "def fits("), "utf-8")

    tested = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 3 passed" in tested
    assert "Only the public examples were run" in tested
    assert "--  fit: This function was not written" in bayesdrill("check", work, code=1)


def pytest_without_us(folder):
    """In a Python that can import neither bayesdrill nor what it brings along, but for pytest and numpy."""
    blocked = ["bayesdrill", "exactbayes", "msgspec", "scipy", "sympy"]
    code = f"import sys, pytest; sys.modules.update(dict.fromkeys({blocked})); pytest.main(['-q'])"
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True
    ).stdout.decode()


def write_handout(folder, exercise, lang="en"):
    program = Recipe(find(exercise)).draw(Random(0), lang).exercise
    for name, text in program.handout_files(lang).items():
        (folder / name).write_text(text, "utf-8")
    return folder / program.file, program.model_solution().read_text("utf-8")


def test_every_model_solution_passes_its_examples_with_pytest_and_numpy_alone(tmp_path):
    programs = [entry for entry in built_in().values() if entry.topic == "programs"]
    for entry in programs:
        work, solution = write_handout(tmp_path, entry.id)
        work.write_text(solution, "utf-8")
    count = sum(len(entry.exercise.functions()) for entry in programs)
    assert f"\n{count} passed" in pytest_without_us(tmp_path)


def test_the_test_file_says_what_check_says(tmp_path):
    work, solution = write_handout(tmp_path, "code-bernoulli-nb", "pt")
    faulty = solution.replace("k * alpha", "k * alfa").replace("def fit(", "def fits(")
    faulty += "def posterior(log_prior, log_lik):\n    log_lik[:] = 0\n    return [0.5, 0.5]\ninput()\n"
    work.write_bytes(faulty.replace("\n", "\r\n").encode("utf-8-sig"))
    tested = pytest_without_us(tmp_path)
    assert "3 failed, 1 passed" in tested
    findings = [line for line in bayesdrill("check", work, code=1).splitlines() if not line.startswith("ok")]
    assert len(findings) > 10
    for finding in findings:
        assert re.sub(r"^--  \w+:", "", finding).strip() in tested


def test_the_test_file_names_a_syntax_error_and_a_missing_file(tmp_path):
    work, _ = write_handout(tmp_path, "code-minimum-risk")
    work.write_text("x = 1\ndef bayes_actions(:\n", "utf-8")
    assert "minimum_risk.py, line 2: def bayes_actions(:" in pytest_without_us(tmp_path)
    work.unlink()
    assert "There is no minimum_risk.py beside this file" in pytest_without_us(tmp_path)
