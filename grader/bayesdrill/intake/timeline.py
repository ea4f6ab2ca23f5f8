"""When each of a student's attempts was sent, as far as their hand-ins and the lists of times tell."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bayesdrill.intake.attempts import Attempt, attempt_of, programs_among, versions_by_name
from bayesdrill.intake.events import TimeTold
from bayesdrill.intake.hand_ins import Late, OnTime, SentAt, Unknown
from bayesdrill.intake.histories import Arrival, OwnFile
from bayesdrill.intake.terms import Terms, days_late

_REST_OF_THE_MINUTE = timedelta(seconds=59)  # lists of times leave out the seconds
_OWN_LIST = "the instructor's own list"


@dataclass(frozen=True, kw_only=True)
class Sending:
    """One time that an attempt was sent."""

    attempt: Attempt
    work: Hashable
    serial: int  # from when the log has known of it
    delivery: int
    time: datetime | None
    latest: datetime  # it cannot have been sent after this
    days_late: int | None  # None while nothing tells
    flagged_late: bool = False
    draft: bool = False
    set_aside: bool = False  # a person set these files aside, and they came again after other work
    repeats: bool = False  # it has no time, and is what the run had last: no sign of a new sending
    guessed_account: str = ""

    def is_before(self, other: "Sending") -> bool:
        """Whether it is certain. Downloads are graded in any order, so that of their arrival tells nothing."""
        if self.time and other.time:
            return self.time < other.time
        if other.time and self.latest < other.time:
            return True
        return self.days_late == 0 and (other.flagged_late or bool(other.days_late))


@dataclass(frozen=True, kw_only=True)
class _Told:
    time: datetime
    serial: int
    draft: bool = False


@dataclass(eq=False, kw_only=True)
class _Entry:
    """A hand-in, and what has been told of its time."""

    arrival: Arrival
    attempts: dict[Hashable, Attempt]  # by their work
    set_aside: bool = False
    told: dict[str, _Told] = field(default_factory=dict)  # by the download that each time came with
    overruled: set[datetime] = field(default_factory=set)  # times that the instructor has corrected
    vouched: bool = False

    @property
    def times(self) -> set[datetime]:
        return {told.time for told in self.told.values()}

    @property
    def stored_names(self) -> set[str]:
        return {file.path.rpartition("/")[2] for file in self.arrival.files if file.contents.answers}


class Timeline:
    def __init__(self, terms: Terms, due: datetime | None, newest_edition: int) -> None:
        self._terms = terms
        self._due = due
        self._newest_edition = newest_edition
        self._entries: list[_Entry] = []
        self._first_seen: dict[tuple[str, str], int] = {}  # by name and hash
        self.last_listed: datetime | None = None  # the platform's latest time for this student
        self.unlisted: list[Arrival] = []  # hand-ins that came with a list which says that nothing was sent

    def add(self, arrival: Arrival, edition: int) -> None:
        received = arrival.received
        for file in arrival.files:
            self._first_seen.setdefault((file.file.name, file.sha256), received.serial)
        set_aside = self._has_come_back(arrival)
        files = [file for file in arrival.files if set_aside or not file.set_aside]
        attempts = {attempt.work(self._terms): attempt for attempt in self._attempts_in(files, edition)}
        entry = _Entry(arrival=arrival, attempts=attempts, set_aside=set_aside)
        if isinstance(received.hand_in.timing, SentAt):
            entry.told[received.download] = _Told(time=received.hand_in.timing.time, serial=received.serial)
        self._entries.append(entry)

    def vouch(self) -> None:
        for entry in self._entries:
            entry.vouched = True

    def tell(self, event: TimeTold) -> None:
        """A time goes to the newest of the hand-ins that it came with."""
        given = [entry for entry in self._entries if entry.arrival.received.serial in event.about]
        last_delivery = max((entry.arrival.received.delivery for entry in given), default=0)
        newest = [entry for entry in given if entry.arrival.received.delivery == last_delivery]
        if event.time is None:
            self.unlisted += [entry.arrival for entry in newest if event.download and not entry.told]
            return

        time = self._terms.zones.instant(event.time, by_platform=event.by_platform)
        told = _Told(time=time, serial=event.serial, draft=event.draft)
        if event.by_platform:
            self.last_listed = max(time, self.last_listed or time)
        for entry in newest:
            if event.by_platform:
                self._list(entry, told, event.download)
            else:
                entry.overruled |= entry.times
                entry.told = {_OWN_LIST: told}
            self._date_copies_before(entry, told)
        self.unlisted = [arrival for arrival in self.unlisted if arrival.received.serial not in event.about]

    def lacks_listed_work(self) -> bool:
        """Whether the platform tells of a sending that no hand-in has been found to be."""
        held = [time for entry in self._entries for time in entry.times | entry.overruled]
        return self.last_listed is not None and all(time < self.last_listed for time in held)

    def sendings(self) -> list[Sending]:
        """In the order in which the log came to know of them."""
        found: dict[Hashable, Sending] = {}
        for place, entry in enumerate(self._entries):
            for work in entry.attempts:
                for sending in self._sendings_of(entry, work, place):
                    key = (work, sending.time or entry, sending.draft, sending.set_aside)
                    found.setdefault(key, sending)
        return sorted(found.values(), key=lambda sending: sending.serial)

    def _attempts_in(self, files: list[OwnFile], edition: int) -> Iterator[Attempt]:
        """One, unless the hand-in holds different answer files."""
        answer_files = [file for file in files if file.contents.kind == "answers"]
        filled = [file for file in answer_files if file.contents.answers or file.contents.strays]
        others = [file for file in files if file.contents.kind not in ("answers", "program")]

        groups = [[file] for file in self._newest(filled) or answer_files[:1]]
        if files and not groups:
            groups = [[]]
        for group in groups:
            rest = [*self._programs_beside(group, files), *others]
            yield attempt_of(group, rest, self._terms, edition=edition, newest_edition=self._newest_edition)

    def _programs_beside(self, answer_files: list[OwnFile], files: list[OwnFile]) -> list[OwnFile]:
        """A notebook with answers and code keeps to its own code, since another such is another attempt."""
        if programs_among(answer_files):
            files = [file for file in files if file in answer_files or not file.contents.holds_both]
        by_name = versions_by_name(programs_among(files))
        return [file for versions in by_name.values() for file in self._newest(versions)]

    def _newest(self, files: list[OwnFile]) -> list[OwnFile]:
        """An old file that still lies beside a new one has not been sent again."""
        seen = [self._first_seen[file.file.name, file.sha256] for file in files]
        return [file for file, serial in zip(files, seen, strict=True) if serial == max(seen)]

    def _has_come_back(self, arrival: Arrival) -> bool:
        """Whether all of a hand-in was set aside, and yet is sent again after other work."""
        if not all(file.set_aside for file in arrival.files):
            return False
        hashes = {file.sha256 for file in arrival.files}
        had_them = [hashes <= {file.sha256 for file in entry.arrival.files} for entry in self._entries]
        last_delivery = self._entries[-1].arrival.received.delivery if self._entries else 0
        return any(had_them) and not had_them[-1] and last_delivery != arrival.received.delivery

    def _list(self, entry: _Entry, told: _Told, download: str) -> None:
        """Take the platform's time for a hand-in, unless it must be that of newer work which the download lacks."""
        received = entry.arrival.received
        if told.time in entry.overruled:
            return
        if download and told.time not in entry.times:
            # A time that other work has too came from a stale list.
            entry.told = {source: old for source, old in entry.told.items() if not self._is_shared(old.time, entry)}
        is_another_download = bool(download) and download != received.download and download not in entry.told
        if not entry.told:
            fits = is_another_download or told.time <= received.at + self._terms.zones.slack
        elif is_another_download or told.time in entry.times:
            fits = True
        elif download in entry.told:
            # Either the old list was stale, or this download is. Where a grade hangs on it, rule 2 asks.
            old = entry.told[download]
            fits = old.draft or days_late(old.time, self._due) != days_late(told.time, self._due)
        else:
            fits = False
        if fits:
            entry.told[download or received.download] = told

    def _is_shared(self, time: datetime, entry: _Entry) -> bool:
        return any(time in other.times for other in self._entries if other.attempts.keys() != entry.attempts.keys())

    def _date_copies_before(self, entry: _Entry, told: _Told) -> None:
        """The same work, taken in just before without its list of times, has that time too."""
        for earlier in reversed(self._entries[: self._entries.index(entry)]):
            is_a_copy = earlier.attempts.keys() == entry.attempts.keys()
            if not is_a_copy or earlier.told or not isinstance(earlier.arrival.received.hand_in.timing, Unknown):
                return
            if told.time in entry.times and told.time <= earlier.arrival.received.at + self._terms.zones.slack:
                earlier.told[earlier.arrival.received.download] = told

    def _sendings_of(self, entry: _Entry, work: Hashable, place: int) -> Iterator[Sending]:
        received, slack = entry.arrival.received, self._terms.zones.slack

        def sending(time: datetime | None, latest: datetime, days: int | None, serial: int, draft: bool) -> Sending:
            return Sending(
                attempt=entry.attempts[work],
                work=work,
                serial=serial,
                delivery=received.delivery,
                time=time,
                latest=latest,
                days_late=days,
                flagged_late=time is None and isinstance(received.hand_in.timing, Late),
                draft=draft,
                set_aside=entry.set_aside,
                repeats=time is None and self._repeats(place, work),
                guessed_account=entry.arrival.guessed_account,
            )

        first = min(entry.times, default=None)
        if first is None or first > received.at + slack:  # it had come before any time that is told
            yield sending(None, received.at, self._days_late_without_a_time(entry), received.serial, False)
        for told in entry.told.values():
            latest, serial = told.time + _REST_OF_THE_MINUTE + slack, told.serial
            if told.time <= received.at + slack and told.time == first:
                latest, serial = min(latest, received.at), received.serial
            yield sending(told.time, latest, days_late(told.time, self._due), serial, told.draft)

    def _days_late_without_a_time(self, entry: _Entry) -> int | None:
        received = entry.arrival.received
        if days_late(received.at, self._due) == 0 or isinstance(received.hand_in.timing, OnTime):
            return 0
        # The instructor's word for the whole class does not undo what the platform says of one student.
        return 0 if entry.vouched and isinstance(received.hand_in.timing, Unknown) else None

    def _repeats(self, place: int, work: Hashable) -> bool:
        this, previous = self._entries[place], self._entries[place - 1]
        # A platform that numbers its uploads shows by the name that this is a new one.
        if place and work in previous.attempts and this.stored_names <= previous.stored_names:
            return True
        delivery = this.arrival.received.delivery
        together = [entry for entry in self._entries if entry.arrival.received.delivery == delivery]
        return any(other != work for entry in together for other in entry.attempts)
