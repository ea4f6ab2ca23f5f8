"""A student's next sheet, with as little as possible that they have had, or whose key has gone out."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from random import Random

from bayesdrill.authoring.variant import FrozenVariant
from bayesdrill.basics.errors import UserError
from bayesdrill.course.assignment import letter
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.shared_keys import SharedKeys
from bayesdrill.course.sheet import Content, Printed, VariantOutline, keyed_hash, sheet_name, topic_of
from bayesdrill.course.storage.run import Run
from bayesdrill.course.storage.store import decoder, encode
from bayesdrill.intake.events import Reissued

_TRIES = 20
# Where a pool runs out, a classmate's statement (1) is repeated first, and one of this very sheet last.
_WEIGHT_OF_AN_EARLIER_SHEET = 2
_WEIGHT_OF_THIS_SHEET = 4


def draw_again(run: Run, student: str, reason: str, now: datetime) -> None:
    drawing = _Drawing(run, student, now)
    drawn = {place: drawing.freshest(place) for place, _ in run.plan.drawing_order}
    with run.transaction():
        run.sheets[sheet_name(student, drawing.edition)] = tuple(drawn[place] for place in sorted(drawn))
        run.log.append([Reissued(student=student, edition=drawing.edition, reason=reason, at=now)])


class _Drawing:
    def __init__(self, run: Run, student: str, now: datetime) -> None:
        classwork = Classwork.of(run)
        self.edition = run.edition_of(student) + 1
        self._run = run
        self._student = student
        self._now = now
        self._keys = SharedKeys(classwork)
        earlier = (classwork.issued.outline(sheet_name(student, edition)) for edition in range(1, self.edition))
        had = [variant for sheet in earlier for variant in sheet]
        self._numbers_had = {(variant.exercise, bytes(variant.givens)) for variant in had}
        self._printed = Printed(self._contents(self._keys.pooled_and_out()))
        self._printed.add(self._contents(had) * _WEIGHT_OF_AN_EARLIER_SHEET)

    def freshest(self, place: int) -> FrozenVariant:
        """The best of some draws for a slot. The slots that are drawn after it avoid it."""
        sheet = sheet_name(self._student, self.edition)
        rng = Random(keyed_hash(self._run.header.secret, "reissue", sheet, place))
        draws = []
        for _ in range(_TRIES):
            variant, contents = self._run.plan.draw_slot(place, self._printed, rng)
            frozen = variant.freeze()
            staleness = self._staleness(place, frozen)
            draws.append((staleness, frozen, contents))
            if not any(staleness):
                break
        _, frozen, contents = min(draws, key=lambda draw: draw[0])
        self._printed.add(contents * _WEIGHT_OF_THIS_SHEET)
        return frozen

    def _staleness(self, place: int, frozen: FrozenVariant) -> tuple[bool, int]:
        """Whether they have had these very numbers, and how many of the keys are out."""
        variant: VariantOutline = decoder(VariantOutline).decode(encode(frozen))
        parts = [(f"{place + 1}{letter(index)}", variant, part) for index, part in enumerate(variant.questions)]
        known = list(self._keys.given_away(self._student, parts, before=self._now))
        return (variant.exercise, bytes(variant.givens)) in self._numbers_had, len(known)

    def _contents(self, variants: Iterable[VariantOutline]) -> list[Content]:
        """Each only once."""
        entries = {entry.id: entry for entry in self._run.plan.entries()}
        contents = set()
        for variant in variants:
            entry = entries[variant.exercise]
            with suppress(UserError), entry.blaming_author():  # a question that is gone cannot be drawn again
                for what in self._keys.restored(variant).unrepeatable():
                    contents.add(Content(topic=topic_of(entry), what=what))
        return list(contents)
