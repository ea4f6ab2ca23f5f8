"""Several answers of one kind on one line, each judged on its own."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.answers.causes import UnreadableError, explain
from bayesdrill.answers.choices import Label
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.number import numbers_in
from bayesdrill.answers.quantities import Count, LogScore, Probability, Real
from bayesdrill.answers.quiz_forms import QuizForm
from bayesdrill.answers.spelling import split_outside_brackets, unbracketed
from bayesdrill.answers.verdicts import TOLERANCE, Deferred, Judgement, Reading, Verdict
from bayesdrill.answers.working import is_conclusion
from bayesdrill.basics.language import Lang, Phrase

Listable = Probability | Real | Count | LogScore | Label

_SEMICOLON = re.compile(r"(?<!\\)[;；]")
_COMMA = re.compile(r",\s")
_AND_OR_LINE = re.compile(r",?\s(?:and|e)\s|,?\n")
_BETWEEN_IN_WORDS = re.compile(rf"{_AND_OR_LINE.pattern}|{_COMMA.pattern}")
_WRAPPING = re.compile(r"^\$([^$]+)\$$|\\left|\\right|\\(?=[{}])")
_NAME = re.compile(r"[^\W\d][^=;]*= ?(?=[(\[{])")
_LABELS = Phrase(
    "entries separated by semicolons, each {label}", "valores separados por ponto e vírgula, cada um {label}"
)
_ENTRY = Phrase("Entry {place}: {message}", "Posição {place}: {message}")


class _Values(Deferred, frozen=True):
    entries: tuple[Reading, ...]

    def build(self) -> tuple[Any, ...]:
        return tuple(entry.value for entry in self.entries)


def _shown(entry: Reading) -> str:
    return entry.read_as or ("_" if entry.blank else "?")


def _about_first(entries: Iterable[Reading | Judgement], lang: Lang) -> tuple[str | None, str]:
    """The first cause among the entries, and its message."""
    for place, entry in enumerate(entries, start=1):
        if entry.cause:
            return entry.cause, _ENTRY(lang, place=place, message=entry.message)
    return None, ""


class ListOf(Kind, frozen=True, tag="list"):
    entry: Listable
    length: int = 0  # 0 when the student is not told

    name: ClassVar[str] = "list"
    description: ClassVar[Phrase] = Phrase(
        "{entries}, separated by semicolons", "{entries}, com ponto e vírgula entre os valores"
    )
    advice: ClassVar[Phrase] = Phrase(
        "Separate the entries of a list with semicolons: `1/8; 0.25; 5/8`. Each is marked on its own.",
        "Separe os valores de uma lista com ponto e vírgula: `1/8; 0,25; 5/8`. Cada um é corrigido à parte.",
    )
    messages: ClassVar[Mapping[str, Phrase]] = {
        "list_length": Phrase(
            "Give {wanted} entries separated by semicolons; this has {found}. To skip an entry, leave its place empty.",
            "Escreva {wanted} valores separados por ponto e vírgula; a resposta tem {found}. "
            "Para pular um, deixe o lugar vazio.",
        ),
        "other_length": Phrase(
            "The list does not have the right number of entries.", "A lista não tem o número certo de valores."
        ),
    }

    def __post_init__(self) -> None:
        if not isinstance(self.entry, Listable) or self.entry.is_lettered:
            raise TypeError(f"A list holds numbers or labels, such as ListOf(Probability()), not {self.entry!r}.")
        if self.length < 0:
            raise ValueError("A list cannot have a negative length.")

    @property
    def entry_kind(self) -> Kind:
        return self.entry

    @property
    def entry_count(self) -> int:
        return self.length

    def spread(self, value: Any) -> tuple[Any, ...]:
        return tuple(value)

    def gathered(self, entries: Sequence[Any]) -> Any:
        return tuple(entries)

    def _unwrapped(self, text: str) -> str:
        """Without the brackets, the name and the LaTeX around a whole list, as in `$p = (1/4; 3/4)$`."""
        bare = _WRAPPING.sub(lambda found: found[1] or "", text).removesuffix(".").strip()
        if name := _NAME.match(bare):
            bare = bare[name.end() :]
        if self.length != 1 and unbracketed(bare) != bare:
            return unbracketed(bare)
        if text.startswith("$") and text.count("$") == 2 and text.endswith("$"):
            return text.strip("$")
        return text

    def _pieces(self, text: str) -> list[str]:
        """The text of each entry. Commas part them only where that gives the length that was asked for."""
        text = self._unwrapped(text)
        pieces = _SEMICOLON.split(text)
        if len(pieces) == 1:
            by_commas = split_outside_brackets(text, _COMMA)
            if len(by_commas) == self.length:
                return by_commas
        has_closing_semicolon = len(pieces) > max(self.length, 1) and not pieces[-1].strip()
        if has_closing_semicolon:
            pieces.pop()
        if self.length and len(pieces) != self.length and any(map(str.strip, pieces)):
            raise UnreadableError("list_length", wanted=self.length, found=len(pieces))
        return pieces

    def _listed_in_words(self, text: str, lang: Lang) -> tuple[Reading, ...]:
        """The entries of `1/4, 1/4 and 1/2`, or of one to a line. There are none unless each has a value."""
        if _SEMICOLON.search(text):
            return ()
        pieces = split_outside_brackets(self._unwrapped(text), _BETWEEN_IN_WORDS)
        if len(pieces) < 2 or len(pieces) != (self.length or len(pieces)) or any(map(is_conclusion, pieces[1:])):
            return ()
        entries = tuple(self.entry.read(piece, lang) for piece in pieces)
        return entries if all(entry.content is not None for entry in entries) else ()

    def _read(self, text: str, lang: Lang) -> Reading:
        in_words = self._listed_in_words(text, lang) if _AND_OR_LINE.search(text) else ()
        entries = in_words or tuple(self.entry.read(piece, lang) for piece in self._pieces(text))
        if all(entry.blank for entry in entries):
            return Reading(blank=True, readable=False)
        cause, message = _about_first(entries, lang)
        return Reading(
            content=_Values(entries) if all(entry.content is not None for entry in entries) else None,
            read_as="; ".join(map(_shown, entries)),
            readable=all(entry.readable or entry.blank for entry in entries),
            rounded=any(entry.rounded for entry in entries),
            cause=cause,
            message=message,
            entries=entries,
        )

    def compare(
        self, reading: Reading, expected: Any, lang: Lang, tolerance: Fraction = TOLERANCE, recomputed: bool = False
    ) -> Judgement:
        if not reading.entries:
            return super().compare(reading, expected, lang)
        if len(reading.entries) != len(expected):
            message = self._explain("other_length", lang)
            return Judgement(verdict=Verdict.UNREADABLE, cause="other_length", message=message, read_as=reading.read_as)
        entries = tuple(
            self.entry.compare(entry, key, lang, tolerance, recomputed)
            for entry, key in zip(reading.entries, expected, strict=True)
        )
        faults = {entry.verdict for entry in entries} - {Verdict.RIGHT}
        if not faults:
            return Judgement(Verdict.RIGHT, read_as=reading.read_as, entries=entries)
        cause, message = _about_first(entries, lang)
        verdict = Verdict.UNREADABLE if Verdict.UNREADABLE in faults and Verdict.WRONG not in faults else Verdict.WRONG
        return Judgement(
            verdict=verdict,
            cause=cause or "open_item",
            message=message or explain("open_item", lang),
            read_as=reading.read_as,
            entries=entries,
        )

    def coerce(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, str | Set | Mapping) or not isinstance(value, Iterable):
            raise TypeError(f"Expected a list or a tuple of entries, not {value!r}.")
        entries = tuple(map(self.entry.coerce, value))
        if not entries or len(entries) != (self.length or len(entries)):
            raise ValueError(f"Expected {self.length or 'some'} entries, not {len(entries)}.")
        return entries

    def in_range(self, value: Any) -> bool:
        return 0 < len(value) == (self.length or len(value)) and all(map(self.entry.in_range, value))

    def same(self, a: Any, b: Any) -> bool:
        return len(a) == len(b) and all(map(self.entry.same, a, b))

    def accepts(
        self, value: Any, expected: Any, *, rounded: bool, tolerance: Fraction = TOLERANCE, recomputed: bool = False
    ) -> bool:
        return len(value) == len(expected) and all(
            self.entry.accepts(entry, key, rounded=rounded, tolerance=tolerance, recomputed=recomputed)
            for entry, key in zip(value, expected, strict=True)
        )

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return "; ".join(self.entry.write(entry, lang, digits) for entry in value)

    def rounded(self, value: Any, digits: int) -> tuple[Any, ...]:
        return tuple(self.entry.rounded(entry, digits) for entry in value)

    def dump(self, value: Any) -> list[Any]:
        return [self.entry.dump(entry) for entry in value]

    def load(self, data: Any) -> tuple[Any, ...]:
        return tuple(map(self.entry.load, data))

    def describe(self, lang: Lang) -> str:
        if isinstance(self.entry, Label):
            entries = _LABELS(lang, label=self.entry.describe(lang))
        else:
            entries = self.description(lang, entries=self.entry.describe(lang, plural=self.length != 1))
        return f"{self.length} {entries}" if self.length else entries

    def bubbles(self, lang: Lang) -> Bubbles | None:
        each = self.entry.bubbles(lang)
        if each is None or not self.length:
            return None
        return replace(each, rows=tuple(f"{place}." for place in range(1, self.length + 1)), joiner="; ")

    def may_hold_an_answer(self, text: str) -> bool:
        if not self.is_quantity:
            return self.entry.may_hold_an_answer(text)
        return numbers_in(text) >= min(self.length, 2)

    def as_asked(self, key: Any, words: Mapping[str, object], unit: str) -> Self:
        return replace(self, entry=self.entry.as_asked(key[0], words, unit), length=len(key))

    def as_shown(self) -> Self:
        return replace(self, entry=self.entry.as_shown())

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        return self.entry.quiz_form(key[0], (), lang, rng)
