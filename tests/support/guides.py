"""The manual's pages, and the commands in them."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from rounds import bayesdrill

ROOT = Path(__file__).parents[2]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def commands_in(text, prompt="$ "):
    """Each command as its words. Where a guide shows no prompt, its commands are the lines that call bayesdrill."""
    start = re.escape(prompt) if prompt else " *(?=bayesdrill )"
    return [shlex.split(line) for line in re.findall(rf"(?m)^{start}(.+)$", text)]


def run_as_written(command):
    """Run a guide's command in the current folder, and return what it printed."""
    program, *arguments = command
    match program:
        case "mkdir":
            Path(*arguments).mkdir()
        case "cp":
            shutil.copy(*arguments)
        case "cat":
            return Path(*arguments).read_text(encoding="utf-8-sig")
        case "bayesdrill":
            return bayesdrill(*arguments, stdin=":q\n")
        case _:
            done = subprocess.run([sys.executable, "-m", program, *arguments], capture_output=True, text=True)
            assert done.returncode == 0, done.stdout
            return done.stdout
    return ""
