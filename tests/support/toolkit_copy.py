"""A copy of the toolkit's code that a test may edit, as an upgrade would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from bayesdrill.basics.folders import TOOLKIT


class ToolkitCopy:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(TOOLKIT, folder / "bayesdrill")

    def append(self, file, code):
        """Add to the copy of one of the toolkit's files."""
        with (self.folder / "bayesdrill" / Path(file).relative_to(TOOLKIT)).open("a", encoding="utf-8") as source:
            source.write(f"\n{code}\n")

    def run(self, script):
        """What a script prints. Its caches are in the same folder."""
        environment = os.environ | {"PYTHONPATH": str(self.folder), "TMPDIR": str(self.folder)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip()
