from pathlib import Path

import click

from bayesdrill.basics.language import Lang
from bayesdrill.cli.terminal import language_option


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@language_option
def command(folder: Path, lang: Lang) -> None:
    """Write a commented assignment and roster to edit."""
    from bayesdrill.render.scaffolds import write_scaffold

    write_scaffold("course", folder, lang=lang)
    assignment, roster = folder / "hw1.toml", folder / "roster.csv"
    click.echo(f"Edit {assignment} and {roster}, then run:")
    click.echo(f"  bayesdrill generate {assignment} --roster {roster} -o {folder / 'hw1'}")
