"""What a copy signal says. It stands apart from the search for them, which needs numpy and is often not made at all."""

from typing import NamedTuple

FALSE_ALARMS = 0.01  # the share of honest classes that may show a signal


class Signal(NamedTuple):
    student: str
    source: str
    matches: dict[int, int]  # by the exercise's number
    chance: float  # of so good a match somewhere in an honest class of this size
