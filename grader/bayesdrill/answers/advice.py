"""What a sheet tells students about typing, made from the rules that judge them."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from bayesdrill.answers import precision
from bayesdrill.answers.digits import magnitude
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.numerals import write_exact
from bayesdrill.answers.registry import KINDS
from bayesdrill.answers.shared_advice import SHARED_ADVICE
from bayesdrill.basics.language import Lang, Phrase

_GENERAL = Phrase(
    "**Give an exact form, such as a fraction, or a decimal with at least {asked} significant digits.** "
    "Decimals may be off by {percent}%; exact forms may not.",
    "**Dê uma forma exata, como uma fração, ou um decimal com pelo menos {asked} algarismos significativos.** "
    "Decimais têm tolerância de {percent}%; formas exatas, nenhuma.",
)


def precision_note(tolerance: Fraction, lang: Lang, kinds: Iterable[Kind] | None = None) -> str:
    """A paragraph of Markdown. Given a sheet's kinds, it leaves out the rules that do not apply to them."""
    present = KINDS.values() if kinds is None else (type(kind.entry_kind) for kind in kinds)
    return _precision_note(tolerance, lang, frozenset(present))


@lru_cache(maxsize=64)  # it is the same on every sheet of a class
def _precision_note(tolerance: Fraction, lang: Lang, present: frozenset[type[Kind]]) -> str:
    general = _GENERAL(lang, asked=precision.ASKED_DIGITS, percent=write_exact(100 * tolerance, lang))
    return " ".join([general, *narrower_rules(present, lang)])


def narrower_rules(kinds: Iterable[Kind | type[Kind]], lang: Lang) -> list[str]:
    """The sentences by which these kinds narrow the tolerance, once each, and in the same order on every sheet."""
    rules = {kind.name: kind.narrower_rule for kind in kinds if kind.narrower_rule}
    numbers = {
        "asked": precision.ASKED_DIGITS,
        "near_one": precision.NEAR_ONE,
        "margin": precision.NEAR_ONE_MARGIN,
        "log_margin": precision.LOG_MARGIN,
        "large": magnitude(Fraction(precision.LARGE_COUNT)),
    }
    written = {name: write_exact(number, lang) for name, number in numbers.items()}
    return [rules[name](lang, **written) for name in sorted(rules, reverse=True)]


def typing_help(kinds: Iterable[Kind], lang: Lang) -> list[str]:
    """Lines of Markdown: the advice of each of these kinds, once each, and then what holds for several."""
    present = [each for kind in dict.fromkeys(kinds) for each in (kind.entry_kind, kind)]
    own = dict.fromkeys(kind.advice for kind in present if kind.advice)
    wanted = {line for kind in present for line in kind.shared_advice}
    shared = [line for line in SHARED_ADVICE if line in wanted]
    return [line(lang) for line in (*own, *shared)]
