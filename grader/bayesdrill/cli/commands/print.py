from pathlib import Path

import click

from bayesdrill.cli.terminal import RUN, counted, progress


@click.command("print")
@click.argument("folder", metavar="RUN", type=RUN)
@click.option(
    "--spares", type=click.IntRange(0, 10_000), default=0, help="Extra sheets, with a code and an empty name box."
)
@click.option(
    "--versions",
    type=click.IntRange(1, 1000),
    help="Print this many coded versions by turns, in place of named sheets.",
)
@click.option("--solutions", is_flag=True, help="Also write the worked solution of every sheet.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True)
@click.option(
    "--room", type=click.FloatRange(0, 3), default=1.0, show_default=True, help="Scale the space for working."
)
def command(folder: Path, spares: int, versions: int | None, solutions: bool, paper: str, room: float) -> None:
    """Prepare a run as an exam on paper.

    Writes one PDF for the class, in which each student starts on a new leaf, a compact key, and a workbook. Type the
    students' answers or your marks into the workbook and give it to `grade`.

    \b
    bayesdrill print exam1 --spares 5
    bayesdrill print exam1 --versions 4
    """
    from bayesdrill.course.opening import open_run
    from bayesdrill.render.printing.pdf import Printing
    from bayesdrill.rounds.printing import print_exam

    with open_run(folder) as run:
        printed = print_exam(
            run, Printing(paper, room), spares=spares, versions=versions or 0, solutions=solutions, progress=progress
        )
    among = ""
    if versions:
        among = f", in {counted(versions, 'version')}"
    elif spares:
        among = f", with {counted(spares, 'spare')}"
    click.echo(f"Typeset {counted(printed.copies, 'sheet')}{among}:")
    click.echo("\n".join(f"  {path}" for path in printed.files))
    if not printed.workbook_is_new:
        click.echo("The workbook was left as it is. For a fresh one, move it away and print again.")
    click.echo(f"After the exam, fill in the workbook and run: bayesdrill grade {folder} {printed.workbook}")
    click.echo(f"Open {printed.files[0]}")
