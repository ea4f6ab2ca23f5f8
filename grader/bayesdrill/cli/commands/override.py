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
    from bayesdrill.cli.regrading import grade_and_report
    from bayesdrill.course.review import case_of, find_part, withdrawal
    from bayesdrill.course.run import open_run

    if sum(map(bool, (points, read_as, withdraw))) != 1:
        raise click.UsageError("give one of --points, --read-as and --withdraw")
    with open_run(folder) as run:
        run.require_graded()
        result, part = find_part(run, student, label)
        if withdraw:
            run.override([withdrawal(student, part, reason)])
        else:
            run.override(case_of(run, result, part).decide(reason, points=points, read_as=read_as))
        grade_and_report(run)
