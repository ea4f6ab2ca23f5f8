from pathlib import Path

import click

from bayesdrill.cli.terminal import RUN


@click.command("assign", short_help="Say whose a received file is, or set it aside.")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("file")
@click.argument("student")
@click.option("--reason", required=True, help="Kept with the decision.")
def command(folder: Path, file: str, student: str, reason: str) -> None:
    """Say whose a received file is, or set it aside with - for STUDENT.

    FILE is the end of its path or the start of its hash, as results/files.csv lists them. Naming an answer file that
    is the student's already chooses that attempt. A program joins their answers. A file that is set aside stays stored.
    With -, FILE may be a whole zip or folder that `grade` was given. Its list of times goes with it.

    \b
    bayesdrill assign hw1 "respostas (1).txt" 007 --reason "Confirmed by e-mail."
    """
    from bayesdrill.cli.regrading import apply_decisions, at_the_terminal
    from bayesdrill.course.grades.classwork import Classwork
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.rounds.grading import require_up_to_date
    from bayesdrill.rounds.reviewing import SET_ASIDE, assign, find_file, set_download_aside

    with open_run(folder) as run:
        require_up_to_date(run, at_the_terminal())
        if student.strip() == SET_ASIDE and (done := set_download_aside(run, file, reason)):
            click.echo(done)
        else:
            classwork = Classwork.of(run)
            assign(classwork, find_file(classwork, file), student, reason)
        apply_decisions(run)
