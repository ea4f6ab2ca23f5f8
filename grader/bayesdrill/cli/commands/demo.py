from pathlib import Path

import click

from bayesdrill.basics.language import Lang
from bayesdrill.cli.terminal import language_option, progress


@click.command("demo")
@click.argument("folder", metavar="[DIR]", default="bayesdrill-demo", type=click.Path(file_okay=False, path_type=Path))
@language_option
@click.option("--students", type=click.IntRange(8, 10_000), default=24, show_default=True, help="The class's size.")
@click.option("--serve", "online", is_flag=True, help="Then open the class online, as `serve` does.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="For --serve.  [default: any free one]")
def command(folder: Path, lang: Lang, students: int, online: bool, port: int) -> None:
    """Run a whole round on a simulated class.

    It issues sheets, simulates right, careless, late-rounding and absent students, and grades them.
    """
    from bayesdrill.rounds.demo import ABSENT, CARELESS, run_demo

    click.echo(run_demo(folder, lang, students, progress))
    if online:
        from bayesdrill.web.classroom.serving import ServeOptions, serve

        click.echo()
        shown = {CARELESS: "who has feedback", ABSENT: "who has yet to answer"}
        serve([folder / "run"], ServeOptions(port=port), click.echo, show=shown)
