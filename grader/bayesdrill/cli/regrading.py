"""Grading from the terminal, for `grade` and for the commands that decide something and then grade again."""

import sys
from typing import TYPE_CHECKING, Any

import click

from bayesdrill.cli.terminal import progress
from bayesdrill.course.storage.run import Run
from bayesdrill.rounds.options import GradeOptions

if TYPE_CHECKING:
    from bayesdrill.course.grades.changes import Changes


def at_the_terminal(**options: Any) -> GradeOptions:
    """With a progress bar, and a question before a grade moves."""
    return GradeOptions(consent=_ask, progress=progress, **options)


def apply_decisions(run: Run) -> None:
    from bayesdrill.rounds.grading import grade_as_stored

    click.echo(grade_as_stored(run, at_the_terminal()).summary)


def _ask(changes: "Changes") -> bool:
    return sys.stdin.isatty() and click.confirm(f"{changes}\nApply this?")
