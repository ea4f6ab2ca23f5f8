from pathlib import Path
from typing import Literal

import click

from bayesdrill.cli.terminal import RUN, counted, progress


@click.command("gradescope")
@click.argument("folder", metavar="RUN", type=RUN)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="[default: RUN/results/autograder.zip]"
)
@click.option(
    "--marks",
    type=click.Choice(["after_published", "after_due_date", "visible"]),
    default="after_published",
    show_default=True,
    help="When students see their marks. With visible they can try until they are right, and never see a key.",
)
@click.option("--accept", is_flag=True, help="Grade by today's keys where they differ from those issued.")
def command(
    folder: Path, output: Path | None, marks: Literal["after_published", "after_due_date", "visible"], accept: bool
) -> None:
    """Write a run's autograder for Gradescope.

    Students are known by the e-mails in the roster. Until grades are published they see only whether their work could
    be read. Export again after each change to the roster, the settings or your decisions.
    """
    from bayesdrill.course.grades.classwork import Classwork
    from bayesdrill.course.issue.sources import require_adopted
    from bayesdrill.course.results import rounded
    from bayesdrill.course.sheet import most_points
    from bayesdrill.course.storage.copies import note_copy
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.exports.gradescope.bundle import autograder
    from bayesdrill.rounds.releasing import save

    with open_run(folder) as run:
        require_adopted(run)  # the autograder grades by what the run has stored
        export = autograder(Classwork.of(run), marks, accept=accept, progress=progress)
        path = save(run, export, output)
        note_copy(run, path)
        points = rounded(most_points(run.assignment, next(run.sheets.values())))
    students = counted(export.written, "student")
    click.echo(f"Wrote {path} for {students}. It holds their keys: give it to Gradescope alone.")
    click.echo(f'Upload it under "Configure Autograder", in a programming assignment with {points} autograder points.')
