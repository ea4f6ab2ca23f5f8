"""Signs that a case shows or lacks. Their words, in each language, are in signs.en.j2 and signs.pt.j2."""

from random import Random

from sympy import Rational

from bayesdrill.authoring import Chance

SIGN_STORIES = ("clinic", "workshop", "insurer", "orchard")

# P(the sign is present | class), for the first class and the second.
Rates = tuple[Chance, Chance]


def draw_rates(rng: Random, signs: int) -> tuple[Rates, ...]:
    """Multiples of 0.05, all different, and never one half, which is its own complement.

    A sign is uncommon in the second class, and clearly commoner in the first.
    """
    highs, lows = rng.sample((9, *range(11, 19)), signs), rng.sample(range(2, 8), signs)
    return tuple((Rational(high, 20), Rational(low, 20)) for high, low in zip(highs, lows, strict=True))
