"""The rubrics of a class, each stated once. A number that differs from sheet to sheet becomes a letter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase

from bayesdrill.basics.language import Lang, Phrase

_NUMBER = re.compile(r"(\d+(?:(?:[.,]|\{,\})\d+)?)")
_RUBRIC = Phrase("rubric {number}", "critérios {number}")


@dataclass(kw_only=True)
class Rubric:
    name: str
    words: tuple[str, ...]  # Markdown, before, between and after its numbers
    model: str  # the model answer of the first sheet that has it
    models: set[str] = field(default_factory=set)
    owner: str  # of that sheet
    numbers: list[tuple[str, ...]] = field(default_factory=list)  # of each sheet

    @property
    def text(self) -> str:
        letters = self._letters()
        shown = [f"[{letters[place]}]" if place in letters else it for place, it in enumerate(self.numbers[0])]
        return "".join(words + number for words, number in zip(self.words, [*shown, ""], strict=True))

    def reference(self, numbers: tuple[str, ...]) -> str:
        """What stands in one sheet's key."""
        values = [f"{letter} = {numbers[place].replace('{,}', ',')}" for place, letter in self._letters().items()]
        return f"{self.name}: {'; '.join(values)}" if values else self.name

    def _letters(self) -> dict[int, str]:
        differing = [place for place, each in enumerate(zip(*self.numbers, strict=True)) if len(set(each)) > 1]
        return dict(zip(differing, _names(), strict=False))


class Rubrics:
    """All are added before any is written."""

    def __init__(self, lang: Lang) -> None:
        self._lang = lang
        self._by_wording: dict[tuple[str, ...], Rubric] = {}

    def add(self, label: str, rubric: str, model: str, owner: str) -> tuple[Rubric, tuple[str, ...]]:
        """Returns the shared rubric, and this sheet's numbers in it."""
        pieces = _NUMBER.split(rubric)
        words, numbers = tuple(pieces[::2]), tuple(pieces[1::2])
        name = _RUBRIC(self._lang, number=len(self._by_wording) + 1)
        shared = self._by_wording.setdefault((label, *words), Rubric(name=name, words=words, model=model, owner=owner))
        shared.numbers.append(numbers)
        shared.models.add(model)
        return shared, numbers

    def __iter__(self) -> Iterator[Rubric]:
        return iter(self._by_wording.values())


def _names() -> Iterator[str]:
    yield from ascii_uppercase
    yield from (first + second for first in ascii_uppercase for second in ascii_uppercase)
