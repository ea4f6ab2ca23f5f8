"""What the kinds of number share: reading a chain, naming a miss, writing and storing."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from msgspec.structs import replace

from bayesdrill.answers import expressions as ex
from bayesdrill.answers.arithmetic import KEPT_DIGITS, Amount
from bayesdrill.answers.chains import page_check, read_chains
from bayesdrill.answers.digits import round_significant, write_whole
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.lexer import Dialect
from bayesdrill.answers.numerals import is_modest, write_decimal, write_exact
from bayesdrill.answers.precision import ASKED_DIGITS, Claim, agrees, approximates, claim_of, is_rounding, within
from bayesdrill.answers.prose import without_things
from bayesdrill.answers.quiz_forms import AsNumbers, QuizForm
from bayesdrill.answers.shared_advice import CHAIN, PRODUCT, THOUSANDS, UNIT
from bayesdrill.answers.symbolic import amount_of, as_sympy, number_from
from bayesdrill.answers.verdicts import TOLERANCE, Deferred, Reading, hedge, never_right
from bayesdrill.basics.language import Lang, Phrase

_WRITTEN_DIGITS = 6
_SHOWN_DIGITS = 4
_CLOSE = Fraction(1, 20)
_A_NUMBER = re.compile(r"\d+(?:[.,/]\d+)?|[¼-¾⅐-⅞]")
_WITH_UNIT = Phrase("{kind}, unit: {unit}", "{kind}, unidade: {unit}")


class _Member(NamedTuple):
    """One side of an equals sign."""

    tree: ex.Node
    claim: Claim


class _Chain(Deferred, frozen=True):
    """The members of a chain with which all the others agree; the first gives the value."""

    claims: tuple[Claim, ...]
    tree: ex.Node

    def build(self) -> Any:
        return number_from(self.claims[0].amount, self.tree)


@lru_cache(maxsize=4096)  # the same small fractions come up in variant after variant
def _rounded(above: int, below: int, digits: int) -> Any:
    return number_from(Amount(round_significant(Fraction(above, below), digits)))


def _amount_or_none(value: Any) -> Amount | None:
    """A key recomputed from a student's numbers may be 0/0, complex or vast, and then nothing equals it."""
    try:
        return amount_of(value)
    except ValueError:
        return None


def numbers_in(text: str) -> int:
    """How many numbers stand in a text that may be unreadable."""
    return len(_A_NUMBER.findall(text))


def _write_infinity(amount: Amount) -> str:
    return "inf" if amount.size > 0 else "-inf"


def _agreed(members: list[_Member]) -> list[_Member]:
    """The members of a chain with which all the others agree, the best to judge by first."""
    if len(members) == 1:
        return members
    claims = [member.claim for member in members]
    exact = [claim.amount for claim in claims if not claim.rounded]
    if not all(amount.equals(exact[0]) for amount in exact):
        return []

    def has_all_agree(member: _Member) -> bool:
        return all(other is member.claim or agrees(other, member.claim) for other in claims)

    def rank(member: _Member) -> tuple[bool, bool, int]:
        """Exact forms first, and else the result that the student wrote down, with most digits."""
        return member.claim.rounded, not ex.lone_numeral(member.tree), -member.claim.digits.stop

    return sorted(filter(has_all_agree, members), key=rank)


def _show_member(member: _Member, lang: Lang) -> str:
    """The expression as it was understood, and what it comes to."""
    tree, claim = member
    typed, amount = ex.show(tree, lang), claim.amount
    size = amount.size
    if ex.lone_numeral(tree) and not typed.endswith("%"):
        return typed
    if amount.infinite:
        result = _write_infinity(amount)
    elif is_modest(size) and not (claim.rounded and "/" in write_exact(size, lang)):
        result = write_exact(size, lang)
    else:
        sign = "=" if round_significant(size, _SHOWN_DIGITS) == size else "≈"
        return f"{typed} {sign} {write_decimal(size, lang, _SHOWN_DIGITS)}"
    shown = typed if result == typed else f"{typed} = {result}"
    return f"{shown} ≈ {write_decimal(size, lang, _SHOWN_DIGITS)}" if "/" in result else shown


class Number(Kind, frozen=True):
    """One number, typed as a decimal, an expression, or a chain of equal ones."""

    numeric: ClassVar[bool] = True
    plural: ClassVar[Phrase]  # the description, for a list of these
    out_of_range: ClassVar[str] = "different"  # the cause, when a value is impossible
    inexact: ClassVar[str] = "not_exact"  # the cause, when an exact form is only close

    def _dialect(self, lang: Lang) -> Dialect:
        raise NotImplementedError

    def _is_decimal(self, tree: ex.Node) -> bool:
        return ex.lone_numeral(tree) is not None or ex.holds_decimal(tree)

    def _near_enough(self, claim: Claim, key: Fraction, tolerance: Fraction) -> bool:
        """Whether a finite decimal that differs from the key is right all the same."""
        return approximates(claim, key, tolerance)

    def _possible(self, amount: Amount) -> bool:
        return not amount.infinite

    def _read(self, text: str, lang: Lang) -> Reading:
        readings = [self._read_chain(trees, lang) for trees in read_chains(text, self._dialect(lang))]
        return readings[0] if len(readings) == 1 else hedge([reading.read_as for reading in readings], lang)

    def _without_nouns(self, claim: str) -> str:
        """Where the part names a unit, any other word may be another unit."""
        return claim if self._dialect("en").unit else without_things(claim)

    def _read_chain(self, trees: list[ex.Node], lang: Lang) -> Reading:
        members = [_Member(tree, claim_of(tree, self._is_decimal(tree))) for tree in trees]
        agreed = _agreed(members)
        if not agreed:
            sides = "; ".join(_show_member(member, lang) for member in members)
            return never_right("disagreeing_chain", sides, lang)
        first = agreed[0]
        chain = _Chain(claims=tuple(member.claim for member in agreed), tree=first.tree)
        return Reading(content=chain, rounded=first.claim.rounded, read_as=_show_member(first, lang))

    def _is_right(self, claim: Claim, key: Amount, tolerance: Fraction, recomputed: bool = False) -> bool:
        if claim.amount.equals(key):
            return True
        if claim.amount.infinite or key.infinite or not (claim.rounded or recomputed):
            return False
        return self._near_enough(claim, key.size, tolerance)

    def _fault(self, reading: Reading, expected: Any, tolerance: Fraction, recomputed: bool) -> str | None:
        claims, key = reading.content.claims, _amount_or_none(expected)
        if key and any(self._is_right(claim, key, tolerance, recomputed) for claim in claims):
            return None
        claim = claims[0]
        if not self._possible(claim.amount):
            return self.out_of_range
        if not key or key.infinite or claim.amount.infinite:
            return "different"
        return self._near_miss(claim, key.size, tolerance, recomputed) or "different"

    def _near_miss(self, claim: Claim, key: Fraction, tolerance: Fraction, recomputed: bool) -> str | None:
        """The cause, if a wrong number comes close to the key."""
        if claim.rounded and claim.digits[-1] < ASKED_DIGITS and is_rounding(claim, key, fewest=1):
            return "too_few_digits"
        if claim.rounded or recomputed:
            return "imprecise" if within(claim.amount.size, key, _CLOSE) else None
        return self.inexact if within(claim.amount.size, key, tolerance) else None

    def accepts(
        self, value: Any, expected: Any, *, rounded: bool, tolerance: Fraction = TOLERANCE, recomputed: bool = False
    ) -> bool:
        amount, key = _amount_or_none(value), _amount_or_none(expected)
        return bool(amount and key and self._is_right(Claim(amount, rounded), key, tolerance, recomputed))

    def coerce(self, value: Any) -> Any:
        number = as_sympy(value)
        if not number.is_Rational and number.free_symbols:
            raise ValueError(f"{number} holds symbols, so it is a formula and not a {self.description.en}.")
        return number

    def in_range(self, value: Any) -> bool:
        amount = _amount_or_none(value)
        return amount is not None and self._possible(amount)

    def same(self, a: Any, b: Any) -> bool:
        if getattr(a, "is_Rational", False) and getattr(b, "is_Rational", False):
            return bool(a.p == b.p and a.q == b.q)
        return self.accepts(a, b, rounded=False)

    def rounded(self, value: Any, digits: int) -> Any:
        if getattr(value, "is_Rational", False):
            return _rounded(value.p, value.q, digits)
        amount = _amount_or_none(value)
        return value if amount is None or amount.infinite else _rounded(*amount.size.as_integer_ratio(), digits)

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        key = amount_of(value)
        if key.infinite:
            return _write_infinity(key)
        if digits is None and is_modest(key.size):
            return write_exact(key.size, lang)
        return self._write_rounded(key, lang, digits or _WRITTEN_DIGITS)

    def _write_rounded(self, key: Amount, lang: Lang, digits: int, *, scientific: bool = False) -> str:
        """With more digits than were asked for where fewer would be wrong: 0.995 is not 1.0."""
        for shown in range(digits, max(digits, KEPT_DIGITS) + 1):
            claim = Claim(Amount(round_significant(key.size, shown)), rounded=True, digits=range(shown, shown + 1))
            if self._is_right(claim, key, TOLERANCE):
                break
        return write_decimal(key.size, lang, shown, scientific=scientific)

    def dump(self, value: Any) -> str:
        """A rational as a/b, and an irrational as its leading digits."""
        amount = amount_of(value)
        if amount.infinite:
            return _write_infinity(amount)
        if not amount.exact:
            return write_decimal(amount.size, "en", KEPT_DIGITS)
        return f"{write_whole(amount.size.numerator)}/{write_whole(amount.size.denominator)}".removesuffix("/1")

    def load(self, data: Any) -> Any:
        if data in ("inf", "-inf"):
            return number_from(Amount(Fraction(1 if data == "inf" else -1), infinite=True))
        top, _, bottom = str(data).partition("/")
        try:
            return number_from(Amount(Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))))
        except ArithmeticError:
            raise ValueError(f"{data!r} is not a stored number.") from None

    def describe(self, lang: Lang, *, plural: bool = False) -> str:
        kind, unit = (self.plural if plural else self.description)(lang), self._dialect(lang).unit
        return _WITH_UNIT(lang, kind=kind, unit=unit) if unit else kind

    def page_check(self, lang: Lang) -> dict[str, object]:
        own = {"rounds": not self.whole, "atMost": max(self.certainties, default=0)}
        return super().page_check(lang) | page_check(self._dialect(lang)) | own

    @property
    def shared_advice(self) -> tuple[Phrase, ...]:
        dialect = self._dialect("en")
        return (THOUSANDS, UNIT, PRODUCT, CHAIN) if dialect.unit or dialect.money else (THOUSANDS, PRODUCT, CHAIN)

    def may_hold_an_answer(self, text: str) -> bool:
        return numbers_in(text) > 0

    def slip(self, value: Any, rng: Random) -> Any:
        return value - value * as_sympy(Fraction(rng.randint(60, 600), 1000))

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        return AsNumbers(unit=self._dialect(lang).unit)


class Measure(Number, frozen=True):
    """A number that may be typed with its unit."""

    unit: str = ""

    def as_asked(self, key: Any, words: Mapping[str, object], unit: str) -> Self:
        return replace(self, unit=unit) if unit else self
