from pathlib import Path

import click

from bayesdrill.cli.terminal import FILE, counted

_MOST_NAMED = 20


def _formats(context: click.Context, parameter: click.Parameter, given: str) -> set[str]:
    known = click.Choice(["html", "pdf", "ipynb"], case_sensitive=False)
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
    metavar="html,pdf,ipynb",
    default="html",
    show_default=True,
    callback=_formats,
    help="Any of these. ipynb is a notebook for Jupyter or Colab.",
)
@click.option("--id-column", metavar="NAME", help="The roster's column of ids, when several could be.")
@click.option("--accept", is_flag=True, help="Apply changed settings, although they move grades already given.")
def command(
    assignment: Path,
    roster: Path,
    folder: Path,
    seed: str | None,
    formats: set[str],
    id_column: str | None,
    accept: bool,
) -> None:
    """Issue a different problem set to each student.

    Run it again on the same folder to add students or a format, or to put a new deadline or new points on the sheets.
    Nobody's numbers ever change.

    \b
    bayesdrill generate hw1.toml --roster roster.csv -o hw1
    """
    from bayesdrill.basics.listing import listed
    from bayesdrill.cli.regrading import at_the_terminal
    from bayesdrill.course.assignment_file import read_assignment
    from bayesdrill.course.roster import read_roster
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.rounds.issuing import generate

    if seed is not None and not seed.strip():
        raise click.BadParameter("an empty seed is no secret", param_hint="--seed")
    settings, students = read_assignment(assignment), read_roster(roster, id_column)
    with open_run(folder, create=True) as run:
        options = at_the_terminal(accept=accept)
        done = generate(run, settings, assignment, students.students, seed=seed, formats=formats, options=options)
        kept = len(run.students) - len(done.newcomers) - len(done.rewritten)
    for notice in done.notices:
        click.echo(notice)
    click.echo(f"Issued {counted(len(done.newcomers), 'sheet')}, with ids from the column {students.id_column!r}.")
    if done.rewritten:
        count, names = counted(len(done.rewritten), "sheet"), listed(done.rewritten, _MOST_NAMED)
        click.echo(f"Wrote {count} that had gone out of date again, with the same numbers: {names}.")
    if kept:
        click.echo(f"Left {counted(kept, 'issued sheet')} unchanged.")
    first = (done.newcomers or students.students)[0].id
    click.echo(f"Give each student their own folder in {run.handouts_folder}. Keep {run.private} to yourself.")
    click.echo(f"Open {run.handouts_folder / first / f'sheet.{min(formats)}'}")
