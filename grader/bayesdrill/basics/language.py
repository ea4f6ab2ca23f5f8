"""The two languages, and text that exists in both."""

import unicodedata
from typing import Literal, NamedTuple

Lang = Literal["en", "pt"]
LANGUAGES: tuple[Lang, ...] = ("en", "pt")


class Phrase(NamedTuple):
    """A message in both languages, side by side so that neither can be forgotten."""

    en: str
    pt: str

    def __call__(self, lang: Lang, /, **values: object) -> str:
        return (self.pt if lang == "pt" else self.en).format(**values)


class Said(NamedTuple):
    """A finished text in both languages, for a reader who is not yet known. It may hold users' words."""

    en: str = ""
    pt: str = ""

    @classmethod
    def of(cls, phrase: Phrase, /, **values: "str | int | Said") -> "Said":
        def worded(lang: Lang) -> str:
            return phrase(lang, **{name: it.to(lang) if isinstance(it, Said) else it for name, it in values.items()})

        return cls(worded("en"), worded("pt"))

    def to(self, lang: Lang) -> str:
        return self.pt if lang == "pt" else self.en


def fold(text: str) -> str:
    """Drop case, accents and uneven spacing, for comparing names as a person would."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    without_accents = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(without_accents.split())
