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
    name = matching(typed, known)
    if name is None:
        raise UserError(unknown(lang, typed=typed, **details) + suggest(typed, known, lang))
    return name


def resolve_value(typed: str, known: Collection[str], owner: str, lang: Lang) -> str:
    return resolve(typed, known, _NO_VALUE, lang, owner=owner)


def pairs(typed: Iterable[str], lang: Lang) -> list[tuple[str, str]]:
    """Split at the first equals sign, so that `age=<=30` has the value `<=30`."""
    found = []
    for text in typed:
        name, _, value = text.partition("=")
        if not name.strip() or not value.strip():
            raise UserError(_NOT_A_PAIR(lang, text=text))
        found.append((name.strip(), value.strip()))
    return found


def once_each(items: Iterable[tuple[str, str]], lang: Lang) -> dict[str, str]:
    """The pairs by name. A name may come again only with the same value."""
    found: dict[str, str] = {}
    for name, value in items:
        if found.setdefault(name, value) != value:
            raise UserError(_TWICE(lang, name=name))
    return found
