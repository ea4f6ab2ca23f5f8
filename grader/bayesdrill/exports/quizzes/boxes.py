"""Recasting one part as boxes that an LMS can mark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from sympy import Integer

from bayesdrill.answers import Count, Kind, Real
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS
from bayesdrill.answers.quiz_forms import AsChoices, AsCode, AsNumbers, AsValueAtPoint
from bayesdrill.authoring.drawing import require
from bayesdrill.authoring.notation import Notation
from bayesdrill.basics.language import Lang
from bayesdrill.exports.quizzes import instructions, numbers
from bayesdrill.exports.quizzes.formulas import telling_point, value_at
from bayesdrill.exports.quizzes.model import Box, ChoiceBox, NumberBox, Option, Span, Target, Trap

Mistakes = Mapping[str, Any]

_FAR = 0.2  # as a share of the key: past all that rounding and the widest tolerance can bridge


class Recast(NamedTuple):
    """A part as a quiz asks for it."""

    boxes: tuple[Box, ...] = ()  # none, where no LMS can mark the part
    instruction: str = ""  # Markdown


@dataclass(frozen=True)
class Recaster:
    """Makes the boxes for the parts of one variant, in the form that each part's kind names."""

    target: Target
    tolerance: Fraction
    lang: Lang
    rng: Random
    explain: Callable[[str], str]  # a mistake's feedback, by its name

    def recast(self, kind: Kind, key: Any, mistakes: Mistakes) -> Recast:
        """Raises `Redraw` if the LMS would accept a mistake."""
        keys = kind.spread(key)
        spread = {name: kind.spread(value) for name, value in mistakes.items()}
        by_entry = {name: values for name, values in spread.items() if len(values) == len(keys)}
        match kind.quiz_form(key, mistakes.values(), self.lang, self.rng):
            case AsNumbers(unit):
                return self._numbers(kind.entry_kind, keys, by_entry, unit)
            case AsChoices() as form:
                return self._choices(form, keys, by_entry)
            case AsCode() as form:
                return self._coded(form, key, mistakes)
            case AsValueAtPoint(symbols):
                return self._value_at_point(symbols, key, mistakes)
        return Recast()

    def _choices(self, form: AsChoices, keys: Sequence[Any], mistakes: Mistakes) -> Recast:
        boxes = []
        for place, key in enumerate(keys):
            wrong = {name: value for name, value in _at(place, mistakes).items() if value != key}
            feedback = self._feedback(wrong)
            options = tuple(
                Option(text=text, right=value == key, feedback=feedback.get(value, ""))
                for value, text in form.texts.items()
            )
            boxes.append(ChoiceBox(options=options, long=form.long))
        return Recast(tuple(boxes), form.instruction(self.lang) if form.instruction else "")

    def _numbers(self, kind: Kind, keys: Sequence[Any], mistakes: Mistakes, unit: str = "") -> Recast:
        power = numbers.power_of_ten(keys, self.target)
        typed = [numbers.as_typed(key, power) for key in keys]
        if max(map(abs, typed)) >= self.target.largest:
            return Recast()
        spans = [numbers.accepted(kind, key, self.tolerance, power, self.target.places) for key in keys]
        wrong = {}
        for name, values in mistakes.items():
            wrong[name] = [numbers.as_typed(value, power) for value in values]
            passes = _is_near(wrong[name], typed) and self._would_pass(kind, wrong[name], spans)
            require(not passes, f"{self.target.name} would accept the mistake {name}")
        boxes = []
        for place, accepted in enumerate(spans):
            traps = self._traps(kind, accepted, _at(place, wrong))
            boxes.append(NumberBox(key=typed[place], accepted=accepted, traps=traps, unit=unit))
        return Recast(tuple(boxes), instructions.SCALED(self.lang, power=power, inverse=-power) if power else "")

    def _would_pass(self, kind: Kind, values: list[float], spans: Sequence[Sequence[Span]]) -> bool:
        """Whether every box accepts its value, typed in full or rounded as students do."""
        typings = [values]
        if not kind.whole:
            for digits in (ASKED_DIGITS, FEWEST_DIGITS):
                typings.append([numbers.rounded(value, digits) for value in values])
        for typing in typings:
            pairs = zip(typing, spans, strict=True)
            if all(numbers.is_accepted(value, accepted, self.target.places) for value, accepted in pairs):
                return True
        return False

    def _traps(self, kind: Kind, accepted: Sequence[Span], mistakes: Mapping[str, float]) -> tuple[Trap, ...]:
        places = self.target.places
        missed = {name: value for name, value in mistakes.items() if not numbers.is_accepted(value, accepted, places)}
        return tuple(
            Trap(value=value, reach=numbers.reach_of_mistake(kind, value, self.tolerance, accepted), feedback=feedback)
            for value, feedback in self._feedback(missed).items()
        )

    def _value_at_point(self, symbols: tuple[str, ...], key: Any, mistakes: Mistakes) -> Recast:
        point = telling_point(symbols, key, mistakes, self.rng)
        if point is None:
            return Recast()
        right = value_at(key, point)
        values = {name: value_at(formula, point) for name, formula in mistakes.items()}
        wrong = {name: (value,) for name, value in values.items() if value is not None}
        boxes, scaling = self._numbers(Count() if right.is_Integer else Real(), (right,), wrong)
        return Recast(boxes, f"{instructions.at_point(point, self.lang)} {scaling}".strip())

    def _coded(self, form: AsCode, key: Any, mistakes: Mistakes) -> Recast:
        right = float(form.code_of(key))
        feedback = self._feedback({name: form.code_of(value) for name, value in mistakes.items()})
        traps = tuple(
            Trap(value=numbers.as_typed(Integer(code)), reach=0, feedback=text) for code, text in feedback.items()
        )
        codes = [right, *(float(form.code_of(other)) for other in form.also_right)]
        box = NumberBox(key=right, accepted=tuple(Span(code, code) for code in codes), traps=traps)
        literal = Notation(self.lang).literal
        legend = "; ".join(f"{literal(word)}\u00a0=\u00a0{code}" for word, code in form.legend.items())
        return Recast((box,), form.instruction(self.lang, codes=legend))

    def _feedback(self, mistakes: Mistakes) -> dict[Any, str]:
        """By wrong value. One that several mistakes give shows them all."""
        feedback: dict[Any, str] = {}
        for name, value in mistakes.items():
            feedback[value] = feedback.get(value, "") + self.explain(name)
        return feedback


def _is_near(values: Sequence[float], keys: Sequence[float]) -> bool:
    """A quick look that spares most mistakes the exact test."""
    return all(abs(value - key) <= _FAR * (abs(key) + 1e-3) for value, key in zip(values, keys, strict=True))


def _at(place: int, mistakes: Mistakes) -> dict[str, Any]:
    """What each mistake gives for one entry."""
    return {name: values[place] for name, values in mistakes.items()}
