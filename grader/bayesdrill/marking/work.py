"""A student's work on one exercise so far: what each answer was, and what later parts may build on."""

from dataclasses import dataclass, field
from typing import Any

from bayesdrill.answers import Kind, Reading, Verdict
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
        return self.key if self.reading.value is None else self.reading.value


@dataclass
class Answer:
    question: Question
    entries: list[Entry]
    mistakes: list[str] = field(default_factory=list)
    unpaid: Phrase | None = None  # why it earns nothing, although it follows from earlier answers

    @property
    def kind(self) -> Kind:
        """The kind of each entry."""
        return self.question.kind.entry_kind

    @property
    def given(self) -> bool:
        return any(entry.reading.value is not None for entry in self.entries)

    @property
    def slipped(self) -> bool:
        return any(entry.slipped for entry in self.entries)

    def having(self, verdict: Verdict) -> list[Entry]:
        return [entry for entry in self.entries if entry.verdict == verdict]

    def spread(self, value: Any) -> tuple[Any, ...]:
        """A value of this part, entry by entry."""
        return self.question.kind.spread(value)

    def gathered(self, values: list[Any]) -> Any:
        return self.question.kind.gathered(values)


@dataclass
class Work:
    variant: Variant
    answers: dict[str, Answer]

    def sources(self, name: str) -> list[Answer]:
        """The typed answers that a part rests on, looking through any that were left out."""
        found: dict[str, Answer] = {}
        for earlier in self.variant.exercise.inputs(name):
            answer = self.answers.get(earlier)
            for source in [answer] if answer and answer.given else self.sources(earlier):
                found[source.question.name] = source
        return list(found.values())

    def before(self, name: str) -> list[Answer]:
        return list(self.answers.values())[: list(self.answers).index(name)]


def as_accepted(sources: list[Answer]) -> dict[str, Any]:
    """The student's own roundings, with every slip put right."""
    return {
        source.question.name: source.gathered([entry.key if entry.slipped else entry.typed for entry in source.entries])
        for source in sources
    }


def as_typed(sources: list[Answer]) -> dict[str, Any]:
    return {source.question.name: source.gathered([entry.typed for entry in source.entries]) for source in sources}


def as_meant(sources: list[Answer]) -> dict[str, Any]:
    """The values of a student who wrote roundings down but kept every digit in the calculator."""
    return {
        source.question.name: source.gathered(
            [entry.typed if entry.meant is None else entry.meant for entry in source.entries]
        )
        for source in sources
    }


def holds_roundings(sources: list[Answer]) -> bool:
    return any(entry.reading.rounded and entry.typed != entry.key for source in sources for entry in source.entries)
