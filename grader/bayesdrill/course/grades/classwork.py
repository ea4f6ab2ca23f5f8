"""Where each student of a run stands: the log, routed and folded under the assignment's terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bayesdrill.basics.language import Said
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.policy import most_days_late
from bayesdrill.course.sheet import SheetOutline, labelled_parts, sheet_name
from bayesdrill.course.storage.fingerprints import code_fingerprint, fingerprint
from bayesdrill.course.storage.run import Handout, Run
from bayesdrill.course.storage.store import decoder
from bayesdrill.intake.attempts import Attempt
from bayesdrill.intake.contents import Contents, examine
from bayesdrill.intake.directory import Directory
from bayesdrill.intake.events import Event
from bayesdrill.intake.fold import Standing, fold
from bayesdrill.intake.hand_ins import ReceivedFile
from bayesdrill.intake.routing import Routing
from bayesdrill.intake.terms import Terms

DAMAGED = Said(
    "is damaged in the run's store: give it to `bayesdrill grade` again",
    "está danificado no registro da lista: passe-o de novo a `bayesdrill grade`",
)


@dataclass(frozen=True, kw_only=True)
class Asked:
    """What a sheet asks for."""

    labels: frozenset[str]  # of the parts that are answered in the answer file
    essays: frozenset[str]
    functions: frozenset[str]


class IssuedClass:
    """A run's students and their sheets, read once for all that one command does."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.directory = Directory(run.students.values())
        self.encoded_sheets = dict(run.sheets.encoded_items())
        self._asked: dict[object, Asked] = {}  # by the names and markers of a sheet's parts
        self._asked_on: dict[str, Asked] = {}  # the same, by the sheet's name
        self._unsaved: dict[str, Contents] = {}
        self.read_seats()

    def read_seats(self) -> None:
        self._seats = dict(self.run.seats.items())

    @cached_property
    def handouts(self) -> dict[str, Handout]:
        return dict(self.run.handouts.items())

    def edition_of(self, student: str) -> int:
        edition = 1
        while sheet_name(student, edition + 1) in self.encoded_sheets:
            edition += 1
        return edition

    def sheet_for(self, student: str, attempt: Attempt | None = None) -> str:
        """The name of the sheet that an attempt answers, or else of the one that the student now holds."""
        if attempt and attempt.paper:
            return attempt.paper.sheet
        seat = self._seats.get(student, "")
        if seat not in ("", student):
            return seat
        is_in_a_file = attempt and not attempt.is_on_paper
        return sheet_name(student, attempt.edition if attempt and is_in_a_file else self.edition_of(student))

    def outline(self, sheet: str) -> SheetOutline:
        """It is quick to read, and a large class's would fill the memory."""
        outline: SheetOutline = decoder(SheetOutline).decode(self.encoded_sheets[sheet])
        return outline

    def asked_by(self, sheet: str) -> Asked:
        if sheet not in self._asked_on:
            self._asked_on[sheet] = self._asked_in(self.outline(sheet))
        return self._asked_on[sheet]

    def _asked_in(self, outline: SheetOutline) -> Asked:
        shape = tuple(tuple((part.name, part.kind.marked_by) for part in variant.questions) for variant in outline)
        if shape not in self._asked:
            parts = [(label, part) for label, _, part in labelled_parts(outline)]
            self._asked[shape] = Asked(
                labels=frozenset(label for label, part in parts if part.kind.marked_by != "tests"),
                essays=frozenset(label for label, part in parts if part.kind.marked_by == "person"),
                functions=frozenset(part.name for _, part in parts if part.kind.marked_by == "tests"),
            )
        return self._asked[shape]

    def examine(self, file: ReceivedFile) -> Contents:
        """What a file is. The run keeps that, so a file is read again only after an upgrade."""
        key = f"{self._examiner}/{file.sha256}/{file.form}/{file.name}"
        if key not in self._examined:
            content = b"" if file.problem else self.run.files.get(file.sha256)
            if content is None:
                return Contents(kind="unread", description=DAMAGED)
            contents = examine(file, content, self._asked_by_any.essays, self._asked_by_any.functions)
            self._examined[key] = self._unsaved[key] = contents
        return self._examined[key]

    def save_examined(self) -> None:
        if self._unsaved:
            with self.run.transaction():
                self.run.contents.remove(key for key in self.run.contents if not key.startswith(self._examiner))
                self.run.contents.update(self._unsaved)
            self._unsaved.clear()

    @cached_property
    def _asked_by_any(self) -> Asked:
        """A file is examined before it is known whose it is."""
        each = set(map(self.asked_by, self.encoded_sheets))
        return Asked(
            labels=frozenset().union(*(asked.labels for asked in each)),
            essays=frozenset().union(*(asked.essays for asked in each)),
            functions=frozenset().union(*(asked.functions for asked in each)),
        )

    @cached_property
    def _examiner(self) -> str:
        return fingerprint(code_fingerprint(), self._asked_by_any)[:12]

    @cached_property
    def _examined(self) -> dict[str, Contents]:
        records = self.run.contents.encoded_items()
        return {key: decoder(Contents).decode(record) for key, record in records if key.startswith(self._examiner)}


class Classwork:
    def __init__(self, issued: IssuedClass, assignment: Assignment, log: Sequence[Event]) -> None:
        self.issued = issued
        self.assignment = assignment
        self.log = log
        self.routing = Routing(log, issued.directory, issued.examine)
        self._zones = assignment.zones
        self._most_days_late = most_days_late(assignment)
        self._standings: dict[str, Standing] = {}

    @classmethod
    def of(cls, run: Run) -> "Classwork":
        """As the run has it stored."""
        return cls(IssuedClass(run), run.assignment, run.log.events)

    def after(self, events: Sequence[Event]) -> "Classwork":
        """With more events, which must be numbered. Only the histories that they change are folded again."""
        later = Classwork(self.issued, self.assignment, [*self.log, *events])
        changed = set(later.changed_since(self))
        later._standings = {student: it for student, it in self._standings.items() if student not in changed}
        return later

    def changed_since(self, earlier: "Classwork") -> list[str]:
        histories = earlier.routing.histories
        return [student for student, history in self.routing.histories.items() if history != histories[student]]

    def terms(self, student: str) -> Terms:
        asked = self.issued.asked_by(self.issued.sheet_for(student))
        return Terms(
            run=self.issued.run.header.id,
            labels=asked.labels,
            essays=asked.essays,
            functions=asked.functions,
            deadline=self.assignment.deadline_for(student),
            most_days_late=self._most_days_late,
            best_counts=self.assignment.attempts == "best",
            zones=self._zones,
            issued=self.issued.handouts.get(student, Handout()).files,
        )

    def standing(self, student: str) -> Standing:
        if student not in self._standings:
            self._standings[student] = fold(self.routing.histories[student], self.terms(student))
        return self._standings[student]
