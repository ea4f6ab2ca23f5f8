"""What the commands share on the terminal: progress bars, counts, and the language option."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import click

from bayesdrill.basics.language import LANGUAGES

T = TypeVar("T")

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
RUN = click.Path(exists=True, file_okay=False, path_type=Path)

language_option = click.option(
    "--lang", type=click.Choice(LANGUAGES, case_sensitive=False), default="en", help="English or Brazilian Portuguese."
)

send_exam_option = click.option(
    "--send-exam", is_flag=True, help="Send the sheets of a printed run also to students who have not sat it."
)


def progress(items: Iterable[T], total: int, description: str, /) -> Iterable[T]:
    """A bar on the terminal's error stream, and nothing in a pipe or a log."""
    hidden = total < 2 or not sys.stderr.isatty()
    steps = max(1, total // 100)
    with click.progressbar(
        items, total, f"{description:<18}", hidden=hidden, show_pos=True, file=sys.stderr, update_min_steps=steps
    ) as bar:
        yield from bar


def echo_json(data: object) -> None:
    """JSON is UTF-8, whatever the terminal's encoding."""
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(data), indent=1))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _pairs(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("write it as NAME=VALUE")
    return {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in given)}


exercise_options = click.option(
    "--option", "options", metavar="NAME=VALUE", multiple=True, callback=_pairs, help="Set an option of the exercise."
)
