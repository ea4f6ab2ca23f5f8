"""Signs that a case shows or lacks. Their words, in each language, are in signs.en.j2 and signs.pt.j2."""

from random import Random

from sympy import Rational

SIGN_STORIES = ("clinic", "workshop", "insurer", "orchard")

# P(the sign is present | class), for the first class and the second.
Rates = tuple[Rational, Rational]


def draw_rates(rng: Random) -> Rates:
    """Multiples of 0.05, clearly higher in the first class, and never one half, which is its own complement."""
    high = rng.choice((7, 8, 9, 11, 12, 13, 14, 15, 16, 17, 18))
    low = rng.choice([twentieths for twentieths in range(2, min(high - 3, 12) + 1) if twentieths != 10])
    return Rational(high, 20), Rational(low, 20)
