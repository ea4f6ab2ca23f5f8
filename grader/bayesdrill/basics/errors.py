"""Errors that a user can mend. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import PurePath

from bayesdrill.basics.language import Lang, Phrase, fold

_NEAREST = Phrase(" Did you mean {name!r}?", " Você quis dizer {name!r}?")
_CHOICES = Phrase(" Choose from: {names}.", " Escolha entre: {names}.")
_MOST_CHOICES_LISTED = 20


class UserError(Exception):
    """Bad input, with the file and line where it stands."""

    def __init__(self, message: str, file: PurePath | str | None = None, line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(piece) for piece in (self.file, self.line) if piece is not None)
        return f"{place}: {self.message}" if place else self.message


def suggest(name: str, known: Iterable[str], lang: Lang = "en") -> str:
    """A sentence to append to "unknown name": the nearest known one, or else all of them if they are few."""
    by_folded = {fold(candidate): candidate for candidate in known}
    if nearest := get_close_matches(fold(name), by_folded, n=1):
        return _NEAREST(lang, name=by_folded[nearest[0]])
    if 0 < len(by_folded) <= _MOST_CHOICES_LISTED:
        return _CHOICES(lang, names=", ".join(by_folded.values()))
    return ""
