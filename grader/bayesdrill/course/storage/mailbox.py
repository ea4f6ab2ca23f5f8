"""A run's mailbox: all that the class server writes.

It is a file of its own because a command may hold the run's for minutes, and a hand-in must not wait. Only the server
writes it. Nothing in it counts until `collection.py` has brought it into the run's log.
"""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from bayesdrill.course.storage import store
from bayesdrill.course.storage.store import Records
from bayesdrill.intake.events import KeysReleased
from bayesdrill.platforms.lti import Member, Placement, Score
from bayesdrill.platforms.server import Posted


class Draft(Struct, frozen=True, kw_only=True):
    """What stands in a student's boxes."""

    student: str
    edition: int
    answers: dict[str, str] = {}  # those that are not blank, by label
    at: datetime | None = None  # of the last change


class PartVerdict(Struct, frozen=True, kw_only=True):
    label: str
    typed: str
    verdict: str  # empty where it is not told
    message: str = ""
    mistakes: tuple[str, ...] = ()  # their titles


class Tried(Struct, frozen=True, kw_only=True):
    """A student's tries at one exercise, and what the last one showed."""

    used: int = 0
    parts: tuple[PartVerdict, ...] = ()


class Revoked(Struct, frozen=True, kw_only=True):
    times: int
    at: datetime


class Serving(Struct, frozen=True, kw_only=True):
    """How a run was last served."""

    url: str = ""
    registration: str = ""  # the address at which an LMS registers, where the server is an LTI tool
    companions: frozenset[str] = frozenset()  # the folders of all the runs that were ever served with it


class Mailbox:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.post: Records[Posted | KeysReleased] = Records(connection, "post", Posted | KeysReleased)  # by code
        self.uploads: Records[bytes] = Records(connection, "uploads", bytes)  # by hash
        self.receipts: Records[list[str]] = Records(connection, "receipts", list[str])  # each student's codes
        self.drafts: Records[Draft] = Records(connection, "drafts", Draft)  # by `sheet_name`
        self.tries: Records[dict[int, Tried]] = Records(connection, "tries", dict[int, Tried])  # by `sheet_name`
        self.revoked: Records[Revoked] = Records(connection, "revoked", Revoked)  # by student, and "" for the desk
        self.serving: Records[Serving] = Records(connection, "address", Serving)  # under "run"

        # Of the LMSs from which the run is launched.
        self.courses: Records[str] = Records(connection, "courses", str)  # the title of each that may, by its key
        self.placements: Records[Placement] = Records(connection, "placements", Placement)
        self.members: Records[Member] = Records(connection, "members", Member)  # by account
        self.scores: Records[Score] = Records(connection, "scores", Score)  # the last sent to each gradebook cell

    @classmethod
    def made_in(cls, private: Path) -> "Mailbox":
        """A run's mailbox, which is made if there is none. Threads may share it, one at a time."""
        path = mailbox_in(private)
        path.touch(mode=0o600)
        connection = store.connect(path)
        store.let_readers_pass(connection)
        mailbox = cls(connection)
        with mailbox.writing():
            if not store.format_of(connection, path):
                for table in vars(mailbox).values():
                    if isinstance(table, Records):
                        table.create()
                store.set_format(connection)
        return mailbox

    @contextmanager
    def writing(self, *, through_a_power_cut: bool = True) -> Iterator[None]:
        """One transaction. Even the quicker sort outlasts the death of the process."""
        self._connection.execute(f"PRAGMA synchronous = {'FULL' if through_a_power_cut else 'NORMAL'}")
        with store.transaction(self._connection):
            yield

    def times_revoked(self) -> dict[str, int]:
        return {student: revoked.times for student, revoked in self.revoked.items()}

    def hand_ins_of(self, student: str) -> list[Posted]:
        posted = (self.post[code] for code in self.receipts.get(student) or ())
        return [each for each in posted if isinstance(each, Posted)]

    def close(self) -> None:
        self._connection.close()


def mailbox_in(private: Path) -> Path:
    return private / "mailbox.sqlite"


def flush_mailbox(private: Path) -> None:
    """Make all that was written outlast a power cut. Unlike SQLite's own flush, it keeps no other writer waiting."""
    with Path(f"{mailbox_in(private)}-wal").open("r+b") as log:
        os.fsync(log.fileno())


def new_code() -> str:
    return secrets.token_hex(8)


@contextmanager
def reading_mailbox(private: Path) -> Iterator[Mailbox | None]:
    """The mailbox as it is at one moment, or None for a run that was never served."""
    path = mailbox_in(private)
    if not path.exists():
        yield None
        return
    connection = store.connect(path)
    try:
        connection.execute("BEGIN")
        yield Mailbox(connection) if store.format_of(connection, path) else None
    finally:
        connection.close()
