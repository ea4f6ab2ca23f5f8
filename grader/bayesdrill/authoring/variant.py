"""One student's instance of an exercise: the model that every sheet, key, export and mark is made from."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from string import ascii_lowercase
from typing import Any, Self

import msgspec

from bayesdrill.answers import TOLERANCE, AnyKind, Kind
from bayesdrill.answers.numerals import write_decimal
from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.drawing import Redraw
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.fairness import redrawing, require_fair
from bayesdrill.authoring.givens import convert, impossibilities
from bayesdrill.authoring.notation import SHOWN_DIGITS
from bayesdrill.authoring.texts import sections
from bayesdrill.authoring.texts.wording import Wording
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang


@dataclass(frozen=True)
class Question:
    """A part as it is asked in one variant."""

    name: str
    letter: str
    kind: Kind
    key: Any
    weight: int


class FrozenQuestion(msgspec.Struct, frozen=True):
    name: str
    kind: AnyKind
    key: Any
    weight: int


class FrozenVariant(msgspec.Struct, frozen=True):
    """What a run stores of a variant when it is issued."""

    exercise: str
    givens: dict[str, Any]
    questions: tuple[FrozenQuestion, ...]


class Recipe:
    """An exercise with its options and pinned givens: all that a draw needs but the seed."""

    def __init__(
        self,
        entry: Entry,
        options: Mapping[str, Any] | None = None,
        givens: Mapping[str, Any] | None = None,
        tolerance: Fraction = TOLERANCE,
    ) -> None:
        self.entry = entry
        self.tolerance = tolerance
        types = {name: option.annotation for name, option in entry.exercise.options().items()}
        try:
            self.options = convert(options or {}, types, "option")
            self.givens = convert(givens or {}, entry.exercise.fields, "given")
        except ValueError as error:
            raise UserError(f"{entry.id}: {error}") from error
        for name, value in self.givens.items():
            for cause in impossibilities(value, entry.exercise.fields[name]):
                raise UserError(f"{entry.id}: given {name!r}: {cause}")

    def draw(self, rng: Random, lang: Lang, refusals: Counter[str] | None = None) -> "Variant":
        """A fair variant. The numbers depend on `rng` alone, not on the language."""

        def attempt() -> Exercise:
            exercise = self.entry.exercise.draw(rng, **self.options)
            if not isinstance(exercise, Exercise):
                raise TypeError("draw must end with `return cls(...)`")
            if not self.givens:
                require_fair(exercise, self.tolerance)
                return exercise
            try:
                require_fair(pinned := exercise.pinned(self.givens), self.tolerance)
            except (
                ArithmeticError,
                LookupError,
                ValueError,
            ) as error:  # such as lists of unequal lengths
                raise Redraw(str(error)) from error
            return pinned

        with self.entry.blaming_author():
            return Variant(self.entry, redrawing(attempt, refusals), lang)


class Variant:
    """Its texts are Markdown. Those that a sheet carries are rendered with the key out of reach."""

    def __init__(self, entry: Entry, exercise: Exercise, lang: Lang) -> None:
        self.entry = entry
        self.exercise = exercise
        self.lang = lang

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        with self.entry.blaming_author():
            keys = self.exercise.keys()
            return tuple(
                Question(name, letter, self._worded_kind(name, key), key, self.exercise.parts[name].weight)
                for letter, (name, key) in zip(ascii_lowercase[: len(keys)], keys.items(), strict=True)
            )

    def title(self) -> str:
        return self._wording.render(sections.TITLE)

    def statement(self) -> str:
        return self._wording.render(sections.STATEMENT)

    def ask(self, question: Question) -> str:
        return self._wording.render(self._outline(question).ask)

    def hints(self, question: Question) -> list[str]:
        return [hint for section in self._outline(question).hints if (hint := self._wording.render(section))]

    def solution(self, question: Question) -> str:
        return self._wording.render(self._outline(question).solution, revealed=True)

    def written_key(self, question: Question) -> str:
        """The key for a person to compare an answer with: a lone fraction comes with its decimal."""
        written = question.kind.write(question.key, self.lang)
        if question.kind.numeric and "/" in written:
            return f"{written} ≈ {write_decimal(question.key, self.lang, SHOWN_DIGITS)}"
        return written

    def rubric(self, question: Question) -> str:
        return self._wording.render(self._outline(question).rubric, revealed=True)

    def mistakes(self, question: Question) -> dict[str, Any]:
        """The wrong answer that each known mistake gives."""
        with self.entry.blaming_author():
            wrong = self.exercise.wrong_answers(question.name)
        return {name: value for name, value in wrong.items() if not question.kind.same(value, question.key)}

    def mistake_title(self, name: str) -> str:
        """Names a mistake and tells no number, so it may be shown while keys are held back."""
        return self._wording.outline.mistakes[name].title

    def explain(self, mistake: str, value: Any = None) -> str:
        """Why a mistake is wrong. `value` is what it gave the student, if they had slipped earlier too."""
        with self.entry.blaming_author():
            value = getattr(self.exercise, mistake) if value is None else value
        return self._wording.render(self._wording.outline.mistakes[mistake].explanation, value, revealed=True)

    def freeze(self) -> FrozenVariant:
        with self.entry.blaming_author():
            questions = tuple(
                FrozenQuestion(asked.name, asked.kind, asked.kind.dump(asked.key), asked.weight)
                for asked in self.questions
            )
            return FrozenVariant(self.entry.id, self.exercise.dump(), questions)

    @classmethod
    def thaw(cls, frozen: FrozenVariant, entry: Entry, lang: Lang) -> Self:
        """The stored givens and questions, with the keys that today's code gives for them."""
        with entry.blaming_author():
            variant = cls(entry, entry.exercise.load(frozen.givens), lang)
            keys = variant.exercise.keys()
            if lost := [asked.name for asked in frozen.questions if asked.name not in keys]:
                raise UserError(f"the issued sheets ask for {lost[0]}, which this exercise no longer has: restore it")
        variant.questions = tuple(
            Question(asked.name, letter, asked.kind, keys[asked.name], asked.weight)
            for letter, asked in zip(ascii_lowercase, frozen.questions, strict=False)
        )
        return variant

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.entry, self.exercise, self.lang)

    def _outline(self, question: Question) -> sections.PartOutline:
        return self._wording.outline.parts[question.name]

    def _worded_kind(self, name: str, key: Any) -> Kind:
        kind = self.exercise.parts[name].kind(self.exercise)
        labels, units = self._wording.exported("labels"), self._wording.exported("units")
        return kind.as_asked(key, words=labels, unit=units.get(name, ""))
