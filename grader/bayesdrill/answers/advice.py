"""What a sheet tells students about typing, made from the rules that judge them."""

from collections.abc import Iterable
from fractions import Fraction

from bayesdrill.answers import precision
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.lists import ListOf
from bayesdrill.answers.numerals import magnitude, write_exact
from bayesdrill.answers.quantities import Count, LogScore, Probability
from bayesdrill.basics.language import Lang, Phrase

_GENERAL = Phrase(
    "Give an exact form, such as a fraction, or a decimal with **at least {asked} significant digits**. "
    "An exact form must equal the answer. A decimal is right within {percent}% of the answer, "
    "or as its correct rounding to {fewest} or more significant digits.",
    "Dê uma forma exata, como uma fração, ou um decimal com **pelo menos {asked} algarismos significativos**. "
    "Uma forma exata precisa ser igual à resposta. Um decimal é aceito se ficar a até {percent}% da resposta "
    "ou se for o arredondamento correto dela com {fewest} ou mais algarismos significativos.",
)
_NARROWER = {
    Probability: Phrase(
        "A probability above {near_one} must also be within {margin}, and one that is 1 must be given as 1.",
        "Uma probabilidade acima de {near_one} também precisa ficar a até {margin} da resposta; se for 1, só vale 1.",
    ),
    LogScore: Phrase(
        "A logarithm must also be within {log_margin}, unless it is correctly rounded to {asked} or more digits.",
        "Um logaritmo também precisa ficar a até {log_margin} da resposta, "
        "a menos que esteja corretamente arredondado com {asked} ou mais algarismos.",
    ),
    Count: Phrase(
        "Counts must be exact; from `10^{large}` up, scientific notation with {asked} right digits will do.",
        "Contagens precisam ser exatas; a partir de `10^{large}`, "
        "basta a notação científica com {asked} algarismos certos.",
    ),
}


def _with_entries(kinds: Iterable[Kind]) -> list[Kind]:
    return [each for kind in kinds for each in ((kind.entry, kind) if isinstance(kind, ListOf) else (kind,))]


def precision_note(tolerance: Fraction, lang: Lang, kinds: Iterable[Kind] | None = None) -> str:
    """A paragraph of Markdown. Given a sheet's kinds, it leaves out the rules that do not apply to them."""
    present = set(_NARROWER if kinds is None else map(type, _with_entries(kinds)))
    numbers = {
        "percent": 100 * tolerance,
        "asked": precision.ASKED_DIGITS,
        "fewest": precision.FEWEST_DIGITS,
        "near_one": precision.NEAR_ONE,
        "margin": precision.NEAR_ONE_MARGIN,
        "log_margin": precision.LOG_MARGIN,
        "large": magnitude(Fraction(precision.LARGE_COUNT)),
    }
    written = {name: write_exact(number, lang) for name, number in numbers.items()}
    sentences = [_GENERAL, *(sentence for kind, sentence in _NARROWER.items() if kind in present)]
    return " ".join(sentence(lang, **written) for sentence in sentences)


def typing_help(kinds: Iterable[Kind], lang: Lang) -> list[str]:
    """A line of Markdown for each of these kinds that needs advice, once each."""
    return list(dict.fromkeys(kind.advice(lang) for kind in _with_entries(kinds) if kind.advice))
