from pathlib import Path

import click

from bayesdrill.cli.terminal import FILE, RUN, counted


@click.command("review")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("workbooks", nargs=-1, type=FILE)
@click.option("--list", "listing", is_flag=True, help="Only list what waits.")
@click.option(
    "--share", type=click.IntRange(1, 100), metavar="N", help="Write the answers into N workbooks, for assistants."
)
def command(folder: Path, workbooks: tuple[Path, ...], listing: bool, share: int | None) -> None:
    """Go through what needs a person: doubtful files, unreadable answers and open questions.

    Identical answers take one decision. Decisions are kept apart from the marks, and survive every regrade. A
    student's feedback shows the reason that you give for an answer. Name filled-in WORKBOOKS to read them back.

    \b
    bayesdrill review hw1
    bayesdrill review hw1 --share 2
    bayesdrill review hw1 marker-1.xlsx marker-2.xlsx
    """
    from bayesdrill.cli.regrading import grade_and_report
    from bayesdrill.cli.reviewing import go_through, list_cases
    from bayesdrill.course.run import open_run
    from bayesdrill.render.results.review_workbooks import read_workbooks, write_workbooks

    if sum(map(bool, (workbooks, listing, share))) > 1:
        raise click.UsageError("give one of WORKBOOKS, --list and --share")
    with open_run(folder) as run:
        run.require_graded()
        if listing:
            list_cases(run)
        elif share:
            paths = write_workbooks(run, share)
            click.echo("\n".join(map(str, paths)) or "No answer waits.")
            if paths:
                click.echo("They hold keys. Fill in 'points' or 'read as', then give them to `bayesdrill review`.")
        elif workbooks:
            overrides, notices = read_workbooks(run, workbooks)
            run.override(overrides)
            click.echo("\n".join([*notices, f"Took in {counted(len(overrides), 'decision')}."]))
            grade_and_report(run)
        else:
            go_through(run)
            grade_and_report(run)
