"""Exercises that need no Python: a quad, a multiple-choice or an open question, from one TOML file."""

from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from random import Random
from string import ascii_uppercase
from typing import Annotated, Any, Literal, Self

import msgspec

from bayesdrill.answers import Label
from bayesdrill.authoring.exercise import Exercise, OpenQuestion
from bayesdrill.authoring.forms.quads import QuadExercise, Text, Theme, in_language
from bayesdrill.authoring.steps import part, shown
from bayesdrill.basics.folders import TEMPLATES
from bayesdrill.basics.settings import TomlFile


class _Form(msgspec.Struct):
    kind: Literal["quad", "choice", "open"]


class _Choice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: Text
    right: Text
    wrong: Annotated[list[Text], msgspec.Meta(min_length=1, max_length=len(ascii_uppercase) - 1)]
    why: Text = ""


class _ChoiceFile(_Form, forbid_unknown_fields=True):
    title: Text
    question: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


class _Open(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: Text
    rubric: Text
    answer: Text


class _OpenFile(_Form, forbid_unknown_fields=True):
    title: Text
    question: Annotated[list[_Open], msgspec.Meta(min_length=1)]


def exercise_from_toml(path: Path) -> type[Exercise]:
    """The exercise that a file describes, by its `kind`."""
    file = TomlFile(path)
    match file.convert(_Form).kind:
        case "quad":
            return _quad(Theme(path))
        case "choice":
            return _choice(file.convert(_ChoiceFile))
        case "open":
            return _open(file.convert(_OpenFile))


def _quad(pool: Theme) -> type[Exercise]:
    class OwnQuad(QuadExercise):
        template = TEMPLATES / "forms" / "quad.md.j2"

        @classmethod
        def theme_named(cls, name: str) -> Theme:
            return pool

    return OwnQuad


def _choice(content: _ChoiceFile) -> type[Exercise]:
    class MultipleChoice(Exercise):
        kind = "choice"
        minutes = 2
        template = TEMPLATES / "forms" / "choice.md.j2"

        # The sheet's own texts are frozen, so that editing the file later cannot move a letter unnoticed.
        text: Text
        alternatives: tuple[Text, ...]

        @classmethod
        def draw(cls, rng: Random) -> Self:
            return cls.asking(rng.choice(content.question), rng)

        @classmethod
        def asking(cls, question: _Choice, rng: Random) -> Self:
            alternatives = [question.right, *question.wrong]
            rng.shuffle(alternatives)
            return cls(text=question.text, alternatives=tuple(alternatives))

        def unrepeatable(self) -> list[Hashable]:
            return [content.question.index(self.question)]

        def avoiding(self, printed: Counter[Hashable], rng: Random) -> Self:
            return self.asking(content.question[_least_printed(len(content.question), printed, rng)], rng)

        @shown
        def words(self) -> Any:
            return lambda text, lang: in_language(content.title if text is None else text, lang)

        @property
        def question(self) -> _Choice:
            return _issued_choice(content.question, self.text, self.alternatives)

        @part(lambda self: Label(tuple(ascii_uppercase[: len(self.alternatives)])))
        def letter(self) -> str:
            return ascii_uppercase[self.alternatives.index(self.question.right)]

    return MultipleChoice


def _least_printed(questions: int, printed: Counter[Hashable], rng: Random) -> int:
    """The place of a question that the sheet has shown least often."""
    least = min(printed[place] for place in range(questions))
    return rng.choice([place for place in range(questions) if printed[place] == least])


def _issued_choice(questions: list[_Choice], text: Text, alternatives: tuple[Text, ...]) -> _Choice:
    """The file's question that a sheet shows. Since then, its text or its wrong options may have been edited."""
    offered = [question for question in questions if question.right in alternatives]
    same_text = [question for question in offered if question.text == text]
    same_options = [question for question in offered if _all_among(question.wrong, alternatives)]
    same_in_both = [question for question in same_text if question in same_options]
    found = same_in_both or same_text or same_options
    if len(found) != 1:
        raise ValueError(f"the issued question {in_language(text, 'en')!r} or its answer is gone")
    return found[0]


def _all_among(options: list[Text], alternatives: tuple[Text, ...]) -> bool:
    return all(option in alternatives for option in options)


def _open(content: _OpenFile) -> type[Exercise]:
    class OwnOpenQuestion(OpenQuestion):
        template = TEMPLATES / "forms" / "open.md.j2"

        place: int

        @classmethod
        def draw(cls, rng: Random) -> Self:
            return cls(place=rng.randrange(len(content.question)))

        def unrepeatable(self) -> list[Hashable]:
            return [self.place]

        def avoiding(self, printed: Counter[Hashable], rng: Random) -> Self:
            return type(self)(place=_least_printed(len(content.question), printed, rng))

        @shown
        def words(self) -> Any:
            return lambda text, lang: in_language(content.title if text is None else text, lang)

        @shown
        def text(self) -> Text:
            return self.question.text

        @property
        def question(self) -> _Open:
            return content.question[self.place]

    return OwnOpenQuestion
