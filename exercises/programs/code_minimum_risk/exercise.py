from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

import exactbayes as eb
from bayesdrill.authoring.program import Arguments, Group, Program, function

from ..common import Array, any_least, shares

REJECT = -1
_LOSS = np.array([[0, 9], [1, 0]])
_ROWS = np.array([[0.95, 0.05], [0.6, 0.4]])
_oblong_case = Group("unequal numbers of actions and states", "números diferentes de ações e de estados")


class MinimumRisk(Program):
    file = "minimum_risk.py"
    minutes = 40

    @function((_LOSS, np.array([0.8, 0.2])))
    def conditional_risks(self, loss: Array, posterior: Array) -> Any:
        return eb.risks(loss.tolist(), posterior.tolist())

    @conditional_risks.cases
    def matrices(self, rng: Random) -> Iterator[Arguments]:
        for actions, states in ((2, 2), (3, 3), (3, 2), (2, 4)):
            yield _by_shape(_loss(rng, actions, states), np.array(shares(rng, states)))

    @conditional_risks.bug
    def transposed(self, loss: Array, posterior: Array) -> Any:
        return posterior @ loss if len(loss) == len(posterior) else None

    @conditional_risks.bug
    def averaged(self, loss: Array, posterior: Array) -> Any:
        return (loss * posterior).mean(axis=1)

    @function((_LOSS, _ROWS), (_LOSS, np.array([[0.9, 0.1]])))
    def bayes_actions(self, loss: Array, posteriors: Array) -> Any:
        return [any_least(_risks(loss, row)) for row in posteriors]

    @bayes_actions.cases
    def batches(self, rng: Random) -> Iterator[Arguments]:
        yield np.array([[0, rng.randint(6, 20)], [1, 0]]), np.array([[0.7, 0.3], [0.99, 0.01]])
        yield np.array([[0, 3], [1, 0]]), np.array([[0.75, 0.25]])
        for actions, states in ((2, 2), (3, 3), (4, 3)):
            yield _by_shape(_loss(rng, actions, states), _posteriors(rng, states))

    @bayes_actions.bug
    def greatest_risk(self, loss: Array, posteriors: Array) -> Any:
        return (posteriors @ loss.T).argmax(axis=1)

    @bayes_actions.bug
    def most_probable_class(self, loss: Array, posteriors: Array) -> Any:
        return posteriors.argmax(axis=1)

    @bayes_actions.bug
    def actions_transposed(self, loss: Array, posteriors: Array) -> Any:
        return (posteriors @ loss).argmin(axis=1) if len(loss) == posteriors.shape[1] else None

    @function((_LOSS, _ROWS, 0.5))
    def decide_or_reject(self, loss: Array, posteriors: Array, reject_cost: float) -> Any:
        return [any_least(_risks(loss, row) | {REJECT: reject_cost}) for row in posteriors]

    @decide_or_reject.cases
    def doubts(self, rng: Random) -> Iterator[Arguments]:
        cost = rng.randint(8, 12)
        yield np.array([[0, cost], [cost, 0]]), np.array([[0.98, 0.02], [0.6, 0.4], [0.03, 0.97]]), rng.randint(1, 3)
        yield 1 - np.eye(2, dtype=int), np.array([[0.75, 0.25], [0.1, 0.9]]), 0.25
        for actions, states in ((2, 2), (3, 3), (2, 3)):
            loss, posteriors = _loss(rng, actions, states), _posteriors(rng, states)
            yield _by_shape(loss, posteriors, round(float(np.median((posteriors @ loss.T).min(axis=1))), 1))

    @decide_or_reject.bug
    def never_rejects(self, loss: Array, posteriors: Array, reject_cost: float) -> Any:
        return (posteriors @ loss.T).argmin(axis=1)

    @decide_or_reject.bug
    def comparison_reversed(self, loss: Array, posteriors: Array, reject_cost: float) -> Any:
        risks = posteriors @ loss.T
        return np.where(risks.min(axis=1) < reject_cost, REJECT, risks.argmin(axis=1))

    @decide_or_reject.bug
    def unit_losses_assumed(self, loss: Array, posteriors: Array, reject_cost: float) -> Any:
        return np.where(posteriors.max(axis=1) < 1 - reject_cost, REJECT, (posteriors @ loss.T).argmin(axis=1))

    @decide_or_reject.bug
    def reject_as_last_action(self, loss: Array, posteriors: Array, reject_cost: float) -> Any:
        return (posteriors @ np.vstack([loss, np.full(loss.shape[1], reject_cost)]).T).argmin(axis=1)


def _by_shape(loss: Array, *others: Any) -> Arguments:
    actions, states = loss.shape
    return (loss, *others) if actions == states else _oblong_case(loss, *others)


def _risks(loss: Array, posterior: Array) -> dict[int, Any]:
    return dict(enumerate(eb.risks(loss.tolist(), posterior.tolist())))


def _loss(rng: Random, actions: int, states: int) -> Array:
    loss = np.reshape(rng.sample(range(1, 16), actions * states), (actions, states))
    np.fill_diagonal(loss, 0)
    return loss


def _posteriors(rng: Random, states: int) -> Array:
    return np.array([shares(rng, states, least=1) for _ in range(6)])
