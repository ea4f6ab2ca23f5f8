"""Names and NAME=VALUE pairs as people type them."""

from collections.abc import Collection, Iterable

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.language import Lang, Phrase, fold

_NOT_A_PAIR = Phrase("write {text!r} as NAME=VALUE", "escreva {text!r} como NOME=VALOR")
_TWICE = Phrase("{name!r} is given twice", "{name!r} aparece duas vezes")
_NO_VALUE = Phrase("{owner} has no value {typed!r}.", "{owner} não tem o valor {typed!r}.")


def matching(typed: str, known: Collection[str]) -> str | None:
    """The known name that was meant: the same one, or else the only one that differs just in case or accents."""
    if typed in known:
        return typed
    alike = [name for name in known if fold(name) == fold(typed)]
    return alike[0] if len(alike) == 1 else None


def resolve(typed: str, known: Collection[str], unknown: Phrase, lang: Lang, **details: str) -> str:
    """The known name that was meant. If there is none, the error says `unknown` and offers the nearest."""
    if (name := matching(typed, known)) is None:
        raise UserError(unknown(lang, typed=typed, **details) + suggest(typed, known, lang))
    return name


def resolve_value(typed: str, known: Collection[str], owner: str, lang: Lang) -> str:
    return resolve(typed, known, _NO_VALUE, lang, owner=owner)


def pairs(typed: Iterable[str], lang: Lang) -> list[tuple[str, str]]:
    """Split at the first equals sign, so that `age=<=30` has the value `<=30`."""
    split = [text.partition("=") for text in typed]
    for name, sign, value in split:
        if not (name.strip() and value.strip()):
            raise UserError(_NOT_A_PAIR(lang, text=name + sign + value))
    return [(name.strip(), value.strip()) for name, _, value in split]


def once_each(items: Iterable[tuple[str, str]], lang: Lang) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in items:
        if found.setdefault(name, value) != value:
            raise UserError(_TWICE(lang, name=name))
    return found
