"""Opening a run: to one process at a time, in today's format, and with all that its server has received."""

import shutil
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.course.storage import store
from bayesdrill.course.storage.collection import collect_mail
from bayesdrill.course.storage.privacy import make_private
from bayesdrill.course.storage.run import Run, database_of

RESTORE = "Restore private/ from a backup, or from a sealed copy with `bayesdrill unseal`."


@contextmanager
def open_run(folder: Path, *, create: bool = False) -> Iterator[Run]:
    """The run in `folder`. With `create`, it may be one that does not exist yet."""
    database = database_of(folder)
    is_new = not database.parent.exists()
    if not create and not database.exists():
        raise _no_run(folder, "this is no run: give the folder that `bayesdrill generate -o` made")
    with faults_explained(database):
        make_private(database.parent)
        database.touch(mode=0o600)
        with _alone_in(database.parent), closing(store.connect(database)) as connection:
            if store.format_of(connection, database) == 1:
                from bayesdrill.course.storage.format_1 import migrate

                migrate(folder, connection)
            run = Run(folder, connection)
            if not create and not run.exists:
                raise _no_run(folder, "`bayesdrill generate` did not finish here: run it again")
            if run.exists:
                collect_mail(run, datetime.now(UTC))
            try:
                yield run
            except BaseException:
                if is_new and not run.exists:
                    _remove(folder)
                raise


class KeptRun:
    """A run that a server keeps open between requests. It holds the lock only during a visit."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._threads = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._file = 0
        self._run: Run | None = None
        self._version = 0

    @contextmanager
    def visit(self) -> Iterator[Run]:
        """Gives the very same `Run` as last time unless another has written to it, so what was read may be kept."""
        database = database_of(self.folder)
        with self._threads, faults_explained(database):
            connection = self._connected(database)
            with _alone_in(database.parent):
                version = store.version_of(connection)
                if self._run is None or version != self._version:
                    self._run, self._version = Run(self.folder, connection), version
                try:
                    collect_mail(self._run, datetime.now(UTC))
                    yield self._run
                except sqlite3.Error:
                    self._run = None
                    raise

    def close(self) -> None:
        with self._threads:
            self._disconnect()

    def _connected(self, database: Path) -> sqlite3.Connection:
        # A backup may have been put in the file's place.
        if self._connection is None or not database.exists() or database.stat().st_ino != self._file:
            self._disconnect()
            with open_run(self.folder):
                self._connection, self._file = store.connect(database), database.stat().st_ino
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = self._run = None


@contextmanager
def faults_explained(database: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise UserError(f"{error}. What was stored before is unchanged.", database) from error
    except sqlite3.Error as error:
        raise UserError(f"the run's file is damaged: {error}. No grade was changed. {RESTORE}", database) from error


def _no_run(folder: Path, message: str) -> UserError:
    if any((folder / "handouts").glob("*/answers.txt")):
        message = f"these handouts have lost the store that holds their keys. {RESTORE}"
    return UserError(message, folder)


def _remove(folder: Path) -> None:
    shutil.rmtree(database_of(folder).parent, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _alone_in(private: Path) -> Iterator[None]:
    """SQLite's own lock works on every system, and ends with the process however that ends."""
    with closing(store.connect(private / "lock")) as lock:
        lock.execute("PRAGMA busy_timeout = 0")
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            print("Waiting for another bayesdrill command to finish with this run...", file=sys.stderr)
            lock.execute("PRAGMA busy_timeout = 3600000").execute("BEGIN EXCLUSIVE")
        yield
