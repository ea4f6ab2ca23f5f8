"""The kinds that are supported, and the token that names one in an answer file."""

import json
import operator
from functools import lru_cache, reduce
from typing import TYPE_CHECKING

import msgspec

from bayesdrill.answers import catalogue
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.limits import MOST_TOKEN_CHARACTERS

KINDS: dict[str, type[Kind]] = {
    kind.name: kind for kind in vars(catalogue).values() if isinstance(kind, type) and issubclass(kind, Kind)
}

if TYPE_CHECKING:
    AnyKind = Kind
else:
    AnyKind = reduce(operator.or_, KINDS.values())  # msgspec brings a stored kind back by its tag in this union

_SUPPORTED = frozenset(KINDS.values())


def require_supported(kind: object) -> Kind:
    """The kind, if a run can store it and bring it back. Raises TypeError for all else, also for a subclass."""
    if not isinstance(kind, Kind):
        culprit = repr(kind)
    elif type(kind) not in _SUPPORTED:
        culprit = type(kind).__name__
    elif type(kind.entry_kind) not in _SUPPORTED:
        culprit = type(kind.entry_kind).__name__
    else:
        return kind
    known = ", ".join(sorted(supported.__name__ for supported in _SUPPORTED))
    raise TypeError(f"{culprit} is not a supported kind of answer. Choose from: {known}.")


@lru_cache(maxsize=1024)
def token_of(kind: Kind) -> str:
    """A kind as one line of JSON for programs. It is ASCII, so that no editor's encoding can spoil it."""
    return json.dumps(_settings(kind.as_shown()), separators=(",", ":"))


def _settings(kind: Kind) -> dict[str, object]:
    """Only what is needed to build the kind again, since a student has the line before them."""
    settings: dict[str, object] = {"kind": kind.name}
    for field in msgspec.structs.fields(kind):
        value = getattr(kind, field.name)
        is_implied = field.name == "words" and kind.is_lettered
        if value != field.default and not is_implied:
            settings[field.name] = _settings(value) if isinstance(value, Kind) else msgspec.to_builtins(value)
    return settings


def kind_of_token(token: str) -> Kind | None:
    """The inverse of `token_of`. None for a token that was edited into nonsense."""
    if len(token) > MOST_TOKEN_CHARACTERS:
        return None
    try:
        return msgspec.json.decode(token, type=AnyKind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
