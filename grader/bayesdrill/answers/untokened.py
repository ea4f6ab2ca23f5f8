"""The kind of a part in an answer file that has no tokens, as the first release issued them.

Such files are in students' hands, so the words here are fixed. They do not follow the kinds' descriptions.
"""

import re

from bayesdrill.answers import catalogue as kinds
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.lists import Listable

_MOST_CHARACTERS = 2_000

# Each pattern has the English words, and then the Portuguese.
_LIST = re.compile(
    r"(?:(?P<length>\d+) )?(?:"
    r"(?:entries separated by semicolons, each|(?:itens|valores) separados por ponto e vírgula, cada um) (?P<label>.+)"
    r"|(?P<number>.+), (?:separated by semicolons|com ponto e vírgula entre os valores))",
    re.IGNORECASE,
)
_PLAIN: dict[str, type[Kind]] = {
    "probability|probabilities|probabilidades?": kinds.Probability,
    "four letters, each T or F|quatro letras, cada uma V ou F": kinds.Quad,
    "text, on as many lines as you need|texto, em quantas linhas precisar": kinds.Essay,
}
_MEASURES: dict[str, type[kinds.Real | kinds.LogScore | kinds.Count]] = {
    "numbers?|números?": kinds.Real,
    "logarithms?|logaritmos?": kinds.LogScore,
    "whole numbers?|números? inteiros?": kinds.Count,
}
_WithNames = kinds.Label | kinds.SetOf | kinds.Order | kinds.Formula | kinds.Factorisation
_WITH_NAMES: dict[str, tuple[type[_WithNames], str]] = {  # with what stands between the names
    "one of:|uma das opções:": (kinds.Label, " | "),
    "set, from:|conjunto, entre:": (kinds.SetOf, " | "),
    "sequence, from:|sequência, entre:": (kinds.Order, " | "),
    "formula in|fórmula em": (kinds.Formula, ", "),
    r"product of factors P\(\.{3}\|\.{3}\) over|produto de fatores P\(\.{3}\|\.{3}\) sobre": (
        kinds.Factorisation,
        ", ",
    ),
}


def kind_described(form: str) -> Kind | None:
    """The kind that the first release described with these words. Options come back as the student sees them."""
    if len(form) > _MOST_CHARACTERS:
        return None
    form = " ".join(form.split())
    try:
        return _list(form) or _single(form)
    except (TypeError, ValueError):  # a line that was edited into nonsense
        return None


def _list(form: str) -> Kind | None:
    found = _LIST.fullmatch(form)
    entry = _single(found["label"] or found["number"]) if found else None
    if found is None or not isinstance(entry, Listable):
        return None
    return kinds.ListOf(entry, length=int(found["length"] or 0))


def _single(form: str) -> Kind | None:
    for words, plain in _PLAIN.items():
        if re.fullmatch(words, form, re.IGNORECASE):
            return plain()
    for words, measure in _MEASURES.items():
        if found := re.fullmatch(f"(?:{words})(?:, (?:unit|unidade): (.+))?", form, re.IGNORECASE):
            return measure(unit=found[1] or "")
    for words, (with_names, separator) in _WITH_NAMES.items():
        if found := re.fullmatch(f"(?:{words}) (.+)", form, re.IGNORECASE):
            return with_names(tuple(found[1].split(separator)))
    return None
