from pathlib import Path

import click

from bayesdrill.cli.terminal import RUN


@click.command("reissue")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("student")
@click.option("--reason", required=True, help="Kept with the decision.")
def command(folder: Path, student: str, reason: str) -> None:
    """Give one student new numbers, as when their keys have gone out.

    Their old sheet stays in the run. Work on it is kept and recognised, and waits for you.

    \b
    bayesdrill reissue hw1 007 --reason "Ill on the day, and has seen the solutions."
    """
    from bayesdrill.cli.regrading import at_the_terminal
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.rounds.reissuing import reissue

    with open_run(folder) as run:
        reissued = reissue(run, student, reason, at_the_terminal())
    click.echo("\n".join([*reissued.notices, f"Give {student} their new sheet, in {reissued.folder}"]))
