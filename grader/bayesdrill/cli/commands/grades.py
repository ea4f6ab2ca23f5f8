from math import isnan
from pathlib import Path

import click

from bayesdrill.cli.terminal import FILE, RUN, counted


@click.command("grades")
@click.argument("folder", metavar="RUN", type=RUN)
@click.option("--into", type=FILE, help="Moodle's grading worksheet or Canvas's gradebook, as downloaded.")
@click.option("--column", metavar="NAME", help="The column to fill in: in Canvas, the assignment's title or id.")
@click.option(
    "--out-of",
    metavar="POINTS",
    type=click.FloatRange(0.01, 1e6),
    help="Scale to this maximum, where no file gives one.",
)
@click.option("--missing-as-zero", is_flag=True, help="Give 0 to students who handed in nothing.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.  [default: in RUN/results]",
)
def command(
    folder: Path,
    into: Path | None,
    column: str | None,
    out_of: float | None,
    missing_as_zero: bool,
    output: Path | None,
) -> None:
    """Write the grades for Moodle or Canvas, or as xlsx.

    With --into, it fills in a copy of the LMS's own file, scaled to the LMS's maximum. Work that waits for review, or
    that the grader failed on, gets no grade.

    \b
    bayesdrill grades hw1 --into Grades.csv
    """
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.exports.gradebooks import Scaling
    from bayesdrill.rounds.releasing import export_grades, save

    if out_of and isnan(out_of):
        raise click.BadParameter("nan is not a number", param_hint="--out-of")
    if not into and (column or (output and output.suffix.lower() != ".xlsx")):
        raise click.UsageError("without --into this writes an .xlsx file, and takes no --column")
    with open_run(folder) as run:
        export = export_grades(run, into, column, Scaling(out_of=out_of, missing_as_zero=missing_as_zero))
        path = save(run, export, output)
    click.echo(f"Wrote {counted(export.written, 'grade')}.\n{export.omissions()}", nl=False)
    click.echo(export.next_step.format(path=path))
