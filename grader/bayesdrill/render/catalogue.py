"""The bank as a list, for `bayesdrill list` and for the docs."""

from itertools import groupby
from typing import Annotated, Any, get_args, get_origin

import msgspec

from bayesdrill.authoring.bank import Entry, built_in
from bayesdrill.authoring.givens import choices
from bayesdrill.authoring.topics import topics
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.language import Lang
from bayesdrill.render.markup import to_text


class Option(msgspec.Struct):
    """A setting that an assignment may give an exercise."""

    name: str
    choices: list[str]
    default: str | None
    about: str


class Listing(msgspec.Struct):
    """What the list says of one exercise."""

    id: str
    topic: str
    kind: str
    level: str
    minutes: int
    title: str
    options: list[Option]


def catalogue(lang: Lang = "en", topic: str | None = None, level: str | None = None) -> list[Listing]:
    topic = topic and topic.lower().replace(" ", "-").replace("_", "-")
    if topic and topic not in topics():
        raise UserError(f"unknown topic {topic!r}.{suggest(topic, topics())}")
    entries = [entry for entry in built_in().values() if topic in (None, entry.topic)]
    return [_listing(entry, lang) for entry in entries if level in (None, entry.exercise.level)]


def catalogue_text(listings: list[Listing]) -> str:
    lines = []
    for topic, group in groupby(listings, lambda listing: listing.topic):
        lines.append(topic)
        lines += [f"  {it.id:<28}{it.kind:<13}{it.level:<13}{it.minutes:>3} min  {it.title}" for it in group]
    return "\n".join(lines)


def catalogue_markdown() -> str:
    lines = [
        "# The bank",
        "",
        "`python -m bayesdrill.render.catalogue` writes this page from the bank. Options go in the exercise's",
        "table of an [assignment](assignments.md). A language model wrote and checked the conceptual statements, their",
        "keys and the open questions' model answers. [No lecturer has checked them](tried.md).",
    ]
    for topic, group in groupby(catalogue(), lambda listing: listing.topic):
        lines += ["", f"## {topic}", "", "| id | title | level | minutes | options |", "|---|---|---|---|---|"]
        for it in group:
            options = "<br>".join(map(_described, it.options))
            lines.append(f"| `{it.id}` | {it.title} | {it.level} | {it.minutes} | {options} |")
    return "\n".join(lines) + "\n"


def _listing(entry: Entry, lang: Lang) -> Listing:
    exercise = entry.exercise
    options = [
        Option(
            name=name,
            choices=choices(option.annotation),
            default=_written(option.default),
            about=_about(option.annotation),
        )
        for name, option in exercise.options().items()
    ]
    return Listing(
        id=entry.id,
        topic=entry.topic,
        kind=exercise.kind,
        level=exercise.level,
        minutes=exercise.minutes,
        title=to_text(entry.title(lang)),
        options=options,
    )


def _about(annotation: Any) -> str:
    """The text in an option's `Annotated` type."""
    notes = get_args(annotation)[1:] if get_origin(annotation) is Annotated else ()
    return next((note for note in notes if isinstance(note, str)), "")


def _written(default: object) -> str | None:
    """A default as TOML spells it."""
    if default is None:
        return None
    return str(default).lower() if isinstance(default, bool) else str(default)


def _described(option: Option) -> str:
    words = [f"`{choice}`" for choice in option.choices]
    details = [option.about.replace("|", r"\|"), ", ".join(words), option.default and f"default `{option.default}`"]
    return f"`{option.name}`: {'; '.join(filter(None, details))}"


if __name__ == "__main__":
    print(catalogue_markdown(), end="")
