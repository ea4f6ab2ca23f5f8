"""Rule 4 for a key that is on more than one sheet: a formula, a pool's statement, or pinned numbers."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from bayesdrill.authoring.exercise import Exercise
from bayesdrill.basics.errors import UserError
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.sheet import PartOutline, VariantOutline, labelled_parts
from bayesdrill.intake.attempts import Attempt
from bayesdrill.intake.events import KeysReleased
from bayesdrill.intake.fold import Standing
from bayesdrill.intake.terms import last_moment


class SharedKeys:
    """Which parts of a sheet the feedback on other sheets has given away."""

    def __init__(self, classwork: Classwork) -> None:
        self._classwork = classwork
        self._issued = classwork.issued
        self._releases = [event for event in classwork.log if isinstance(event, KeysReleased) and event.parts]

    def secret(self, variant: VariantOutline, part: PartOutline) -> Hashable:
        """Equal for two students' parts where the solution of one may give the other away."""
        if self._classwork.assignment.deadline is None:
            # Nobody's time is ever over, so only the very same exercise can wait for them.
            return variant.exercise, bytes(variant.givens)
        if variant.exercise not in self._calculations:
            return variant.exercise  # its statements, model answers or programs come from a pool that all share
        return variant.exercise, part.name, bytes(part.key)

    def known_before(self, student: str, attempt: Attempt) -> tuple[str, ...]:
        """The labels whose keys were out when an attempt was sent. It takes time granted, or taken, after that."""
        assignment = self._classwork.assignment
        if not self._releases or assignment.deadline is None or assignment.feedback == "full":
            return ()
        standing = self._classwork.standing(student)
        sent = _sent_by(attempt, standing)
        if sent is None or sent <= self._first_release:
            return ()
        # Where their own keys were out, or they were given new numbers, a person has weighed the whole attempt.
        if standing.edition > 1 or (standing.keys_out and standing.keys_out < sent):
            return ()
        return tuple(self.given_away(student, before=sent))

    def given_away(self, sheet: str, *, before: datetime) -> Iterator[str]:
        """The labels of a sheet's parts that are marked by a key which had gone out by then."""
        for label, variant, part in labelled_parts(self._issued.outline(sheet)):
            secret = self.secret(variant, part)
            if part.kind.marked_by != "key" or self._first_out.get(secret, before) >= before:
                continue
            has_the_same_numbers = self._first_out.get((secret, bytes(variant.givens)), before) < before
            if has_the_same_numbers or self._is_the_same_for_all(sheet, label, variant, part):
                yield label

    @cached_property
    def _first_release(self) -> datetime:
        return min(release.at for release in self._releases)

    @cached_property
    def _first_out(self) -> dict[Hashable, datetime]:
        """By secret, and by secret and givens."""
        first: dict[Hashable, datetime] = {}
        for release in sorted(self._releases, key=lambda release: release.at):
            sheet = self._issued.outline(release.sheet)
            for label, variant, part in labelled_parts(sheet):
                if label in release.parts:
                    secret = self.secret(variant, part)
                    first.setdefault(secret, release.at)
                    first.setdefault((secret, bytes(variant.givens)), release.at)
        return first

    @cached_property
    def _calculations(self) -> set[str]:
        return {entry.id for entry in self._issued.run.plan.entries() if entry.exercise.kind == "calculation"}

    def _is_the_same_for_all(self, sheet: str, label: str, variant: VariantOutline, part: PartOutline) -> bool:
        """Two students who both predict "spam" from their own numbers have learnt nothing from each other."""
        if variant.exercise not in self._calculations:
            return True
        run, number = self._issued.run, int(label[:-1])
        with suppress(UserError):  # marking tells of an exercise that no longer loads
            problem = run.plan.problem(number, run.sheets[sheet][number - 1])
            return not _rests_on_data(problem.variant.exercise, part.name)
        return False


def _rests_on_data(exercise: Exercise, part: str) -> bool:
    return bool(exercise.data_read(part)) or any(_rests_on_data(exercise, it) for it in exercise.inputs(part))


def _sent_by(attempt: Attempt, standing: Standing) -> datetime | None:
    """When all of its typed answers had certainly been sent. None for paper, and while it waits for a time."""
    moments = []
    for file in attempt.answer_files:
        bounds = []
        for sending in standing.sendings:
            if sending.days_late is not None and file in sending.attempt.answer_files:
                bounds.append(sending.latest)
                if sending.days_late == 0 and standing.due:
                    bounds.append(last_moment(standing.due))
        if not bounds:
            return None
        moments.append(min(bounds))
    return max(moments, default=None)
