"""The people who are at the desk: what each has in hand, and what each can undo. No grade rests on any of it."""

import re
import secrets
from dataclasses import dataclass, field
from time import monotonic

_HELD_FOR_SECONDS = 300


@dataclass(frozen=True, kw_only=True)
class Act:
    serials: tuple[int, ...]
    page: str  # where it was done


@dataclass(kw_only=True)
class Marker:
    """One browser tab. Its token travels in the address, so the desk needs no cookie."""

    token: str
    shows_names: bool = False
    notice: str = ""  # for the next page
    acts: list[Act] = field(default_factory=list)
    in_hand: tuple[str, str] | None = None  # a student, and the heading of the item
    since: float = 0

    def take(self, student: str, heading: str) -> None:
        self.in_hand, self.since = (student, heading), monotonic()


class Markers:
    def __init__(self) -> None:
        self._by_token: dict[str, Marker] = {}

    def find(self, token: str) -> Marker:
        """A tab that has outlived the server goes on under its old token."""
        if not re.fullmatch("[0-9a-f]{8}", token):
            token = secrets.token_hex(4)
        return self._by_token.setdefault(token, Marker(token=token))

    def in_other_hands(self, marker: Marker) -> set[tuple[str, str]]:
        others = [other for other in self._by_token.values() if other is not marker]
        return {it.in_hand for it in others if it.in_hand and monotonic() - it.since < _HELD_FOR_SECONDS}
