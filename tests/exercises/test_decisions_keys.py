"""The keys of the exercises on decisions, against brute force and scipy."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from drawn_exercises import drawn, floats


def test_posterior_risk():
    for ex in drawn("posterior-risk"):
        scores = floats(ex.priors) * floats(ex.likelihoods)
        risks = floats(ex.losses) @ scores / scores.sum()
        names = ("first", "second", "third")
        assert floats(ex.posterior) == approx(scores / scores.sum())
        assert floats(ex.risks) == approx(risks)
        assert (ex.likeliest, ex.action) == (names[scores.argmax()], f"for_{names[risks.argmin()]}")
        assert float(ex.saving) == approx(risks[scores.argmax()] - risks.min())
        assert ex.saving > 0


def test_reject_option():
    simplex = floats([(a, b, 30 - a - b) for a in range(31) for b in range(31 - a)]) / 30
    for ex in drawn("reject-option"):
        loss = ex.error_cost * (1 - np.eye(3))
        risks = (floats(ex.posteriors) @ loss).min(axis=1)
        assert floats(ex.posteriors).sum(axis=1) == approx(1)
        assert floats(ex.risks) == approx(risks)
        assert ex.error_cost * (1 - ex.threshold) == ex.reject_cost
        assert ex.rejected == {case for case, risk in zip("ABCD", risks, strict=True) if risk > ex.reject_cost}
        assert float(ex.mean_loss) == approx(np.minimum(risks, ex.reject_cost).mean())
        assert float(ex.ceiling) == approx((simplex @ loss).min(axis=1).max())


def risk_of_every_rule(ex, prior):
    misses = ex.miss * float(prior) * floats(ex.if_positive)
    alarms = ex.false_alarm * float(1 - prior) * floats(ex.if_negative)
    return {
        frozenset(grade for grade, acts in zip("ABCD", rule, strict=True) if acts): np.where(rule, alarms, misses).sum()
        for rule in product((False, True), repeat=4)
    }


def test_bayes_risk_is_the_least_of_all_sixteen_rules():
    for ex in drawn("bayes-risk"):
        true, believed = risk_of_every_rule(ex, ex.prior), risk_of_every_rule(ex, ex.believed_prior)
        best, chosen = min(true, key=true.get), min(believed, key=believed.get)
        assert floats(ex.with_positive) == approx(float(ex.prior) * floats(ex.if_positive))
        assert sum(ex.with_positive + ex.with_negative) == 1
        assert (ex.rule, ex.believed_rule) == (best, chosen)
        assert floats([ex.least, ex.actual, ex.avoidable]) == approx(
            [true[best], true[chosen], 1 - true[best] / true[chosen]]
        )


@pytest.mark.parametrize(("family", "law", "places"), [("beta", stats.beta, 15), ("gaussian", stats.norm, 4)])
def test_error_tradeoff(family, law, places):
    for ex in drawn("error-tradeoff", family=family):
        cuts = floats(ex.cuts)
        rates = np.array([law.cdf(cuts, *ex.shapes[0]), law.sf(cuts, *ex.shapes[1])]).T.round(places)
        costs = rates @ floats([ex.prior * ex.miss, (1 - ex.prior) * ex.false_alarm])
        assert floats([(ex.miss_rate, ex.false_alarm_rate), ex.moved_rates]) == approx(rates)
        assert floats([ex.cost, ex.moved_cost]) == approx(costs)
        assert ex.choice == ("keep", "move")[costs.argmin()]


def test_the_sheets_normal_table_is_enough_for_every_rate():
    for ex in drawn("error-tradeoff", family="gaussian"):
        keys = (ex.miss_rate, ex.false_alarm_rate, *ex.moved_rates)
        tails = [1 - ex.phi[abs(cut - mean) / deviation] for cut in ex.cuts for mean, deviation in ex.shapes]
        assert tuple(tails) == keys
