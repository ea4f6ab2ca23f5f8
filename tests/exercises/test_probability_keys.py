"""The keys of the exercises on probability, against numpy and scikit-learn."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from sklearn.naive_bayes import BernoulliNB

from drawn_exercises import drawn, floats


def test_joint_table():
    for it in drawn("joint-table"):
        joint = floats(it.cells)
        y, x = np.indices(joint.shape)
        row, column = y == it.row, x == it.column
        assert joint.sum() == approx(1)
        assert floats(it.x_marginal) == approx(joint.sum(axis=0))
        assert floats(it.y_marginal) == approx(joint.sum(axis=1))
        assert floats(it.x_given_y) == approx(joint[row] / joint[row].sum())
        assert float(it.y_given_x) == approx(np.average(row[column], weights=joint[column]))
        assert float(it.y_given_rest) == approx(np.average(row[~column], weights=joint[~column]))
        assert float(it.either) == approx(joint[row | column].sum())


def test_screening():
    for it in drawn("screening"):
        tests = floats([(it.sensitivity, it.specificity), it.second_test])
        first, second = ([[clear, 1 - clear], [1 - hit, hit]] for hit, clear in tests)
        joint = np.einsum("d,da,db->dab", floats([1 - it.prevalence, it.prevalence]), first, second)
        assert float(it.positive) == approx(joint[:, 1].sum())
        assert float(it.posterior) == approx(joint[1, 1].sum() / joint[:, 1].sum())
        assert float(it.false_per_true) == approx(joint[0, 1].sum() / joint[1, 1].sum())
        assert float(it.missed) == approx(joint[1, 0].sum() / joint[:, 0].sum())
        assert float(it.confirmed) == approx(joint[1, 1, 1] / joint[:, 1, 1].sum())


@pytest.mark.parametrize("classes", [3, 4])
def test_bayes_k_classes(classes):
    for it in drawn("bayes-k-classes", classes=classes):
        once = floats(it.counts) / sum(it.counts) * floats(it.first_clue)
        twice = once * floats(it.second_clue)
        assert floats([*it.scores, it.evidence]) == approx([*once, once.sum()])
        assert floats(it.posteriors) == approx(once / once.sum())
        assert floats(it.revised) == approx(twice / twice.sum())
        assert (it.decision, it.revised_decision) == (it.names[once.argmax()], it.names[twice.argmax()])


def test_chain_rule():
    for it in drawn("chain-rule"):
        cases = np.array([(*row[:3], label) for row in it.rows for label in (0, 1) for _ in range(row[3 + label])])
        signs, labels = cases[:, :3], cases[:, 3]
        agrees = signs == it.query
        for label, chain, factors in (0, it.first_chain, it.first_factors), (1, it.second_chain, it.second_factors):
            own = agrees[labels == label]
            assert floats(chain).cumprod() == approx(own.cumprod(axis=1).mean(axis=0))
            assert floats(factors) == approx(own.mean(axis=0))
        assert float(it.full_posterior) == approx(1 - labels[agrees.all(axis=1)].mean())
        assert it.unanswerable == len(set(product((0, 1), repeat=3)) - set(map(tuple, signs)))
        naive = BernoulliNB(alpha=1e-9).fit(signs, labels)
        assert float(it.naive_posterior) == approx(naive.predict_proba([it.query])[0, 0])
