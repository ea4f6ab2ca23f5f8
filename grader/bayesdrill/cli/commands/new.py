from pathlib import Path

import click

from bayesdrill.basics.language import Lang
from bayesdrill.cli.terminal import language_option


@click.command("new")
@click.argument("name", type=click.Path(path_type=Path))
@click.option(
    "--kind",
    type=click.Choice(["calculation", "quad", "choice", "open", "program"], case_sensitive=False),
    default="calculation",
    show_default=True,
    help="A quad, a multiple choice and an open question are one TOML file each, and need no Python.",
)
@language_option
def command(name: Path, kind: str, lang: Lang) -> None:
    """Write a working exercise of your own to edit.

    \b
    bayesdrill new my-exercise
    """
    from bayesdrill.render.scaffolds import write_exercise

    path = write_exercise(kind, name, lang)
    reference = path.as_posix() if path.is_absolute() else f"./{path.as_posix()}"
    click.echo(f"Edit {path}, then:\n  bayesdrill show {reference} --solution\n  bayesdrill verify {reference}")
    click.echo(f'In an assignment, name it with path = "{reference}".')
