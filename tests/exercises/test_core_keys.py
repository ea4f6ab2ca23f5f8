"""The keys of the five core calculations, against computations that share no code with the engine."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats
from sklearn.naive_bayes import CategoricalNB

from drawn_exercises import drawn


def test_histogram_cells():
    for it in drawn("histogram-cells"):
        if it.cells < 10**5:
            assert it.cells == sum(1 for _ in product(range(it.bins), repeat=it.dimensions))
        assert (
            it.formula.subs({s: it.bins if s.name == "M" else it.dimensions for s in it.formula.free_symbols})
            == it.cells
        )
        assert (it.occupancy * it.cells, it.needed / it.cells) == (it.points, it.wanted)


def test_laplace_is_the_mean_of_a_dirichlet_posterior():
    for it in drawn("laplace"):
        if it.form == "binary":
            counts, unseen = it.counts, stats.beta(float(it.alpha), float(it.alpha) + sum(it.counts)).mean()
        else:
            counts = [*it.counts, *[0] * (it.vocabulary - 2 if it.form == "multinomial" else 1)]
        means = stats.dirichlet(np.array(counts) + float(it.alpha)).mean()
        assert float(it.estimate) == approx(means[0]) == stats.beta(*map(float, it.beta)).mean()
        assert float(it.unseen) == approx(unseen if it.form == "binary" else means[-1])


@pytest.mark.parametrize("source", ["uniform", "given", "prior"])
def test_m_estimate_is_a_weighted_mean_of_the_frequency_and_the_guess(source):
    for it in drawn("m-estimate", p=source):
        sizes = np.array([sum(it.first), sum(it.second)])
        guesses = {"uniform": [1 / len(it.first)] * 2, "given": [float(it.stated_p)] * 2, "prior": sizes / sizes.sum()}[
            source
        ]
        seen = [it.first[0] / sizes[0], 0]
        estimates = [np.average([seen[c], guesses[c]], weights=[sizes[c], float(it.m)]) for c in (0, 1)]
        assert [float(it.estimate), float(it.unseen)] == approx(estimates)
        assert float(it.posterior) == approx(sizes[0] * estimates[0] / (sizes @ estimates))


@pytest.mark.parametrize("alpha", [0, 1])
def test_posterior_table_agrees_with_scikit_learn(alpha):
    for it in drawn("posterior-table", alpha=alpha, features=4):
        rows = np.array(it.rows)
        model = CategoricalNB(alpha=alpha or 1e-12, min_categories=[3, 2, 3, 2]).fit(rows[:, :-1], rows[:, -1])
        assert float(it.posterior) == approx(model.predict_proba([it.query])[0, 0])
        assert it.decision == ("first", "second")[model.predict([it.query])[0]]


def test_loss_threshold_is_where_the_two_risks_cross():
    for it in drawn("loss-threshold"):
        prior, (hit, false_alarm) = float(it.prior), map(float, it.likelihoods)
        crossing = optimize.brentq(lambda p, it=it: it.false_alarm * (1 - p) - it.miss * p, 0, 1)
        ratio = float(it.ratio_threshold)
        assert float(it.threshold) == approx(crossing) == ratio * prior / (ratio * prior + 1 - prior)
        assert (it.action == "act") == (it.false_alarm * false_alarm * (1 - prior) < it.miss * hit * prior)
