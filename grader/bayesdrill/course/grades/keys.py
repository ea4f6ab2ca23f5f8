"""Rule 4: which of a student's keys may go out, and the record of those that did."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property

from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.shared_keys import SharedKeys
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

    def may_hand_in(self, student: str) -> bool:
        """Whether their deadline, with any extension and the days for late work, is still to come."""
        standing = self._classwork.standing(student)
        due = standing.due or standing.extension
        return due is not None and self._now <= closing_time(self._assignment, due)

    def held(self, student: str) -> frozenset[str]:
        """The labels of the parts whose keys, explanations and solutions stay back from this student."""
        feedback, grade = self._assignment.feedback, self._grades[student]
        if grade.status == "graded" and not grade.used:
            feedback = "verdicts"  # they were given a mark with nothing handed in, and may yet hand in
        if feedback == "full":
            return frozenset()
        if feedback == "verdicts" or grade.status != "graded" or self.may_hand_in(student):
            return frozenset(label for label, _, _ in self._parts(grade.sheet))
        if not self._still_wanted:
            return frozenset()
        parts = self._parts(grade.sheet)
        return frozenset(
            label for label, variant, part in parts if self._shared.secret(variant, part) in self._still_wanted
        )

    def holds_all(self, student: str) -> bool:
        sheet = self._classwork.issued.outline(self._grades[student].sheet)
        return len(self.held(student)) == sum(len(variant.questions) for variant in sheet)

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
        if not grade.used:
            return self._assignment.deadline is None or (edition > 1 and grade.status != "excused")
        return grade.edition < edition and grade.status == "needs_review"

    def _is_due(self, student: str) -> bool:
        standing = self._classwork.standing(student)
        return bool(standing.due and standing.keys_out and standing.due > max(standing.keys_out, self._now))

    @cached_property
    def _still_wanted(self) -> set[Hashable]:
        sheets = map(self._classwork.issued.sheet_for, self.awaited)
        return {self._shared.secret(variant, part) for sheet in sheets for _, variant, part in self._parts(sheet)}

    def _parts(self, sheet: str) -> Iterator[tuple[str, VariantOutline, PartOutline]]:
        return labelled_parts(self._classwork.issued.outline(sheet))
