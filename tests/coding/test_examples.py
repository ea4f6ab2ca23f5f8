"""The public examples, as the test file in a student's handout runs them."""

import shutil
import subprocess
import sys
from pathlib import Path

from bayesdrill.authoring.bank import find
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
