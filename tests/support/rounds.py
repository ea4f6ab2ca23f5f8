"""A round of the course in a temporary folder, driven through the command line."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from bayesdrill.cli import main

SIX = ("histogram-cells", "laplace", "m-estimate", "posterior-table", "loss-threshold", "true-false")


def bayesdrill(*arguments, code=0, stdin=None):
    """Run a command in this process and return all that it printed. With `code=None` it may end in any way."""
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False)
    assert code in (None, result.exit_code), result.output
    return result.output


def in_a_process(*arguments, code=0, **options):
    """The same in a process of its own, which loads an instructor's exercises afresh."""
    command = [sys.executable, "-m", "bayesdrill", *(it if isinstance(it, bytes) else str(it) for it in arguments)]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", stdin=subprocess.DEVNULL, **options
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def assignment_text(exercises, settings=""):
    """An exercise is an id, or the lines of its table."""
    tables = [exercise if "=" in exercise else f'id = "{exercise}"' for exercise in exercises]
    return f'title = "Homework 1"\n{settings}\n' + "".join(f"\n[[exercise]]\n{table}\n" for table in tables)


class Round:
    def __init__(
        self, folder, exercises=("loss-threshold",), settings="", students=("007", "008"), seed="test", run=bayesdrill
    ):
        self.folder, self.command = Path(folder), run
        self.assignment, self.roster = self.folder / "hw1.toml", self.folder / "roster.csv"
        self.run, self.inbox = self.folder / "run", self.folder / "inbox"
        self.inbox.mkdir(parents=True)
        self.assignment.write_text(assignment_text(exercises, settings), encoding="utf-8")
        self.enrol(students)
        self.generate("--seed", seed)

    def enrol(self, students):
        self.roster.write_text("id,name\n" + "".join(f"{it},Student {it}\n" for it in students), encoding="utf-8")

    def generate(self, *options, code=0):
        return self.command("generate", self.assignment, "--roster", self.roster, "-o", self.run, *options, code=code)

    def edit(self, old, new):
        text = self.assignment.read_text(encoding="utf-8")
        assert old in text
        self.assignment.write_text(text.replace(old, new, 1), encoding="utf-8")

    @property
    def key(self):
        return json.loads(self.command("key", self.run, "--json"))

    def answers(self, student):
        return {label: part["answer"] for label, part in self.key[student].items()}

    def filled(self, student, answers):
        blank = (self.run / "handouts" / student / "answers.txt").read_text(encoding="utf-8")
        return re.sub(r"(?m)^(\d+[a-z]): $", lambda line: line[0] + answers.get(line[1], ""), blank)

    def hand_in(self, student, answers=None, name=None):
        """Put a student's file in the inbox; with the key unless `answers` are given."""
        path = self.inbox / (name or f"{student}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.filled(student, self.answers(student) if answers is None else answers), encoding="utf-8")
        return path

    def grade(self, *options, code=0):
        return self.command("grade", self.run, self.inbox, *options, code=code)

    @property
    def grades(self):
        with (self.run / "results" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["id"]: row for row in csv.DictReader(file)}

    def outcome(self, student):
        return self.grades[student]["status"], self.grades[student]["score"]

    def parts(self, student):
        results = json.loads((self.run / "results" / "results.json").read_bytes())
        return results["students"][student]["parts"]

    def feedback(self, student):
        return (self.run / "results" / "feedback" / f"{student}.html").read_text(encoding="utf-8")
