"""A run's SQLite file. Every change is one transaction, so a kill or a full disk leaves it whole."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from bayesdrill.basics.errors import UserError

T = TypeVar("T")

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"bdrl")
_PATIENCE_SECONDS = 600


def _encode(value: object) -> str:
    if isinstance(value, Fraction):
        return str(value)
    raise NotImplementedError


_fraction = cache(Fraction)
ENCODER = msgspec.msgpack.Encoder(enc_hook=_encode)


class Shelf(Generic[T]):
    """A table of records of one type, by key, in the order in which they first came."""

    def __init__(self, connection: sqlite3.Connection, table: str, record: Any) -> None:
        self._connection = connection
        self._table = table
        self._decoder: msgspec.msgpack.Decoder[T] = msgspec.msgpack.Decoder(
            record, dec_hook=lambda _, text: _fraction(text)
        )

    def create(self) -> None:
        self._connection.execute(
            f"CREATE TABLE {self._table} (place INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, record BLOB NOT NULL)"
        )

    def get(self, key: str) -> T | None:
        row = self._connection.execute(f"SELECT record FROM {self._table} WHERE key = ?", (key,)).fetchone()
        return None if row is None else self._decoder.decode(row[0])

    def __getitem__(self, key: str) -> T:
        if (record := self.get(key)) is None:
            raise KeyError(key)
        return record

    def __setitem__(self, key: str, record: T) -> None:
        self.update([(key, record)])

    def __len__(self) -> int:
        return int(self._connection.execute(f"SELECT count(*) FROM {self._table}").fetchone()[0])

    def keys(self) -> list[str]:
        return [key for (key,) in self._connection.execute(f"SELECT key FROM {self._table} ORDER BY place")]

    def items(self) -> Iterator[tuple[str, T]]:
        for key, record in self._connection.execute(f"SELECT key, record FROM {self._table} ORDER BY place"):
            yield key, self._decoder.decode(record)

    def values(self) -> Iterator[T]:
        return (record for _, record in self.items())

    def update(self, records: Iterable[tuple[str, T]] | Mapping[str, T]) -> None:
        self._write(records, "DO UPDATE SET record = excluded.record")

    def add(self, records: Iterable[tuple[str, T]] | Mapping[str, T]) -> None:
        """Store the records whose keys are new, and leave the others as they are."""
        self._write(records, "DO NOTHING")

    def clear(self) -> None:
        self._connection.execute(f"DELETE FROM {self._table}")

    def _write(self, records: Iterable[tuple[str, T]] | Mapping[str, T], on_conflict: str) -> None:
        insert = f"INSERT INTO {self._table} (key, record) VALUES (?, ?) ON CONFLICT (key) {on_conflict}"
        with transaction(self._connection):
            for key, record in records.items() if isinstance(records, Mapping) else records:
                self._connection.execute(insert, (key, ENCODER.encode(record)))


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. Within another transaction, it is part of that one."""
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, isolation_level=None, timeout=_PATIENCE_SECONDS)


def holds_a_run(connection: sqlite3.Connection, path: Path) -> bool:
    """False for an empty file, such as one whose first `generate` was interrupted."""
    application, version = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if application not in (0, _APPLICATION_ID):
        raise UserError("this database is not a bayesdrill run", path)
    if version > FORMAT_VERSION:
        raise UserError(f"this run has format {version}, from a newer bayesdrill: upgrade to open it", path)
    return bool(version)


def stamp(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
