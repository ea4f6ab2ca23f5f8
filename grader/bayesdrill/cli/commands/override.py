from pathlib import Path

import click

from bayesdrill.cli.terminal import RUN


@click.command("override")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("student")
@click.argument("label")
@click.option("--points", default="", help="The part's points, or a share such as 50%.")
@click.option(
    "--read-as", default="", metavar="TEXT", help="Mark the part as if TEXT had been typed, with follow-through."
)
@click.option("--withdraw", is_flag=True, help="Go back to the grader's own mark.")
@click.option("--reason", required=True, help="Kept with the decision, and shown in the student's feedback.")
def command(folder: Path, student: str, label: str, points: str, read_as: str, withdraw: bool, reason: str) -> None:
    """Change one student's mark on one part. It survives every regrade.

    \b
    bayesdrill override hw1 007 2b --points 50% --reason "Right method, copied the wrong count."
    """
    from bayesdrill.cli.regrading import apply_decisions, at_the_terminal
    from bayesdrill.course.opening import open_run
    from bayesdrill.rounds import reviewing
    from bayesdrill.rounds.grading import require_up_to_date

    if sum(map(bool, (points, read_as, withdraw))) != 1:
        raise click.UsageError("give one of --points, --read-as and --withdraw")
    with open_run(folder) as run:
        require_up_to_date(run, at_the_terminal())
        if withdraw:
            reviewing.withdraw(run, student, label, reason)
        else:
            reviewing.override(run, student, label, reason, points=points, read_as=read_as)
        apply_decisions(run)
