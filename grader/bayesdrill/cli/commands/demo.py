from pathlib import Path

import click

from bayesdrill.basics.language import Lang
from bayesdrill.cli.terminal import language_option, progress


@click.command("demo")
@click.argument("folder", metavar="[DIR]", default="bayesdrill-demo", type=click.Path(file_okay=False, path_type=Path))
@language_option
@click.option("--students", type=click.IntRange(8, 10_000), default=24, show_default=True, help="The class's size.")
def command(folder: Path, lang: Lang, students: int) -> None:
    """Run a whole round on a simulated class.

    It issues sheets, simulates right, careless, late-rounding and absent students, and grades them.
    """
    from bayesdrill.rounds.demo import run_demo

    click.echo(run_demo(folder, lang, students, progress))
