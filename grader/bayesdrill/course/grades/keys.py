"""Rule 4: which of a student's keys may go out, and the record of those that did."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property

from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.shared_keys import SharedKeys, Trace
from bayesdrill.course.policy import closing_time
from bayesdrill.course.results import Grade
from bayesdrill.course.sheet import PartOutline, VariantOutline, labelled_parts
from bayesdrill.intake.events import KeysReleased


class KeyPolicy:
    def __init__(self, classwork: Classwork, grades: Mapping[str, Grade], now: datetime) -> None:
        self._classwork = classwork
        self._assignment = classwork.assignment
        self._grades = grades
        self._now = now
        self._shared = SharedKeys(classwork)
        self._held: dict[str, frozenset[str]] = {}

    def may_hand_in(self, student: str) -> bool:
        """Whether their deadline, with any extension and the days for late work, is still to come."""
        standing = self._classwork.standing(student)
        due = standing.due or standing.extension
        return due is not None and self._now <= closing_time(self._assignment, due)

    def held(self, student: str) -> frozenset[str]:
        """The labels of the parts whose keys, explanations and solutions stay back from this student."""
        if student not in self._held:
            self._held[student] = frozenset(self._labels_to_hold(student))
        return self._held[student]

    def holds_all(self, student: str) -> bool:
        """Whether they stay back for this student's own sake, and not only for a classmate's."""
        feedback, grade = self._assignment.feedback, self._grades[student]
        if grade.status == "graded" and not grade.used:
            return True  # they were given a mark with nothing handed in, and may yet hand in
        if feedback == "full":
            return False
        return feedback == "verdicts" or grade.status != "graded" or self.may_hand_in(student)

    def releases(self, students: Iterable[str], into: str) -> list[KeysReleased]:
        """What the log must have before these students' feedback is written."""
        releases = []
        for student in students:
            grade, held = self._grades[student], self.held(student)
            parts = tuple(label for label, _, _ in self._parts(grade.sheet) if label not in held)
            if grade.used and parts:
                release = KeysReleased(
                    student=student, edition=grade.edition, into=into, sheet=grade.sheet, parts=parts, at=self._now
                )
                releases.append(release)
        return releases

    def with_keys_out_too_soon(self) -> list[str]:
        """Students whose keys went out, and who have since been given more time."""
        if self._assignment.deadline is None or self._assignment.feedback == "full":
            return []
        return [
            student for student in self._grades if self._classwork.standing(student).keys_out and self._is_due(student)
        ]

    @cached_property
    def awaited(self) -> list[str]:
        """The students for whose sake a key that others share stays back."""
        return [student for student in self._grades if self.may_hand_in(student) or self._owes_a_sheet(student)]

    def _owes_a_sheet(self, student: str) -> bool:
        """One that no date closes: there is no deadline, or it was reissued and has not been answered."""
        grade, edition = self._grades[student], self._classwork.standing(student).edition
        if grade.status == "excused":
            return False
        if not grade.used or any(doubt.code == "nothing_filled_in" for doubt in grade.doubts):
            return self._assignment.deadline is None or edition > 1
        return grade.edition < edition and grade.status == "needs_review"

    def _is_due(self, student: str) -> bool:
        standing = self._classwork.standing(student)
        return bool(standing.due and standing.keys_out and standing.due > max(standing.keys_out, self._now))

    def _labels_to_hold(self, student: str) -> Iterator[str]:
        holds_all = self.holds_all(student)
        if not holds_all and (self._assignment.feedback == "full" or not self.awaited):
            return
        for label, variant, part in self._parts(self._grades[student].sheet):
            if holds_all or self._is_still_wanted(label, variant, part):
                yield label

    def _is_still_wanted(self, label: str, variant: VariantOutline, part: PartOutline) -> bool:
        """A wait that a date will end takes in any equal key. One that may never end spares those equal by chance."""
        if self._assignment.deadline is None:
            return self._shared.is_shared(label, variant, part, self._wanted.__contains__)
        return self._shared.secret(variant, part) in self._wanted

    @cached_property
    def _wanted(self) -> set[Trace]:
        wanted: set[Trace] = set()
        for student in self.awaited:
            for _, variant, part in self._parts(self._classwork.issued.sheet_for(student)):
                wanted.update(self._shared.traces(variant, part))
        return wanted

    def _parts(self, sheet: str) -> Iterator[tuple[str, VariantOutline, PartOutline]]:
        return labelled_parts(self._classwork.issued.outline(sheet))
