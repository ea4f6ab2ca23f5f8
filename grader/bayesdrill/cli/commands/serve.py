from pathlib import Path

import click


@click.command("serve")
@click.argument("given", metavar="RUN...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other than loopback needs an https --url.")
@click.option("--url", metavar="URL", help="The address that students use, when a proxy stands in front.")
@click.option(
    "--lti",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also be an LTI 1.3 tool. The folder keeps its key and the LMSs that have registered.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run students' programs on this Dask cluster.")
@click.option("--revoke", "student", metavar="STUDENT", help="Replace this student's links, and do not serve.")
@click.option(
    "--revoke-desk", is_flag=True, help="Replace the desk's address and the code for an LMS, and do not serve."
)
def command(
    given: tuple[Path, ...],
    port: int,
    host: str,
    url: str | None,
    lti: Path | None,
    scheduler: str | None,
    student: str | None,
    revoke_desk: bool,
) -> None:
    """Let the class answer and hand in online.

    Each student has a secret link, written to RUN/results/links.csv. Work is marked as it comes, and feedback appears
    when the student's time is over. A course.toml stands for all of its runs, but outside a group called
    Homework they stay closed until they have `opens`. A printed run shows only feedback. Other commands work meanwhile.

    \b
    bayesdrill serve hw1 hw2 --url https://homework.example.edu
    """
    from bayesdrill.web.classroom import revoking
    from bayesdrill.web.classroom.serving import ServeOptions, serve

    if student is not None:
        click.echo(revoking.revoke_links(given, student))
    if revoke_desk:
        click.echo(revoking.revoke_desks(given))
    if student is None and not revoke_desk:
        serve(given, ServeOptions(host=host, port=port, url=url, scheduler=scheduler, lti=lti), click.echo)
