"""A student's work on one exercise so far: what each answer was, and what later parts may build on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from bayesdrill.answers import Judgement, Kind, Reading, Verdict
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Phrase

CREDITED = (Verdict.RIGHT, Verdict.FOLLOW_THROUGH)


@dataclass
class Entry:
    """One number or word of an answer. A list has several; every other answer has one."""

    reading: Reading
    key: Any
    verdict: Verdict
    meant: Any = None  # the unrounded value behind what was typed, where we know it

    @property
    def slipped(self) -> bool:
        return self.reading.value is not None and self.verdict != Verdict.RIGHT

    @property
    def typed(self) -> Any:
        """The typed value. An entry that was left out counts as its key."""
        return self.key if self.reading.value is None else self.reading.value


@dataclass
class Answer:
    """What was typed for one part, and what marking has found out about it."""

    question: Question
    text: str
    reading: Reading
    judgement: Judgement  # against the key alone
    entries: list[Entry]
    mistakes: list[str] = field(default_factory=list)
    unpaid: Phrase | None = None  # why it earns nothing, although it follows from earlier answers

    @property
    def entry_kind(self) -> Kind:
        return self.question.kind.entry_kind

    @property
    def given(self) -> bool:
        return any(entry.reading.value is not None for entry in self.entries)

    @property
    def slipped(self) -> bool:
        return any(entry.slipped for entry in self.entries)

    @property
    def credited(self) -> bool:
        return all(entry.verdict in CREDITED for entry in self.entries)

    def having(self, verdict: Verdict) -> list[Entry]:
        return [entry for entry in self.entries if entry.verdict == verdict]

    def entry_by_entry(self, value: Any) -> tuple[Any, ...] | None:
        """A recomputed value of this part, if it has one entry for each of the answer's."""
        if value is None:
            return None
        values = self.question.kind.spread(value)
        return values if len(values) == len(self.entries) else None

    def gathered(self, values: list[Any]) -> Any:
        return self.question.kind.gathered(values)


@dataclass
class Work:
    """The answers to one variant, by their parts' names, in the order asked."""

    variant: Variant
    answers: dict[str, Answer]

    def sources(self, name: str) -> list[Answer]:
        """The typed answers that a part rests on, looking through any that were left out."""
        found: dict[str, Answer] = {}
        for earlier in self.variant.exercise.inputs(name):
            answer = self.answers.get(earlier)
            nearest = [answer] if answer and answer.given else self.sources(earlier)
            for source in nearest:
                found[source.question.name] = source
        return list(found.values())

    def before(self, name: str) -> list[Answer]:
        return list(self.answers.values())[: list(self.answers).index(name)]


def _values(sources: list[Answer], value_of: Callable[[Entry], Any]) -> dict[str, Any]:
    return {source.question.name: source.gathered(list(map(value_of, source.entries))) for source in sources}


def as_accepted(sources: list[Answer]) -> dict[str, Any]:
    """The student's own roundings, with every slip put right."""
    return _values(sources, lambda entry: entry.key if entry.slipped else entry.typed)


def as_typed(sources: list[Answer]) -> dict[str, Any]:
    return _values(sources, lambda entry: entry.typed)


def as_meant(sources: list[Answer]) -> dict[str, Any]:
    """The values of a student who wrote roundings down but kept every digit in the calculator."""
    return _values(sources, lambda entry: entry.typed if entry.meant is None else entry.meant)


def holds_roundings(sources: list[Answer]) -> bool:
    return any(entry.reading.rounded and entry.typed != entry.key for source in sources for entry in source.entries)
