"""Grading from the terminal, for `grade` and for the commands that decide something and then grade again."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from bayesdrill.cli.terminal import progress
from bayesdrill.course.changes import UnacceptedChanges
from bayesdrill.course.grading import GradeOptions, grade
from bayesdrill.course.run import Run
from bayesdrill.render.results.outcome import summary, write_results


def grade_and_report(run: Run, submissions: Sequence[Path] = (), options: GradeOptions | None = None) -> None:
    options = options or GradeOptions(as_stored=True)
    try:
        graded = grade(run, submissions, options, progress)
    except UnacceptedChanges as stop:
        if not sys.stdin.isatty():
            raise
        click.confirm(f"{stop.changes}\nApply this?", abort=True)
        graded = grade(run, submissions, replace(options, accept=True), progress)
    write_results(run, graded, progress)
    click.echo(summary(run, graded))
