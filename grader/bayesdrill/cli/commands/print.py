from pathlib import Path

import click

from bayesdrill.cli.terminal import FILE, RUN, counted, progress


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
@click.option("--compact", is_flag=True, help="Set the questions in columns, with no space for working.")
@click.option("--columns", type=click.IntRange(2, 3), help="Be compact in 2 columns of 10 pt, or 3 of 8 pt.")
@click.option("--one-sided", is_flag=True, help="Leave out the blank backs that start each paper on a new leaf.")
@click.option("--no-answer-sheet", is_flag=True, help="Put a box under each question instead. These cannot be scanned.")
@click.option("--institution", default="", metavar="TEXT", help="A line above the title.")
@click.option("--logo", type=FILE, help="A picture beside that line: PNG, JPEG or SVG.")
def command(
    folder: Path,
    spares: int,
    versions: int | None,
    solutions: bool,
    paper: str,
    room: float,
    compact: bool,
    columns: int | None,
    one_sided: bool,
    no_answer_sheet: bool,
    institution: str,
    logo: Path | None,
) -> None:
    """Prepare a run as an exam on paper.

    Writes one PDF for the class, with each student's questions and answer sheet, a compact key, and a workbook.
    Afterwards give `grade` scans of the answer sheets, or type the answers or your marks into the workbook.

    \b
    bayesdrill print exam1 --compact --spares 5
    bayesdrill print exam1 --versions 4
    """
    from bayesdrill.course.storage.mailbox import mailbox_in
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.render.printing.logos import logo_as_svg
    from bayesdrill.render.printing.pdf import Printing
    from bayesdrill.rounds.printing import print_exam

    compact = compact or columns is not None
    if compact and no_answer_sheet:
        raise click.UsageError("--compact leaves no room for answers, so it needs the answer sheet")
    printing = Printing(
        paper=paper,
        room=room,
        compact=compact,
        columns=columns,
        one_sided=one_sided,
        answer_sheet=not no_answer_sheet,
        institution=institution,
        logo=logo_as_svg(logo) if logo else "",
    )
    with open_run(folder) as run:
        printed = print_exam(
            run, printing, spares=spares, versions=versions or 0, solutions=solutions, progress=progress
        )
        if mailbox_in(run.private).exists():
            click.echo("From now on the class server shows no sheet of this run, and takes no hand-in for it.")
    among = ""
    if versions:
        among = f", in {counted(versions, 'version')}"
    elif spares:
        among = f", with {counted(spares, 'spare')}"
    backs = f" and {counted(printed.blank_backs, 'blank back')}" if printed.blank_backs else ""
    click.echo(f"Typeset {counted(printed.copies, 'sheet')}{among}, on {counted(printed.pages, 'page')}{backs}:")
    click.echo("\n".join(f"  {path}" for path in printed.files))
    if not printed.workbook_is_new:
        click.echo("The workbook was left as it is. For a fresh one, move it away and print again.")
    if printing.answer_sheet:
        click.echo(f"After the exam, scan the answer sheets and run: bayesdrill grade {folder} scans.pdf")
    click.echo(f"To type the results in, fill in the workbook and run: bayesdrill grade {folder} {printed.workbook}")
    click.echo(f"Open {printed.files[0]}")
