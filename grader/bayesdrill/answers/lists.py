"""Several answers of one kind on one line, each judged on its own."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from typing import Any, ClassVar, Self, get_args

from bayesdrill.answers.causes import UnreadableError, explain
from bayesdrill.answers.choices import Label
from bayesdrill.answers.kind import Kind, blanks_in
from bayesdrill.answers.quantities import Count, LogScore, Probability, Real
from bayesdrill.answers.spelling import split_outside_brackets, unbracketed
from bayesdrill.answers.verdicts import TOLERANCE, Deferred, Judgement, Reading, Verdict
from bayesdrill.basics.language import Lang, Phrase

Entry = Probability | Real | Count | LogScore | Label

_SEMICOLON = re.compile(r"(?<!\\)[;；]")
_COMMA = re.compile(r",\s")
_WRAPPING = re.compile(r"^\$([^$]+)\$$|\\left|\\right|\\(?=[{}])")
_NAME = re.compile(r"[^\W\d][^=;]*= ?(?=[(\[{])")
_LABELS = Phrase(
    "entries separated by semicolons, each {label}", "itens separados por ponto e vírgula, cada um {label}"
)
_ENTRY = Phrase("Entry {place}: {message}", "Item {place}: {message}")


class _Values(Deferred, frozen=True):
    entries: tuple[Reading, ...]

    def build(self) -> tuple[Any, ...]:
        return tuple(entry.value for entry in self.entries)


def _about_first(entries: Iterable[Reading | Judgement], lang: Lang) -> tuple[str | None, str]:
    """The first cause among the entries, and its message."""
    for place, entry in enumerate(entries, start=1):
        if entry.cause:
            return entry.cause, _ENTRY(lang, place=place, message=entry.message)
    return None, ""


class ListOf(Kind, frozen=True, tag="list"):
    entry: Entry
    length: int = 0  # 0 when the student is not told

    name: ClassVar[str] = "list"
    description: ClassVar[Phrase] = Phrase(
        "{entries}, separated by semicolons", "{entries}, com ponto e vírgula entre os valores"
    )
    advice: ClassVar[Phrase] = Phrase(
        "Separate the entries of a list with semicolons: `1/8; 0.25; 5/8`. Each is marked on its own.",
        "Separe os itens de uma lista com ponto e vírgula: `1/8; 0,25; 5/8`. Cada um é corrigido à parte.",
    )

    def __post_init__(self) -> None:
        if not isinstance(self.entry, Entry):
            raise TypeError(f"A list holds numbers or labels, such as ListOf(Probability()), not {self.entry!r}.")
        if self.length < 0:
            raise ValueError("A list cannot have a negative length.")

    @property
    def entry_kind(self) -> Kind:
        return self.entry

    def spread(self, value: Any) -> tuple[Any, ...]:
        return tuple(value)

    def gathered(self, entries: Sequence[Any]) -> Any:
        return tuple(entries)

    def _pieces(self, text: str) -> list[str]:
        bare = _WRAPPING.sub(lambda found: found[1] or "", text).removesuffix(".").strip()
        bare = bare[name.end() :] if (name := _NAME.match(bare)) else bare
        if self.length != 1 and unbracketed(bare) != bare:
            text = unbracketed(bare)
        elif text.startswith("$") and text.count("$") == 2 and text.endswith("$"):
            text = text.strip("$")
        pieces = _SEMICOLON.split(text)
        if len(pieces) == 1 and len(by_commas := split_outside_brackets(text, _COMMA)) == self.length:
            return by_commas
        if len(pieces) > max(self.length, 1) and not pieces[-1].strip():
            pieces.pop()
        if self.length and len(pieces) != self.length and any(map(str.strip, pieces)):
            raise UnreadableError("list_length", wanted=self.length, found=len(pieces))
        return pieces

    def _read(self, text: str, lang: Lang) -> Reading:
        entries = tuple(self.entry.read(piece, lang) for piece in self._pieces(text))
        if all(entry.blank for entry in entries):
            return Reading(blank=True, readable=False)
        cause, message = _about_first(entries, lang)
        return Reading(
            content=_Values(entries) if all(entry.content is not None for entry in entries) else None,
            read_as="; ".join(entry.read_as or ("_" if entry.blank else "?") for entry in entries),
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
            return Judgement(Verdict.UNREADABLE, "other_length", explain("other_length", lang), reading.read_as)
        entries = tuple(
            self.entry.compare(entry, key, lang, tolerance, recomputed)
            for entry, key in zip(reading.entries, expected, strict=True)
        )
        faults = {entry.verdict for entry in entries} - {Verdict.RIGHT}
        if not faults:
            return Judgement(Verdict.RIGHT, read_as=reading.read_as, entries=entries)
        cause, message = _about_first(entries, lang)
        verdict = Verdict.UNREADABLE if Verdict.UNREADABLE in faults and Verdict.WRONG not in faults else Verdict.WRONG
        return Judgement(verdict, cause or "open_item", message or explain("open_item", lang), reading.read_as, entries)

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

    @classmethod
    def described(cls, text: str) -> Self | None:
        first, _, rest = text.partition(" ")
        length, text = (int(first), rest) if first.isdecimal() else (0, text)
        for wording in (blanks_in(_LABELS, text) or blanks_in(cls.description, text) or {}).values():
            for kind in get_args(Entry):
                if entry := kind.described(wording):
                    return cls(entry, length)
        return None
