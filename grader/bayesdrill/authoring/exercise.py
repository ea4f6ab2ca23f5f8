"""The class that every exercise extends."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from inspect import get_annotations
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from bayesdrill.answers import Essay
from bayesdrill.authoring.givens import Givens
from bayesdrill.authoring.steps import Computed, Misfit, Mistake, Part, Traced, part
from bayesdrill.basics.language import Lang

ExerciseKind = Literal["calculation", "quad", "choice", "open", "program"]
Level = Literal["basic", "intermediate", "advanced"]


class Exercise(Givens):
    """Givens, and parts that are pure functions of them and of earlier parts.

    The key, the worked solution, follow-through and diagnosis all come from evaluating those functions.
    """

    kind: ClassVar[ExerciseKind] = "calculation"
    level: ClassVar[Level] = "basic"
    minutes: ClassVar[int] = 5
    template: ClassVar[Path | None] = None  # one template for both languages, in place of en.md.j2 and pt.md.j2

    parts: ClassVar[dict[str, Part[Any]]] = {}
    mistakes: ClassVar[dict[str, Mistake]] = {}

    def __init_subclass__(cls) -> None:
        if taken := _RESERVED & (get_annotations(cls).keys() | _steps_in(cls)):
            raise TypeError(f"{min(taken)!r} is a name that Exercise needs for itself: choose another")
        members: dict[str, object] = {}
        for base in reversed(cls.__mro__):
            members |= vars(base)
        super().__init_subclass__()
        cls.parts = {name: member for name, member in members.items() if isinstance(member, Part)}
        cls.mistakes = {name: member for name, member in members.items() if isinstance(member, Mistake)}

    def handout_files(self, lang: Lang, allowed: Sequence[str] = ()) -> dict[str, str]:
        """Files that go out beside the sheet, by name, such as a program's starter, which may import `allowed`."""
        return {}

    def keys(self) -> dict[str, Any]:
        """The answer to each part that is asked, in order."""
        keys: dict[str, Any] = {}
        for name, asked in self.parts.items():
            value, reads = asked.computed(self)
            if value is None:
                continue
            for other in reads:
                comes_later = other in self.parts and other not in keys
                if comes_later and self.parts[other].computed(self).value is not None:
                    raise Misfit(f"{name} reads {other}, which is asked after it", asked.function)
            keys[name] = value
        return keys

    def inputs(self, name: str) -> list[str]:
        """The parts that a part reads, in order."""
        reads = self.parts[name].computed(self).reads
        return [other for other in self.parts if other in reads and getattr(self, other) is not None]

    def data_read(self, name: str) -> list[Any]:
        """The givens that a part reads, less the options, single words and flags that choose a convention or story."""
        reads = self.parts[name].computed(self).reads - self.options().keys()
        return [value for given, value in self._givens.items() if given in reads and not _is_switch(value)]

    def wrong_answers(self, name: str) -> dict[str, Any]:
        """What each mistake that applies gives for a part."""
        answers = {}
        for mistake_name, mistake in self.mistakes.items():
            if mistake.part.name != name:
                continue
            value = mistake.computed(self).value
            if value is not None:
                answers[mistake_name] = value
        return answers

    def assuming(self, answers: Mapping[str, Any]) -> Self:
        """The same exercise with these answers in place of the true ones."""
        copy = object.__new__(type(self))
        Traced.__init__(copy, self._givens)
        for name, computed in self._computed.items():
            if computed.reads.isdisjoint(self.parts):  # it rests on the givens alone, so it still holds
                copy._computed[name] = computed
        for name, value in answers.items():
            copy._computed[name] = Computed(value, frozenset())
        return copy

    def recomputed(self, name: str, answers: Mapping[str, Any]) -> Any:
        """A part's value from other earlier answers, or None where they lead nowhere."""
        try:
            return getattr(self.assuming(answers), name)
        except DEAD_ENDS:
            return None


# What a formula raises when it is fed numbers that no true answer could be.
DEAD_ENDS = (ArithmeticError, ValueError, TypeError, LookupError, AttributeError)
_RESERVED = {name for name in dir(Exercise) if not name.startswith("_")} | {"lang"}


def _steps_in(cls: type) -> set[str]:
    return {name for name, member in vars(cls).items() if isinstance(member, Part | Mistake | cached_property)}


def _is_switch(value: object) -> bool:
    return value is None or isinstance(value, str | bool)


class OpenQuestion(Exercise):
    """One answer in prose, which the instructor marks against the template's rubric."""

    kind = "open"

    @part(Essay)
    def answer(self) -> str:
        return ""
