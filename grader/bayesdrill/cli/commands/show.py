from pathlib import Path

import click

from bayesdrill.basics.language import Lang
from bayesdrill.cli.terminal import exercise_options, language_option


@click.command("show")
@click.argument("exercise", metavar="ID|PATH")
@click.option("--seed", type=int, help="Which variant; the same number gives the same one. Random by default.")
@language_option
@click.option("--solution", is_flag=True, help="Add hints, the worked solution and the known mistakes.")
@exercise_options
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Write a page here instead of printing.")
@click.option("--watch", is_flag=True, help="Keep a browser on the exercise, and show each edit when it is saved.")
@click.option("--no-browser", is_flag=True, help="With --watch, only print the address.")
def command(
    exercise: str,
    seed: int | None,
    lang: Lang,
    solution: bool,
    options: dict[str, str],
    html: Path | None,
    watch: bool,
    no_browser: bool,
) -> None:
    """Print one variant of an exercise.

    \b
    bayesdrill show laplace --seed 3 --solution --option form=binary
    """
    from random import Random

    from bayesdrill.authoring.bank import find
    from bayesdrill.authoring.variant import Recipe
    from bayesdrill.basics.files import write_whole
    from bayesdrill.render.sheets.preview import preview_page
    from bayesdrill.render.sheets.text import variant_text

    entry = find(exercise)
    if watch:
        from bayesdrill.web import watching

        if html:
            raise click.UsageError("--watch shows the page itself: leave out --html")
        # One seed, so that the numbers stay while the words change.
        arguments = [str(entry.path), f"--seed={seed or 0}", f"--lang={lang}"]
        arguments += [f"--option={name}={value}" for name, value in options.items()]
        watching.watch(entry, [*arguments, "--solution"] if solution else arguments, open_browser=not no_browser)
        return
    entry.require_pictures()
    variant = Recipe(entry, options).draw(Random(seed), lang)
    if html:
        write_whole(html, preview_page([variant], solution=solution))
        click.echo(f"Open {html}")
    else:
        click.echo(variant_text(variant, solution=solution))
