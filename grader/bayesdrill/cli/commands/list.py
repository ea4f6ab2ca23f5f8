import click

from bayesdrill.basics.language import Lang
from bayesdrill.cli.terminal import echo_json, language_option


@click.command("list")
@click.option("--topic", help="Only this topic.")
@click.option(
    "--level", type=click.Choice(["basic", "intermediate", "advanced"], case_sensitive=False), help="Only this level."
)
@language_option
@click.option("--json", "as_json", is_flag=True, help="As JSON, with each exercise's options.")
def command(topic: str | None, level: str | None, lang: Lang, as_json: bool) -> None:
    """List the exercises of the bank."""
    from bayesdrill.render.catalogue import catalogue, catalogue_text

    listed = catalogue(lang, topic, level)
    if as_json:
        echo_json(listed)
    else:
        click.echo(catalogue_text(listed))
        click.echo("\nSee one with `bayesdrill show ID --solution`.")
