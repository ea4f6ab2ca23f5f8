"""Formulas, compared by their values at fixed positive points."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, ClassVar
from zlib import crc32

from bayesdrill.answers import expressions as ex
from bayesdrill.answers.arithmetic import Amount, measure
from bayesdrill.answers.causes import UnreadableError
from bayesdrill.answers.chains import page_check, read_chains
from bayesdrill.answers.grammar import parse
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.lexer import Dialect
from bayesdrill.answers.marks import Marks
from bayesdrill.answers.precision import within
from bayesdrill.answers.prose import without_things
from bayesdrill.answers.quiz_forms import AsValueAtPoint, QuizForm
from bayesdrill.answers.shared_advice import PRODUCT
from bayesdrill.answers.spelling import plain
from bayesdrill.answers.symbolic import as_sympy, formula_from, tree_of
from bayesdrill.answers.verdicts import Deferred, Reading, hedge, never_right
from bayesdrill.basics.language import Lang, Phrase

# Symbols are drawn below each of these: small enough for 1 - p - q to be positive, and large enough for n - 10.
_SPANS = (Fraction(1, 5), *map(Fraction, (1, 2, 4, 10, 30)))
_PRIME = 1_000_003

Profile = tuple[Amount | None, ...]  # the value at each point, where it has one


@lru_cache(maxsize=1024)
def _coordinates(symbol: str) -> list[Fraction]:
    """Points come in mirrored pairs, so that any two symbols are tried in both orders."""
    shares = [Fraction(pow(crc32(f"{symbol} {span}".encode()), 5, _PRIME) or 1, _PRIME) for span in _SPANS]
    return [span * side for span, share in zip(_SPANS, shares, strict=True) for side in (share, 1 - share)]


@lru_cache(maxsize=1024)
def _profile(tree: ex.Node) -> Profile:
    """Raises UnreadableError if the formula has a value nowhere."""
    symbols = {node.name for node in ex.walk(tree) if isinstance(node, ex.Variable)}
    values: list[Amount | None] = []
    for point in range(2 * len(_SPANS)):
        try:
            values.append(measure(tree, {symbol: _coordinates(symbol)[point] for symbol in symbols}))
        except UnreadableError as error:
            values.append(None)
            failure = error
    if not any(values):
        raise failure
    return tuple(values)


@lru_cache(maxsize=1024)
def _key_profile(value: Any) -> Profile | None:
    try:
        return _profile(tree_of(as_sympy(value)))
    except ValueError:
        return None


def _matches(given: Profile | None, key: Profile | None) -> bool:
    """Equal wherever the key has a value."""
    if given is None or key is None:
        return False
    return all(mine is not None and mine.equals(right) for mine, right in zip(given, key, strict=True) if right)


class _Typed(Deferred, frozen=True):
    tree: ex.Node

    def build(self) -> Any:
        return formula_from(self.tree)


@lru_cache(maxsize=256)  # an exercise has the same formula on every sheet
def _in_positive_symbols(formula: Any, symbols: tuple[str, ...]) -> Any:
    import sympy

    if unknown := sorted({symbol.name for symbol in formula.free_symbols} - set(symbols)):
        raise ValueError(f"The formula holds {', '.join(unknown)}, but its symbols are {', '.join(symbols)}.")
    loose = [symbol for symbol in formula.free_symbols if symbol != sympy.Symbol(symbol.name, positive=True)]
    return formula.xreplace({symbol: sympy.Symbol(symbol.name, positive=True) for symbol in loose})


@lru_cache(maxsize=256)
def _written(formula: Any, lang: Lang) -> str:
    return ex.show(tree_of(formula), lang)


class Formula(Kind, frozen=True, tag="formula"):
    symbols: tuple[str, ...]

    name: ClassVar[str] = "formula"
    description: ClassVar[Phrase] = Phrase("formula in {symbols}", "fórmula em {symbols}")
    advice: ClassVar[Phrase] = Phrase(
        "Write a formula in the question's own symbols, with `*`, `/`, `^` and brackets: `(a + 1)/(2*b^k)`.",
        "Escreva a fórmula com os símbolos da questão, usando `*`, `/`, `^` e parênteses: `(a + 1)/(2*b^k)`.",
    )
    symbolic: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self._hold_as_tuples("symbols")
        for symbol in self.symbols:
            if not plain(symbol).strip().isidentifier():
                raise ValueError(f"{symbol!r} cannot be typed as a symbol. Use letters, digits and _.")

    def _dialect(self, lang: Lang) -> Dialect:
        return Dialect(lang, Marks.BY_LANGUAGE, self.symbols)

    def _read(self, text: str, lang: Lang) -> Reading:
        chains = read_chains(text, self._dialect(lang))
        profiles = [_profile(tree) for chain in chains for tree in chain]
        if len(chains) > 1:
            return hedge([ex.show(chain[-1], lang) for chain in chains], lang)
        if not all(_matches(profile, profiles[-1]) for profile in profiles):
            return never_right("disagreeing_chain", "; ".join(ex.show(tree, lang) for tree in chains[0]), lang)
        return Reading(content=_Typed(chains[0][-1]), read_as=ex.show(chains[0][-1], lang))

    def _without_nouns(self, claim: str) -> str:
        bare = without_things(claim)
        return claim if set(claim[len(bare) :].split()) & set(self.symbols) else bare

    def _fault(self, reading: Reading, expected: Any, tolerance: Fraction, recomputed: bool) -> str | None:
        tree = reading.content.tree
        given, key = _profile(tree), _key_profile(expected)
        if _matches(given, key):
            return None
        pairs = [(mine, right) for mine, right in zip(given, key or (), strict=False) if right]
        if pairs and all(mine and within(mine.size, right.size, tolerance) for mine, right in pairs):
            if recomputed:
                return None
            if ex.holds_decimal(tree):
                return "inexact_formula"
        return "different"

    def coerce(self, value: Any) -> Any:
        return _in_positive_symbols(as_sympy(value), tuple(self.symbols))

    def in_range(self, value: Any) -> bool:
        return super().in_range(value) and _key_profile(value) is not None

    def same(self, a: Any, b: Any) -> bool:
        return _matches(_key_profile(a), _key_profile(b))

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return _written(as_sympy(value), lang)

    def dump(self, value: Any) -> str:
        return self.write(value, "en")

    def load(self, data: Any) -> Any:
        return formula_from(parse(plain(data), self._dialect("en")))

    def describe(self, lang: Lang) -> str:
        return self.description(lang, symbols=", ".join(self.symbols))

    def page_check(self, lang: Lang) -> dict[str, object]:
        return super().page_check(lang) | page_check(self._dialect(lang))

    @property
    def shared_advice(self) -> tuple[Phrase, ...]:
        return (PRODUCT,)

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        return AsValueAtPoint(self.symbols)
