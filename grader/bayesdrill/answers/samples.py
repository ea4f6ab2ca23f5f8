"""Answers of which many are right. The key is one of them, and carries the conditions that all of them meet."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, ClassVar, Self

from bayesdrill.answers.kind import Kind
from bayesdrill.answers.verdicts import TOLERANCE, Judgement, Reading, Verdict
from bayesdrill.basics.language import Lang, Phrase

NUDGE = Fraction(1, 10**6)  # a change that breaks an equality, and hardly ever an inequality
_CANNOT_BE_CHECKED = Phrase(
    "The conditions cannot be worked out for this answer. Look for a division by zero.",
    "Não foi possível calcular as condições para esta resposta. Procure uma divisão por zero.",
)


class Condition:
    """One thing that an answer must satisfy, with the values that the student is shown if it does not."""

    def __init__(self, name: str, holds: object, /, **shown: Any) -> None:
        self.name = name
        self.holds = bool(holds)
        self.shown: Mapping[str, Any] = shown


Conditions = Callable[[tuple[Any, ...]], Iterable[Condition]]


class Sample(tuple[Any, ...]):
    """One answer that stands for all that meet its conditions. A later part reads it as a plain tuple."""

    conditions: Conditions

    def __new__(cls, members: Iterable[Any], conditions: Conditions) -> Self:
        sample = super().__new__(cls, members)
        sample.conditions = conditions
        return sample

    def unmet_by(self, answer: Iterable[Any]) -> Condition | None:
        """The first condition that an answer fails. Those after it are not worked out, so it may guard them."""
        return next((condition for condition in self.conditions(tuple(answer)) if not condition.holds), None)

    def admits(self, answer: Iterable[Any]) -> bool:
        """Whether an answer meets every condition. One on which they cannot be worked out does not."""
        try:
            return self.unmet_by(answer) is None
        except Exception:  # the marker tries numbers and givens that no author promised to handle
            return False

    def failing(self, name: str, members: Iterable[Any]) -> "Sample":
        """For a mistake: the answers whose first fault is this condition. `members` is one of them."""

        def fails_there(answer: tuple[Any, ...]) -> Iterable[Condition]:
            unmet = self.unmet_by(answer)
            yield Condition(name, unmet is not None and unmet.name == name)

        return Sample(members, fails_there)

    # Judgements are cached by key, and two students' samples may be alike while their conditions differ.
    def __eq__(self, other: object) -> bool:
        if isinstance(other, Sample) and other.conditions != self.conditions:
            return False
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


class Constructed(Kind, frozen=True):
    """An answer that the student builds. Its values are tuples, and its key is a `Sample`."""

    has_many_answers: ClassVar[bool] = True

    def _members(self, value: Iterable[Any]) -> tuple[Any, ...]:
        """An answer's members in canonical form. Raises TypeError or ValueError if they do not fit."""
        raise NotImplementedError

    def _why_not(self, unmet: Condition, lang: Lang) -> str:
        """What the student is told of a condition that their answer fails."""
        raise NotImplementedError

    def coerce(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            raise TypeError(f"Expected what {self.name}(...) returns, not {value!r}.")
        members = self._members(value)
        return Sample(members, value.conditions) if isinstance(value, Sample) else members

    def as_key(self, answer: Any, key: Any) -> Any:
        return Sample(answer, key.conditions)

    def compare(
        self, reading: Reading, expected: Any, lang: Lang, tolerance: Fraction = TOLERANCE, recomputed: bool = False
    ) -> Judgement:
        if reading.content is None or not isinstance(expected, Sample):
            return super().compare(reading, expected, lang)
        try:
            unmet = expected.unmet_by(reading.value)
        except (ArithmeticError, LookupError, TypeError, ValueError):  # the author did not foresee it: a person looks
            message = _CANNOT_BE_CHECKED(lang)
            return Judgement(verdict=Verdict.UNREADABLE, cause="undefined", message=message, read_as=reading.read_as)
        if unmet is None:
            return Judgement(verdict=Verdict.RIGHT, read_as=reading.read_as)
        message = self._why_not(unmet, lang)
        return Judgement(verdict=Verdict.WRONG, cause=unmet.name, message=message, read_as=reading.read_as)

    def same(self, a: Any, b: Any) -> bool:
        """Whether one would be right for the other. A stored key has no conditions, so today's are used."""
        if isinstance(b, Sample):
            return b.unmet_by(a) is None
        return a.unmet_by(b) is None if isinstance(a, Sample) else bool(a == b)

    def _require_sample(self, key: Any) -> None:
        if not isinstance(key, Sample):
            raise TypeError(f"a part of this kind must return {self.name}(...), which says what else is right")
