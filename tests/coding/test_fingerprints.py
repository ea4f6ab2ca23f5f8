import inspect

import pytest

from bayesdrill.coding import judging, patterns
from bayesdrill.coding.sandbox.inside import slicing
from bayesdrill.marking.marker import Mark
from toolkit_copy import ToolkitCopy

PRINT = """
from pathlib import Path
from bayesdrill.coding.fingerprints import code_fingerprint
print(code_fingerprint(Path("no-exercise")))
"""


@pytest.mark.parametrize("code", [judging, patterns, slicing, Mark])
def test_kept_marks_go_out_of_date_with_any_code_that_gave_them(tmp_path, code):
    toolkit = ToolkitCopy(tmp_path)
    before = toolkit.run(PRINT)
    assert toolkit.run(PRINT) == before
    toolkit.append(inspect.getfile(code), "CHANGED = True")
    assert toolkit.run(PRINT) != before
