"""The ways in which a printed number gets misread. They come from the givens, so no author lists them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise, product
from types import MethodType
from typing import Any, NamedTuple, get_args

import msgspec
from sympy import Rational

from bayesdrill.answers.digits import transpositions
from bayesdrill.answers.numerals import as_fraction, write_exact
from bayesdrill.answers.samples import NUDGE, Sample
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.givens import Chance
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase

_USED = Phrase(
    "You seem to have used {used} in place of {printed}.", "Parece que você usou {used} no lugar de {printed}."
)
_COMPLEMENT = Phrase(
    "You seem to have mixed up {printed} and its complement, {used}.",
    "Parece que você confundiu {printed} com o seu complemento, {used}.",
)
_SWAPPED = Phrase("You seem to have swapped {first} and {second}.", "Parece que você trocou {first} com {second}.")

_SMALLEST_SURE_NUMBER = 10  # a smaller whole number may be a code, such as the place of a word in a list
_MOST_APART = 20  # nobody takes a count for one so many times its size
_DRAWING = re.compile(r'"svg":"(?:\\.|[^"\\])*"')
_PRINTED_NUMBER = re.compile(r"(\d+(?:[.,]\d+)?)(\\*%)?")


class GivenNumber(NamedTuple):
    """One number among the givens."""

    given: str
    path: tuple[Any, ...]  # the places, keys and fields that lead to it within the given
    value: Any


@dataclass(frozen=True)
class Misreading:
    """One number taken for another, or two numbers taken for each other."""

    changes: tuple[tuple[GivenNumber, Any], ...]  # each with what the student took it for

    @property
    def givens(self) -> set[str]:
        return {number.given for number, _ in self.changes}

    @property
    def may_be_of_a_code(self) -> bool:
        """Whether it changes a small whole number, which may stand for a word or a class."""
        return any(_may_be_a_code(number.value) for number, _ in self.changes)

    def nudged(self, direction: int) -> "Misreading":
        """The same, with each number taken for one just above or below."""
        changes = []
        for number, taken_for in self.changes:
            step = 1 if type(taken_for) is int else Rational(NUDGE)
            changes.append((number, taken_for + direction * step))
        return Misreading(tuple(changes))

    def applied_to(self, exercise: Exercise) -> Exercise:
        """The exercise as this student read it."""
        givens = {name: exercise.given(name) for name in self.givens}
        for number, taken_for in self.changes:
            givens[number.given] = _replaced(givens[number.given], number.path, taken_for)
        return exercise.pinned(givens)


class PrintedGivens:
    """The numbers that one variant's sheet gives."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant

    def misreadings(self, givens: Collection[str]) -> Iterator[Misreading]:
        """Every misreading within one of these givens."""
        for given, hint in self._variant.exercise.fields.items():
            if given not in givens:
                continue
            numbers = self._numbers_of(given)
            holds_chances = _holds_chances(hint)
            holds_bits = len(numbers) > 2 and all(number.value in (0, 1) for number in numbers)
            for number in numbers:
                for taken_for in [1 - number.value] if holds_bits else _taken_for(number.value, holds_chances):
                    yield Misreading(((number, taken_for),))
            for first, second in pairwise(numbers):
                if first.path[:-1] == second.path[:-1]:
                    yield from _swap(first, second)

    def swaps(self, givens: Collection[str], others: Collection[str]) -> Iterator[Misreading]:
        """Every swap of two lone numbers that changes one of `givens` and one of `others`."""
        exercise = self._variant.exercise
        lone = [name for name in exercise.fields if _is_number(exercise.given(name))]
        for pair in combinations(lone, 2):
            if any(name in givens for name in pair) and any(name in others for name in pair):
                for first, second in product(*map(self._numbers_of, pair)):
                    yield from _swap(first, second)

    def as_read(self, misreading: Misreading) -> Exercise:
        """The exercise as it was misread. It keeps the variant's examples, which may be the student's own."""
        exercise = misreading.applied_to(self._variant.exercise)
        examples = {}
        for asked in self._variant.questions:
            if has_conditions_on_givens(asked):
                examples[asked.name] = Sample(asked.key, MethodType(asked.key.conditions.__func__, exercise))
            elif asked.kind.has_many_answers:
                examples[asked.name] = asked.key
        return exercise.assuming(examples) if examples else exercise

    def is_short(self, given: str) -> bool:
        """Whether a given holds no more than a pair of numbers."""
        return len(list(_numbers_in(self._variant.exercise.given(given)))) <= 2

    def is_in_print(self, misreading: Misreading) -> bool:
        """Whether it changes a number on the sheet. A small whole number may stand for a word there."""
        if not misreading.may_be_of_a_code:
            return True
        variant = self._variant
        as_read = Variant(variant.entry, misreading.applied_to(variant.exercise), variant.lang)
        try:
            return _numbers_printed(as_read, variant.questions) != self._printed
        except UserError:  # there is no such word
            return False

    def describe(self, misreading: Misreading) -> str:
        """What the student is told. It has only givens, so it may be shown while keys are held back."""
        if not self.is_in_print(misreading):
            return ""
        lang = self._variant.lang
        printed = [self._as_printed(number.value) for number, _ in misreading.changes]
        if len(printed) == 2:
            return _SWAPPED(lang, first=printed[0], second=printed[1])
        ((number, taken_for),) = misreading.changes
        # 0.3 used where 0.7 was due looks just like a printed 0.3 read as 0.7, so neither is said to be the one used.
        is_complement = not misreading.may_be_of_a_code and number.value + taken_for == 1
        return (_COMPLEMENT if is_complement else _USED)(lang, used=write_exact(taken_for, lang), printed=printed[0])

    def _numbers_of(self, given: str) -> list[GivenNumber]:
        """Those that the sheet may print. A small whole number must stand there as often as it does in the given."""
        numbers = [GivenNumber(given, *found) for found in _numbers_in(self._variant.exercise.given(given))]
        doubtful = Counter(abs(number.value) for number in numbers if _may_be_a_code(number.value))
        codes = {value for value, times in doubtful.items() if self._printed.count(str(value)) < times}
        return [number for number in numbers if abs(number.value) not in codes]

    def _as_printed(self, value: Any) -> str:
        plain = write_exact(value, self._variant.lang)
        percent = write_exact(100 * value, self._variant.lang) + "%"
        return percent if percent in self._printed and plain not in self._printed else plain

    @cached_property
    def _printed(self) -> list[str]:
        return _numbers_printed(self._variant, self._variant.questions)


def has_conditions_on_givens(asked: Question) -> bool:
    """Whether a part asks for an example whose conditions are a method of the exercise, and so go with its givens."""
    return asked.kind.has_many_answers and isinstance(getattr(asked.key.conditions, "__self__", None), Exercise)


def _numbers_printed(variant: Variant, questions: Iterable[Question]) -> list[str]:
    text = _DRAWING.sub("", " ".join([variant.statement(), *map(variant.ask, questions)]))
    return [digits + ("%" if percent else "") for digits, percent in _PRINTED_NUMBER.findall(text)]


def _is_number(value: object) -> bool:
    return type(value) is int or isinstance(value, Rational)


def _may_be_a_code(value: Any) -> bool:
    return type(value) is int and abs(value) < _SMALLEST_SURE_NUMBER


def _holds_chances(hint: Any) -> bool:
    return hint == Chance or any(map(_holds_chances, get_args(hint)))


def _numbers_in(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    if _is_number(value):
        yield path, value
        return
    members: dict[Any, Any] = {}
    if isinstance(value, msgspec.Struct):
        members = msgspec.structs.asdict(value)
    elif isinstance(value, dict):
        members = value
    elif isinstance(value, tuple | list):
        members = dict(enumerate(value))
    for step, member in members.items():
        yield from _numbers_in(member, (*path, step))


def _replaced(value: Any, path: tuple[Any, ...], new: Any) -> Any:
    if not path:
        return new
    step, rest = path[0], path[1:]
    if isinstance(value, msgspec.Struct):
        return msgspec.structs.replace(value, **{step: _replaced(getattr(value, step), rest, new)})
    if isinstance(value, dict):
        return value | {step: _replaced(value[step], rest, new)}
    return (*value[:step], _replaced(value[step], rest, new), *value[step + 1 :])


def _swap(first: GivenNumber, second: GivenNumber) -> Iterator[Misreading]:
    """Only numbers of a like sort are taken for each other."""
    smaller, larger = sorted((abs(first.value), abs(second.value)))
    if type(first.value) is int or type(second.value) is int:
        alike = type(first.value) is type(second.value) and larger <= _MOST_APART * max(smaller, 1)
    else:
        alike = (smaller < 1) == (larger < 1)
    if alike and first.value != second.value:
        yield Misreading(((first, second.value), (second, first.value)))


def _taken_for(value: Any, is_a_chance: bool) -> list[Any]:
    """A complement, a decimal point moved, a count off by one, and two digits transposed."""
    number = as_fraction(value)
    others = []
    if 0 < number < 1:
        others.append(1 - number)
    if not _may_be_a_code(value):
        others += [number * 10, number / 10]
    if 0 < number < Fraction(1, 100):  # 0.5% taken for 0.5
        others.append(number * 100)
    if number.denominator == 1:
        others += [number + 1, number - 1]
    others += transpositions(number)

    others = [other for other in dict.fromkeys(others) if other != number]
    if type(value) is int:
        return [int(other) for other in others if other.denominator == 1 and (other >= 0 or number < 0)]
    stays_a_chance = is_a_chance and 0 < number < 1
    return [Rational(other) for other in others if other and (other < 1 or not stays_a_chance)]
