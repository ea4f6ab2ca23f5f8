"""Numbers that the student invents to have a property. They are taken exactly as typed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from bayesdrill.answers.causes import UnreadableError
from bayesdrill.answers.digits import transpositions
from bayesdrill.answers.lists import ListOf
from bayesdrill.answers.number import numbers_in
from bayesdrill.answers.numerals import as_fraction, is_modest, write_decimal, write_exact
from bayesdrill.answers.options import words_of
from bayesdrill.answers.quantities import Count, Probability, Real
from bayesdrill.answers.samples import NUDGE, Condition, Constructed
from bayesdrill.answers.verdicts import Judgement, Reading
from bayesdrill.basics.language import Lang, Phrase

_MOST_DIGITS = 12  # above or below the fraction bar; the conditions may raise a number to a power
_SHOWN_DIGITS = 4
_EQUALS = re.compile(r"[=:](?![^(]*\))")  # outside the brackets of a name such as P(X=1)
_ENTRY = Phrase("{name}: {message}", "{name}: {message}")


class Example(Constructed, frozen=True, tag="example"):
    names: tuple[str, ...]  # of its numbers, in the order asked
    entry: Probability | Real | Count = Real()
    faults: tuple[tuple[str, str], ...] = ()  # each condition's name, with what is said when it fails

    name: ClassVar[str] = "example"
    description: ClassVar[Phrase] = Phrase(
        "your own {count} {entries}, exact, in this order: {names}",
        "{count} {entries} à sua escolha, sem arredondar, nesta ordem: {names}",
    )
    advice: ClassVar[Phrase] = Phrase(
        "Where you invent an example, any that meets the conditions is right. Separate its numbers with semicolons. "
        "They are checked **exactly**, so write `1/3`, not `0.333`.",
        "Quando você cria um exemplo, vale qualquer um que cumpra as condições. Separe os números com ponto e vírgula. "
        "Eles são conferidos de forma **exata**: escreva `1/3`, e não `0,333`.",
    )
    one_slip: ClassVar[Phrase] = Phrase(
        "One number seems to be a slip: with it mended, the example is right.",
        "Um dos números parece um deslize: com ele corrigido, o exemplo fica certo.",
    )
    messages: ClassVar[Mapping[str, Phrase]] = {
        "example_length": Phrase(
            "Give all {wanted} numbers, separated by semicolons.",
            "Escreva todos os {wanted} números, separados por ponto e vírgula.",
        ),
        "not_plain": Phrase(
            "Use whole numbers, decimals or fractions, of at most {limit} digits.",
            "Use inteiros, decimais ou frações, com até {limit} algarismos.",
        ),
        "names_astray": Phrase(
            "Give the numbers in this order, or name each of them once: {names}.",
            "Escreva os números nesta ordem, ou dê o nome de cada um, uma só vez: {names}.",
        ),
        "unmet": Phrase("This fails one of the conditions.", "Uma das condições não é cumprida."),
    }

    def __post_init__(self) -> None:
        self._hold_as_tuples("names")
        if not isinstance(self.entry, Probability | Real | Count):
            raise TypeError(f"An example holds Probability(), Real() or Count(), not {self.entry!r}.")
        if not self.names or any(";" in name for name in self.names):
            raise ValueError(f"An example needs a name for each number, with no semicolon: {self.names!r}.")

    @property
    def boxes(self) -> tuple[str, ...]:
        return self.names

    def _read(self, text: str, lang: Lang) -> Reading:
        listed = ListOf(self.entry, length=len(self.names)).read(self._in_order(text), lang)
        if listed.blank:
            return listed
        if listed.cause == "list_length" or any(entry.blank for entry in listed.entries):
            raise UnreadableError("example_length", wanted=len(self.names))
        if listed.content is None:
            return replace(listed, entries=())
        numbers = tuple(listed.value)
        if not all(map(_is_plain, numbers)):
            raise UnreadableError("not_plain", limit=_MOST_DIGITS)
        named = list(zip(self.names, numbers, strict=True))
        read_as = "; ".join(f"{name} = {write_exact(number, lang)}" for name, number in named)
        for name, number in named:
            if not self.entry.in_range(number):
                cause = self.entry.out_of_range
                message = _ENTRY(lang, name=name, message=self._explain(cause, lang))
                return Reading(read_as=read_as, cause=cause, message=message)
        return Reading(content=numbers, read_as=read_as)

    def _in_order(self, text: str) -> str:
        """Numbers that carry their names, as in `b = 2; a = 1`, go where the names say."""
        pieces = [piece for piece in re.split(r"[;\n]|,\s(?![^(]*\))", text) if piece.strip()]
        sides = [_EQUALS.split(piece, maxsplit=1) for piece in pieces]
        places = [words_of(self.names).find(side[0].strip()) if len(side) == 2 else None for side in sides]
        by_place = {place: side[1] for place, side in zip(places, sides, strict=True) if place is not None}
        if len(by_place) == len(pieces) == len(self.names):
            return ";".join(by_place[place] for place in sorted(by_place))
        if any(place not in (None, position) for position, place in enumerate(places)):
            raise UnreadableError("names_astray", names="; ".join(self.names))
        return text

    def _members(self, value: Iterable[Any]) -> tuple[Any, ...]:
        numbers = tuple(map(self.entry.coerce, value))
        if len(numbers) != len(self.names) or not all(map(_is_plain, numbers)):
            raise ValueError(f"Expected {len(self.names)} short fractions or whole numbers, not {numbers!r}.")
        return numbers

    def in_range(self, value: Any) -> bool:
        return super().in_range(value) and all(map(self.entry.in_range, value))

    def _why_not(self, unmet: Condition, lang: Lang) -> str:
        said = dict(self.faults).get(unmet.name)
        if said is None:
            return self._explain("unmet", lang)
        return said.format_map({name: _shown(value, lang) for name, value in unmet.shown.items()})

    def is_trivial(self, value: Any) -> bool:
        return len(set(value)) == 1 < len(value) or set(value) <= {0, 1}

    def comes_close(self, judgement: Judgement) -> bool:
        conditions = [name for name, _ in self.faults]
        return judgement.cause in conditions[(len(conditions) + 1) // 2 :]

    def is_one_slip_from(self, value: Any, key: Any) -> bool:
        for place, number in enumerate(value):
            before, after = value[:place], value[place + 1 :]
            meant = self._mistyped_as(number)
            if isinstance(self.entry, Probability) and sum(key) == 1:  # the other cells tell what this one must be
                meant.append(1 - sum(before + after))
            if any(self._is_needed(before, mended, after, key) for mended in filter(self.entry.in_range, meant)):
                return True
        return False

    def _mistyped_as(self, number: Any) -> list[Any]:
        """What was meant, if a decimal point was moved, two digits were transposed, or a count is off by one."""
        meant = [number * 10, number / 10, *map(Real().coerce, transpositions(as_fraction(number)))]
        return [*meant, number - 1, number + 1] if self.entry.whole else meant

    def _is_needed(self, before: tuple[Any, ...], number: Any, after: tuple[Any, ...], key: Any) -> bool:
        """Whether just this number makes the example right. If those beside it do too, it was never aimed at."""
        step = 1 if self.entry.whole else Real().coerce(NUDGE)
        if not key.admits((*before, number, *after)):
            return False
        return not any(key.admits((*before, number + away, *after)) for away in (step, -step))

    def trivial_answers(self, key: Any) -> list[Any]:
        one = self.entry.coerce(1)
        constants = dict.fromkeys((0 * one, one, one / 2, one / len(key), *key))
        return [(constant,) * len(key) for constant in constants if self.is_trivial((constant,) * len(key))]

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return "; ".join(write_exact(number, lang) for number in value)

    def slip(self, value: Any, rng: Random) -> Any:
        numbers = list(value)
        place = rng.randrange(len(numbers))
        numbers[place] = numbers[place] + 1 if self.entry.whole else numbers[place] / 2
        return tuple(numbers)

    def dump(self, value: Any) -> list[Any]:
        return [self.entry.dump(number) for number in value]

    def load(self, data: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(map(self.entry.load, data))

    def may_hold_an_answer(self, text: str) -> bool:
        return numbers_in(text) >= min(len(self.names), 2)

    def as_asked(self, key: Any, words: Mapping[str, object], unit: str) -> Self:
        self._require_sample(key)
        faults = {}
        for condition in key.conditions(tuple(key)):
            if condition.name not in words:
                raise ValueError(f"the template needs a line '### text {condition.name}: ...', for when it fails")
            faults[condition.name] = str(words[condition.name])
            faults[condition.name].format_map(condition.shown)  # a misspelt blank fails now, and not in grading
        names = tuple(str(words.get(name, name)) for name in self.names)
        return replace(self, names=names, faults=tuple(faults.items()))

    def as_shown(self) -> Self:
        return replace(self, faults=())

    def describe(self, lang: Lang) -> str:
        entries = self.entry.describe(lang, plural=len(self.names) > 1)
        return self.description(lang, count=len(self.names), entries=entries, names="; ".join(self.names))

    def page_check(self, lang: Lang) -> dict[str, object]:
        return self.entry.page_check(lang) | {"rounds": False}


def _is_plain(number: Any) -> bool:
    return bool(number.is_Rational) and max(abs(number.p), number.q) <= 10**_MOST_DIGITS


def _shown(value: Any, lang: Lang) -> str:
    """Exact where a person can take it in, since a condition may fail by a hair."""
    if isinstance(value, str):
        return value
    if getattr(value, "is_Rational", True) and is_modest(as_fraction(value)):
        return write_exact(value, lang)
    return write_decimal(value, lang, 2 * _SHOWN_DIGITS if getattr(value, "is_Rational", True) else _SHOWN_DIGITS)
