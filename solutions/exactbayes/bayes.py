"""Bayes' rule, one step at a time.

No step insists that its inputs sum to 1, so each can be redone from rounded or mistaken earlier ones.
Where one number per class goes in as a mapping, a dict comes out; as a sequence, a tuple.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from sympy import Expr, S

from exactbayes.arithmetic import Keyed, Number, argmax, dot, exact, keyed, paired, product, ratio, shaped_like, total
from exactbayes.errors import AllScoresZero

_ALL_ZERO = (
    "every class has score 0, so the posterior is 0/0; smoothing (alpha > 0) removes zeros that come from counts"
)


def likelihood(factors: Mapping[Any, Number] | Iterable[Number]) -> Expr:
    """P(x | class) under the naive assumption: the product of the factors P(x_i | class)."""
    return product(factors)


def score(prior: Number, factors: Mapping[Any, Number] | Iterable[Number]) -> Expr:
    """P(class) P(x | class): the prior times the factors."""
    return product((prior, likelihood(factors)))


def class_scores(priors: Keyed, likelihoods: Keyed) -> Any:
    """Prior times likelihood, for each class."""
    return shaped_like(priors, {key: product(pair) for key, pair in paired(priors, likelihoods).items()})


def evidence(scores: Mapping[Any, Number] | Iterable[Number]) -> Expr:
    """P(x): the sum of the scores."""
    return total(scores)


def total_probability(priors: Keyed, likelihoods: Keyed) -> Expr:
    """P(x) = sum of P(class) P(x | class)."""
    return dot(priors, likelihoods)


def posterior(score: Number, evidence: Number) -> Expr:
    """P(class | x): one class's score over the evidence."""
    if exact(evidence) is S.Zero:
        raise AllScoresZero(_ALL_ZERO)
    return ratio(score, evidence)


def share(score: Number, *other_scores: Number) -> Expr:
    """P(class | x), from that class's score and those of the others."""
    return posterior(score, evidence((score, *other_scores)))


def normalise(scores: Keyed) -> Any:
    """Scale the scores to sum to 1."""
    everything = evidence(scores)
    return shaped_like(scores, {key: posterior(value, everything) for key, value in keyed(scores).items()})


def bayes_rule(priors: Keyed, *likelihoods: Keyed) -> Any:
    """The posterior of every class, after one or more conditionally independent observations."""
    scores = priors
    for observed in likelihoods:
        scores = class_scores(scores, observed)
    return normalise(scores)


def map_class(scores: Keyed) -> Any:
    """The class of greatest score or posterior. Raises `Tie` or `AllScoresZero` when there is none."""
    if evidence(scores) is S.Zero:
        raise AllScoresZero(_ALL_ZERO)
    return argmax(scores)


def conditional(joint: Number, condition: Number) -> Expr:
    """P(A | B) = P(A, B) / P(B). Counts do as well as probabilities."""
    return ratio(joint, condition, "the condition never holds, so the conditional probability is 0/0")


def positive_rate(prevalence: Number, sensitivity: Number, specificity: Number) -> Expr:
    """P(the test is positive)."""
    p = exact(prevalence)
    return total_probability((p, 1 - p), (sensitivity, 1 - exact(specificity)))


def positive_predictive_value(prevalence: Number, sensitivity: Number, specificity: Number) -> Expr:
    """P(the condition is present | the test is positive)."""
    return conditional(score(prevalence, [sensitivity]), positive_rate(prevalence, sensitivity, specificity))


def negative_predictive_value(prevalence: Number, sensitivity: Number, specificity: Number) -> Expr:
    """P(the condition is absent | the test is negative)."""
    return positive_predictive_value(1 - exact(prevalence), specificity, sensitivity)


def odds(probability: Number) -> Expr:
    """p / (1 - p)."""
    return ratio(probability, 1 - exact(probability), "a certain event has no finite odds")


def probability_from_odds(odds: Number) -> Expr:
    """o / (1 + o)."""
    return share(odds, 1)


def likelihood_ratio(if_positive: Number, if_negative: Number) -> Expr:
    """P(x | positive) / P(x | negative)."""
    return ratio(if_positive, if_negative, "x is impossible in the negative class, so the ratio is not finite")


def shift_prior(posteriors: Keyed, old_priors: Keyed, new_priors: Keyed) -> Any:
    """The posteriors that the same likelihoods give under new priors."""
    why = "a class with prior 0 says nothing of its likelihood"
    likelihoods = {key: ratio(*pair, why) for key, pair in paired(posteriors, old_priors).items()}
    return bayes_rule(new_priors, likelihoods)
