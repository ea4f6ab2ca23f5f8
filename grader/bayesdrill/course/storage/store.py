"""A run's SQLite file. Every change is one transaction, so a kill or a full disk leaves it whole."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar
from zlib import crc32

import msgspec

from bayesdrill.basics.errors import UserError

T = TypeVar("T")

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"bdrl")
_PATIENCE_SECONDS = 600


class DamagedRecordError(sqlite3.DatabaseError):
    """A record is no longer what was stored."""


def _as_text(value: object) -> str:
    if isinstance(value, Fraction):
        return str(value)
    raise NotImplementedError


_fraction = cache(Fraction)
encode = msgspec.msgpack.Encoder(enc_hook=_as_text).encode
encode_sorted = msgspec.msgpack.Encoder(enc_hook=_as_text, order="deterministic").encode  # equal values hash alike


@cache
def decoder(record: Any) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(record, dec_hook=lambda _, text: _fraction(text))


class Records(Generic[T]):
    """A table of records of one type, by key, in the order in which they first came.

    Each has a checksum. A damaged one raises `DamagedRecordError`, unless the table `is_a_cache`: there it is absent.
    """

    def __init__(self, connection: sqlite3.Connection, table: str, record: Any, *, is_a_cache: bool = False) -> None:
        self._connection = connection
        self._table = table
        self._record = record
        self._is_a_cache = is_a_cache

    def read_as(self, record: Any) -> "Records[Any]":
        """The same table through a type with fewer fields, which is quicker to read."""
        return Records(self._connection, self._table, record, is_a_cache=self._is_a_cache)

    def create(self) -> None:
        columns = "place INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, record BLOB NOT NULL, checksum INTEGER NOT NULL"
        self._connection.execute(f"CREATE TABLE {self._table} ({columns})")

    def get(self, key: str) -> T | None:
        for _, encoded in self._select("WHERE key = ?", key):
            return self._decode(encoded)
        return None

    def __getitem__(self, key: str) -> T:
        record = self.get(key)
        if record is None:
            raise DamagedRecordError(f"{key} is missing from the table {self._table}")
        return record

    def __setitem__(self, key: str, record: T) -> None:
        self.update([(key, record)])

    def __contains__(self, key: str) -> bool:
        return self._connection.execute(f"SELECT 1 FROM {self._table} WHERE key = ?", (key,)).fetchone() is not None

    def __iter__(self) -> Iterator[str]:
        return iter([key for (key,) in self._connection.execute(f"SELECT key FROM {self._table} ORDER BY place")])

    def __len__(self) -> int:
        return int(self._connection.execute(f"SELECT count(*) FROM {self._table}").fetchone()[0])

    def items(self) -> Iterator[tuple[str, T]]:
        return ((key, self._decode(encoded)) for key, encoded in self.encoded_items())

    def values(self) -> Iterator[T]:
        return (record for _, record in self.items())

    def encoded_items(self) -> Iterator[tuple[str, bytes]]:
        return self._select("ORDER BY place")

    def update(self, records: Iterable[tuple[str, T]] | Mapping[str, T]) -> None:
        pairs = records.items() if isinstance(records, Mapping) else records
        self.update_encoded((key, encode(record)) for key, record in pairs)

    def update_encoded(self, records: Iterable[tuple[str, bytes]]) -> None:
        upsert = (
            f"INSERT INTO {self._table} (key, record, checksum) VALUES (?, ?, ?) "
            "ON CONFLICT (key) DO UPDATE SET record = excluded.record, checksum = excluded.checksum"
        )
        with transaction(self._connection):
            for key, encoded in records:
                self._connection.execute(upsert, (key, encoded, _checksum(key, encoded)))

    def remove(self, keys: Iterable[str]) -> None:
        with transaction(self._connection):
            self._connection.executemany(f"DELETE FROM {self._table} WHERE key = ?", [(key,) for key in keys])

    def clear(self) -> None:
        self._connection.execute(f"DELETE FROM {self._table}")

    def _decode(self, encoded: bytes) -> T:
        record: T = decoder(self._record).decode(encoded)
        return record

    def _select(self, clause: str, *values: str) -> Iterator[tuple[str, bytes]]:
        rows = self._connection.execute(f"SELECT key, record, checksum FROM {self._table} {clause}", values)
        for key, encoded, checksum in rows:
            if isinstance(key, str) and isinstance(encoded, bytes) and checksum == _checksum(key, encoded):
                yield key, encoded
            elif not self._is_a_cache:
                raise DamagedRecordError(f"a record in the table {self._table} has changed on the disk")


def _checksum(key: str, encoded: bytes) -> int:
    return crc32(encoded, crc32(key.encode()))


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
    return sqlite3.connect(path, isolation_level=None, timeout=_PATIENCE_SECONDS, check_same_thread=False)


def let_readers_pass(connection: sqlite3.Connection) -> None:
    """From now on, nobody who reads this file waits for one who writes it."""
    (mode,) = connection.execute("PRAGMA journal_mode = WAL").fetchone()
    if mode != "wal":
        raise sqlite3.OperationalError("this disk cannot share a file between processes, so put the run on a local one")


def version_of(connection: sqlite3.Connection) -> int:
    """Changes whenever another connection has written."""
    return int(connection.execute("PRAGMA data_version").fetchone()[0])


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file, such as one whose first `generate` was interrupted."""
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application not in (0, _APPLICATION_ID):
        raise UserError("this database is not a bayesdrill run", path)
    if version > FORMAT_VERSION:
        raise UserError(f"this run has format {version}, from a newer bayesdrill: upgrade to open it", path)
    return int(version)


def set_format(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
