"""Scores as logarithms, and Naive Bayes as a linear classifier. Logs are natural unless `base` is given."""

from collections.abc import Iterable, Mapping
from typing import Any

from sympy import Expr, S, exp

from exactbayes.arithmetic import Keyed, Number, dot, exact, keyed, log, maximisers, shaped_like, total
from exactbayes.bayes import likelihood_ratio, normalise, odds, share


def antilog(value: Number, base: Number | None = None) -> Expr:
    """The number whose logarithm this is."""
    return exp(exact(value)) if base is None else exact(base) ** exact(value)


def log_score(prior: Number, factors: Mapping[Any, Number] | Iterable[Number], base: Number | None = None) -> Expr:
    """log P(class) + the sum of log P(x_i | class). A zero factor gives minus infinity."""
    each = factors.values() if isinstance(factors, Mapping) else factors
    return total(log(value, base) for value in (prior, *each))


def _relative_scores(log_scores: Keyed, base: Number | None) -> tuple[Expr, dict[Any, Expr]]:
    """The greatest log score, and every score divided by the greatest."""
    logs = keyed(log_scores)
    top = logs[maximisers(logs)[0]]
    relative = {}
    for key, value in logs.items():
        relative[key] = S.Zero if value is S.NegativeInfinity else antilog(value - top, base)
    return top, relative


def log_sum_exp(log_scores: Keyed, base: Number | None = None) -> Expr:
    """The log of the evidence: m + log sum exp(l - m), where m is the greatest log score."""
    top, relative = _relative_scores(log_scores, base)
    return top + log(total(relative), base)


def normalise_logs(log_scores: Keyed, base: Number | None = None) -> Any:
    """The posteriors, from log scores."""
    return shaped_like(log_scores, normalise(_relative_scores(log_scores, base)[1]))


def log_odds(probability: Number, base: Number | None = None) -> Expr:
    """log(p / (1 - p))."""
    return log(odds(probability), base)


def sigmoid(log_odds: Number, base: Number | None = None) -> Expr:
    """The probability that has these log-odds."""
    return S.Zero if log_odds is -S.Infinity else share(1, antilog(-exact(log_odds), base))


def bernoulli_weight(if_positive: Number, if_negative: Number, base: Number | None = None) -> Expr:
    """w = log[p (1 - q) / (q (1 - p))], from a feature's probability p and q of being present in each class."""
    return log(likelihood_ratio(odds(if_positive), odds(if_negative)), base)


def absence_weight(if_positive: Number, if_negative: Number, base: Number | None = None) -> Expr:
    """log[(1 - p) / (1 - q)]: what one feature adds to the bias."""
    return log(likelihood_ratio(1 - exact(if_positive), 1 - exact(if_negative)), base)


def bernoulli_bias(
    prior: Number, if_positive: Iterable[Number], if_negative: Iterable[Number], base: Number | None = None
) -> Expr:
    """w0: the log-odds of the positive class when every feature is absent."""
    absences = (absence_weight(p, q, base) for p, q in zip(if_positive, if_negative, strict=True))
    return log_odds(prior, base) + total(absences)


def linear_score(weights: Keyed, bias: Number, x: Keyed) -> Expr:
    """w . x + w0."""
    return dot(weights, x) + exact(bias)
