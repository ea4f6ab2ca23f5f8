"""Options that are whole sentences. The question lists them under letters, and the student answers in letters."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase


def letters_for(options: Sequence[str]) -> tuple[str, ...]:
    if not 2 <= len(options) <= len(ascii_uppercase):
        raise ValueError(f"From 2 to {len(ascii_uppercase)} options can be lettered, not {options!r}.")
    return tuple(ascii_uppercase[: len(options)])


def texts_of(options: Sequence[str], words: Mapping[str, object]) -> tuple[str, ...]:
    """Each option's Markdown. Its name cannot stand in, as it may tell whether the option is right."""
    for option in options:
        if option not in words:
            raise ValueError(f"the template needs a line '### text {option}: ...' under this part")
    return tuple(" ".join(str(words[option]).split()) for option in options)


def lettered(chosen: Sequence[str], options: Sequence[str], texts: Sequence[str]) -> str:
    """Markdown that lists the chosen options, each after its letter."""
    places = map(options.index, chosen)
    return "\n".join(f"- **{ascii_uppercase[place]}.** {texts[place]}" for place in places)
