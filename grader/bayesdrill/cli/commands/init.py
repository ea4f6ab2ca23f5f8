from pathlib import Path

import click

from bayesdrill.basics.language import Lang
from bayesdrill.cli.terminal import language_option


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@language_option
@click.option("--ci", is_flag=True, help="Add workflows for GitHub Actions, also to a DIR that is in use.")
def command(folder: Path, lang: Lang, ci: bool) -> None:
    """Write a commented assignment, roster and course.toml to edit."""
    from bayesdrill.render.scaffolds import write_scaffold

    assignment, roster, run = folder / "hw1.toml", folder / "roster.csv", folder / "hw1"
    if not (ci and (roster.exists() or any(folder.glob("*.toml")))):
        write_scaffold("course", folder, lang=lang)
        click.echo(f"Edit {assignment} and {roster}, then run:")
        click.echo(f"  bayesdrill generate {assignment} --roster {roster} -o {run}")
    if ci:
        from bayesdrill.exports.workflows import STUDENT_TEMPLATE, write_workflows

        for path, outcome in write_workflows(folder):
            click.echo(f"{outcome} {path}")
        click.echo(f"Keep the folder in a private repository, and give it the run with: bayesdrill seal {run}")
        click.echo(f"Students' repositories start from {folder / STUDENT_TEMPLATE}, which holds no secret.")
