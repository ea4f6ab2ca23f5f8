from pathlib import Path
from typing import Literal

import click

from bayesdrill.cli.terminal import FILE, RUN, counted, progress, send_exam_option


@click.command("pack")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("what", type=click.Choice(["sheets", "feedback"]))
@click.option(
    "--for",
    "target",
    type=click.Choice(["moodle", "canvas", "students"], case_sensitive=False),
    default="students",
    show_default=True,
    help="Who takes the zip.",
)
@click.option("--worksheet", type=FILE, help="Moodle: the assignment's grading worksheet. Sheets need it.")
@click.option(
    "--download",
    type=click.Path(exists=True, path_type=Path),
    help="Canvas: the submissions to reply to. Sheets need them.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="The zip, or the folder of students' zips.  [default: in RUN/results]",
)
@send_exam_option
def command(
    folder: Path,
    what: Literal["sheets", "feedback"],
    target: str,
    worksheet: Path | None,
    download: Path | None,
    output: Path | None,
    send_exam: bool,
) -> None:
    """Zip sheets or feedback for Moodle, Canvas or each student.

    Feedback goes to students whose grade is final. It holds no key for a student who may still hand in.

    \b
    bayesdrill pack hw1 sheets --for moodle --worksheet Grades.csv
    bayesdrill pack hw1 feedback --for canvas
    """
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.exports.packs import CanvasPack, MoodlePack
    from bayesdrill.rounds.releasing import Outbox, hand_ins_in, pack, pack_for_students, save

    if (worksheet and target != "moodle") or (download and target != "canvas"):
        raise click.UsageError("--worksheet goes with --for moodle, and --download with --for canvas")
    with open_run(folder) as run:
        if target == "students":
            path = output or run.results_folder / f"{what}-zips"
            export = pack_for_students(run, what, path, send_exam=send_exam, progress=progress)
        else:
            outbox = Outbox(run, what, listed_in=worksheet, send_exam=send_exam, progress=progress)
            if target == "moodle":
                export = pack(outbox, MoodlePack(what, outbox.classwork, outbox.listing))
            else:
                earlier = hand_ins_in(download, outbox.classwork) if download else None
                export = pack(outbox, CanvasPack(what, outbox.classwork, outbox.grades, earlier))
            path = save(run, export, output)
    click.echo(f"Packed {what} for {counted(export.written, 'student')}.\n{export.omissions()}", nl=False)
    click.echo(export.next_step.format(path=path))
