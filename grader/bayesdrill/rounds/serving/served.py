"""A run as the server's threads share it: read without its lock, and written only in its mailbox."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from bayesdrill.course.assignment import Assignment
from bayesdrill.course.results import Grade
from bayesdrill.course.sheet import keyed_hash
from bayesdrill.course.storage import store
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.mailbox import Mailbox, Revoked, Serving
from bayesdrill.course.storage.opening import open_run
from bayesdrill.course.storage.outlooks import Outlook
from bayesdrill.course.storage.run import Run, database_of
from bayesdrill.exports import site
from bayesdrill.exports.outgoing import Export
from bayesdrill.rounds.loaded_exercises import LoadedExercises
from bayesdrill.rounds.releasing import save
from bayesdrill.rounds.serving.clerk import bears_on_classmates, state_of

_KEY_BYTES = 16
_THE_DESK = ""  # among the students whose links were revoked


class Chores(NamedTuple):
    """What there is for the clerk to do."""

    post: int  # how much the mailbox has ever received
    newcomers: int  # from an LMS, who have no sheet yet
    outdated: str  # the run's state, if what the last round found no longer holds for the class
    events: int  # that were logged since then


class ServedRun:
    """A thread that needs both takes the run first, and then the mailbox."""

    def __init__(self, folder: Path, *, may_be_an_exam: bool = False) -> None:
        self.folder = folder
        self._may_be_an_exam = may_be_an_exam
        with open_run(folder) as run:
            self.private = run.private
            self._mailbox = Mailbox.made_in(run.private)
            self._connection = store.connect(database_of(folder))
            store.let_readers_pass(self._connection)
        self._run = Run(folder, self._connection)
        self._run_lock, self._mailbox_lock = RLock(), RLock()
        self._version = self._enrolled = self._links_written = -1
        self._owners: dict[str, str] = {}  # by the token of their link
        self._revocations = 0
        self._has_news_for_all = True
        self._exercises = LoadedExercises(folder)
        self._needs_a_restart = False

    @contextmanager
    def run(self) -> Iterator[Run]:
        """The run as its last command has left it. Hold it only to fetch records."""
        with self._run_lock:
            if self._connection.in_transaction:
                yield self._run
                return
            self._connection.execute("BEGIN")
            try:
                version = store.version_of(self._connection)
                if version != self._version:
                    self._version = version
                    self._refresh()
                yield self._run
            finally:
                self._connection.rollback()

    @contextmanager
    def mailbox(self) -> Iterator[Mailbox]:
        with self._mailbox_lock:
            yield self._mailbox

    @property
    def assignment(self) -> Assignment:
        with self.run() as run:
            return run.assignment

    @property
    def is_printed(self) -> bool:
        with self.run() as run:
            return run.is_printed

    @property
    def is_closed(self) -> bool:
        """Whether it shows no sheet, and has no date from which it will."""
        return self.is_printed or (self._may_be_an_exam and self.assignment.opens is None)

    @property
    def needs_a_restart(self) -> bool:
        """Whether its keys may differ from those that the clerk marks by."""
        with self.run():
            return self._needs_a_restart

    def secret(self, purpose: str) -> str:
        """A word that only whoever holds the run can know."""
        return keyed_hash(self._run.header.link_secret, "server", purpose)[:_KEY_BYTES].hex()

    def desk_secret(self, purpose: str) -> str:
        """One that leads to the desk, and so lasts until the desk's address is revoked."""
        return self.secret(f"{purpose} {self.times_revoked(_THE_DESK)}")

    def times_revoked(self, student: str) -> int:
        with self.mailbox() as mailbox:
            revoked = mailbox.revoked.get(student)
        return revoked.times if revoked else 0

    def token_of(self, student: str) -> str:
        return site.folder_of(self._run.header, student, self.times_revoked(student))

    def owner_of(self, token: str) -> str | None:
        """Whose link this is, if it is in force."""
        with self.mailbox() as mailbox:
            revocations = sum(revoked.times for revoked in mailbox.revoked.values())
        with self.run() as run:
            if revocations != self._revocations:
                self._revocations = revocations
                self._list_links(run)
            return self._owners.get(token)

    def revoke(self, student: str) -> None:
        with self.mailbox() as mailbox, mailbox.writing():
            mailbox.revoked[student] = Revoked(times=self.times_revoked(student) + 1, at=datetime.now(UTC))

    def revoke_the_desk(self) -> list[str]:
        """Gives the titles of the LMSs' courses that are let go, since a stranger with the code may have added one."""
        with self.mailbox() as mailbox, mailbox.writing():
            courses = dict(mailbox.courses.items())
            mailbox.courses.remove(courses)
        self.revoke(_THE_DESK)
        return list(courses.values())

    @property
    def serving(self) -> Serving:
        with self.mailbox() as mailbox:
            return mailbox.serving.get("run") or Serving()

    def note_serving(self, url: str, registration: str = "", runs: Iterable["ServedRun"] = ()) -> None:
        """`runs` are all that the server has."""
        companions = self.serving.companions | {str(it.folder.resolve()) for it in runs if it is not self}
        with self.mailbox() as mailbox, mailbox.writing():
            mailbox.serving["run"] = Serving(url=url, registration=registration, companions=companions)

    def link_of(self, student: str) -> str:
        return f"{self.serving.url}{self.token_of(student)}/"

    def write_links(self) -> Path:
        with self.run() as run:
            students = list(run.students.values())
        self._links_written = len(students)
        links = site.links_csv(self._run.header, students, self.serving.url, self._revocations_by_student())
        return save(self._run, Export(name="links.csv", content=links))

    def update_links(self) -> None:
        """With any students who were added since they were written."""
        with self.run() as run:
            has_newcomers = len(run.students) != self._links_written
        if has_newcomers:
            self.write_links()

    def outlook(self, student: str) -> Outlook | None:
        """None unless the clerk has seen all that bears on it."""
        with self.mailbox() as mailbox:
            receipts = len(mailbox.receipts.get(student) or ())
        with self.run() as run:
            last, outlook = run.rounds.get("run"), run.outlooks.get(student)
            if not last or not outlook or last.state != state_of(run) or self._has_news_for_all:
                return None
            if self._needs_a_restart:
                return None
            is_their_grade = outlook.grade == fingerprint(run.results.read_as(Grade)[student])
        return outlook if is_their_grade and outlook.receipts >= receipts else None

    def chores(self) -> Chores:
        with self.mailbox() as mailbox:
            post, members = len(mailbox.post), len(mailbox.members)
        with self.run() as run:
            last, state = run.rounds.get("run"), state_of(run)
            has_ended = bool(last and last.until and last.until < datetime.now(UTC))
            is_current = last and last.state == state and not has_ended and not self._has_news_for_all
            return Chores(
                post=post,
                newcomers=max(0, members - len(run.accounts)),
                outdated="" if is_current else state,
                events=len(run.log.records) - (last.serial if last else 0),
            )

    def close(self) -> None:
        self._connection.close()
        self._mailbox.close()

    def _refresh(self) -> None:
        fresh = Run(self.folder, self._connection)
        if fresh.header != self._run.header:
            self._run = fresh
        if len(fresh.students) != self._enrolled:
            self._list_links(fresh)
        self._needs_a_restart = self._exercises.are_outdated_in(fresh)
        last = fresh.rounds.get("run")
        self._has_news_for_all = not last or any(map(bears_on_classmates, fresh.log.after(last.serial)))

    def _list_links(self, run: Run) -> None:
        revoked = self._revocations_by_student()
        self._owners = {site.folder_of(run.header, it, revoked.get(it, 0)): it for it in run.students}
        self._enrolled = len(self._owners)

    def _revocations_by_student(self) -> dict[str, int]:
        with self.mailbox() as mailbox:
            return mailbox.times_revoked()
