"""What the class server may tell each student of their marks, as the last look at the whole class found."""

from datetime import datetime

from msgspec import Struct

from bayesdrill.course.results import Status
from bayesdrill.platforms.lti import Score


class Outlook(Struct, frozen=True, kw_only=True):
    grade: str  # a hash of the one that this is about
    status: Status
    extension: datetime | None  # in an LMS's list
    receipts: int  # how many of their hand-ins on the server had been marked
    held: frozenset[str] | None = None  # the parts whose keys stay back; None while all feedback does
    score: Score | None = None  # what a gradebook may be told


class Round(Struct, frozen=True, kw_only=True):
    """The look that gave the outlooks."""

    state: str  # a hash of what they rest on. Once that has changed, none of them holds
    serial: int  # of the last event that it went by
    until: datetime | None  # when the next student's time ends
