"""Four true-or-false items, answered together."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any, ClassVar

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.answers.causes import UnreadableError, explain
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.options import OR, tidy
from bayesdrill.answers.quiz_forms import AsChoices, QuizForm
from bayesdrill.answers.rules import QuadScoring, Rules
from bayesdrill.answers.verdicts import Reading, hedge
from bayesdrill.basics.language import Lang, Phrase, fold

ITEMS = 4
OPEN = "?"

_VALUE = re.compile(r"true|false|verdadeir[oa]|verdade|fals[oa]|[tvf?_]")
_PUNCTUATION = re.compile(r"[-\s,;/|.:=()\[\]{}]+|\b(?:and|e)\b")
_NUMBERINGS = (("a", "b", "c", "d"), ("1", "2", "3", "4"), ("i", "ii", "iii", "iv"))
_ITEM_NUMBER = re.compile(r"(?<![a-z])([a-d]|iv|i{1,3})(?![a-z])|([0-9]+)")

_NAMES = {"T": Phrase("True", "Verdadeira"), "F": Phrase("False", "Falsa"), OPEN: Phrase("Leave open", "Em aberto")}
_PRICE_OF_A_BLANK = Fraction(1, 5)
_SCORING_NOTES: dict[QuadScoring, Phrase] = {
    "strict": Phrase(
        "A true/false question earns its points only when all four items are right. Leaving any item blank takes away "
        "20% of the question's points, so answer all four.",
        "Uma questão de verdadeiro ou falso só pontua se você acertar as quatro afirmações. Deixar alguma em branco "
        "desconta 20% do valor da questão; portanto, responda às quatro.",
    ),
    "abstain": Phrase(
        "A true/false question earns its points when all four items are right, and 80% of them when three are right "
        "and one is left open with a question mark. Anything else earns 0.",
        "Uma questão de verdadeiro ou falso vale todos os pontos se você acertar as quatro afirmações, e 80% deles se "
        "acertar três e deixar uma em aberto com um ponto de interrogação. Nos outros casos, vale 0.",
    ),
    "partial": Phrase(
        "In a true/false question each right item earns a quarter of the points and each wrong one takes a quarter "
        "away, never below 0. A question mark leaves an item open, at no cost.",
        "Numa questão de verdadeiro ou falso, cada acerto soma um quarto dos pontos e cada erro desconta um "
        "quarto, sem ficar abaixo de 0. Um ponto de interrogação deixa a afirmação em aberto, sem desconto.",
    ),
}
_IN_A_QUIZ = Phrase(
    "The points are earned only when all four are right.", "A questão só pontua com as quatro respostas certas."
)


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
    nothing_before = not _values(text[: numbers[0].start()])
    one_value_each = len(numbers) == ITEMS and all(len(value) == 1 for value in items.values())
    if nothing_before and one_value_each:
        for numbering in _NUMBERINGS:
            if set(items) == set(numbering):
                return "".join(items[number] for number in numbering)
    raise UnreadableError("not_a_quad")


class Quad(Kind, frozen=True, tag="quad"):
    name: ClassVar[str] = "quad"
    description: ClassVar[Phrase] = Phrase("four letters, each T or F", "quatro letras, cada uma V ou F")
    advice: ClassVar[Phrase] = Phrase(
        "Answer four statements with four letters in their order, `T` for true and `F` for false.",
        "Responda às quatro afirmações com quatro letras, na ordem: `V` para verdadeiro e `F` para falso.",
    )
    blank_warning: ClassVar[Phrase] = Phrase(
        "not all four items are answered. That can cost points: see the rule on your sheet.",
        "nem todas as quatro afirmações foram julgadas. Isso pode descontar pontos: veja a regra na sua lista.",
    )
    messages: ClassVar[Mapping[str, Phrase]] = {
        "not_a_quad": Phrase(
            "Write four letters, T for true and F for false, in the order of the statements.",
            "Escreva quatro letras, V para verdadeiro e F para falso, na ordem das afirmações.",
        ),
        "wrong_length": Phrase(
            "Give {wanted} values; this has {found}. Write ? for one that is left open.",
            "Escreva {wanted} valores; a resposta tem {found}. Use ? para o que ficou em branco.",
        ),
    }
    control = "items"
    items: ClassVar[tuple[str, ...]] = ("I", "II", "III", "IV")
    needs_working: ClassVar[bool] = False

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

    def credit(self, reading: Reading, key: Any, rules: Rules) -> Fraction | None:
        """It may be negative."""
        if reading.value is None and not reading.blank:
            return None
        pattern: str = reading.value or OPEN * ITEMS
        left_open = pattern.count(OPEN)
        right = sum(item == truth for item, truth in zip(pattern, key, strict=True))
        wrong = ITEMS - right - left_open
        if rules.quad_scoring == "partial":
            return Fraction(max(right - wrong, 0), ITEMS)
        if rules.quad_scoring == "strict" and left_open:
            return -_PRICE_OF_A_BLANK
        if wrong or left_open > 1:
            return Fraction(0)
        return 1 - _PRICE_OF_A_BLANK * left_open

    def offered(self, lang: Lang) -> dict[str, str]:
        return {self.write(value, lang): name(lang) for value, name in _NAMES.items()}

    def bubbles(self, lang: Lang) -> Bubbles | None:
        return Bubbles(options=(self.write("T", lang), self.write("F", lang)), rows=self.items, unmarked=OPEN)

    def scoring_note(self, rules: Rules, lang: Lang) -> str:
        return _SCORING_NOTES[rules.quad_scoring](lang)

    def slip(self, value: Any, rng: Random) -> Any:
        place = rng.randrange(ITEMS)
        flipped = "F" if value[place] == "T" else "T"
        return value[:place] + flipped + value[place + 1 :]

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        patterns = map("".join, product("TF", repeat=ITEMS))
        return AsChoices({pattern: " ".join(self.write(pattern, lang)) for pattern in patterns}, _IN_A_QUIZ)
