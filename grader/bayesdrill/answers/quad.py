"""Four true-or-false items, answered together."""

import re
from collections.abc import Iterable
from typing import Any, ClassVar

from bayesdrill.answers.causes import UnreadableError, explain
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.options import OR, tidy
from bayesdrill.answers.verdicts import Reading, hedge
from bayesdrill.basics.language import Lang, Phrase, fold

ITEMS = 4
OPEN = "?"

_VALUE = re.compile(r"true|false|verdadeir[oa]|verdade|fals[oa]|[tvf?_]")
_PUNCTUATION = re.compile(r"[-\s,;/|.:=()\[\]{}]+|\b(?:and|e)\b")
_NUMBERINGS = (("a", "b", "c", "d"), ("1", "2", "3", "4"), ("i", "ii", "iii", "iv"))
_ITEM_NUMBER = re.compile(r"(?<![a-z])([a-d]|iv|i{1,3})(?![a-z])|([0-9]+)")


def _values(text: str) -> str:
    """T, F or ? for each value in a text that holds nothing else."""
    pieces = _PUNCTUATION.split(text)
    if any(_VALUE.sub("", piece) for piece in pieces):
        raise UnreadableError("not_a_quad")
    letters = (value[0] for piece in pieces for value in _VALUE.findall(piece))
    return "".join({"t": "T", "v": "T", "f": "F"}.get(letter, OPEN) for letter in letters)


def _pattern(text: str) -> str:
    numbers = list(_ITEM_NUMBER.finditer(text))
    pattern = _numbered_pattern(text, numbers) if numbers else _values(text)
    if set(pattern) == {OPEN}:
        return OPEN * ITEMS
    if len(pattern) != ITEMS:
        raise UnreadableError("wrong_length", wanted=ITEMS, found=len(pattern))
    return pattern


def _numbered_pattern(text: str, numbers: list[re.Match[str]]) -> str:
    """`a) V b) F ...`: each value goes where its number says."""
    stops = [number.start() for number in numbers[1:]] + [len(text)]
    items = {number[0]: _values(text[number.end() : stop]) or OPEN for number, stop in zip(numbers, stops, strict=True)}
    if not _values(text[: numbers[0].start()]) and len(numbers) == ITEMS:
        for numbering in _NUMBERINGS:
            if set(items) == set(numbering) and all(len(value) == 1 for value in items.values()):
                return "".join(items[number] for number in numbering)
    raise UnreadableError("not_a_quad")


class Quad(Kind, frozen=True, tag="quad"):
    name: ClassVar[str] = "quad"
    description: ClassVar[Phrase] = Phrase("four letters, each T or F", "quatro letras, cada uma V ou F")
    advice: ClassVar[Phrase] = Phrase(
        "Answer four statements with four letters in their order, `T` for true and `F` for false.",
        "Responda às quatro afirmações com quatro letras, na ordem: `V` para verdadeiro e `F` para falso.",
    )

    def _read(self, text: str, lang: Lang) -> Reading:
        patterns = [_pattern(piece) for piece in OR.split(fold(tidy(text)))]
        written = [self.write(pattern, lang) for pattern in patterns]
        if len(patterns) > 1:
            return hedge(written, lang)
        if OPEN in patterns[0]:
            message = explain("open_item", lang)
            return Reading(content=patterns[0], read_as=written[0], blank=True, cause="open_item", message=message)
        return Reading(content=patterns[0], read_as=written[0])

    def coerce(self, value: Any) -> str:
        """From four letters or four booleans."""
        if not isinstance(value, Iterable):
            raise TypeError(f'Expected four letters such as "TTFF", or four booleans, not {value!r}.')
        letters = [{True: "T", False: "F", "T": "T", "V": "T", "F": "F"}.get(item) for item in value]
        if len(letters) != ITEMS or None in letters:
            raise ValueError(f'Expected four letters such as "TTFF", or four booleans, not {value!r}.')
        return "".join(map(str, letters))

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return str(value).replace("T", "V") if lang == "pt" else str(value)
