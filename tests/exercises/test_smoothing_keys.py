"""The keys of the exercises on zeros and on choosing alpha, against scikit-learn."""

import numpy as np
import pytest
from pytest import approx
from sklearn.naive_bayes import CategoricalNB

from drawn_exercises import drawn, floats


@pytest.mark.parametrize("alpha", [1, 0.5, 0.01])
def test_zero_frequency(alpha):
    outcomes = set()
    for it in drawn("zero-frequency", alpha=alpha):
        features, labels = np.array(it.rows)[:, :-1], np.array(it.rows)[:, -1]
        plain = np.array([(features[labels == label] == it.query).mean(axis=0) for label in (0, 1)])
        assert floats([it.first_factors, it.second_factors]) == approx(plain)
        first, second = plain.prod(axis=1)
        assert it.outcome == ("undefined" if first + second == 0 else {0: "zero", 1: "one"}[first / (first + second)])
        model = CategoricalNB(alpha=alpha, min_categories=[3, 2, 3]).fit(features, labels)
        logs = [table[:, value] for table, value in zip(model.feature_log_prob_, it.query, strict=True)]
        assert floats([it.first_smoothed, it.second_smoothed]) == approx(np.exp(logs).T)
        assert float(it.posterior) == approx(model.predict_proba([it.query])[0, 0])
        outcomes.add(it.outcome)
    assert len(outcomes) == 3


def test_choose_alpha():
    winners = set()
    for it in drawn("choose-alpha"):
        training, held_out = (np.repeat(range(3), counts)[:, None] for counts in (it.training, it.held_out))
        models = [CategoricalNB(alpha=float(a), min_categories=3).fit(training, [0] * len(training)) for a in it.alphas]
        assert floats([it.light, it.medium, it.heavy]) == approx(np.exp([m.feature_log_prob_[0][0] for m in models]))
        likelihoods = np.exp([model.predict_joint_log_proba(held_out).sum() for model in models])
        assert floats(it.likelihoods) == approx(likelihoods)
        assert it.best == "ABC"[likelihoods.argmax()]
        winners.add(it.best)
    assert len(winners) == 3
