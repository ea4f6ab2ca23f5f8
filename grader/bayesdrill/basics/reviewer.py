"""The language that whoever reviews has asked for. It lasts for one command, or one request to the desk."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from bayesdrill.basics.language import Lang

_asked_for: ContextVar[Lang | None] = ContextVar("asked_for", default=None)


@contextmanager
def reviewing_in(lang: Lang | None) -> Iterator[None]:
    token = _asked_for.set(lang)
    try:
        yield
    finally:
        _asked_for.reset(token)


def reviewers_language(default: Lang) -> Lang:
    return _asked_for.get() or default
