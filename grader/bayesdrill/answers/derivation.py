"""Shuffled steps to put in order, leaving out the false ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from bayesdrill.answers.choices import Order
from bayesdrill.answers.lettering import lettered, letters_for, texts_of
from bayesdrill.answers.quiz_forms import AsCode, QuizForm
from bayesdrill.answers.samples import Condition, Constructed, Sample
from bayesdrill.answers.verdicts import Reading
from bayesdrill.basics.language import Lang, Phrase

_MOST_ORDERS_IN_A_QUIZ = 60


class Dependencies:
    """The conditions on a derivation: each true step, after those that it rests on, and no other step."""

    def __init__(self, rests_on: Mapping[str, Sequence[str]]) -> None:
        self.rests_on = rests_on

    def __call__(self, steps: tuple[str, ...]) -> Iterator[Condition]:
        yield Condition("false_step", all(step in self.rests_on for step in steps))
        yield Condition("missing_step", all(step in steps for step in self.rests_on))
        for place, step in enumerate(steps):
            yield Condition("early_step", set(self.rests_on[step]) <= set(steps[:place]), step=step)

    def orders(self, begun: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
        """Every right order that begins so. The first keeps the steps as the author listed them, if that will do."""
        if len(begun) == len(self.rests_on):
            yield begun
        for step, earlier in self.rests_on.items():
            if step not in begun and set(earlier) <= set(begun):
                yield from self.orders((*begun, step))


class Derivation(Constructed, frozen=True, tag="derivation"):
    options: tuple[str, ...]  # the steps, true and false, in the order of their letters
    texts: tuple[str, ...] = ()  # Markdown, for each

    name: ClassVar[str] = "derivation"
    description: ClassVar[Phrase] = Phrase(
        "the letters of the correct steps, first to last, from: {letters}",
        "as letras dos passos corretos, do primeiro ao último, entre: {letters}",
    )
    advice: ClassVar[Phrase] = Phrase(
        "For a derivation, list the letters of all its correct steps, and of no false one: `D, A, F`. "
        "Any order is right in which each step comes after those that it uses.",
        "Em uma dedução, liste as letras de todos os passos corretos, e de nenhum falso: `D, A, F`. "
        "Vale qualquer ordem em que cada passo venha depois daqueles que ele usa.",
    )
    messages: ClassVar[Mapping[str, Phrase]] = {
        "false_step": Phrase("At least one of these steps is false.", "Pelo menos um desses passos é falso."),
        "missing_step": Phrase(
            "A step that the derivation needs is missing.", "Falta um passo de que a dedução precisa."
        ),
        "repeated_step": Phrase("Step {step} stands twice.", "O passo {step} aparece duas vezes."),
        "early_step": Phrase(
            "Step {step} comes before a step that it uses.", "O passo {step} vem antes de um passo que ele usa."
        ),
    }
    is_lettered: ClassVar[bool] = True
    needs_working: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self._hold_as_tuples("options")
        letters_for(self.options)

    @property
    def _order(self) -> Order:
        return Order(self.options, words=letters_for(self.options))

    def read(self, text: str, lang: Lang) -> Reading:
        reading = self._order.read(text, lang)
        steps = reading.value or ()
        for place, step in enumerate(steps):
            if step in steps[:place]:
                message = self._explain("repeated_step", lang, step=self._order.word(step))
                return Reading(read_as=reading.read_as, cause="repeated_step", message=message)
        return reading

    def _members(self, value: Iterable[Any]) -> tuple[str, ...]:
        return self._order.coerce(value)

    def _why_not(self, unmet: Condition, lang: Lang) -> str:
        letters = {name: self._order.word(step) for name, step in unmet.shown.items()}
        return self._explain(unmet.name, lang, **letters)

    def choosing(self, option: str, key: Any) -> Any:
        if option not in self.options or option in key:
            return None
        return Sample((*key[:-1], option), lambda steps: [Condition("false_step", option in steps)])

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return self._order.write(value, lang)

    def slip(self, value: Any, rng: Random) -> Any:
        return tuple(rng.sample(value, len(value)))

    def dump(self, value: Any) -> list[str]:
        return list(value)

    def shuffled(self, rng: Random) -> Self:
        return replace(self, options=tuple(rng.sample(self.options, len(self.options))))

    def as_asked(self, key: Any, words: Mapping[str, object], unit: str) -> Self:
        self._require_sample(key)
        return replace(self, texts=texts_of(self.options, words))

    def as_shown(self) -> Self:
        return replace(self, options=letters_for(self.options), texts=())

    def listing(self, value: Any = None) -> str:
        return lettered(self.options if value is None else value, self.options, self.texts)

    def describe(self, lang: Lang) -> str:
        return self.description(lang, letters=" | ".join(letters_for(self.options)))

    def offered(self, lang: Lang) -> dict[str, str]:
        return self._order.offered(lang)

    def page_check(self, lang: Lang) -> dict[str, object]:
        return self._order.page_check(lang) | {"repeated": self._explain("repeated_step", lang, step="{step}")}

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        form = self._order.quiz_form(key, mistakes, lang, rng)
        orders = tuple(islice(key.conditions.orders(), _MOST_ORDERS_IN_A_QUIZ + 1))
        if not isinstance(form, AsCode) or len(orders) > _MOST_ORDERS_IN_A_QUIZ:
            return None
        return form._replace(also_right=tuple(order for order in orders if order != tuple(key)))
