"""A student's work on one exercise so far: what each answer was, and what later parts may build on."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from bayesdrill.answers import Judgement, Kind, Reading, Verdict
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Phrase

CREDITED = (Verdict.RIGHT, Verdict.FOLLOW_THROUGH)


@dataclass(eq=False)
class Entry:
    """One number or word of an answer. A list has several; every other answer has one."""

    reading: Reading
    key: Any
    verdict: Verdict
    meant: Any = None  # the unrounded value behind what was typed, where we know it
    mistake: str | None = None  # the one that is named for it

    @property
    def given(self) -> bool:
        return self.reading.content is not None

    @property
    def slipped(self) -> bool:
        return self.given and self.verdict != Verdict.RIGHT

    @cached_property
    def typed(self) -> Any:
        """The typed value. An entry that was left out counts as its key."""
        return self.reading.value if self.given else self.key

    @property
    def unrounded(self) -> Any:
        return self.typed if self.meant is None else self.meant


@dataclass(eq=False)
class Answer:
    """What was typed for one part, and what marking has found out about it."""

    question: Question
    text: str
    reading: Reading
    judgement: Judgement  # against the key alone
    entries: list[Entry]
    mistakes: list[str] = field(default_factory=list)  # those that the student is told of
    suspected: list[str] = field(default_factory=list)  # all that fit it, also too loosely to be named
    is_misread: bool = False  # it is the first answer that the misread given explains, and pays for it
    has_one_slip: bool = False  # it is an example or a network that would be right without it
    is_on_a_wrong_example: bool = False  # it is credited, and was judged on one
    repeats: list["Answer"] = field(default_factory=list)  # the earlier answers that paid for what is wrong in it
    follows: list["Answer"] = field(default_factory=list)  # the earlier slips that it was computed from
    unpaid: Phrase | None = None  # why it earns nothing, although it follows from earlier answers

    @property
    def entry_kind(self) -> Kind:
        return self.question.kind.entry_kind

    @property
    def given(self) -> bool:
        return any(entry.given for entry in self.entries)

    @property
    def slipped(self) -> bool:
        return any(entry.slipped for entry in self.entries)

    @property
    def credited(self) -> bool:
        return all(entry.verdict in CREDITED for entry in self.entries)

    @property
    def is_explained(self) -> bool:
        """Whether each wrong entry has a named cause."""
        return self.is_misread or all(entry.mistake for entry in self.having(Verdict.WRONG))

    @property
    def rests_on_an_error(self) -> bool:
        """Whether some of it is credited only as work from an earlier wrong answer."""
        return bool(self.having(Verdict.FOLLOW_THROUGH)) or self.is_on_a_wrong_example

    @property
    def is_a_near_miss(self) -> bool:
        """Whether it is an example or a network that only one slip, or one misread given, keeps from being right."""
        return self.has_one_slip or (self.is_misread and self.question.kind.has_many_answers)

    @property
    def is_mostly_accounted_for(self) -> bool:
        """Whether two thirds of its entries come from the right method, or from a known error."""
        return 3 * sum(entry.meant is not None for entry in self.entries) >= 2 * len(self.entries)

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


@dataclass(frozen=True, kw_only=True)
class Misread:
    """A given that the student seems to have misread."""

    exercise: Exercise  # as they read it
    message: str


@dataclass(kw_only=True)
class Work:
    """The answers to one variant, by their parts' names, in the order asked."""

    variant: Variant
    issued: Variant  # with the solution's examples, where `variant` has the student's
    answers: dict[str, Answer] = field(default_factory=dict)
    tolerance: Fraction
    misread: Misread | None = None
    fits_a_misreading: bool = False  # if only too loosely to say so
    is_own: bool = True  # whether there is a sign that the student worked from their own sheet
    is_vouched_for: bool = False  # by the rest of the sheet; a classmate's example may be a near miss by chance
    seen_before: Collection[str] = ()  # the mistakes that were named in earlier exercises of the sheet

    def issued_key(self, answer: Answer) -> Any:
        """A part's key on the solution's examples."""
        return next(asked.key for asked in self.issued.questions if asked.name == answer.question.name)

    def reads_data(self, name: str) -> bool:
        return bool(self.variant.exercise.data_read(name))

    def givens_behind(self, name: str) -> set[str]:
        """The givens that a part reads, itself or through parts that were left out."""
        is_an_example = name in self.answers and self.answers[name].question.kind.has_many_answers
        exercise = (self.issued if is_an_example else self.variant).exercise  # the student's own reads nothing
        givens = exercise.givens_read(name)
        for earlier in exercise.inputs(name):
            if earlier not in self.answers or not self.answers[earlier].given:
                givens |= self.givens_behind(earlier)
        return givens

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


def worked_out(exercise: Exercise, name: str, earlier: Mapping[str, Any], mistakes: Collection[str] = ()) -> Any:
    """A part's value for misread givens, or None. No author promised to handle those, so any error is a dead end."""
    try:
        return exercise.recomputed(name, earlier, mistakes) if earlier or mistakes else getattr(exercise, name)
    except Exception:
        return None


def _values(sources: list[Answer], value_of: Callable[[Entry], Any]) -> dict[str, Any]:
    return {source.question.name: source.gathered(list(map(value_of, source.entries))) for source in sources}


def as_accepted(sources: list[Answer]) -> dict[str, Any]:
    """The student's own roundings, with every slip put right."""
    return _values(sources, lambda entry: entry.key if entry.slipped else entry.typed)


def as_typed(sources: list[Answer]) -> dict[str, Any]:
    return _values(sources, lambda entry: entry.typed)


def own_values(sources: list[Answer]) -> list[dict[str, Any]]:
    """What a student may have worked on from: every digit, kept in the calculator, or what they wrote down."""
    meant = _values(sources, lambda entry: entry.unrounded)
    typed = as_typed(sources)
    return [meant] if meant == typed else [meant, typed]


def holds_roundings(sources: list[Answer]) -> bool:
    return any(entry.reading.rounded and entry.typed != entry.key for source in sources for entry in source.entries)
