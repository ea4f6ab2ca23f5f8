from pathlib import Path

import click

from bayesdrill.cli.terminal import FILE, counted


@click.command("term", short_help="Add up the runs into a grade for the term.")
@click.argument("course", metavar="COURSE.toml", type=FILE)
@click.option("--into", type=FILE, help="Moodle's grading worksheet or Canvas's gradebook, as downloaded.")
@click.option("--column", metavar="NAME", help="The column to fill in: in Canvas, the assignment's title or id.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv or .xlsx file. The page goes beside it.  [default: term.csv, beside COURSE.toml]",
)
def command(course: Path, into: Path | None, column: str | None, output: Path | None) -> None:
    """Add up the term's runs by weighted groups, and write the grades and a page with each student's term.

    Missing work counts 0, what was excused is left out, and a term with anything that waits is not final.

    \b
    bayesdrill term course.toml -o term.csv
    bayesdrill term course.toml --into Grades.csv --column "Final grade"
    """
    from bayesdrill.basics.files import printable
    from bayesdrill.rounds.term import save_term, term_gradebook, term_table, work_out_term

    ending = output.suffix.lower() if output else ".csv"
    if ending not in ((".csv",) if into else (".csv", ".xlsx")):
        raise click.UsageError("the output's name must end in .csv" + ("" if into else " or .xlsx"))
    if column and not into:
        raise click.UsageError("--column goes with --into")
    closed = work_out_term(course)
    export = term_gradebook(closed, into, column) if into else term_table(closed, as_workbook=ending == ".xlsx")
    path = output or course.with_name(export.name)
    page = save_term(closed, export, path)
    click.echo(printable("\n".join(closed.notices)))
    click.echo(f"Wrote {counted(export.written, 'grade' if into else 'row')}.\n{export.omissions()}", nl=False)
    click.echo(f"{export.next_step.format(path=path)}\nEach student's term is in {page}")
