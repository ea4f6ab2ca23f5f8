"""What a quiz tells students about typing. It depends on the kinds of the parts, never on their keys."""

from fractions import Fraction
from functools import cache, lru_cache

from sympy import Symbol, latex, oo

from bayesdrill.answers import Kind
from bayesdrill.answers.advice import narrower_rules
from bayesdrill.answers.numerals import write_exact
from bayesdrill.authoring.notation import Notation
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.exports.quizzes.formulas import Point
from bayesdrill.exports.quizzes.model import Target
from bayesdrill.exports.quizzes.numbers import LOG_OF_ZERO

_DECIMALS = Phrase(
    "{lms} reads **plain numbers only**: no fractions, percent signs, units or thousands separators. "
    "Use a decimal point, as in `12.34`, unless your {lms} is set to a language that writes `12,34`.",
    "O {lms} lê **apenas números simples**: sem frações, sinal de porcentagem, unidades ou separador de milhar. "
    "Use vírgula decimal, como em `12,34`, a menos que o seu {lms} esteja em um idioma que escreva `12.34`.",
)
_PRECISION = Phrase(
    "Give **at least three significant digits**, and keep more along the way: each box is marked against the exact "
    "answer, whatever you typed before. A decimal is right within {percent}% of it, or as its correct rounding to two "
    "or more significant digits.",
    "Dê **pelo menos três algarismos significativos** e mantenha mais nas contas: cada campo é comparado com a "
    "resposta exata, sem considerar os anteriores. Um decimal é aceito se ficar a até {percent}% dela ou se for o "
    "arredondamento correto com dois ou mais algarismos significativos.",
)
_LOG_OF_ZERO = Phrase("For the logarithm of 0, type `{number}`.", "Para o logaritmo de 0, digite `{number}`.")
_COUNTS = Phrase("Counts must be exact; from a million up, ", "Contagens precisam ser exatas; a partir de um milhão, ")

SCALED = Phrase(
    "Multiply by $10^{{{power}}}$ before you type: for $1.2 \\times 10^{{{inverse}}}$, type `1.2`.",
    "Multiplique por $10^{{{power}}}$ antes de digitar: para $1,2 \\times 10^{{{inverse}}}$, digite `1,2`.",
)
_FORMULA = Phrase(
    "Here, do not type the formula: type its value for {point}. These numbers serve only to test it. "
    "Give a whole number in full.",
    "Aqui, não digite a fórmula: digite o valor dela para {point}. Esses números servem apenas para testá-la. "
    "Se o valor for inteiro, dê todos os algarismos.",
)
UNMARKED = Phrase("*This part is not marked.*", "*Este item não vale nota.*")
HINT = Phrase("*Hint:*", "*Dica:*")
RUBRIC = Phrase("**How it is marked**", "**Critérios de correção**")


@cache
def at_point(point: Point, lang: Lang) -> str:
    notation = Notation(lang)
    values = (f"${latex(Symbol(name))} = {notation.tex(number)}$" for name, number in point)
    return _FORMULA(lang, point=notation.listing(values))


@lru_cache(maxsize=256)
def typing_note(kinds: frozenset[Kind], tolerance: Fraction, target: Target, lang: Lang) -> str:
    """A paragraph of Markdown for an exercise whose answers have entries of these kinds, if any is a number."""
    decimals = [kind for kind in kinds if (kind.numeric or kind.symbolic) and not kind.whole]
    sentences = []
    if decimals:
        sentences.append(_PRECISION(lang, percent=write_exact(100 * tolerance, lang)))
        sentences += narrower_rules(decimals, lang)
    if any(kind.numeric and kind.in_range(-oo) for kind in kinds):
        sentences.append(_LOG_OF_ZERO(lang, number=LOG_OF_ZERO))
    if any(kind.whole for kind in kinds):
        sentences.append(_COUNTS(lang) + target.large_counts(lang))
    return " ".join([_DECIMALS(lang, lms=target.name), *sentences]) if sentences else ""
