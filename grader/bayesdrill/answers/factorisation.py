"""A joint distribution as a product of conditionals, such as P(A)P(B|A)."""

import re
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, ClassVar

from bayesdrill.answers.causes import UnreadableError
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.lookalikes import Factors, lookalikes
from bayesdrill.answers.options import OR, tidy, words_of
from bayesdrill.answers.quiz_forms import AsChoices, QuizForm
from bayesdrill.answers.spelling import plain, split_outside_brackets
from bayesdrill.answers.verdicts import Reading, hedge
from bayesdrill.basics.language import Lang, Phrase

_IN_A_QUIZ = Phrase("Here, choose it from the list.", "Aqui, escolha-a na lista.")
_FACTOR = re.compile(r" ?[*×x.]? ?(?:Pr?|Prob) ?[(\[]([^()\[\]|/]+)(?:[|/]([^()\[\]|/]+))?[)\]]", re.I)
_JOINT = re.compile(r"(?:Pr?|Prob)(?: ?[(\[][^()\[\]|/]+[)\]])? ?=", re.I)


class Factorisation(Kind, frozen=True, tag="factorisation"):
    variables: tuple[str, ...]

    name: ClassVar[str] = "factorisation"
    description: ClassVar[Phrase] = Phrase(
        "product of factors P(...|...) over {variables}", "produto de fatores P(...|...) sobre {variables}"
    )
    advice: ClassVar[Phrase] = Phrase(
        "Write a factorisation with one factor for each variable, in any order: `P(X) P(Y) P(Z|X,Y)`.",
        "Escreva a fatoração com um fator por variável, em qualquer ordem: `P(X) P(Y) P(Z|X,Y)`.",
    )
    messages: ClassVar[Mapping[str, Phrase]] = {
        "not_a_product": Phrase(
            "Write one factor for each variable, in the form P(X) or P(X|Y,Z).",
            "Escreva um fator para cada variável, na forma P(X) ou P(X|Y,Z).",
        ),
        "repeated_factor": Phrase(
            "{name} has more than one factor. Give each variable one.",
            "{name} tem mais de um fator. Cada variável deve ter só um.",
        ),
    }

    def __post_init__(self) -> None:
        self._hold_as_tuples("variables")

    def _read(self, text: str, lang: Lang) -> Reading:
        readings = [self._read_product(piece, lang) for piece in split_outside_brackets(plain(tidy(text)), OR)]
        return readings[0] if len(readings) == 1 else hedge([reading.read_as for reading in readings], lang)

    def _read_product(self, text: str, lang: Lang) -> Reading:
        factors = self._factors(text, lang)
        read_as = self.write(factors, lang)
        heads = [head for head, _ in factors]
        for head in heads:
            if heads.count(head) > 1:
                message = self._explain("repeated_factor", lang, name=head)
                return Reading(read_as=read_as, cause="repeated_factor", message=message)
        return Reading(content=frozenset(factors), read_as=read_as)

    def _factors(self, text: str, lang: Lang) -> list[tuple[str, frozenset[str]]]:
        """Each variable with its parents, as typed. The product may follow `P(A,B) =`."""
        joint = _JOINT.match(text)
        place = joint.end() if joint else 0
        factors: list[tuple[str, frozenset[str]]] = []
        while place < len(text) or not factors:
            found = _FACTOR.match(text, place)
            if not found:
                raise UnreadableError("not_a_product")
            heads = self._named(found[1], lang)
            if len(heads) != 1:
                raise UnreadableError("not_a_product")
            factors.append((heads[0], frozenset(self._named(found[2] or "", lang))))
            place = found.end()
        return factors

    def _named(self, text: str, lang: Lang) -> list[str]:
        return [self.variables[place] for place in words_of(self.variables).find_all(text.strip(), lang)]

    def coerce(self, value: Any) -> Factors:
        """From a mapping of each variable to its parents, or from such pairs."""
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError(f"Expected a mapping of each variable to its parents, not {value!r}.")
        pairs = list(value.items() if isinstance(value, Mapping) else value)
        if any(isinstance(parents, str) for _, parents in pairs):
            raise TypeError(f"Parents must be collections of names, not strings: {value!r}.")
        factors = frozenset((variable, frozenset(parents)) for variable, parents in pairs)
        named = {name for variable, parents in factors for name in (variable, *parents)}
        if unknown := named - set(self.variables):
            raise ValueError(f"{sorted(unknown, key=str)!r} are not among the variables {self.variables!r}.")
        if not pairs or len(dict(factors)) < len(pairs):
            raise ValueError(f"A factorisation needs factors, and no two for one variable: {value!r}.")
        return factors

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        place = self.variables.index
        return " ".join(
            f"P({variable}|{','.join(sorted(parents, key=place))})" if parents else f"P({variable})"
            for variable, parents in sorted(value, key=lambda factor: place(factor[0]))
        )

    def dump(self, value: Any) -> dict[str, list[str]]:
        return {variable: sorted(parents) for variable, parents in sorted(value)}

    def describe(self, lang: Lang) -> str:
        return self.description(lang, variables=", ".join(self.variables))

    def page_check(self, lang: Lang) -> dict[str, object]:
        own = {"reads": "factors", "joint": _JOINT, "factor": _FACTOR, "message": self._explain("not_a_product", lang)}
        return super().page_check(lang) | words_of(self.variables).page_check() | own

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        products = lookalikes(key, mistakes, lambda product: len(self.write(product, "en")), rng)
        if len(products) < 2:
            return None
        return AsChoices({product: self.write(product, lang) for product in products}, _IN_A_QUIZ, long=True)
