from pathlib import Path

import click

from bayesdrill.cli.terminal import FILE, counted, progress


def _formats(context: click.Context, parameter: click.Parameter, given: str) -> set[str]:
    known = click.Choice(["html", "pdf"], case_sensitive=False)
    return {known.convert(name.strip(), parameter, context) for name in given.split(",")}


@click.command("generate")
@click.argument("assignment", type=FILE)
@click.option(
    "--roster", type=FILE, required=True, help="The class: CSV or xlsx with an id column, or an LMS's export."
)
@click.option(
    "-o",
    "--output",
    "folder",
    metavar="RUN",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The run's folder.",
)
@click.option(
    "--seed",
    metavar="TEXT",
    help="Replaces the random secret. Keep it secret and hard to guess: whoever knows it can make every key.",
)
@click.option(
    "--format",
    "formats",
    metavar="html,pdf",
    default="html",
    show_default=True,
    callback=_formats,
    help="Either format, or both.",
)
@click.option("--id-column", metavar="NAME", help="The roster's column of ids, when several could be.")
def command(
    assignment: Path, roster: Path, folder: Path, seed: str | None, formats: set[str], id_column: str | None
) -> None:
    """Issue a different problem set to each student.

    Run it again on the same folder to add students or a format. No issued sheet ever changes.

    \b
    bayesdrill generate hw1.toml --roster roster.csv -o hw1
    """
    from bayesdrill.course.assignment_file import read_assignment
    from bayesdrill.course.roster import open_roster
    from bayesdrill.course.run import open_run
    from bayesdrill.render.sheets.handouts import hand_out

    if seed is not None and not seed.strip():
        raise click.BadParameter("an empty seed is no secret", param_hint="--seed")
    settings, listed = read_assignment(assignment), open_roster(roster, id_column)
    with open_run(folder, create=True) as run:
        newcomers = hand_out(run, settings, assignment, listed.students, seed, formats, progress)
        kept = len(run.students) - len(newcomers)
    click.echo(f"Issued {counted(len(newcomers), 'sheet')}, with ids from the column {listed.id_column!r}.")
    if kept:
        click.echo(f"Left {counted(kept, 'issued sheet')} unchanged.")
    click.echo(f"Give each student their own folder in {run.handouts}. Keep {run.private} to yourself.")
    click.echo(f"Open {run.handouts / (newcomers or listed.students)[0].id / f'sheet.{min(formats)}'}")
