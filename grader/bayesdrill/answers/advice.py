"""What a sheet tells students about typing, made from the rules that judge them."""

from collections.abc import Iterable
from fractions import Fraction

from bayesdrill.answers import precision
from bayesdrill.answers.formula import Formula
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.lists import ListOf
from bayesdrill.answers.number import Measure
from bayesdrill.answers.numerals import magnitude, write_exact
from bayesdrill.answers.quantities import Count, LogScore, Probability, Real
from bayesdrill.basics.language import Lang, Phrase

_GENERAL = Phrase(
    "**Give an exact form, such as a fraction, or a decimal with at least {asked} significant digits.** "
    "Decimals may be off by {percent}%; exact forms may not.",
    "**Dê uma forma exata, como uma fração, ou um decimal com pelo menos {asked} algarismos significativos.** "
    "Decimais têm tolerância de {percent}%; formas exatas, nenhuma.",
)
_NARROWER = {
    Probability: Phrase(
        "A probability above {near_one} may be off by only {margin}, and 1 must be given as 1.",
        "Para uma probabilidade acima de {near_one}, a tolerância é de {margin}; se ela for 1, só vale 1.",
    ),
    LogScore: Phrase(
        "A logarithm must also be within {log_margin}, or correctly rounded to {asked} digits.",
        "Um logaritmo também deve ter erro de até {log_margin}, ou estar bem arredondado com {asked} algarismos.",
    ),
    Count: Phrase(
        "Counts must be exact; from `10^{large}` up, scientific notation with {asked} correct digits will do.",
        "Contagens devem ser exatas; a partir de `10^{large}`, basta notação científica com {asked} algarismos certos.",
    ),
}
_THOUSANDS = Phrase(
    "Thousands separators are not needed: write `12500`. The decimal mark may be a point or a comma.",
    "Não é preciso separar milhares: escreva `12500`. O separador decimal pode ser vírgula ou ponto.",
)
_UNIT = Phrase(
    "A currency sign, or the unit that the question names, is optional.",
    "O símbolo da moeda, ou a unidade indicada na questão, é opcional.",
)
_PRODUCT = Phrase(
    "You may leave out `*` before a bracket or a symbol: `2(1 + 4)` is `2*(1 + 4)`.",
    "Você pode omitir o `*` antes de parênteses ou de um símbolo: `2(1 + 4)` é `2*(1 + 4)`.",
)
_CHAIN = Phrase(
    "A chain such as `3/8 = 0.375` is fine, as long as its sides agree.",
    "Você pode encadear igualdades, como `3/8 = 0,375`, desde que os lados tenham o mesmo valor.",
)


def _with_entries(kinds: Iterable[Kind]) -> list[Kind]:
    return [each for kind in kinds for each in ((kind.entry, kind) if isinstance(kind, ListOf) else (kind,))]


def precision_note(tolerance: Fraction, lang: Lang, kinds: Iterable[Kind] | None = None) -> str:
    """A paragraph of Markdown. Given a sheet's kinds, it leaves out the rules that do not apply to them."""
    present = set(_NARROWER if kinds is None else map(type, _with_entries(kinds)))
    numbers = {
        "percent": 100 * tolerance,
        "asked": precision.ASKED_DIGITS,
        "near_one": precision.NEAR_ONE,
        "margin": precision.NEAR_ONE_MARGIN,
        "log_margin": precision.LOG_MARGIN,
        "large": magnitude(Fraction(precision.LARGE_COUNT)),
    }
    written = {name: write_exact(number, lang) for name, number in numbers.items()}
    sentences = [_GENERAL, *(sentence for kind, sentence in _NARROWER.items() if kind in present)]
    return " ".join(sentence(lang, **written) for sentence in sentences)


def typing_help(kinds: Iterable[Kind], lang: Lang) -> list[str]:
    """Lines of Markdown: the advice of each of these kinds, once each, and then what holds for several."""
    present = _with_entries(kinds)
    numbers = any(kind.numeric for kind in present)
    applies = {
        _THOUSANDS: numbers,
        _UNIT: any(isinstance(kind, Real) or (isinstance(kind, Measure) and kind.unit) for kind in present),
        _PRODUCT: numbers or any(isinstance(kind, Formula) for kind in present),
        _CHAIN: numbers,
    }
    own = dict.fromkeys(kind.advice for kind in present if kind.advice)
    return [line(lang) for line in (*own, *filter(applies.get, applies))]
