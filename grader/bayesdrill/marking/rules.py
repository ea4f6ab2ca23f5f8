"""The settings that decide a mark, and the scoring of quads."""

from fractions import Fraction
from typing import Literal

import msgspec

from bayesdrill.answers import TOLERANCE
from bayesdrill.basics.language import Phrase

QuadScoring = Literal["strict", "abstain", "partial"]
OPEN_ITEM = "?"
_PRICE_OF_A_BLANK = Fraction(1, 5)

QUAD_NOTES: dict[QuadScoring, Phrase] = {
    "strict": Phrase(
        "A true/false question earns its points only when all four items are right. Leaving any item blank takes away "
        "20% of the question's points, so answer all four.",
        "Uma questão de verdadeiro ou falso só pontua com os quatro itens certos. Deixar algum item em branco desconta "
        "20% do valor da questão; portanto, responda aos quatro.",
    ),
    "abstain": Phrase(
        "A true/false question earns its points when all four items are right, and 80% of them when three are right "
        "and one is left open with a question mark. Anything else earns 0.",
        "Uma questão de verdadeiro ou falso vale todos os pontos com os quatro itens certos, e 80% deles com três "
        "certos e um deixado em aberto com um ponto de interrogação. Nos outros casos, vale 0.",
    ),
    "partial": Phrase(
        "In a true/false question each right item earns a quarter of the points and each wrong one takes a quarter "
        "away, never below 0. A question mark leaves an item open, at no cost.",
        "Numa questão de verdadeiro ou falso, cada item certo soma um quarto dos pontos e cada item errado desconta um "
        "quarto, sem ficar abaixo de 0. Um ponto de interrogação deixa o item em aberto, sem desconto.",
    ),
}


class Rules(msgspec.Struct, frozen=True):
    tolerance: Fraction = TOLERANCE
    follow_through: Fraction = Fraction(1)
    quad_scoring: QuadScoring = "strict"


def quad_credit(typed: str, key: str, scoring: QuadScoring) -> Fraction:
    """The share of its points that a pattern such as "TF?T" earns. It may be negative."""
    left_open = typed.count(OPEN_ITEM)
    right = sum(item == truth for item, truth in zip(typed, key, strict=True))
    wrong = len(key) - right - left_open
    if scoring == "partial":
        return Fraction(max(right - wrong, 0), len(key))
    if scoring == "strict" and left_open:
        return -_PRICE_OF_A_BLANK
    return Fraction(0) if wrong or left_open > 1 else 1 - _PRICE_OF_A_BLANK * left_open
