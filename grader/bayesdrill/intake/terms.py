"""The terms under which one student hands in: what they are asked, and by when."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from math import ceil

DAY = timedelta(days=1)
_FARTHEST_ZONE = timedelta(hours=14)


@dataclass(frozen=True, kw_only=True)
class Zones:
    """Where the clocks stand that lists of times are read by."""

    course: tzinfo | None = None
    platform: tzinfo | None = None

    def instant(self, time: datetime, *, by_platform: bool) -> datetime:
        zone = (self.platform if by_platform else None) or self.course or UTC
        return time if time.tzinfo else time.replace(tzinfo=zone)

    @property
    def slack(self) -> timedelta:
        """How far a told time may be off. With no zone, times can still put a student's attempts in order."""
        return timedelta(0) if self.course else _FARTHEST_ZONE

    def latest(self, by_a_server: datetime) -> datetime:
        """The last instant that a server's clock may mean. It is taken to keep UTC, or one of these zones."""
        zones = filter(None, (UTC, self.course, self.platform))
        return max(by_a_server.replace(tzinfo=zone) for zone in zones) + self.slack

    def written(self, time: datetime) -> str:
        return f"{time.astimezone(self.course or UTC):%Y-%m-%d %H:%M}"


@dataclass(frozen=True, kw_only=True)
class Terms:
    run: str  # its id, as answer files name it
    labels: frozenset[str]  # of the parts that are answered in the answer file
    essays: frozenset[str] = frozenset()  # those of them that a person marks
    functions: frozenset[str] = frozenset()
    deadline: datetime | None = None  # with the student's extension in the assignment
    most_days_late: int | None = None  # later work earns nothing
    best_counts: bool = False  # in place of the last attempt on time
    zones: Zones = Zones()
    issued: frozenset[str] = frozenset()  # the hashes of the files that the student was given


def last_moment(deadline: datetime) -> datetime:
    """A deadline of 23:59 includes the whole of that minute."""
    return deadline.replace(second=deadline.second or 59, microsecond=999_999)


def days_late(time: datetime, deadline: datetime | None) -> int:
    """Each day that has begun counts."""
    if deadline is None:
        return 0
    return max(0, ceil((time.astimezone(UTC) - last_moment(deadline).astimezone(UTC)) / DAY))


def edition_code(run: str, edition: int) -> str:
    """What stands after `run:` in an answer file. It tells work on a reissued sheet from work on the old one."""
    return run if edition == 1 else f"{run}-{edition}"
