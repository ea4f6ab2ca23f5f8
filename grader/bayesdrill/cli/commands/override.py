from pathlib import Path

import click

from bayesdrill.cli.terminal import RUN


@click.command("override")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("student")
@click.argument("label", default="")
@click.option("--points", default="", help="The points, or a share such as 50%.")
@click.option(
    "--read-as", default="", metavar="TEXT", help="Mark the part as if TEXT had been typed, with follow-through."
)
@click.option("--excuse", is_flag=True, help="Give no grade, and leave this assignment out of the student's term.")
@click.option("--withdraw", is_flag=True, help="Go back to the grader's own mark. For `all`, it ends an excuse.")
@click.option("--reason", required=True, help="Kept with the decision, and shown in the student's feedback.")
def command(
    folder: Path, student: str, label: str, points: str, read_as: str, excuse: bool, withdraw: bool, reason: str
) -> None:
    """Change one student's mark, or excuse them. It survives every regrade.

    LABEL is a part such as 2b, an exercise such as 2, or `all` for the whole sheet.

    \b
    bayesdrill override hw1 007 2b --points 50% --reason "Right method, copied the wrong count."
    bayesdrill override hw1 007 all --points 8 --reason "Examined orally."
    bayesdrill override hw1 007 --excuse --reason "Ill."
    """
    from bayesdrill.cli.regrading import apply_decisions, at_the_terminal
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.rounds import reviewing
    from bayesdrill.rounds.grading import require_up_to_date

    if sum(map(bool, (points, read_as, excuse, withdraw))) != 1:
        raise click.UsageError("give one of --points, --read-as, --excuse and --withdraw")
    if excuse and label not in ("", "all"):
        raise click.UsageError("--excuse is for the whole sheet: leave LABEL out")
    if not excuse and not label:
        raise click.UsageError("give a LABEL: a part such as 2b, an exercise such as 2, or all")
    with open_run(folder) as run:
        require_up_to_date(run, at_the_terminal())
        if excuse:
            reviewing.excuse(run, student, reason)
        elif withdraw:
            reviewing.withdraw(run, student, label, reason)
        else:
            reviewing.override(run, student, label, reason, points=points, read_as=read_as)
        apply_decisions(run)
