"""Why the student's own conclusion holds, picked from sentences."""

from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar, Self

from msgspec.structs import force_setattr, replace

from bayesdrill.answers.choices import Label
from bayesdrill.answers.lettering import lettered, letters_for, texts_of
from bayesdrill.basics.language import Phrase


class Reason(Label, frozen=True, tag="reason"):
    texts: tuple[str, ...] = ()  # Markdown, for each option

    name: ClassVar[str] = "reason"
    description: ClassVar[Phrase] = Phrase("the letter of one reason: {words}", "a letra de uma justificativa: {words}")
    advice: ClassVar[Phrase] = Phrase(
        "Give a reason by its letter. It must justify the conclusion that you gave; a true remark is not enough.",
        "Indique a justificativa pela letra. Ela deve justificar a conclusão que você deu; não basta ser verdadeira.",
    )
    is_lettered: ClassVar[bool] = True
    justifies: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        force_setattr(self, "words", letters_for(self.options))

    def shuffled(self, rng: Random) -> Self:
        return replace(self, options=tuple(rng.sample(self.options, len(self.options))))

    def as_asked(self, key: Any, words: Mapping[str, object], unit: str) -> Self:
        return replace(self, texts=texts_of(self.options, words))

    def as_shown(self) -> Self:
        return replace(self, options=self.words, texts=())

    def listing(self, value: Any = None) -> str:
        return lettered(self.options if value is None else [value], self.options, self.texts)

    def choosing(self, option: str, key: Any) -> Any:
        return option if option in self.options and option != key else None

    def slip(self, value: Any, rng: Random) -> Any:
        return rng.choice([option for option in self.options if option != value])
