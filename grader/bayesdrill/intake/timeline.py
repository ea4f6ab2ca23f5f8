"""When each of a student's attempts was sent, as far as their hand-ins and the lists of times tell."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import takewhile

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
    received: datetime
    latest: datetime  # it cannot have been sent after this
    days_late: int | None  # None while nothing tells
    flagged_late: bool = False
    disputed: bool = False  # it has no time, since a list gave it that of other work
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
    by_platform: bool = True
    draft: bool = False


@dataclass(eq=False, kw_only=True)
class _Entry:
    """A hand-in, and what has been told of its time."""

    arrival: Arrival
    attempts: dict[Hashable, Attempt]  # by their work
    set_aside: bool = False
    told: dict[str, _Told] = field(default_factory=dict)  # by the download that each time came with
    overruled: set[datetime] = field(default_factory=set)  # times that the instructor has corrected
    in_doubt: list[_Told] = field(default_factory=list)  # later times that its own download came with too
    vouched: bool = False
    downloaded_by: datetime | None = None  # kept once a list shows work from after its download

    @property
    def latest(self) -> datetime:
        """It cannot have been sent after this."""
        received = self.arrival.received.at
        return min(received, self.downloaded_by or received)

    @property
    def times(self) -> set[datetime]:
        return {told.time for told in self.told.values()}

    @property
    def stored_names(self) -> set[str]:
        return {file.path.rpartition("/")[2] for file in self.arrival.files if file.contents.answers}

    def is_a_copy_of(self, other: "_Entry") -> bool:
        """A platform that tells what is late also numbers its uploads, so another name shows another sending."""
        may_be_renamed = isinstance(other.arrival.received.hand_in.timing, Unknown)
        has_its_name = may_be_renamed or self.stored_names == other.stored_names
        return has_its_name and self.attempts.keys() == other.attempts.keys()


class Timeline:
    def __init__(self, terms: Terms, due: datetime | None, newest_edition: int) -> None:
        self._terms = terms
        self._due = due
        self._newest_edition = newest_edition
        self._entries: list[_Entry] = []
        self._first_seen: dict[tuple[str, str], int] = {}  # by name and hash
        self._listed: set[datetime] = set()  # the platform's times for this student
        self.retimed = 0  # the serial of the last list that made work later than an earlier list had it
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

    def waive(self) -> None:
        self._listed.clear()
        self.unlisted.clear()

    def tell(self, event: TimeTold) -> None:
        """A time goes to the newest of the hand-ins that it came with."""
        given = [entry for entry in self._entries if entry.arrival.received.serial in event.about]
        last_delivery = max((entry.arrival.received.delivery for entry in given), default=0)
        newest = [entry for entry in given if entry.arrival.received.delivery == last_delivery]
        if event.time is None:
            self.unlisted += [entry.arrival for entry in newest if event.download and not entry.told]
            return

        time = self._terms.zones.instant(event.time, by_platform=event.by_platform)
        told = _Told(time=time, serial=event.serial, by_platform=event.by_platform, draft=event.draft)
        if event.by_platform:
            self._listed.add(time)
        for entry in newest:
            downloaded = event.downloaded if event.download else entry.arrival.received.downloaded
            if event.by_platform and downloaded and time > self._terms.zones.latest(downloaded):
                entry.downloaded_by = self._terms.zones.latest(downloaded)
                continue  # it is the time of work that this download cannot have
            if event.by_platform:
                self._list(entry, told, event.download)
            else:
                entry.overruled |= entry.times
                entry.told = {_OWN_LIST: told}
            for copy in self._copies_before(entry):
                self._drop_stale_times(copy, told)
        self.unlisted = [arrival for arrival in self.unlisted if arrival.received.serial not in event.about]

    def missing_time(self) -> datetime | None:
        """When the platform says that work was sent which no hand-in is, and which could count."""
        held = {time for entry in self._entries for time in entry.times | entry.overruled}
        on_time = [] if self._terms.best_counts else [time for time in held if not days_late(time, self._due)]
        missing = [time for time in self._listed - held if not any(time < later for later in on_time)]
        return max(missing, default=None)

    def sendings(self) -> list[Sending]:
        """In the order in which the log came to know of them."""
        found: dict[Hashable, Sending] = {}
        for place, entry in enumerate(self._entries):
            for work in entry.attempts:
                for sending in self._sendings_of(entry, work, place):
                    key = (work, sending.time or entry, sending.draft, sending.set_aside)
                    found.setdefault(key, sending)
        submitted = {it.work for it in found.values() if it.time and not it.draft}
        drafts = {it.work for it in found.values() if it.draft} - submitted
        # A download holds drafts too, so one that comes again with no list is not known to have been submitted.
        sendings = [replace(it, draft=True) if it.work in drafts else it for it in found.values()]
        return sorted(sendings, key=lambda sending: sending.serial)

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
        if download:
            self._drop_stale_times(entry, told)
        old = entry.told.get(download)
        if old and told.time > old.time and not old.draft:
            # Either the old list was stale, or this download is. Only the instructor knows which.
            fits = days_late(old.time, self._due) != days_late(told.time, self._due)
            if fits:
                self.retimed = told.serial
        elif old or told.time in entry.times or download not in ("", received.download):
            fits = True
        else:
            fits = not entry.told and told.time <= received.at + self._terms.zones.slack
        if fits:
            if old and old.time < told.time:
                self._listed.discard(old.time)
            elif old and old.time > told.time:
                entry.in_doubt.append(old)
            entry.told[download or received.download] = told

    def _drop_stale_times(self, entry: _Entry, newer: _Told) -> None:
        """Those that other work had first, now that a newer list has come."""
        for download, told in list(entry.told.items()):
            if told.time < newer.time and any(rival.serial < told.serial for rival in self._rivals(told, entry)):
                del entry.told[download]

    def _rivals(self, told: _Told, entry: _Entry) -> Iterator[_Told]:
        """The same time, as it was told of different work. Then a list or a download was stale."""
        for other in self._entries:
            came_apart = other.arrival.received.delivery != entry.arrival.received.delivery
            if came_apart and other.attempts and other.attempts.keys() != entry.attempts.keys():
                for rival in (*other.told.values(), *other.in_doubt):
                    is_outranked = rival.by_platform and not told.by_platform  # the instructor settles it
                    if rival.time == told.time and not is_outranked:
                        yield rival

    def _copies_before(self, entry: _Entry) -> Iterator[_Entry]:
        """The same work, as it was taken in just before."""
        return takewhile(entry.is_a_copy_of, reversed(self._entries[: self._entries.index(entry)]))

    def _time_of_a_copy(self, place: int) -> list[_Told]:
        """For work that came with no list of times and then again with one, unless other work was sent between."""
        entry = self._entries[place]
        latest = entry.arrival.received.at + self._terms.zones.slack
        others = [time for it in self._entries if it.attempts.keys() != entry.attempts.keys() for time in it.times]
        for copy in takewhile(lambda later: later.is_a_copy_of(entry), self._entries[place + 1 :]):
            for told in copy.told.values():
                if told.time <= latest and not any(told.time <= time <= latest for time in others):
                    return [told]
        return []

    def _sendings_of(self, entry: _Entry, work: Hashable, place: int) -> Iterator[Sending]:
        received, slack = entry.arrival.received, self._terms.zones.slack
        all_told = list(entry.told.values()) or self._time_of_a_copy(place)
        trusted = [told for told in all_told if not any(self._rivals(told, entry))]
        undated = Sending(
            attempt=entry.attempts[work],
            work=work,
            serial=received.serial,
            delivery=received.delivery,
            received=received.at,
            time=None,
            latest=entry.latest,
            days_late=self._days_late_without_a_time(entry),
            set_aside=entry.set_aside,
            guessed_account=entry.arrival.guessed_account,
        )
        first = min((told.time for told in trusted), default=None)
        is_disputed = len(trusted) < len(all_told)
        if first is None or first > received.at + slack or is_disputed:
            is_late = isinstance(received.hand_in.timing, Late) and undated.days_late is None
            yield replace(undated, flagged_late=is_late, disputed=is_disputed, repeats=self._repeats(place, work))
        for told in trusted:
            latest, serial = told.time + _REST_OF_THE_MINUTE + slack, told.serial
            if told.time <= received.at + slack and told.time == first:  # it is what came then
                latest, serial = min(latest, received.at), received.serial
            days = days_late(told.time, self._due)
            yield replace(undated, time=told.time, latest=latest, days_late=days, serial=serial, draft=told.draft)

    def _days_late_without_a_time(self, entry: _Entry) -> int | None:
        received = entry.arrival.received
        if days_late(entry.latest, self._due) == 0 or isinstance(received.hand_in.timing, OnTime):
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
