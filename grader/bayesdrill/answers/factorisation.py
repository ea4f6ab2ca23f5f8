"""A joint distribution as a product of conditionals, such as P(A)P(B|A)."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

from bayesdrill.answers.causes import UnreadableError
from bayesdrill.answers.kind import Kind, blanks_in
from bayesdrill.answers.options import OR, tidy, words_of
from bayesdrill.answers.spelling import plain, split_outside_brackets
from bayesdrill.answers.verdicts import Reading, hedge, never_right
from bayesdrill.basics.language import Lang, Phrase

Factors = frozenset[tuple[str, frozenset[str]]]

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

    def __post_init__(self) -> None:
        self._hold_as_tuples("variables")

    def _read(self, text: str, lang: Lang) -> Reading:
        readings = [self._read_product(piece, lang) for piece in split_outside_brackets(plain(tidy(text)), OR)]
        return readings[0] if len(readings) == 1 else hedge([reading.read_as for reading in readings], lang)

    def _read_product(self, text: str, lang: Lang) -> Reading:
        place = joint.end() if (joint := _JOINT.match(text)) else 0
        factors: list[tuple[str, frozenset[str]]] = []
        while place < len(text) or not factors:
            found = _FACTOR.match(text, place)
            if not found or len(heads := self._named(found[1], lang)) != 1:
                raise UnreadableError("not_a_product")
            factors.append((heads[0], frozenset(self._named(found[2] or "", lang))))
            place = found.end()
        read_as, heads = self.write(factors, lang), [head for head, _ in factors]
        if repeated := [head for head in heads if heads.count(head) > 1]:
            return never_right("repeated_factor", read_as, lang, name=repeated[0])
        return Reading(content=frozenset(factors), read_as=read_as)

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
        if unknown := {name for variable, parents in factors for name in (variable, *parents)} - set(self.variables):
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

    @classmethod
    def described(cls, text: str) -> Self | None:
        blanks = blanks_in(cls.description, text)
        return cls(tuple(blanks["variables"].split(", "))) if blanks else None
