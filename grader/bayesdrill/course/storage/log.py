"""The run's log, and the bytes of the files that it names. Both only ever grow."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from typing import TypeVar

from msgspec.structs import replace

from bayesdrill.course.storage.store import DamagedRecordError, Records
from bayesdrill.intake.events import Event

E = TypeVar("E", bound=Event)


class Log:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.records: Records[Event] = Records(connection, "log", Event)

    @cached_property
    def events(self) -> list[Event]:
        events = list(self.records.values())
        if any(event.serial != serial for serial, event in enumerate(events, 1)):
            raise DamagedRecordError("an event is missing from the log")
        return events

    def after(self, serial: int) -> Iterator[Event]:
        """Read from the file, without all that came before."""
        while event := self.records.get(str(serial + 1)):
            serial += 1
            yield event

    def numbered(self, events: Iterable[E]) -> list[E]:
        """The events as they would stand at the end of the log."""
        return [replace(event, serial=serial) for serial, event in enumerate(events, len(self.events) + 1)]

    def append(self, events: Iterable[Event]) -> None:
        numbered: Sequence[Event] = self.numbered(events)
        self.records.update((str(event.serial), event) for event in numbered)
        self.events += numbered

    def forget_what_was_read(self) -> None:
        """After a transaction that was rolled back."""
        vars(self).pop("events", None)


class ReceivedBytes:
    """Each file once, under its hash."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        # A damaged file counts as absent: it stops nobody else, and giving it again mends it.
        self.records: Records[bytes] = Records(connection, "files", bytes, is_a_cache=True)

    def keep(self, content: bytes) -> str:
        digest = sha256(content).hexdigest()
        if self.records.get(digest) != content:
            self.records[digest] = content
        return digest

    def get(self, digest: str) -> bytes | None:
        content = self.records.get(digest)
        return content if content is not None and sha256(content).hexdigest() == digest else None
