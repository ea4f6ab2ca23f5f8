from pathlib import Path

import click

from bayesdrill.cli.terminal import RUN


@click.command("explain", short_help="Show a student's files, and the reason for each mark.")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("student")
@click.argument("label", required=False)
def command(folder: Path, student: str, label: str | None) -> None:
    """Answer a dispute: a student's files as received, and the reason for each mark.

    With a LABEL such as 2b, that part alone, with its statement and worked solution.
    """
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.rounds.reviewing import explain

    with open_run(folder) as run:
        click.echo(explain(run, student, label))
