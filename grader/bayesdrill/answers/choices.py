"""Answers made of a question's options: one of them, a set of them, or a sequence."""

import re
from collections.abc import Iterable
from typing import Any, ClassVar, Self

from bayesdrill.answers.kind import Kind, blanks_in
from bayesdrill.answers.options import OR, Words, tidy, words_of
from bayesdrill.answers.spelling import unbracketed
from bayesdrill.answers.verdicts import Reading, hedge
from bayesdrill.basics.language import Lang, Phrase, fold

_BETWEEN_LABELS = re.compile(r",? (?i:or|ou|and|e) |[,;/|=]")
_EMPTY = {"", "∅", "ø", "⌀", "none", "empty", "empty set", "nenhum", "nenhuma", "vazio", "conjunto vazio"}


class Choice(Kind, frozen=True):
    """`options` are the values, the same in every language; `words` are what the student sees and types."""

    options: tuple[str, ...]
    words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self._hold_as_tuples("options", "words")
        if not self.options:
            raise ValueError(f"A {self.name} needs options.")
        if self.words and len(self.words) != len(self.options):
            raise ValueError(f"A {self.name} needs one word for each option: {self.options!r}, {self.words!r}.")

    @property
    def _words(self) -> Words:
        return words_of(self.words or self.options)

    def word(self, option: str) -> str:
        return (self.words or self.options)[self.options.index(self._option(option))]

    def _option(self, value: object) -> str:
        if not isinstance(value, str):
            raise TypeError(f"Expected one of the options {self.options!r}, not {value!r}.")
        if value not in self.options:
            raise ValueError(f"{value!r} is not one of the options {self.options!r}.")
        return self.options[self.options.index(value)]

    def _options(self, values: object) -> tuple[str, ...]:
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"Expected a collection of the options {self.options!r}, not {values!r}.")
        return tuple(map(self._option, values))

    def _reading(self, value: Any, lang: Lang) -> Reading:
        return Reading(content=value, read_as=self.write(value, lang))

    def describe(self, lang: Lang) -> str:
        # Spacing never counts in an answer, so a bar inside a word can give up its spaces.
        words = (re.sub(r" ?\| ?", "|", " ".join(word.split())) for word in self.words or self.options)
        return self.description(lang, words=" | ".join(words))

    @classmethod
    def described(cls, text: str) -> Self | None:
        blanks = blanks_in(cls.description, text)
        return cls(tuple(blanks["words"].split(" | "))) if blanks else None


class Label(Choice, frozen=True, tag="label"):
    name: ClassVar[str] = "label"
    description: ClassVar[Phrase] = Phrase("one of: {words}", "uma das opções: {words}")
    advice: ClassVar[Phrase] = Phrase(
        "Where options are listed, type one of them in full. Case and accents do not matter.",
        "Quando há opções, escreva uma delas por inteiro. Maiúsculas e acentos não importam.",
    )

    def _read(self, text: str, lang: Lang) -> Reading:
        words, tidied = self._words, tidy(text)
        for spelling in (text, unbracketed(tidied), words.unnamed(tidied)):
            if (place := words.find(spelling)) is not None:
                return self._reading(self.options[place], lang)
        places = [words.find(piece) for piece in _BETWEEN_LABELS.split(tidied)]
        if None in places:
            raise words.unknown(tidied)
        return hedge([words.words[place] for place in places if place is not None], lang)

    def coerce(self, value: Any) -> str:
        return self._option(value)

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return self.word(value)


class Selection(Choice, frozen=True):
    """Several options at once."""

    def _read(self, text: str, lang: Lang) -> Reading:
        text = tidy(text)
        alternatives = [text] if any(map(OR.search, self._words.words)) else OR.split(text)
        readings = [self._reading(self.coerce(self._chosen(piece, lang)), lang) for piece in alternatives]
        return readings[0] if len(readings) == 1 else hedge([reading.read_as for reading in readings], lang)

    def _chosen(self, text: str, lang: Lang) -> list[str]:
        words = self._words
        if (place := words.find(text)) is not None:
            return [self.options[place]]
        listed = unbracketed(words.unnamed(text))
        if text and fold(listed) in _EMPTY and words.find(listed) is None:
            return []
        if places := words.find_all(listed, lang):
            return [self.options[place] for place in places]
        raise words.unknown(text)


class SetOf(Selection, frozen=True, tag="set"):
    name: ClassVar[str] = "set"
    description: ClassVar[Phrase] = Phrase("set, from: {words}", "conjunto, entre: {words}")
    advice: ClassVar[Phrase] = Phrase(
        "List a set's members in any order, separated by commas: `{{X, Y}}`. The empty set is `{{}}` or `none`.",
        "Liste os elementos do conjunto em qualquer ordem, separados por vírgulas: `{{X, Y}}`. "
        "O conjunto vazio é `{{}}` ou `nenhum`.",
    )

    def coerce(self, value: Any) -> frozenset[str]:
        return frozenset(self._options(value))

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return "{" + self._words.joiner.join(map(self.word, sorted(self.coerce(value), key=self.options.index))) + "}"

    def dump(self, value: Any) -> list[str]:
        return sorted(value)


class Order(Selection, frozen=True, tag="order"):
    name: ClassVar[str] = "order"
    description: ClassVar[Phrase] = Phrase("sequence, from: {words}", "sequência, entre: {words}")
    advice: ClassVar[Phrase] = Phrase(
        "Write a sequence from first to last, separated by commas: `Y, Z, X`.",
        "Escreva a sequência do primeiro ao último, separando os itens por vírgulas: `Y, Z, X`.",
    )

    def coerce(self, value: Any) -> tuple[str, ...]:
        if isinstance(value, set | frozenset):
            raise TypeError(f"An order needs a list or a tuple, not the set {value!r}.")
        return self._options(value)

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return self._words.joiner.join(map(self.word, value)) or "{}"

    def dump(self, value: Any) -> list[str]:
        return list(value)
