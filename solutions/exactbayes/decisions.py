"""Decisions under a loss matrix, which is always read as `loss[action][state]`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from sympy import Expr

from exactbayes.arithmetic import (
    Keyed,
    Number,
    argmin,
    compare,
    dot,
    exact,
    keyed,
    maximisers,
    minimisers,
    ratio,
    total,
)
from exactbayes.bayes import map_class
from exactbayes.errors import Tie

Rows: TypeAlias = Mapping[Any, Keyed] | Sequence[Keyed]
"""A matrix, as a mapping of rows or a sequence of them."""

REJECT = "reject"


def _rows(matrix: Rows) -> dict[Any, Keyed]:
    return dict(matrix) if isinstance(matrix, Mapping) else dict(enumerate(matrix))


def _by_row(matrix: Rows, values: Iterable[Any]) -> Any:
    return dict(zip(matrix, values, strict=True)) if isinstance(matrix, Mapping) else tuple(values)


def threshold(
    miss_cost: Number, false_alarm_cost: Number, *, hit_cost: Number = 0, correct_rejection_cost: Number = 0
) -> Expr:
    """The posterior of the positive class above which acting on it costs less. Costs may be symbols."""
    false_alarm = exact(false_alarm_cost) - exact(correct_rejection_cost)
    miss = exact(miss_cost) - exact(hit_cost)
    return ratio(false_alarm, false_alarm + miss, "the two risks never cross, so there is no threshold")


def cost_ratio(
    miss_cost: Number, false_alarm_cost: Number, *, hit_cost: Number = 0, correct_rejection_cost: Number = 0
) -> Expr:
    """The same threshold on the posterior odds: the cost of a false alarm over that of a miss."""
    false_alarm = exact(false_alarm_cost) - exact(correct_rejection_cost)
    return ratio(false_alarm, exact(miss_cost) - exact(hit_cost), "a miss costs nothing, so no odds are high enough")


def likelihood_ratio_threshold(
    miss_cost: Number,
    false_alarm_cost: Number,
    prior: Number,
    *,
    hit_cost: Number = 0,
    correct_rejection_cost: Number = 0,
) -> Expr:
    """The same threshold on P(x | positive) / P(x | negative), where `prior` is P(positive)."""
    costs = cost_ratio(miss_cost, false_alarm_cost, hit_cost=hit_cost, correct_rejection_cost=correct_rejection_cost)
    return ratio(costs * (1 - exact(prior)), prior, "the positive class has prior 0, so no evidence is enough")


def to_likelihood_ratio(threshold: Number, prior: Number) -> Expr:
    """A threshold on the posterior, restated on the likelihood ratio."""
    return likelihood_ratio_threshold(1 - exact(threshold), threshold, prior)


def exceeds(value: Number, threshold: Number) -> bool:
    """Whether to act on the positive class. Raises `Tie` exactly at the threshold."""
    order = compare(value, threshold)
    if not order:
        raise Tie((True, False))
    return order > 0


def risk(losses: Keyed, posterior: Keyed) -> Expr:
    """The expected loss of one action, from its loss in each state."""
    return dot(losses, posterior)


def risks(loss: Rows, posterior: Keyed) -> Any:
    """The expected loss of every action."""
    return _by_row(loss, (risk(row, posterior) for row in _rows(loss).values()))


def bayes_action(loss: Rows, posterior: Keyed) -> Any:
    """The action of least risk. Raises `Tie` if there are several; `argmin` does this from the risks."""
    return argmin(risks(loss, posterior))


def zero_one_loss(classes: Iterable[Any], *, error_cost: Number = 1, reject_cost: Number | None = None) -> Any:
    """The loss under which the Bayes action is the MAP class, with an action `REJECT` if that has a cost."""
    states = tuple(classes)
    loss = {action: {state: exact(0 if state == action else error_cost) for state in states} for action in states}
    return loss if reject_cost is None else {**loss, REJECT: dict.fromkeys(states, exact(reject_cost))}


def reject_threshold(reject_cost: Number, error_cost: Number = 1) -> Expr:
    """Chow's rule: abstain when the greatest posterior is below 1 - reject_cost / error_cost."""
    return 1 - ratio(reject_cost, error_cost, "errors cost nothing, so there is no reason to abstain")


def reject_region(miss_cost: Number, false_alarm_cost: Number, reject_cost: Number) -> tuple[Expr, Expr]:
    """Abstain when P(positive | x) lies between these two. If the first is the greater, never abstain."""
    return 1 - reject_threshold(reject_cost, miss_cost), reject_threshold(reject_cost, false_alarm_cost)


def classify_or_reject(posterior: Keyed, reject_cost: Number, error_cost: Number = 1) -> Any:
    """The MAP class, or `REJECT` when abstaining costs less."""
    greatest = max(keyed(posterior).values())
    order = compare(greatest, reject_threshold(reject_cost, error_cost))
    if not order:
        raise Tie((*maximisers(posterior), REJECT))
    return map_class(posterior) if order > 0 else REJECT


def decision_rule(loss: Rows, joint: Rows) -> Any:
    """The Bayes action for each observation x, from `joint[x][state]` (or the posteriors). May raise `Tie`."""
    return _by_row(joint, (bayes_action(loss, row) for row in _rows(joint).values()))


def expected_loss(loss: Rows, joint: Rows, rule: Mapping[Any, Any] | Sequence[Any]) -> Expr:
    """The overall risk of taking `rule[x]` at each x, when the truth is `joint[x][state]`."""
    return total(risk(loss[rule[x]], row) for x, row in _rows(joint).items())


def least_risk(risks: Keyed) -> Expr:
    """The risk of the Bayes action, tie or not."""
    return exact(risks[minimisers(risks)[0]])


def bayes_risk(loss: Rows, joint: Rows) -> Expr:
    """The least overall risk that any rule has, when the truth is `joint[x][state]`."""
    return total(least_risk(risks(loss, row)) for row in _rows(joint).values())


def excess_risk(loss: Rows, joint: Rows, believed: Rows) -> Expr:
    """The price of deciding by the model `believed[x][state]` when the truth is `joint[x][state]`."""
    return expected_loss(loss, joint, decision_rule(loss, believed)) - bayes_risk(loss, joint)


def expected_cost(
    prior: Number, miss_rate: Number, false_alarm_rate: Number, miss_cost: Number = 1, false_alarm_cost: Number = 1
) -> Expr:
    """The overall risk of a two-class rule from its error rates; with unit costs, its probability of error."""
    p = exact(prior)
    return p * exact(miss_rate) * exact(miss_cost) + (1 - p) * exact(false_alarm_rate) * exact(false_alarm_cost)
