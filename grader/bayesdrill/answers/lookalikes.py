"""The products among which a factorisation is chosen in a quiz."""

from collections.abc import Callable, Iterable
from random import Random

Factors = frozenset[tuple[str, frozenset[str]]]  # each variable with its parents

OPTIONS = 8
_WALKS = 60
_LONGEST_WALK = 3


def lookalikes(
    key: Factors, mistakes: Iterable[Factors], length_of: Callable[[Factors], int], rng: Random
) -> list[Factors]:
    """The key, its mistakes and other products, shuffled. Ranked by length, the key takes a place drawn at random."""
    chosen = list(dict.fromkeys((key, *mistakes)))
    others: dict[Factors, None] = {}
    for _ in range(_WALKS):
        # Walks of several steps, also from the mistakes, keep the key from being what all the options have in common.
        product = rng.choice(chosen)
        for _ in range(rng.randint(1, _LONGEST_WALK)):
            product = _one_arrow_away(product, rng)
        if product not in chosen:
            others[product] = None

    ranks = {product: (length_of(product), rng.random()) for product in (*chosen, *others)}
    shorter = [product for product in others if ranks[product] < ranks[key]]
    longer = [product for product in others if ranks[product] > ranks[key]]
    room = max(0, OPTIONS - len(chosen))
    below = rng.randint(0, room)
    chosen += [*shorter[:below], *longer, *shorter[below:]][:room]
    rng.shuffle(chosen)
    return chosen


def _one_arrow_away(product: Factors, rng: Random) -> Factors:
    """With a parent more or less. No two variables become each other's parents."""
    parents = dict(sorted(product))
    present = [(child, parent) for child in parents for parent in sorted(parents[child])]
    absent = [(a, b) for a in parents for b in parents if a != b and b not in parents[a] and a not in parents[b]]
    changes = [arrows for arrows in (present, absent) if arrows]
    if not changes:
        return product
    child, parent = rng.choice(rng.choice(changes))
    return frozenset((parents | {child: parents[child] ^ {parent}}).items())
