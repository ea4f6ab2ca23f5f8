from pathlib import Path

import click

from bayesdrill.cli.terminal import RUN, counted, progress, send_exam_option


@click.command("publish")
@click.argument("folder", metavar="RUN", type=RUN)
@click.option(
    "-o",
    "--output",
    "site",
    metavar="SITE",
    type=click.Path(file_okay=False, path_type=Path),
    help="The site's folder.  [default: RUN/results/site]",
)
@click.option("--url", metavar="URL", default="", help="Where the site will be served, to make the links whole.")
@click.option(
    "--feedback",
    is_flag=True,
    help="Add the feedback of students whose grade is final. Without it, any that is there stays.",
)
@send_exam_option
def command(folder: Path, site: Path | None, url: str, feedback: bool, send_exam: bool) -> None:
    """Write a static site with a secret address per student.

    It also writes the links for a mail merge. Only `serve --revoke` changes one, so feedback appears where the sheet
    was. Feedback holds no key for a student who may still hand in. Nothing is uploaded or sent.

    \b
    bayesdrill publish hw1 --url https://example.edu/hw1
    """
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.rounds.releasing import publish, save

    with open_run(folder) as run:
        site = site or run.results_folder / "site"
        export = publish(run, site, url, feedback=feedback, send_exam=send_exam, progress=progress)
        links = save(run, export)
    click.echo(f"Wrote pages for {counted(export.written, 'student')}.\n{export.omissions()}", nl=False)
    click.echo(f"Copy {site} to a web server, and to no public repository: its folders' names are the secret.")
    click.echo(f"Send each student their own link from {links}")
