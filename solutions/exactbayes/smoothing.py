"""Estimating a probability from counts."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from sympy import Expr, S

from exactbayes.arithmetic import Keyed, Number, argmax, exact, keyed, paired, product, ratio, shaped_like, total

Guess: TypeAlias = Literal["uniform", "prior"] | Number | Mapping[Any, Number]
"""The p of an m-estimate: 1/k, the class's prior, one number, or a number per column."""

_NOTHING_COUNTED = "nothing was counted, so the estimate is 0/0; smoothing (alpha > 0) would give one"


def frequency(count: Number, total: Number) -> Expr:
    """count / total: the maximum-likelihood estimate."""
    return ratio(count, total, _NOTHING_COUNTED)


def lidstone(count: Number, total: Number, outcomes: Number, alpha: Number) -> Expr:
    """(count + alpha) / (total + alpha k), for a variable with k `outcomes`."""
    return frequency(exact(count) + exact(alpha), exact(total) + exact(alpha) * exact(outcomes))


def laplace(count: Number, total: Number, outcomes: Number) -> Expr:
    """(count + 1) / (total + k), for a variable with k `outcomes`."""
    return lidstone(count, total, outcomes, 1)


def m_estimate(count: Number, total: Number, m: Number, p: Number) -> Expr:
    """(count + m p) / (total + m): as if m more cases had been seen, a share p of them favourable."""
    return frequency(exact(count) + exact(m) * exact(p), exact(total) + exact(m))


def beta_update(successes: Number, trials: Number, a: Number, b: Number) -> tuple[Expr, Expr]:
    """The parameters of the posterior, from a Beta(a, b) prior."""
    return exact(a) + exact(successes), exact(b) + exact(trials) - exact(successes)


def beta_mean(a: Number, b: Number) -> Expr:
    """a / (a + b). After `beta_update` from Beta(alpha, alpha), this is the Lidstone estimate."""
    return frequency(a, exact(a) + exact(b))


def beta_mode(a: Number, b: Number) -> Expr:
    """(a - 1) / (a + b - 2), for a, b >= 1: the MAP estimate."""
    return ratio(exact(a) - 1, exact(a) + exact(b) - 2, "a flat Beta density has no mode")


def frequencies(counts: Keyed, alpha: Number = 0) -> Any:
    """A whole distribution from its counts, with `alpha` added to each."""
    each, everything = keyed(counts), total(counts)
    return shaped_like(counts, {key: lidstone(count, everything, len(each), alpha) for key, count in each.items()})


def held_out_likelihood(estimates: Keyed, counts: Keyed) -> Expr:
    """The probability of held-out data in which each outcome occurs `counts[outcome]` times."""
    return product(estimate**count for estimate, count in paired(estimates, counts).values())


def best_alpha(training_counts: Keyed, held_out_counts: Keyed, alphas: Sequence[Number]) -> Expr:
    """The alpha whose Lidstone estimates make the held-out counts most probable. May raise `Tie`."""
    fits = {exact(alpha): frequencies(training_counts, alpha) for alpha in alphas}
    return argmax({alpha: held_out_likelihood(estimates, held_out_counts) for alpha, estimates in fits.items()})


class Estimate(Struct, frozen=True):
    """A probability with its working: (count + added_above) / (total + added_below)."""

    count: int
    total: int
    added_above: Expr = S.Zero
    added_below: Expr = S.Zero

    @property
    def value(self) -> Expr:
        return frequency(self.added_above + self.count, self.added_below + self.total)


class Smoothing(Struct, frozen=True):
    """What a model adds to its counts: Lidstone's `alpha`, or an m-estimate's `m` and `p`."""

    alpha: Number = 0
    m: Number = 0
    p: Guess = "uniform"

    def __post_init__(self) -> None:
        if any(exact(amount).is_negative for amount in (self.alpha, self.m)):
            raise ValueError("alpha and m cannot be negative")
        if exact(self.alpha) and exact(self.m):
            raise ValueError("give alpha or m, not both")

    def estimate(self, count: int, total: int, outcomes: int, column: Hashable = None, prior: Number = 0) -> Estimate:
        """Smooth one count of a `column` with so many `outcomes`, in a class with this `prior`."""
        m = exact(self.m)
        if not m:
            alpha = exact(self.alpha)
            return Estimate(count=count, total=total, added_above=alpha, added_below=alpha * outcomes)
        p = self.p.get(column, "uniform") if isinstance(self.p, Mapping) else self.p
        if p == "uniform":
            guess = ratio(1, outcomes)
        elif p == "prior":
            guess = exact(prior)
        else:
            guess = exact(p)
        return Estimate(count=count, total=total, added_above=m * guess, added_below=m)
