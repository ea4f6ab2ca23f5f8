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
    """Go through what needs a person: whose a file is, which attempt counts, and what answers a part.

    Identical answers take one decision. Decisions are kept apart from the marks, and survive every regrade. A
    student's feedback shows the reason that you give for an answer. Name filled-in WORKBOOKS to read them back.

    \b
    bayesdrill review hw1
    bayesdrill review hw1 --share 2
    bayesdrill review hw1 marker-1.xlsx marker-2.xlsx
    """
    from bayesdrill.cli.regrading import apply_decisions, at_the_terminal
    from bayesdrill.cli.reviewing import Dialogue, list_questions
    from bayesdrill.course.classwork import Classwork
    from bayesdrill.course.opening import open_run
    from bayesdrill.rounds.grading import require_up_to_date
    from bayesdrill.rounds.review_workbooks import take_in_workbooks, write_workbooks

    if sum(map(bool, (workbooks, listing, share))) > 1:
        raise click.UsageError("give one of WORKBOOKS, --list and --share")
    with open_run(folder) as run:
        require_up_to_date(run, at_the_terminal())
        if listing:
            list_questions(Classwork.of(run))
        elif share:
            paths = write_workbooks(Classwork.of(run), share)
            click.echo("\n".join(map(str, paths)) or "No answer waits.")
            if paths:
                click.echo("They hold keys. Fill in 'points' or 'read as', then give them to `bayesdrill review`.")
        elif workbooks:
            count, notices = take_in_workbooks(run, workbooks)
            click.echo("\n".join([*notices, f"Took in {counted(count, 'decision')}."]))
            apply_decisions(run)
        else:
            Dialogue(Classwork.of(run)).go_through()
            apply_decisions(run)
