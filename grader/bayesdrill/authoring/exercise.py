"""The class that every exercise extends."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cache, cached_property, partial
from inspect import get_annotations
from pathlib import Path
from random import Random
from types import FunctionType
from typing import Any, ClassVar, Literal, Self

from bayesdrill.answers import Essay
from bayesdrill.authoring.drawing import Redraw
from bayesdrill.authoring.givens import Givens
from bayesdrill.authoring.steps import (
    Computed,
    DeclaredPart,
    Method,
    Misfit,
    Mistake,
    Part,
    Traced,
    WrongStep,
    is_undefined,
    part,
)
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
    shares_stories: ClassVar[str] = ""  # exercises with the same name here tell the same stories

    parts: ClassVar[dict[str, Part[Any]]] = {}
    mistakes: ClassVar[dict[str, WrongStep]] = {}

    def __init_subclass__(cls) -> None:
        _add_short_mistakes(cls)
        if taken := _RESERVED & (get_annotations(cls).keys() | _steps_in(cls)):
            raise TypeError(f"{min(taken)!r} is a name that Exercise needs for itself: choose another")
        members: dict[str, object] = {}
        for base in reversed(cls.__mro__):
            members |= vars(base)
        super().__init_subclass__()
        cls.parts = {name: member for name, member in members.items() if isinstance(member, Part)}
        cls.mistakes = {name: member for name, member in members.items() if isinstance(member, WrongStep)}
        for mistake in cls.mistakes.values():
            replaced = members.get(mistake.right_step.name)
            if isinstance(replaced, FunctionType):
                setattr(cls, mistake.right_step.name, Method(replaced))

    @classmethod
    def mistake_now_called(cls, name: str) -> str | None:
        """Today's name for a mistake that a stored result names. None if it is gone."""
        if name in cls.mistakes:
            return name
        return next((known for known, mistake in cls.mistakes.items() if name in mistake.former_names), None)

    @classmethod
    def of_one_misconception(cls, mistake: str) -> list[str]:
        """A mistake, and those that are declared the same as it."""
        misconception = cls.mistakes[mistake].misconception
        return [name for name, other in cls.mistakes.items() if other.misconception == misconception]

    def handout_files(self, lang: Lang, allowed: Sequence[str] = ()) -> dict[str, str]:
        """Files that go out beside the sheet, by name, such as a program's starter, which may import `allowed`."""
        return {}

    def unrepeatable(self) -> list[Hashable]:
        """What a sheet should show only once: the given `story`, or else these very numbers."""
        return [repr(self._givens.get("story", self._givens))]

    def avoiding(self, printed: Counter[Hashable], rng: Random) -> Self:
        """This draw, with what the sheet has `printed` already exchanged. Only a pool can do so without a new draw."""
        return self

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

    def givens_read(self, name: str) -> set[str]:
        """The names of the givens that a part reads."""
        return self._givens.keys() & self.parts[name].computed(self).reads

    def data_read(self, name: str) -> list[Any]:
        """The givens that a part reads, less the options, single words and flags that choose a convention or story."""
        reads = self.parts[name].computed(self).reads - self.options().keys()
        return [value for given, value in self._givens.items() if given in reads and not _is_switch(value)]

    def wrong_answers(self, name: str, *, that_must_show: bool = False) -> dict[str, Any]:
        """What each mistake that applies gives for a part; or only each that a fair draw tells from the key."""
        reads = self.parts[name].computed(self).reads
        answers = {}
        for mistake in self._mistakes_in(name, reads, that_must_show):
            if (name, mistake) not in self._mistaken:
                self._mistaken[name, mistake] = self._wrong_answer(name, self.mistakes[mistake])
            value = self._mistaken[name, mistake]
            if value is not None:
                answers[mistake] = value
        return answers

    def must_show(self, mistake: str, name: str) -> bool:
        """Whether a fair draw tells a mistake from this part's key."""
        return self.mistakes[mistake].must_show(name, self.parts[name].computed(self).reads)

    def is_mistaken_in(self, name: str, mistake: str) -> bool:
        """Whether a part's own work takes the step that a mistake replaces."""
        return self.mistakes[mistake].is_made_in(name, self.parts[name].computed(self).reads)

    def inherits_mistake(self, name: str, mistake: str) -> bool:
        """Whether a mistake is made in this part, or in one that it rests on."""
        return self.is_mistaken_in(name, mistake) or any(
            self.inherits_mistake(part, mistake) for part in self.inputs(name)
        )

    def answer_if_mistaken(self, name: str, mistake: str, answers: Mapping[str, Any]) -> Any:
        """A part's value for one who gave these earlier answers and first makes the mistake here, or None."""
        return self.recomputed(name, self._untouched(answers, name, mistake), [mistake])

    def assuming(self, answers: Mapping[str, Any], mistakes: Collection[str] = ()) -> Self:
        """The same exercise with these answers in place of the true ones, and these mistakes made throughout."""
        return self._altered(answers, mistakes, sound=self.assuming(answers) if mistakes else self)

    def recomputed(self, name: str, answers: Mapping[str, Any], mistakes: Collection[str] = ()) -> Any:
        """A part's value from other earlier answers and with these mistakes, or None where they lead nowhere."""
        try:
            return getattr(self.assuming(answers, mistakes), name)
        except DEAD_ENDS:
            return None

    @classmethod
    @cache
    def _mistakes_in(cls, part: str, reads: frozenset[str], that_must_show: bool) -> list[str]:
        return [
            name
            for name, mistake in cls.mistakes.items()
            if mistake.must_show(part, reads) or (not that_must_show and mistake.is_made_in(part, reads))
        ]

    def _altered(self, answers: Mapping[str, Any], mistakes: Collection[str], sound: Self) -> Self:
        """The wrong steps are taken on `sound`, which has the same answers, so that they may use the right ones."""
        copy = object.__new__(type(self))
        Traced.__init__(copy, self._givens)
        for mistake in map(self.mistakes.__getitem__, mistakes):
            copy._replaced[mistake.right_step.name] = partial(mistake.taken, sound)
        changed = {*self.parts, *copy._replaced}
        for name, computed in self._computed.items():
            if name not in copy._replaced and computed.reads.isdisjoint(changed):  # it still holds
                copy._computed[name] = computed
        for name, value in answers.items():
            copy._computed[name] = Computed(value, frozenset())
        return copy

    def _wrong_answer(self, name: str, mistake: WrongStep) -> Any:
        """From the true earlier answers. An error is the author's, so it is not hidden."""
        if isinstance(mistake, Mistake) and mistake.part.name == name:
            return mistake.computed(self).value
        keys = {part: getattr(self, part) for part in self.inputs(name)}
        mistaken = self._altered(self._untouched(keys, name, mistake.name), [mistake.name], sound=self)
        try:
            value = getattr(mistaken, name)
        except (ArithmeticError, Redraw):
            return None
        return value if mistaken._erred and not is_undefined(value) else None

    def _untouched(self, answers: Mapping[str, Any], name: str, mistake: str) -> Mapping[str, Any]:
        """The earlier answers that stand, if a mistake first shows in a part: one that is made earlier redoes some."""
        if self.is_mistaken_in(name, mistake):
            return answers
        return {part: value for part, value in answers.items() if not self.inherits_mistake(part, mistake)}


# What a formula raises when it is fed numbers that no true answer could be.
DEAD_ENDS = (ArithmeticError, ValueError, TypeError, LookupError, AttributeError)
_RESERVED = {name for name in dir(Exercise) if not name.startswith("_")} | {"lang"}


def _add_short_mistakes(cls: type) -> None:
    """Make each a member of the class, as those with @mistake are."""
    parts = [member for member in vars(cls).values() if isinstance(member, DeclaredPart)]
    for declared in parts:
        for name, mistake in declared.short_mistakes.items():
            if name in vars(cls) or name in get_annotations(cls):
                raise TypeError(f"{name!r} is the name of a mistake and of something else: choose another")
            setattr(cls, name, mistake)


def _steps_in(cls: type) -> set[str]:
    return {name for name, member in vars(cls).items() if isinstance(member, Part | WrongStep | cached_property)}


def _is_switch(value: object) -> bool:
    return value is None or isinstance(value, str | bool)


class OpenQuestion(Exercise):
    """One answer in prose, which the instructor marks against the template's rubric."""

    kind = "open"

    @part(Essay)
    def answer(self) -> str:
        return ""
