"""Numbers, Bayes' rule, densities and decisions."""

import doctest
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
import sympy
from scipy import stats
from sympy import Rational

import exactbayes as eb

seeds = pytest.mark.parametrize("seed", range(10))


def test_the_manual_runs():
    page = Path(__file__).parents[2] / "docs" / "library.md"
    text = page.read_text(encoding="utf-8").replace("```", "")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0))
    assert result.attempted > 30
    assert not result.failed


def test_importing_is_light():
    check = "import sys, exactbayes; sys.exit(bool({'numpy', 'scipy', 'bayesdrill'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


@pytest.mark.parametrize(
    "tenth", [0.1, "0.1", " 1e-1", "1/10", Fraction(1, 10), Decimal("0.1"), np.float64(0.1), sympy.Float("0.1")]
)
def test_every_spelling_of_a_number_is_exact(tenth):
    assert eb.exact(tenth) == Rational(1, 10)


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), "x", "1/0", "", None, "1e999999999"])
def test_what_is_no_number_is_refused(bad):
    with pytest.raises(ValueError, match="not a finite number"):
        eb.exact(bad)


def test_steps_take_rounded_inputs_and_keep_their_shape():
    assert eb.normalise(["0.028", "0.007"]) == (Rational(4, 5), Rational(1, 5))
    assert eb.risks({"go": {"a": 1, "b": 2}}, {"b": "0.7", "a": "0.4"}) == {"go": Rational(9, 5)}
    assert eb.variance([1, 3], about=0) == 10


def test_a_second_test_revises_the_first():
    first = eb.positive_predictive_value("0.01", "0.9", "0.8")
    assert first == Rational(1, 23)
    twice = eb.bayes_rule(["0.01", "0.99"], ["0.9", "0.2"], ["0.9", "0.2"])[0]
    assert twice == eb.positive_predictive_value(first, "0.9", "0.8")
    assert twice == eb.probability_from_odds(eb.odds(first) * eb.likelihood_ratio("0.9", "0.2"))
    assert eb.negative_predictive_value("0.01", "0.9", "0.8") == Rational(792, 793)


def test_irrational_scores_tie_and_never_underflow():
    left, right = eb.normal_density(0, -1, 2), eb.normal_density(0, 1, 2)
    assert eb.share(left, right) == Rational(1, 2)
    assert eb.share(left, 0) == 1
    assert eb.maximisers([eb.log(6), eb.log(2) + eb.log(3), 1]) == (0, 1)
    assert eb.map_class([eb.normal_density(1000, 0, 1), eb.normal_density(1000, 1, 1)]) == 1


def test_counts_and_thresholds_take_symbols():
    m, d, a, b = sympy.symbols("M d a b", positive=True)
    assert eb.points_needed(10, eb.histogram_cells(m, d)) == 10 * m**d
    assert eb.gaussian_model_parameters(2, d, "diagonal") == 4 * d + 1
    assert eb.gaussian_model_parameters(3, 2, "shared") == 11
    assert eb.classifier_parameters(2, eb.family_parameters("categorical", m), priors=False) == 2 * m - 2
    assert eb.threshold(a, b) == b / (a + b)
    assert eb.likelihood_ratio_threshold(a, b, "0.2") == 4 * b / a


def test_smoothing():
    assert eb.beta_mean(*eb.beta_update(3, 10, 2, 2)) == eb.lidstone(3, 10, 2, 2) == eb.m_estimate(3, 10, 4, "1/2")
    assert eb.beta_mode(*eb.beta_update(3, 10, 1, 1)) == eb.frequency(3, 10)
    assert eb.best_alpha([4, 0], [5, 1], [0, 1, 10]) == 1


@seeds
def test_densities_agree_with_scipy(seed):
    rng = Random(seed)
    x, a, b = rng.randrange(-20, 120) / 100, rng.randint(1, 6), rng.randint(1, 6)
    for ours, theirs in ((eb.Beta(a, b), stats.beta(a, b)), (eb.Normal(a - 3, b), stats.norm(a - 3, b**0.5))):
        assert float(ours.density(x)) == pytest.approx(theirs.pdf(x))
        assert float(eb.approximate(ours.cdf(x))) == pytest.approx(theirs.cdf(x))
        rates = eb.error_rates(x, positive=ours, negative=ours)
        assert list(map(float, rates)) == pytest.approx([theirs.cdf(x), theirs.sf(x)])
    assert float(eb.approximate(1 - eb.normal_cdf(30))) == pytest.approx(stats.norm.sf(30), rel=1e-9, abs=0)


@seeds
def test_every_form_of_the_two_class_rule_agrees(seed):
    rng = Random(seed)
    miss, alarm, hit, clear = rng.randint(5, 50), rng.randint(5, 50), rng.randint(0, 4), rng.randint(0, 4)
    prior, ratio = Rational(rng.randint(1, 9), 10), Rational(rng.randint(1, 500), 101)
    posterior = eb.bayes_rule([prior, 1 - prior], [ratio, 1])
    act = eb.bayes_action({True: [hit, alarm], False: [miss, clear]}, posterior)
    others = {"hit_cost": hit, "correct_rejection_cost": clear}
    cut = eb.threshold(miss, alarm, **others)
    assert eb.exceeds(posterior[0], cut) == act
    assert eb.exceeds(ratio, eb.likelihood_ratio_threshold(miss, alarm, prior, **others)) == act
    assert eb.to_likelihood_ratio(cut, prior) == eb.likelihood_ratio_threshold(miss, alarm, prior, **others)
    low, high = eb.reject_region(miss, alarm, 3)
    assert (low < posterior[0] < high) == (eb.bayes_action([[0, alarm], [miss, 0], [3, 3]], posterior) == 2)


@seeds
def test_no_rule_beats_the_bayes_risk(seed):
    rng = Random(seed)
    loss, joint, believed = ([rng.sample(range(1, 997), 3) for _ in range(3)] for _ in range(3))
    least = min(eb.expected_loss(loss, joint, rule) for rule in product(range(3), repeat=3))
    assert eb.bayes_risk(loss, joint) == least == eb.expected_loss(loss, joint, eb.decision_rule(loss, joint))
    assert eb.excess_risk(loss, joint, believed) >= 0
    posterior = dict(zip("abc", eb.normalise(joint[0]), strict=True))
    with_reject = eb.zero_one_loss("abc", reject_cost="0.55")
    assert eb.classify_or_reject(posterior, "0.55") == eb.bayes_action(with_reject, posterior)


def test_ties_are_reported():
    with pytest.raises(eb.Tie):
        eb.exceeds("0.5", eb.threshold(3, 3))
    with pytest.raises(eb.Tie) as tie:
        eb.classify_or_reject({"a": "0.5", "b": "0.5"}, "0.5")
    assert tie.value.tied == ("a", "b", eb.REJECT)
