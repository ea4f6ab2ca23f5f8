"""How an answer is given on paper by marking bubbles."""

from collections.abc import Sequence

from msgspec import Struct


class Bubbles(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Rows that each offer the same options."""

    options: tuple[str, ...]  # as a student would type them
    rows: tuple[str, ...] = ("",)  # their names
    joiner: str = ""  # what stands between the marked options in the typed answer
    unmarked: str = ""  # what stands there for a row with no mark
    none: str = ""  # where several options may be marked: the one that says "none of them"

    def allows(self, marked: Sequence[str]) -> bool:
        """Whether these marks in one row are an answer."""
        return len(marked) <= 1 or (bool(self.none) and self.none not in marked)

    def typed(self, marked: Sequence[Sequence[str]]) -> str:
        """The answer that these options, row by row, stand for."""
        if not any(marked):
            return ""
        return self.joiner.join(self.joiner.join(row) or self.unmarked for row in marked)
