"""Variants, from which every sheet, key, export and mark is made: drawing one, storing it and reading it back."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from random import Random
from string import ascii_lowercase
from typing import Any, Self

import msgspec

from bayesdrill.answers import TOLERANCE, AnyKind, Kind
from bayesdrill.answers.numerals import write_decimal
from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.drawing import Redraw
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.fairness import MOST_DRAWS, objections, redrawing, require_fair, would_be_accepted
from bayesdrill.authoring.givens import convert, impossibilities
from bayesdrill.authoring.notation import SHOWN_DIGITS
from bayesdrill.authoring.texts import sections
from bayesdrill.authoring.texts.wording import Wording
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang, Phrase
from exactbayes import NoAnswer

_DRAWS_TO_SEE_EVERY_STORY = 40
_SAMPLES_AS_WRITTEN = 60
_OFTEN_ENOUGH = 4  # of those samples, for every student's draws to get there too
_ONE_OF_MANY = Phrase(" (others may be right too)", " (pode haver outras respostas certas)")
_FOR_THEIR_EXAMPLE = Phrase(" (for the answer handed in for ({letter}))", " (para a resposta entregue em ({letter}))")
_FOR_THAT_EXAMPLE = Phrase(" (for the answer shown in ({letter}))", " (para a resposta mostrada em ({letter}))")


@dataclass(frozen=True)
class Question:
    """A part as it is asked in one variant."""

    name: str
    letter: str
    kind: Kind
    key: Any
    weight: int


class FrozenQuestion(msgspec.Struct, frozen=True):
    """What a run stores of a question, with the key as it was when issued."""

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
        *,
        as_written: bool = False,
    ) -> None:
        self.entry = entry
        self.as_written = as_written
        self.tolerance = tolerance
        types = {name: option.annotation for name, option in entry.exercise.options().items()}
        try:
            self.options = convert(options or {}, types, "option")
            self.givens = convert(givens or {}, entry.exercise.fields, "given")
        except ValueError as error:
            raise UserError(f"{entry.id}: {error}") from error
        for name, value in self.givens.items():
            if cause := next(impossibilities(value, entry.exercise.fields[name]), None):
                raise UserError(f"{entry.id}: given {name!r}: {cause}")

    def draw(self, rng: Random, lang: Lang, refusals: Counter[str] | None = None) -> "Variant":
        """A fair variant. The numbers depend on `rng` alone, not on the language."""
        with self.entry.blaming_author():
            exercise = redrawing(lambda: self._fair(self._candidate(rng)), refusals)
        return Variant(self.entry, exercise, lang)

    def draw_unlike(self, printed: Counter[Hashable], rng: Random, lang: Lang) -> "Variant":
        """A fair variant that repeats as little as it can of what the sheet has `printed`."""

        def repeats(exercise: Exercise) -> int:
            return sum(printed[each] for each in exercise.unrepeatable())

        first = self.draw(rng, lang)
        if not printed:
            return first
        best = first.exercise
        no_better = 0  # draws in a row
        with self.entry.blaming_author():
            for _ in range(MOST_DRAWS):
                if not repeats(best) or no_better == _DRAWS_TO_SEE_EVERY_STORY:
                    break
                with suppress(Redraw, NoAnswer):
                    other = self._candidate(rng).avoiding(printed, rng).pinned(self.givens)
                    if repeats(other) < repeats(best):
                        no_better = 0
                        best = self._fair(other)
                    else:
                        no_better += 1
        return Variant(self.entry, best, lang)

    @cached_property
    def waived(self) -> tuple[str, ...]:
        """The objections that givens taken as written bring with them. The givens that are drawn may add none."""
        if not self.as_written:
            return ()
        rng = Random(0)

        def sample() -> tuple[str, ...]:
            exercise = self._candidate(rng)
            with self._trying_pins():
                return tuple(dict.fromkeys(objections(exercise, self.tolerance)))

        with self.entry.blaming_author():
            samples = Counter(redrawing(sample) for _ in range(_SAMPLES_AS_WRITTEN))
        within_reach = [found for found, count in samples.items() if count >= _OFTEN_ENOUGH]
        return min(within_reach, key=len) if within_reach else tuple(dict.fromkeys(chain(*samples)))

    def _candidate(self, rng: Random) -> Exercise:
        options = dict(self.options)
        switched = {name: options.pop(name) for name in self.entry.exercise.switches() if name in options}
        exercise = self.entry.exercise.draw(rng, **options)
        if not isinstance(exercise, Exercise):
            raise TypeError("draw must end with `return cls(...)`")
        return exercise.pinned(switched | self.givens) if switched or self.givens else exercise

    def _fair(self, exercise: Exercise) -> Exercise:
        waived = self.waived
        with self._trying_pins():
            require_fair(exercise, self.tolerance, waived)
        return exercise

    @contextmanager
    def _trying_pins(self) -> Iterator[None]:
        """Pinned givens may not go with one draw's others, as with lists of unequal lengths."""
        try:
            yield
        except (ArithmeticError, LookupError, ValueError) as error:
            if not self.givens:
                raise
            raise Redraw(str(error)) from error


class Variant:
    """One student's instance of an exercise: its givens, questions and texts.

    The texts are Markdown. Those that a sheet carries are rendered with the keys out of reach.
    """

    def __init__(self, entry: Entry, exercise: Exercise, lang: Lang) -> None:
        self.entry = entry
        self.exercise = exercise
        self.lang = lang
        self.has_students_examples = False  # in place of the solution's; see marking/premises.py
        self._wrong_answers: dict[str, dict[str, Any]] = {}  # by part

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        with self.entry.blaming_author():
            keys = self.exercise.keys()
            letters = ascii_lowercase[: len(keys)]
            return tuple(self._question(name, letter, keys[name]) for name, letter in zip(keys, letters, strict=True))

    def title(self) -> str:
        return self._wording.render(sections.TITLE)

    def statement(self) -> str:
        return self._wording.render(sections.STATEMENT)

    def ask(self, question: Question) -> str:
        asked = self._wording.render(self._outline(question).ask)
        return f"{asked}\n\n{question.kind.listing()}" if question.kind.is_lettered else asked

    def hints(self, question: Question) -> list[str]:
        hints = [self._wording.render(section) for section in self._outline(question).hints]
        return [hint for hint in hints if hint]

    def solution(self, question: Question) -> str:
        worked = self._wording.render(self._outline(question).solution, revealed=True)
        return f"{question.kind.listing(question.key)}\n\n{worked}" if question.kind.is_lettered else worked

    def render_ahead(self) -> None:
        """Work out the main texts now, for whoever asks later. That is quicker for many of one exercise in a row."""
        self.title()
        self.statement()
        for question in self.questions:
            self.ask(question)
            self.solution(question)

    def premises(self, question: Question) -> list[Question]:
        """The earlier parts on whose answers this one is judged: the examples behind it, or what it justifies."""
        if not self._has_premises:
            return []
        inputs = self.exercise.inputs(question.name)
        premises = []
        for earlier in (asked for asked in self.questions if asked.name in inputs):
            premises += [behind for behind in self.premises(earlier) if behind.kind.has_many_answers]
            if earlier.kind.has_many_answers or question.kind.justifies:
                premises.append(earlier)
        return premises

    def caveat(self, question: Question) -> str:
        """What a person must know before they hold an answer against this key, if anything."""
        if question.kind.has_many_answers:
            return _ONE_OF_MANY(self.lang)
        letters = [premise.letter for premise in self.premises(question) if premise.kind.has_many_answers]
        note = _FOR_THEIR_EXAMPLE if self.has_students_examples else _FOR_THAT_EXAMPLE
        return note(self.lang, letter=letters[0]) if letters else ""

    def written_key(self, question: Question) -> str:
        """The key for a person to compare an answer with: each fraction comes with its decimal."""
        if not question.kind.is_quantity:
            return question.kind.write(question.key, self.lang) + self.caveat(question)
        entries = []
        for entry in question.kind.spread(question.key):
            written = question.kind.entry_kind.write(entry, self.lang)
            decimal = f" ≈ {write_decimal(entry, self.lang, SHOWN_DIGITS)}" if "/" in written else ""
            entries.append(written + decimal)
        return "; ".join(entries) + self.caveat(question)

    def rubric(self, question: Question) -> str:
        return self._wording.render(self._outline(question).rubric, revealed=True)

    def wrong_answers(self, question: Question) -> dict[str, Any]:
        """What each known mistake gives, if that is not the key."""
        if question.name not in self._wrong_answers:
            with self.entry.blaming_author():
                values = self.exercise.wrong_answers(question.name)
            wrong = {name: value for name, value in values.items() if not question.kind.same(value, question.key)}
            self._wrong_answers[question.name] = wrong
        return self._wrong_answers[question.name]

    def mistakes(self, question: Question) -> dict[str, Any]:
        """Those of the `wrong_answers` that are marked wrong however they are rounded."""
        wrong = self.wrong_answers(question)
        return {name: value for name, value in wrong.items() if self._shows(name, question, value)}

    def mistake_title(self, name: str) -> str:
        """A mistake's title. It tells no number, so it may be shown while keys are held back."""
        return self._wording.outline.mistakes[name].title

    def explain(self, mistake: str, value: Any = None) -> str:
        """Why a mistake is wrong. `value` is what it gave the student; by default, what it first gives."""
        if value is None:
            value = self._first_value_of(mistake)
        if value is None:
            return ""
        return self._wording.render(self._wording.outline.mistakes[mistake].explanation, value, revealed=True)

    def freeze(self) -> FrozenVariant:
        """What a run stores of it."""
        with self.entry.blaming_author():
            questions = tuple(
                FrozenQuestion(name=asked.name, kind=asked.kind, key=asked.kind.dump(asked.key), weight=asked.weight)
                for asked in self.questions
            )
            return FrozenVariant(exercise=self.entry.id, givens=self.exercise.dump(), questions=questions)

    @classmethod
    def thaw(cls, frozen: FrozenVariant, entry: Entry, lang: Lang) -> Self:
        """The stored givens and questions, with the keys that today's code gives for them."""
        with entry.blaming_author():
            variant = cls(entry, entry.exercise.load(frozen.givens), lang)
            keys = variant.exercise.keys()
            if lost := [asked.name for asked in frozen.questions if asked.name not in keys]:
                raise UserError(f"the issued sheets ask for {lost[0]}, which this exercise no longer has: restore it")
        variant.questions = tuple(
            Question(name=asked.name, letter=letter, kind=asked.kind, key=keys[asked.name], weight=asked.weight)
            for letter, asked in zip(ascii_lowercase, frozen.questions, strict=False)
        )
        return variant

    @cached_property
    def _has_premises(self) -> bool:
        return any(asked.kind.has_many_answers or asked.kind.justifies for asked in self.questions)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.entry, self.exercise, self.lang)

    def _shows(self, mistake: str, question: Question, value: Any) -> bool:
        if not question.kind.is_quantity or self.exercise.must_show(mistake, question.name):
            return True
        return not would_be_accepted(value, question.kind, [question.key], TOLERANCE)

    def _first_value_of(self, mistake: str) -> Any:
        exercise = self.exercise
        for question in self.questions:
            if exercise.is_mistaken_in(question.name, mistake) and mistake in self.wrong_answers(question):
                return self.wrong_answers(question)[mistake]
        return None

    def _outline(self, question: Question) -> sections.PartOutline:
        return self._wording.outline.parts[question.name]

    def _question(self, name: str, letter: str, key: Any) -> Question:
        """A part, with the words for its options and the unit that the template gives."""
        part = self.exercise.parts[name]
        words = self._wording.exported("labels")
        if texts := self._wording.outline.parts[name].texts:
            words = {**words, **{option: self._wording.render(section) for option, section in texts.items()}}
        unit = self._wording.exported("units").get(name, "")
        kind = part.kind(self.exercise)
        if kind.is_lettered:  # by the givens, so that the letters differ between students but not between languages
            kind = kind.shuffled(Random(name.encode() + msgspec.json.encode(self.exercise.dump())))
        kind = kind.as_asked(key, words=words, unit=unit)
        return Question(name=name, letter=letter, kind=kind, key=key, weight=part.weight)
