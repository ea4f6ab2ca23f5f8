"""Recasting one part as boxes that an LMS can mark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any, NamedTuple

from sympy import Integer

from bayesdrill.answers import Count, Factorisation, Formula, Kind, Label, ListOf, Order, Quad, Real, SetOf
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS
from bayesdrill.answers.quad import ITEMS
from bayesdrill.authoring.drawing import require
from bayesdrill.authoring.notation import Notation
from bayesdrill.basics.language import Lang
from bayesdrill.exports.quizzes import instructions, numbers
from bayesdrill.exports.quizzes.factorisations import lookalikes
from bayesdrill.exports.quizzes.formulas import telling_point, value_at
from bayesdrill.exports.quizzes.model import Box, ChoiceBox, NumberBox, Option, Span, Target, Trap

Mistakes = Mapping[str, Any]

_FAR = 0.2  # as a share of the key: past all that rounding and the widest tolerance can bridge
_MOST_MEMBERS = 30
_MOST_IN_ORDER = 9  # one digit each
_PATTERNS = tuple(map("".join, product("TF", repeat=ITEMS)))


class Recast(NamedTuple):
    boxes: tuple[Box, ...] = ()  # none, where no LMS can mark the part
    instruction: str = ""  # Markdown


@dataclass(frozen=True)
class Recaster:
    target: Target
    tolerance: Fraction
    lang: Lang
    rng: Random
    explain: Callable[[str], str]  # a mistake's feedback, by its name

    def recast(self, kind: Kind, key: Any, mistakes: Mistakes) -> Recast:
        """Raises `Redraw` if the LMS would accept a mistake."""
        match kind:
            case ListOf():
                comparable = {name: value for name, value in mistakes.items() if len(value) == len(key)}
                return self._entries(kind.entry, key, comparable)
            case Quad():
                patterns = {pattern: " ".join(kind.write(pattern, self.lang)) for pattern in _PATTERNS}
                return Recast((self._choice(patterns, key, mistakes),), instructions.QUAD(self.lang))
            case Factorisation():
                products = lookalikes(kind, key, mistakes.values(), self.rng)
                box = self._choice({each: kind.write(each, self.lang) for each in products}, key, mistakes, long=True)
                return Recast((box,), instructions.FACTORISATION(self.lang)) if len(products) > 1 else Recast()
            case Formula():
                return self._formula(kind, key, mistakes)
            case SetOf() if len(kind.options) <= _MOST_MEMBERS:
                codes = {option: 2**place for place, option in enumerate(kind.options)}
                box = self._coded(lambda members: sum(map(codes.__getitem__, members)), key, mistakes)
                return Recast((box,), instructions.SET(self.lang, codes=self._legend(kind, codes)))
            case Order() if max(len(kind.options), len(key)) <= _MOST_IN_ORDER:
                codes = {option: place for place, option in enumerate(kind.options, 1)}
                box = self._coded(lambda members: int("0" + "".join(str(codes[it]) for it in members)), key, mistakes)
                return Recast((box,), instructions.ORDER(self.lang, codes=self._legend(kind, codes)))
        if kind.numeric or isinstance(kind, Label):
            return self._entries(kind, (key,), {name: (value,) for name, value in mistakes.items()})
        return Recast()

    def _entries(self, kind: Kind, keys: Sequence[Any], mistakes: Mistakes) -> Recast:
        if not isinstance(kind, Label):
            return self._numbers(kind, keys, mistakes)
        words = {option: kind.word(option) for option in kind.options}
        boxes = (self._choice(words, key, _at(place, mistakes)) for place, key in enumerate(keys))
        return Recast(tuple(boxes)) if len(words) > 1 else Recast()

    def _choice(self, texts: Mapping[Any, str], key: Any, mistakes: Mistakes, *, long: bool = False) -> Box:
        feedback = self._feedback({name: value for name, value in mistakes.items() if value != key})
        options = (Option(text, value == key, feedback.get(value, "")) for value, text in texts.items())
        return ChoiceBox(tuple(options), long)

    def _numbers(self, kind: Kind, keys: Sequence[Any], mistakes: Mistakes) -> Recast:
        places, power = self.target.places, numbers.power_of_ten(keys, self.target)
        typed = [numbers.as_typed(key, power) for key in keys]
        if max(map(abs, typed)) >= self.target.largest:
            return Recast()
        spans = [numbers.accepted(kind, key, self.tolerance, power, places) for key in keys]
        wrong = {name: [numbers.as_typed(value, power) for value in values] for name, values in mistakes.items()}
        for name, values in wrong.items():
            if any(abs(value - key) > _FAR * (abs(key) + 1e-3) for value, key in zip(values, typed, strict=True)):
                continue
            typings = [values]
            if not isinstance(kind, Count):
                typings += [[numbers.rounded(it, digits) for it in values] for digits in (ASKED_DIGITS, FEWEST_DIGITS)]
            for typing in typings:
                passes = all(numbers.is_accepted(*pair, places) for pair in zip(typing, spans, strict=True))
                require(not passes, f"{self.target.name} would accept the mistake {name}")
        boxes = tuple(
            NumberBox(key, accepted, self._traps(kind, accepted, _at(place, wrong)), getattr(kind, "unit", ""))
            for place, (key, accepted) in enumerate(zip(typed, spans, strict=True))
        )
        return Recast(boxes, instructions.SCALED(self.lang, power=power, inverse=-power) if power else "")

    def _traps(self, kind: Kind, accepted: Sequence[Span], mistakes: Mapping[str, float]) -> tuple[Trap, ...]:
        places = self.target.places
        if not mistakes:
            return ()
        missed = {name: value for name, value in mistakes.items() if not numbers.is_accepted(value, accepted, places)}
        return tuple(
            Trap(value, numbers.reach_of_mistake(kind, value, self.tolerance, accepted), feedback)
            for value, feedback in self._feedback(missed).items()
        )

    def _formula(self, kind: Formula, key: Any, mistakes: Mistakes) -> Recast:
        if (point := telling_point(kind, key, mistakes, self.rng)) is None:
            return Recast()
        value = value_at(key, point)
        wrong = {name: (other,) for name, each in mistakes.items() if (other := value_at(each, point)) is not None}
        boxes, scaling = self._numbers(Count() if value.is_Integer else Real(), (value,), wrong)
        return Recast(boxes, f"{instructions.at_point(point, self.lang)} {scaling}".strip())

    def _coded(self, code: Callable[[Any], int], key: Any, mistakes: Mistakes) -> Box:
        """One whole number stands for the whole answer, which is thus marked all or nothing and cannot be guessed."""
        right = float(code(key))
        feedback = self._feedback({name: code(value) for name, value in mistakes.items()})
        traps = tuple(Trap(numbers.as_typed(Integer(value)), 0, text) for value, text in feedback.items())
        return NumberBox(right, (Span(right, right),), traps)

    def _legend(self, kind: SetOf | Order, codes: Mapping[str, int]) -> str:
        return "; ".join(f"{Notation(self.lang).literal(kind.word(it))}\u00a0=\u00a0{codes[it]}" for it in codes)

    def _feedback(self, mistakes: Mistakes) -> dict[Any, str]:
        """By wrong value. One that several mistakes give shows them all."""
        feedback: dict[Any, str] = {}
        for name, value in mistakes.items():
            feedback[value] = feedback.get(value, "") + self.explain(name)
        return feedback


def _at(place: int, mistakes: Mistakes) -> dict[str, Any]:
    return {name: values[place] for name, values in mistakes.items()}
