from pathlib import Path

import click

from bayesdrill.cli.terminal import RUN, echo_json


@click.command("key")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("students", metavar="[STUDENT]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="As JSON, with each part's kind and known mistakes.")
def command(folder: Path, students: tuple[str, ...], as_json: bool) -> None:
    """Print the answers, as a student would type them.

    Worked solutions are in RUN/private/solutions.
    """
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.render.sheets.key import key_text, keys

    with open_run(folder) as run:
        if as_json:
            echo_json(dict(keys(run, students)))
            return
        for student, key in keys(run, students):
            click.echo(key_text(student, key))
