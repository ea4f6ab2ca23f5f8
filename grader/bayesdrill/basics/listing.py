"""Long lists, cut short for a message."""

from collections.abc import Sequence

from bayesdrill.basics.language import Lang, Phrase

_AND_MORE = Phrase("{shown} and {count} more", "{shown} e mais {count}")


def abridged(items: Sequence[str], most: int, rest: str) -> list[str]:
    """The first items, and `rest` in place of any others. A `{}` in it becomes their number."""
    left_out = len(items) - most
    if left_out <= 0:
        return list(items)
    return [*items[:most], rest.format(left_out)]


def listed(items: Sequence[str], most: int, lang: Lang = "en") -> str:
    """As in "a, b, c and 4 more"."""
    shown = ", ".join(items[:most])
    left_out = len(items) - most
    return _AND_MORE(lang, shown=shown, count=left_out) if left_out > 0 else shown
