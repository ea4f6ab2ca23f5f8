"""What there is to mark by hand, in the order of the desk: part by part, and then the papers that came as files."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from bayesdrill.course.results import PartResult, StudentResult
from bayesdrill.course.review.questions import is_open, question_id
from bayesdrill.course.sheet import FrozenSheet, keyed_hash
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.run import Run

PAPERS = ""  # the heading of the items in which one file may answer several parts


@dataclass(frozen=True, kw_only=True)
class Answer:
    """One student's part."""

    student: str
    label: str
    typed: str
    question: str  # its id
    is_open: bool
    decision: Hashable  # what a person has said of it, if that holds
    serial: int  # of that decision
    file: str  # the hash of the first file that stands beside it, unless it has its own place on a scanned page


@dataclass(frozen=True, kw_only=True)
class Item:
    """What a marker sees at once: the like answers to one part, or the parts that one student's file may answer."""

    heading: str  # the part's label, or PAPERS
    answers: tuple[Answer, ...]

    @property
    def student(self) -> str:
        """Whose work is shown."""
        return self.answers[0].student

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(answer.label for answer in self.answers))

    @property
    def open_labels(self) -> list[str]:
        return list(dict.fromkeys(answer.label for answer in self.answers if answer.is_open))

    @property
    def is_open(self) -> bool:
        return any(answer.is_open for answer in self.answers)

    def to(self, label: str) -> list[Answer]:
        return [answer for answer in self.answers if answer.label == label]

    def state(self, label: str) -> str:
        """Changes when a part gets another answer or another decision, so that none is overwritten unseen."""
        return fingerprint([(it.student, it.question, it.is_open, it.serial) for it in self.to(label)])[:12]


class MarkingQueue:
    """The answers that wait or that a person has marked. It is kept up to date one student at a time."""

    def __init__(self, run: Run) -> None:
        self._run = run
        # An alias stands for a student in addresses, and its order is none that tells who they are.
        self.aliases = {
            student: keyed_hash(run.header.link_secret, "desk", student).hex()[:12] for student in run.students
        }
        self._answers: dict[str, list[Answer]] = {
            student: [] for student in sorted(self.aliases, key=self.aliases.__getitem__)
        }
        self._items: list[Item] | None = None
        for result in run.results.values():
            self.update(result)

    def update(self, result: StudentResult) -> None:
        parts = [part for part in result.parts if is_open(part) or (part.override and part.max_points)]
        sheet = self._run.sheets[result.sheet] if parts else ()
        self._answers[result.student] = [self._answer(result, part, sheet) for part in parts]
        self._items = None

    @property
    def items(self) -> list[Item]:
        if self._items is None:
            self._items = sorted(self._grouped(), key=_order)
        return self._items

    def place_of(self, student: str, label: str) -> int | None:
        for place, item in enumerate(self.items):
            if any(answer.student == student and answer.label == label for answer in item.answers):
                return place
        return None

    def alone(self, result: StudentResult, part: PartResult) -> Item:
        """Any part of one student, whoever else has the same answer."""
        return Item(heading=part.label, answers=(self._answer(result, part, self._run.sheets[result.sheet]),))

    def _grouped(self) -> Iterator[Item]:
        alike: dict[Hashable, list[Answer]] = {}
        for answers in self._answers.values():
            parts_by_file = Counter(answer.file for answer in answers if answer.file)
            for answer in answers:
                if parts_by_file[answer.file] > 1:
                    alike.setdefault((answer.student, answer.file), []).append(answer)
                else:
                    alike.setdefault((answer.question, answer.is_open, answer.decision), []).append(answer)
        for answers in alike.values():
            is_a_paper = answers[0].label != answers[-1].label
            yield Item(heading=PAPERS if is_a_paper else answers[0].label, answers=tuple(answers))

    def _answer(self, result: StudentResult, part: PartResult, sheet: FrozenSheet) -> Answer:
        decision = None if is_open(part) else part.override
        return Answer(
            student=result.student,
            label=part.label,
            typed=part.mark.typed,
            question=question_id(self._run.header.id, result.student, part, sheet[int(part.label[:-1]) - 1]),
            is_open=is_open(part),
            decision=decision and (decision.credit, decision.read_as, decision.ticks, decision.reason),
            serial=part.override.serial if part.override else 0,
            file="" if part.crops else next((unread.sha256 for unread in part.beside if unread.sha256), ""),
        )


def _order(item: Item) -> tuple[bool, int, str, int]:
    """Within a part, the commonest answer comes first."""
    if item.heading == PAPERS:
        return True, 0, "", 0
    return False, len(item.heading), item.heading, -len(item.answers)
