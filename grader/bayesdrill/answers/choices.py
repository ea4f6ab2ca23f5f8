"""Answers made of a question's options: one of them, a set of them, or a sequence."""

import re
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.options import OR, Words, tidy, words_of
from bayesdrill.answers.prose import split_article, without_sort
from bayesdrill.answers.quiz_forms import AsChoices, AsCode, QuizForm
from bayesdrill.answers.spelling import unbracketed
from bayesdrill.answers.verdicts import Reading, hedge
from bayesdrill.basics.language import Lang, Phrase, fold

_BETWEEN_LABELS = re.compile(r",? (?i:or|ou|and|e) |[,;/|=]")
EMPTY = {"", "∅", "ø", "⌀", "none", "empty", "empty set", "nenhum", "nenhuma", "vazio", "conjunto vazio"}
_WORDS_FOR_THEN = ("then", "depois", "então", "entao")
_THEN = re.compile(rf"[,;]? (?:and |e )?(?i:{'|'.join(_WORDS_FOR_THEN)}),? ")

_MOST_MEMBERS_IN_A_QUIZ = 30
_LONGEST_ORDER_IN_A_QUIZ = 9  # one digit each
_SET_IN_A_QUIZ = Phrase(
    "Here, type the **sum** of the numbers of the set's members, or 0 if it is empty: {codes}.",
    "Aqui, digite a **soma** dos números dos elementos do conjunto, ou 0 se ele for vazio: {codes}.",
)
_ORDER_IN_A_QUIZ = Phrase(
    "Here, type the sequence as one number, with a digit for each member from first to last, or 0 for none: {codes}.",
    "Aqui, digite a sequência como um só número, com um algarismo por elemento, do primeiro ao último, ou 0 se ela "
    "for vazia: {codes}.",
)


class Choice(Kind, frozen=True):
    """An answer made of options. These are the same in every language; `words` are what the student sees and types."""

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

    def _without_nouns(self, claim: str) -> str:
        """In `a B`, the `a` may be an option itself."""
        if self._words.spells_one(claim):
            return claim
        if (bare := without_sort(claim)) != claim:
            dropped = claim.replace(bare, " ").split()
            names_another = any(len(word) > 1 and self._words.spells_one(word) for word in dropped)
            return claim if names_another else bare
        article, rest = split_article(claim)
        return claim if self._words.spells_one(article) else rest

    def describe(self, lang: Lang) -> str:
        # Spacing never counts in an answer, so a bar inside a word can give up its spaces.
        words = (re.sub(r" ?\| ?", "|", " ".join(word.split())) for word in self.words or self.options)
        return self.description(lang, words=" | ".join(words))

    def offered(self, lang: Lang) -> dict[str, str]:
        # In an answer file a bare # opens a comment.
        return {" ".join(word.split()).replace("#", r"\#"): word for word in self._words.words}

    def as_asked(self, key: Any, words: Mapping[str, object], unit: str) -> Self:
        if not words:
            return self
        return replace(self, words=tuple(str(words.get(option, option)) for option in self.options))

    def as_shown(self) -> Self:
        """An option's own name, such as "right", is not for the student."""
        return replace(self, options=self.words or self.options, words=())


class Label(Choice, frozen=True, tag="label"):
    name: ClassVar[str] = "label"
    description: ClassVar[Phrase] = Phrase("one of: {words}", "uma das opções: {words}")
    advice: ClassVar[Phrase] = Phrase(
        "Where options are listed, type one of them in full. Case and accents do not matter.",
        "Quando há opções, escreva uma delas por inteiro. Maiúsculas e acentos não importam.",
    )
    control = "choice"
    needs_working: ClassVar[bool] = False

    def _read(self, text: str, lang: Lang) -> Reading:
        words, tidied = self._words, tidy(text)
        for spelling in (text, unbracketed(tidied), words.unnamed(tidied), tidied.removesuffix(")")):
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

    def bubbles(self, lang: Lang) -> Bubbles | None:
        return Bubbles(options=self._words.words)

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        return AsChoices({option: self.word(option) for option in self.options}) if len(self.options) > 1 else None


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
        if text and fold(listed) in EMPTY and words.find(listed) is None:
            return []
        if places := words.find_all(listed, lang):
            return [self.options[place] for place in places]
        raise words.unknown(text)


class SetOf(Selection, frozen=True, tag="set"):
    name: ClassVar[str] = "set"
    control = "ticks"
    description: ClassVar[Phrase] = Phrase("set, from: {words}", "conjunto, entre: {words}")
    advice: ClassVar[Phrase] = Phrase(
        "List a set's members in any order, separated by commas: `{{X, Y}}`. The empty set is `{{}}` or `none`.",
        "Liste os elementos do conjunto em qualquer ordem, separados por vírgulas: `{{X, Y}}`. "
        "O conjunto vazio é `{{}}` ou `nenhum`.",
    )

    def page_check(self, lang: Lang) -> dict[str, object]:
        return {"joiner": self._words.joiner}

    def coerce(self, value: Any) -> frozenset[str]:
        return frozenset(self._options(value))

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        members = sorted(self.coerce(value), key=self.options.index)
        return "{" + self._words.joiner.join(map(self.word, members)) + "}"

    def bubbles(self, lang: Lang) -> Bubbles | None:
        none = self.write((), lang)
        return Bubbles(options=(*self._words.words, none), joiner=self._words.joiner, none=none)

    def dump(self, value: Any) -> list[str]:
        return sorted(value)

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        if len(self.options) > _MOST_MEMBERS_IN_A_QUIZ:
            return None
        codes = {option: 2**place for place, option in enumerate(self.options)}
        return AsCode(
            code_of=lambda members: sum(codes[member] for member in members),
            legend={self.word(option): code for option, code in codes.items()},
            instruction=_SET_IN_A_QUIZ,
        )


class Order(Selection, frozen=True, tag="order"):
    name: ClassVar[str] = "order"
    description: ClassVar[Phrase] = Phrase("sequence, from: {words}", "sequência, entre: {words}")
    advice: ClassVar[Phrase] = Phrase(
        "Write a sequence from first to last, separated by commas: `Y, Z, X`.",
        "Escreva a sequência do primeiro ao último, separando os elementos por vírgulas: `Y, Z, X`.",
    )

    def _chosen(self, text: str, lang: Lang) -> list[str]:
        is_in_an_option = any(map(_THEN.search, self._words.words))
        return super()._chosen(text if is_in_an_option else _THEN.sub(", ", text), lang)

    def page_check(self, lang: Lang) -> dict[str, object]:
        return {"reads": "options"} | self._words.page_check(also=(*EMPTY, *_WORDS_FOR_THEN))

    def coerce(self, value: Any) -> tuple[str, ...]:
        if isinstance(value, set | frozenset):
            raise TypeError(f"An order needs a list or a tuple, not the set {value!r}.")
        return self._options(value)

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return self._words.joiner.join(map(self.word, value)) or "{}"

    def dump(self, value: Any) -> list[str]:
        return list(value)

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        if max(len(self.options), len(key)) > _LONGEST_ORDER_IN_A_QUIZ:
            return None
        digits = {option: place for place, option in enumerate(self.options, start=1)}
        return AsCode(
            code_of=lambda members: int("".join(str(digits[member]) for member in members) or "0"),
            legend={self.word(option): digit for option, digit in digits.items()},
            instruction=_ORDER_IN_A_QUIZ,
        )
