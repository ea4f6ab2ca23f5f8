from pathlib import Path

import click

from bayesdrill.cli.terminal import RUN


@click.command("assign")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("file")
@click.argument("student")
@click.option("--reason", required=True, help="Kept with the decision.")
def command(folder: Path, file: str, student: str, reason: str) -> None:
    """Say whose attempt a received file is, or set it aside with - for STUDENT.

    FILE is the end of its path or the start of its hash, as results/files.csv lists them. A file that is set aside
    stays stored.

    \b
    bayesdrill assign hw1 "respostas (1).txt" 007 --reason "Confirmed by e-mail."
    """
    from bayesdrill.cli.regrading import grade_and_report
    from bayesdrill.course.review import find_file, rule_on
    from bayesdrill.course.run import open_run

    with open_run(folder) as run:
        run.require_graded()
        rule_on(run, find_file(run, file).key, student, reason)
        grade_and_report(run)
