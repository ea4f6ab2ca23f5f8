"""How near a decimal must be. Everything here is exact arithmetic."""

from fractions import Fraction
from typing import NamedTuple

from bayesdrill.answers import expressions as ex
from bayesdrill.answers.arithmetic import KEPT_DIGITS, Amount, measure
from bayesdrill.answers.digits import magnitude, scaled
from bayesdrill.answers.verdicts import TOLERANCE

FEWEST_DIGITS = 2
ASKED_DIGITS = 3
NEAR_ONE = Fraction(99, 100)
NEAR_ONE_MARGIN = Fraction(1, 1000)
LOG_MARGIN = Fraction(1, 20)
LARGE_COUNT = 10**6

ANY_DIGITS = range(1, KEPT_DIGITS)


class Claim(NamedTuple):
    """One value that an answer puts forward."""

    amount: Amount
    rounded: bool
    digits: range = ANY_DIGITS  # the significant digits that it shows, where it is a lone number


def claim_of(tree: ex.Node, rounded: bool) -> Claim:
    numeral = ex.lone_numeral(tree)
    return Claim(measure(tree), rounded, numeral.digits if numeral else ANY_DIGITS)


def within(value: Fraction, key: Fraction, share: Fraction) -> bool:
    """|value - key| ≤ share × |key|, in whole numbers for speed."""
    scaled_key = key.numerator * value.denominator
    miss = abs(value.numerator * key.denominator - scaled_key)
    return miss * share.denominator <= abs(scaled_key) * share.numerator


def last_place(key: Fraction, digits: int) -> Fraction:
    return scaled(1, magnitude(key) - digits + 1)


def is_rounding(claim: Claim, key: Fraction, fewest: int) -> bool:
    """Whether the claim is the key rounded to so many significant digits or more. A tie may go either way."""
    value = claim.amount.size
    if not key or not within(value, key, scaled(5, -fewest)):
        return False
    for digits in range(max(fewest, claim.digits.start), claim.digits.stop):
        place = last_place(key, digits)
        if 2 * abs(value - key) > place:
            break
        if not value % place:
            return True
    return False


def approximates(claim: Claim, key: Fraction, tolerance: Fraction) -> bool:
    return within(claim.amount.size, key, tolerance) or is_rounding(claim, key, FEWEST_DIGITS)


def _is_cut_from(claim: Claim, value: Fraction) -> bool:
    """0.16 is 1/6 with the rest of its digits cut off."""
    digits = claim.digits[-1]
    if not value or claim.digits is ANY_DIGITS or digits < FEWEST_DIGITS:
        return False
    place = last_place(value, digits)
    return claim.amount.size == int(value / place) * place


def agrees(other: Claim, chosen: Claim) -> bool:
    """Whether another member of a chain says the same as the chosen one. It may be coarser, as in 3/7 ≈ 0.4."""
    if other.amount.equals(chosen.amount):
        return True
    if other.amount.infinite or chosen.amount.infinite:
        return False
    size = chosen.amount.size
    if other.rounded:
        is_close = within(other.amount.size, size, TOLERANCE)
        if is_close or is_rounding(other, size, fewest=1) or _is_cut_from(other, size):
            return True
    return chosen.rounded and approximates(chosen, other.amount.size, TOLERANCE)
