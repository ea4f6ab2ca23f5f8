"""What a download and a list of times add to the log. Giving either again adds nothing."""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from bayesdrill.intake.amendments import without_set_aside
from bayesdrill.intake.events import Event, Received, TimeTold
from bayesdrill.intake.fold import Standing
from bayesdrill.intake.hand_ins import HandIn, Sender
from bayesdrill.intake.routing import Routing


def new_hand_ins(
    log: Sequence[Event], hand_ins: Sequence[HandIn], download: str, now: datetime, downloaded: datetime | None = None
) -> tuple[list[Received], set[int]]:
    """Events for those that are not what already lay in their place, and the serials of all."""
    received = [event for event in without_set_aside(log) if isinstance(event, Received)]
    last_in_place = {event.hand_in.place: event for event in received if event.hand_in.place}
    last_of_sender = {event.hand_in.sender: event.hand_in for event in received if event.hand_in.sender}
    given = set(hand_ins)
    delivery = max((event.delivery for event in log if isinstance(event, Received)), default=0) + 1
    news: list[Received] = []
    serials = set()
    for hand_in in hand_ins:
        event = last_in_place.get(hand_in.place)
        # An LMS names every download alike. A new one may bring back what its sender had replaced.
        was_replaced = hand_in.sender is not None and last_of_sender.get(hand_in.sender) not in given
        if event is None or event.hand_in != hand_in or (was_replaced and event.download != download):
            serial = len(log) + len(news) + 1
            event = Received(
                hand_in=hand_in, delivery=delivery, download=download, downloaded=downloaded, at=now, serial=serial
            )
            news.append(event)
        serials.add(event.serial)
    return news, serials


def new_times(
    log: Sequence[Event],
    rows: Iterable[TimeTold],
    *,
    given: Collection[int],
    download: str,
    routing: Routing,
    standing_of: Callable[[str], Standing],
    downloaded: datetime | None = None,
) -> list[TimeTold]:
    """The rows that tell something new, each with the hand-ins that it is about. `given` are those that came along."""
    log = without_set_aside(log)
    hand_ins = _HandIns(log, routing)
    last_told = {event.who: event for event in log if isinstance(event, TimeTold)}
    news = []
    for row in rows:
        held = hand_ins.of(row.who)
        about = tuple(serial for serial in held if serial in given)
        came_with = download if about and row.by_platform else ""
        if not about and not row.by_platform:
            # Given by itself, the instructor's own list fills a gap before it corrects anything.
            sendings = standing_of(row.who.student_id).sendings
            about = tuple(it.serial for it in sendings if it.days_late is None and it.serial in held)
        event = replace(row, about=about or held, download=came_with, downloaded=downloaded if came_with else None)
        last = last_told.get(row.who)
        if last is None or replace(last, at=event.at, serial=event.serial) != event:
            news.append(event)
    return news


class _HandIns:
    """The serials of the hand-ins that a row may be about."""

    def __init__(self, log: Sequence[Event], routing: Routing) -> None:
        self._routing = routing
        self._by_account: dict[tuple[str, str], list[int]] = {}
        self._by_owner: dict[str, list[int]] = {}
        for event in log:
            if isinstance(event, Received):
                if sender := event.hand_in.sender:
                    self._by_account.setdefault((sender.platform, sender.account), []).append(event.serial)
                for owner in routing.owners.get(event.serial, ()):
                    self._by_owner.setdefault(owner, []).append(event.serial)
        self._platforms = {platform for platform, _ in self._by_account}

    def of(self, who: Sender) -> tuple[int, ...]:
        # A platform's time is not that of a file which came by e-mail, unless its whole download was renamed.
        if who.platform in self._platforms:
            return tuple(self._by_account.get((who.platform, who.account), ()))
        students = self._routing.student_of(who).students
        return tuple(self._by_owner.get(students[0], ())) if len(students) == 1 else ()
