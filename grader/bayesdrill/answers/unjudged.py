"""Parts that something else marks: an essay goes to the instructor, and a program to its tests."""

from typing import Any, ClassVar

from bayesdrill.answers.kind import Kind
from bayesdrill.answers.limits import MOST_ESSAY_CHARACTERS
from bayesdrill.answers.verdicts import NOTHING_TYPED, Reading
from bayesdrill.basics.language import Lang, Phrase


class Essay(Kind, frozen=True, tag="essay"):
    name: ClassVar[str] = "essay"
    marked_by = "person"
    control = "lines"
    description: ClassVar[Phrase] = Phrase("text, on as many lines as you need", "texto, em quantas linhas precisar")
    most_characters: ClassVar[int] = MOST_ESSAY_CHARACTERS

    def _read(self, text: str, lang: Lang) -> Reading:
        return Reading(content=text, read_as=text)

    def coerce(self, value: Any) -> str:
        if not isinstance(value, str):
            raise TypeError(f"An essay's model answer is text, not {value!r}.")
        return value.strip()


class Function(Kind, frozen=True, tag="function"):
    name: ClassVar[str] = "function"
    marked_by = "tests"
    control = "none"
    description: ClassVar[Phrase] = Phrase("program: nothing to type here", "programa: nada a escrever aqui")

    def read(self, text: str, lang: Lang) -> Reading:
        return NOTHING_TYPED

    def coerce(self, value: Any) -> Any:
        return value

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return ""
