"""Rule 4 for a key that is on more than one sheet: a formula, a pool's statement, or pinned numbers."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.forms.quads import QuadExercise
from bayesdrill.basics.errors import UserError
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.sheet import PartOutline, VariantOutline, labelled_parts, sheet_name
from bayesdrill.course.storage.store import decoder
from bayesdrill.intake.attempts import Attempt
from bayesdrill.intake.events import KeysReleased, Reissued
from bayesdrill.intake.fold import Standing
from bayesdrill.intake.terms import last_moment

Trace = Hashable
"""Something that two parts have in common where the solution of one may give the other away."""


class SharedKeys:
    """Which parts of a sheet the feedback on other sheets gives away."""

    def __init__(self, classwork: Classwork) -> None:
        self._classwork = classwork
        self._issued = classwork.issued
        self._assignment = classwork.assignment
        self._releases = [event for event in classwork.log if isinstance(event, KeysReleased)]
        self._are_the_same_for_all: dict[tuple[str, Trace], bool] = {}

    def secret(self, variant: VariantOutline, part: PartOutline) -> Trace:
        """The widest trace: the same key, or the same pool of statements, model answers or programs."""
        if self._is_pooled(variant):
            return variant.exercise
        return variant.exercise, part.name, bytes(part.key)

    def traces(self, variant: VariantOutline, part: PartOutline) -> tuple[Trace, Trace]:
        """The secret alone, and with the very numbers."""
        secret = self.secret(variant, part)
        return secret, (secret, bytes(variant.givens))

    def is_shared(self, label: str, variant: VariantOutline, part: PartOutline, found: Callable[[Trace], bool]) -> bool:
        """Whether a part has its secret in common with those whose traces are `found`, and by more than chance.

        Two students who both predict "spam" from their own numbers have learnt nothing from each other.
        """
        secret, with_the_numbers = self.traces(variant, part)
        if not found(secret):
            return False
        return found(with_the_numbers) or self._is_pooled(variant) or self._is_the_same_for_all(label, variant, part)

    def known_before(self, student: str, attempt: Attempt) -> tuple[str, ...]:
        """The labels whose keys were out when an attempt was sent, in classmates' feedback or on an earlier sheet."""
        if not self._releases:
            return ()
        standing, sheet = self._classwork.standing(student), self._issued.sheet_for(student, attempt)
        sent = _sent_by(attempt, standing)
        if standing.edition > 1:
            if sheet != sheet_name(student, standing.edition):
                return ()  # work on an old sheet counts only once a person has weighed it
            reissued = self._reissues[student]  # nothing, even on paper, answers a sheet before it is drawn
            sent = max(sent or reissued, reissued)
        if sent is None or sent <= self._first_release:
            return ()
        if standing.keys_out and standing.keys_out < sent:
            return ()  # and so does work that came after the keys of its own sheet
        return tuple(self.given_away(student, labelled_parts(self._issued.outline(sheet)), before=sent))

    def given_away(
        self, student: str, parts: Iterable[tuple[str, VariantOutline, PartOutline]], *, before: datetime
    ) -> Iterator[str]:
        """The labels of those of a student's parts that are marked by a key which had gone out by then."""
        their_own = self._first_out(release for release in self._releases if release.student == student)

        def was_out(trace: Trace) -> bool:
            return min(their_own.get(trace, before), self._first_out_to_any.get(trace, before)) < before

        for label, variant, part in parts:
            if part.kind.marked_by != "key" or not self.is_shared(label, variant, part, was_out):
                continue
            if not self._is_pooled(variant) or any(map(was_out, self._questions(variant))):
                yield label

    def pooled_and_out(self) -> Iterator[VariantOutline]:
        """The exercises from a pool whose keys have gone out to anybody."""
        for release in self._shown_by_rule:
            yield from (variant for variant, _ in self._shown_in(release) if self._is_pooled(variant))

    def restored(self, variant: VariantOutline) -> Exercise:
        return self._entries[variant.exercise].exercise.load(decoder(dict).decode(variant.givens))

    @cached_property
    def _first_release(self) -> datetime:
        return min(release.at for release in self._releases)

    @cached_property
    def _reissues(self) -> dict[str, datetime]:
        """When each student's last one was."""
        return {event.student: event.at for event in self._classwork.log if isinstance(event, Reissued)}

    @cached_property
    def _shown_by_rule(self) -> list[KeysReleased]:
        """Those that bear on classmates. With full feedback, the instructor has chosen to let them pass."""
        if self._assignment.feedback == "full":
            return []
        return [release for release in self._releases if release.parts]

    @cached_property
    def _first_out_to_any(self) -> dict[Trace, datetime]:
        return self._first_out(self._shown_by_rule)

    def _first_out(self, releases: Iterable[KeysReleased]) -> dict[Trace, datetime]:
        first: dict[Trace, datetime] = {}
        for release in sorted(releases, key=lambda release: release.at):
            for variant, part in self._shown_in(release):
                questions = self._questions(variant) if self._is_pooled(variant) else []
                for trace in (*self.traces(variant, part), *questions):
                    first.setdefault(trace, release.at)
        return first

    def _shown_in(self, release: KeysReleased) -> Iterator[tuple[VariantOutline, PartOutline]]:
        """One that names no parts, such as those of format 1, may have shown them all."""
        sheet = self._issued.outline(release.sheet or sheet_name(release.student, release.edition))
        for label, variant, part in labelled_parts(sheet):
            if part.kind.marked_by == "key" and (label in release.parts or not release.parts):
                yield variant, part

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self._issued.run.plan.entries()}

    def _is_pooled(self, variant: VariantOutline) -> bool:
        return self._entries[variant.exercise].exercise.kind != "calculation"

    def _questions(self, variant: VariantOutline) -> list[Trace]:
        """What a variant has taken from its pool."""
        with suppress(UserError), self._entries[variant.exercise].blaming_author():
            exercise = self.restored(variant)
            taken = exercise.facts() if isinstance(exercise, QuadExercise) else exercise.unrepeatable()
            return [(variant.exercise, question) for question in taken]
        return []  # marking tells of an exercise that no longer loads

    def _is_the_same_for_all(self, label: str, variant: VariantOutline, part: PartOutline) -> bool:
        """Whether its key rests on no number that was drawn."""
        case = (label, self.secret(variant, part))
        if case not in self._are_the_same_for_all:
            choices = self._assignment.slots[int(label[:-1]) - 1].choices
            fixed = {name for it in choices if it.id == variant.exercise for name in (*it.options, *it.givens)}
            self._are_the_same_for_all[case] = True  # the safe side, if the exercise no longer loads
            with suppress(UserError), self._entries[variant.exercise].blaming_author():
                self._are_the_same_for_all[case] = _data_behind(self.restored(variant), part.name) <= fixed
        return self._are_the_same_for_all[case]


def _data_behind(exercise: Exercise, part: str) -> set[str]:
    """The givens that a part rests on, less the words and flags that choose a story or a convention."""
    names = {name for name in exercise.givens_read(part) if not isinstance(getattr(exercise, name), str | bool | None)}
    return names.union(*(_data_behind(exercise, earlier) for earlier in exercise.inputs(part)))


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
