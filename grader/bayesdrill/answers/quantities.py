"""The four kinds of number, and the rules in which they differ."""

from fractions import Fraction
from random import Random
from typing import Any, ClassVar

from bayesdrill.answers import expressions as ex
from bayesdrill.answers import precision
from bayesdrill.answers.arithmetic import Amount
from bayesdrill.answers.digits import round_significant
from bayesdrill.answers.lexer import Dialect
from bayesdrill.answers.marks import Marks
from bayesdrill.answers.number import Measure, Number
from bayesdrill.answers.numerals import as_fraction, is_modest, write_exact
from bayesdrill.answers.precision import ASKED_DIGITS, Claim, approximates, is_rounding
from bayesdrill.basics.language import Lang, Phrase


class Probability(Number, frozen=True, tag="probability"):
    name: ClassVar[str] = "probability"
    description: ClassVar[Phrase] = Phrase("probability", "probabilidade")
    plural: ClassVar[Phrase] = Phrase("probabilities", "probabilidades")
    out_of_range: ClassVar[str] = "not_a_probability"
    advice: ClassVar[Phrase] = Phrase(
        "A probability may be a fraction, a decimal or a percentage: `2/9`, `0.222` or `22.2%`.",
        "Uma probabilidade pode ser fração, decimal ou porcentagem: `2/9` ou `0,222` ou `22,2%`.",
    )
    narrower_rule: ClassVar[Phrase] = Phrase(
        "A probability above {near_one} may be off by only {margin}, and 1 must be given as 1.",
        "Para uma probabilidade acima de {near_one}, a tolerância é de {margin}; se ela for 1, só vale 1.",
    )
    certainties: ClassVar[tuple[int, ...]] = (0, 1)

    def _dialect(self, lang: Lang) -> Dialect:
        return Dialect(lang, Marks.DECIMAL)

    def _possible(self, amount: Amount) -> bool:
        return not amount.infinite and 0 <= amount.size.numerator <= amount.size.denominator

    def _is_right(self, claim: Claim, key: Amount, tolerance: Fraction, recomputed: bool = False) -> bool:
        if key.size == 1 and key.exact:
            return claim.amount.equals(key)
        return super()._is_right(claim, key, tolerance, recomputed)

    def _near_enough(self, claim: Claim, key: Fraction, tolerance: Fraction) -> bool:
        if not approximates(claim, key, tolerance):
            return False
        return key <= precision.NEAR_ONE or abs(claim.amount.size - key) <= precision.NEAR_ONE_MARGIN

    def narrower_margin(self, key: Any) -> Fraction | None:
        if key == 1:
            return Fraction(0)
        return precision.NEAR_ONE_MARGIN if as_fraction(key) > precision.NEAR_ONE else None


class Real(Measure, frozen=True, tag="real"):
    name: ClassVar[str] = "real"
    description: ClassVar[Phrase] = Phrase("number", "número")
    plural: ClassVar[Phrase] = Phrase("numbers", "números")
    advice: ClassVar[Phrase] = Phrase(
        "A number may be a decimal or an expression: `1234.5`, `2.5e-7`, `exp(-2)/sqrt(2*pi)`.",
        "Um número pode ser um decimal ou uma expressão: `1234,5` ou `2,5e-7` ou `exp(-2)/raiz(2*pi)`.",
    )

    def _dialect(self, lang: Lang) -> Dialect:
        return Dialect(lang, Marks.BY_LANGUAGE, unit=self.unit, money=True)


class LogScore(Measure, frozen=True, tag="log_score"):
    name: ClassVar[str] = "log_score"
    description: ClassVar[Phrase] = Phrase("logarithm", "logaritmo")
    plural: ClassVar[Phrase] = Phrase("logarithms", "logaritmos")
    advice: ClassVar[Phrase] = Phrase(
        "`ln` and `log` are both natural logarithms; `log2` and `log10` name their bases. The log of 0 is `-inf`.",
        "`ln` e `log` são o logaritmo natural; `log2` e `log10` indicam a base. O logaritmo de 0 é `-inf`.",
    )
    narrower_rule: ClassVar[Phrase] = Phrase(
        "A logarithm must also be within {log_margin}, or correctly rounded to {asked} digits.",
        "Um logaritmo também deve ter erro de até {log_margin}, ou estar bem arredondado com {asked} algarismos.",
    )

    def _dialect(self, lang: Lang) -> Dialect:
        return Dialect(lang, Marks.BY_LANGUAGE, unit=self.unit)

    def _possible(self, amount: Amount) -> bool:
        return not amount.infinite or amount.size < 0

    def _near_enough(self, claim: Claim, key: Fraction, tolerance: Fraction) -> bool:
        if not approximates(claim, key, tolerance):
            return False
        return abs(claim.amount.size - key) <= precision.LOG_MARGIN or is_rounding(claim, key, ASKED_DIGITS)

    def narrower_margin(self, key: Any) -> Fraction | None:
        return precision.LOG_MARGIN


class Count(Measure, frozen=True, tag="count"):
    name: ClassVar[str] = "count"
    description: ClassVar[Phrase] = Phrase("whole number", "número inteiro")
    plural: ClassVar[Phrase] = Phrase("whole numbers", "números inteiros")
    out_of_range: ClassVar[str] = "not_a_count"
    inexact: ClassVar[str] = "inexact_count"
    advice: ClassVar[Phrase] = Phrase(
        "A whole number may be left as an expression: `7^12`, `3*(2^9 - 1)`.",
        "Um número inteiro pode ficar como expressão: `7^12`, `3*(2^9 - 1)`.",
    )
    narrower_rule: ClassVar[Phrase] = Phrase(
        "Counts must be exact; from `10^{large}` up, scientific notation with {asked} correct digits will do.",
        "Contagens devem ser exatas; a partir de `10^{large}`, basta notação científica com {asked} algarismos certos.",
    )
    whole: ClassVar[bool] = True

    def _dialect(self, lang: Lang) -> Dialect:
        return Dialect(lang, Marks.THOUSANDS, unit=self.unit)

    def _is_decimal(self, tree: ex.Node) -> bool:
        return isinstance(tree, ex.Numeral) and tree.exponent is not None and tree.value >= precision.LARGE_COUNT

    def _possible(self, amount: Amount) -> bool:
        return not amount.infinite and amount.size.denominator == 1 and amount.size.numerator >= 0

    def _near_enough(self, claim: Claim, key: Fraction, tolerance: Fraction) -> bool:
        if key < precision.LARGE_COUNT or claim.digits[-1] < ASKED_DIGITS:
            return False
        leading = Amount(round_significant(claim.amount.size, ASKED_DIGITS))
        return is_rounding(claim, key, ASKED_DIGITS) or is_rounding(Claim(leading, rounded=True), key, ASKED_DIGITS)

    def rounded(self, value: Any, digits: int) -> Any:
        return value

    def slip(self, value: Any, rng: Random) -> Any:
        return value + rng.randint(1, 9)

    def _write_rounded(self, key: Amount, lang: Lang, digits: int, *, scientific: bool = False) -> str:
        if key.size < precision.LARGE_COUNT and is_modest(key.size):
            return write_exact(key.size, lang)
        return super()._write_rounded(key, lang, digits, scientific=True)
