"""A sitting at the desk: decisions that take effect at once, on a run that other commands may use meanwhile.

A decision is logged, and only the students whose histories it changes are marked again. The class's files follow
when the desk has been still for a moment.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang
from bayesdrill.basics.parallel import silently
from bayesdrill.basics.reviewer import reviewing_in
from bayesdrill.course.grades.changes import Changes, Move, final_move
from bayesdrill.course.grades.class_marking import ClassMarker
from bayesdrill.course.grades.classwork import Classwork, IssuedClass
from bayesdrill.course.grades.grading import Grading, grade_class, store_marks
from bayesdrill.course.grades.ledger import LedgerLine, ledger
from bayesdrill.course.grades.sandboxing import Sandboxing
from bayesdrill.course.issue.sources import Source
from bayesdrill.course.results import Grade, StudentResult
from bayesdrill.course.review.marking_queue import MarkingQueue
from bayesdrill.course.storage.fingerprints import code_fingerprint
from bayesdrill.course.storage.opening import KeptRun
from bayesdrill.course.storage.run import Run
from bayesdrill.course.storage.store import decoder
from bayesdrill.intake.attempts import Attempt
from bayesdrill.intake.choices import choose_attempts
from bayesdrill.intake.events import Event
from bayesdrill.rounds.loaded_exercises import START_AGAIN, LoadedExercises
from bayesdrill.rounds.options import refuse
from bayesdrill.rounds.results import write_results
from bayesdrill.rounds.reviewing import unowned_among


@dataclass(frozen=True, kw_only=True)
class Effect:
    """What a decision came to."""

    events: list[Event]
    students: list[str]  # who were marked again
    moves: list[Move]  # of grades that were final


class ClassAtHand:
    """A run, with all that the desk has read of it. Use it only within `Sitting.visit`."""

    def __init__(self, run: Run, sandboxing: Sandboxing) -> None:
        self.run = run
        issued = IssuedClass(run)
        self.files_are_stale = not _is_graded(run)
        if self.files_are_stale:
            if len(run.unaccepted_times):  # grading without them would leave work undated that has a time
                run.require_graded()
            source = Source(plan=run.plan)
            grade_class(issued, source, consent=refuse, sandboxing=sandboxing, progress=silently)
        self.classwork = Classwork(issued, run.assignment, list(run.log.events))
        self.students = issued.directory.students
        self.grades = run.grades()
        self.queue = MarkingQueue(run)
        self._marker = ClassMarker(issued, run.plan, sandboxing, silently)

    @property
    def is_behind_the_log(self) -> bool:
        return len(self.classwork.log) != len(self.run.log.events)

    def apply_decisions(self) -> Effect:
        """Mark again those on whom the log has news."""
        run, events = self.run, self.run.log.events[len(self.classwork.log) :]
        if not events:
            return Effect(events=[], students=[], moves=[])
        later = self.classwork.after(events)
        marked = self._marker.mark_news(self.classwork, later, self.grades)
        with run.transaction():
            store_marks(run, marked)
            if run.last_grading:
                run.last_grading = replace(run.last_grading, serial=len(later.log))

        moves = [final_move(self.grades[student], each.grade) for student, each in marked.items()]
        for student, each in marked.items():
            self.grades[student] = each.grade
            self.queue.update(decoder(StudentResult).decode(each.encoded))
        self.classwork, self.files_are_stale = later, True
        return Effect(events=events, students=list(marked), moves=[move for move in moves if move])

    def grade_if_chosen(self, student: str, attempt: Attempt) -> Grade:
        """What an attempt would earn. No decision and no result is stored."""
        standing = self.classwork.standing(student)
        choice = choose_attempts(student, standing, [attempt], reason="", at=datetime.now(UTC))
        supposed = self.classwork.after(self.run.log.numbered([choice]))
        return self._marker.mark(supposed, [student], {})[student].grade

    def unowned_files(self) -> list[LedgerLine]:
        return unowned_among(self.ledger(), self.classwork, self.grades)

    def ledger(self) -> list[LedgerLine]:
        return ledger(self.classwork, self.grades)

    def write_files(self) -> None:
        grading = Grading(classwork=self.classwork, grades=self.grades, accepted=Changes(), moves=[])
        write_results(self.run, grading, self.ledger(), silently)
        self.apply_decisions()  # the log now says whose keys went out
        self.files_are_stale = False


class Sitting:
    """One for each run. Any thread may use it, and it holds the run's lock only during a visit."""

    def __init__(
        self, folder: Path, sandboxing: Sandboxing | None = None, *, stillness: float = 4, lang: Lang | None = None
    ) -> None:
        """The class's files are written after so many seconds of `stillness`."""
        self.folder = folder
        self.trouble = ""  # why the files could not be written, the last time
        self._kept = KeptRun(folder)
        self._exercises = LoadedExercises(folder)
        self._sandboxing = sandboxing or Sandboxing()
        self._stillness = stillness
        self._lang = lang
        self._at_hand: ClassAtHand | None = None
        self._timer: threading.Timer | None = None

    @contextmanager
    def visit(self) -> Iterator[ClassAtHand]:
        """Log decisions on its run, and then call `apply_decisions`."""
        with reviewing_in(self._lang), self._kept.visit() as run:
            at_hand = self._read(run)
            try:
                yield at_hand
            finally:
                self._write_later(at_hand)

    def write_files(self) -> None:
        """Bring RUN/results up to the decisions."""
        with reviewing_in(self._lang), self._kept.visit() as run:
            at_hand = self._read(run)
            if at_hand.files_are_stale:
                at_hand.write_files()
            self.trouble = ""

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        try:
            if self._at_hand and self._at_hand.files_are_stale:
                self.write_files()
        finally:
            self._kept.close()

    def _read(self, run: Run) -> ClassAtHand:
        earlier = self._at_hand
        if earlier and earlier.run is run and not earlier.is_behind_the_log:
            return earlier
        if self._exercises.are_outdated_in(run):
            self._at_hand = None  # the command that took up the edit has written the class's files
            raise UserError(START_AGAIN(run.review_language))
        self._at_hand = ClassAtHand(run, self._sandboxing)
        self._at_hand.files_are_stale |= bool(earlier and earlier.files_are_stale)
        return self._at_hand

    def _write_later(self, at_hand: ClassAtHand) -> None:
        if self._timer:
            self._timer.cancel()
        if at_hand.files_are_stale:
            self._timer = threading.Timer(self._stillness, self._write_or_note_why_not)
            self._timer.daemon = True
            self._timer.start()

    def _write_or_note_why_not(self) -> None:
        try:
            self.write_files()
        except (UserError, OSError) as error:
            self.trouble = str(error)


def _is_graded(run: Run) -> bool:
    try:
        run.require_graded()
    except UserError:
        return False
    return run.last_grading is not None and run.last_grading.code == code_fingerprint()
