from pathlib import Path

import click

from bayesdrill.basics.language import LANGUAGES, Lang


@click.command("check", short_help="See how your answers will be read, or try your program.")
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="The sheet's language, if the file lost its header.",
)
def command(file: Path, lang: Lang | None) -> None:
    """For students: see how each answer will be read, or run a program's examples.

    It needs no key and tells none, so it cannot say whether an answer is right. A .py or .ipynb file is run on
    the public examples alone. Exits with 1 when something should be mended before you hand the file in.

    \b
    bayesdrill check answers.txt
    bayesdrill check bernoulli_nb.py
    """
    from bayesdrill.render.check import check_file

    report, sound = check_file(file, lang)
    click.echo(report)
    raise SystemExit(0 if sound else 1)
