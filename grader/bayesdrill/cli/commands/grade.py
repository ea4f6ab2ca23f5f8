from pathlib import Path

import click

from bayesdrill.cli.terminal import FILE, RUN


@click.command("grade")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("submissions", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--accept", is_flag=True, help="Apply changed keys, settings or times, although they move grades.")
@click.option("--assignment", type=FILE, help="The assignment's file, if it has moved.")
@click.option(
    "--times", type=FILE, help="When each student handed in: a table of ids and times, or Moodle's worksheet."
)
@click.option("--on-time", is_flag=True, help="Take work received so far as on time, where nothing says otherwise.")
@click.option("--unconfined", is_flag=True, help="Run students' programs even where they cannot be confined.")
@click.option("--scheduler", metavar="ADDRESS", help="Run students' programs on this Dask cluster.")
def command(
    folder: Path,
    submissions: tuple[Path, ...],
    accept: bool,
    assignment: Path | None,
    times: Path | None,
    on_time: bool,
    unconfined: bool,
    scheduler: str | None,
) -> None:
    """Mark the class and write grades and feedback.

    SUBMISSIONS are folders, files or zips, also as an LMS hands them over, or scans. They are added to
    what the run has already received, so run this again as more come in. The assignment's file is read again each
    time; a change that would move a grade is shown first.

    \b
    bayesdrill grade hw1 submissions.zip
    """
    from bayesdrill.cli.regrading import at_the_terminal
    from bayesdrill.course.grades.sandboxing import Sandboxing
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.rounds.grading import grade

    sandboxing = Sandboxing(unconfined=unconfined, scheduler=scheduler)
    options = at_the_terminal(assignment=assignment, times=times, on_time=on_time, accept=accept, sandboxing=sandboxing)
    with open_run(folder) as run:
        click.echo(grade(run, submissions, options).summary)
