"""Metrics agree with scikit-learn."""

from random import Random

import pytest
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from sympy import Rational, oo

import exactbayes as eb

seeds = pytest.mark.parametrize("seed", range(6))


@seeds
def test_confusion_matrix(seed):
    rng = Random(seed)
    truths, guesses = ([*"abc", *rng.choices("abc", k=30)] for _ in range(2))
    matrix = eb.ConfusionMatrix.from_labels(truths, guesses)
    assert matrix == eb.ConfusionMatrix.from_rows(sk.confusion_matrix(truths, guesses).tolist(), "abc")
    for average in ("macro", "micro", "weighted"):
        found = [float(getattr(matrix, average)(metric)) for metric in ("precision", "recall", "f1")]
        assert found == pytest.approx(sk.precision_recall_fscore_support(truths, guesses, average=average)[:3])
    a = matrix.outcomes("a")
    assert [[a.tn, a.fp], [a.fn, a.tp]] == sk.multilabel_confusion_matrix(truths, guesses)[0].tolist()
    assert eb.f1(a.precision, a.recall) == a.f1
    assert float(eb.f_beta(a.precision, a.recall, 2)) == pytest.approx(
        sk.fbeta_score(truths, guesses, beta=2, average=None)[0]
    )
    assert matrix.baseline == Rational(max(map(truths.count, "abc")), 33)


@seeds
def test_scores_and_probabilities(seed):
    rng = Random(seed)
    truths = [0, 1, *rng.choices([0, 1], k=28)]
    scores = [rng.randrange(1, 20, 2) / 20 for _ in truths]
    curve = eb.roc_curve(scores, truths)
    for ours, theirs in zip(
        zip(*curve, strict=True), sk.roc_curve(truths, scores, drop_intermediate=False), strict=True
    ):
        assert list(map(float, ours)) == pytest.approx(theirs)
    assert eb.trapezoid_area(curve) == eb.roc_auc(scores, truths)
    assert eb.outcomes_at(scores, truths, curve[2].cut).recall == curve[2].true_positive_rate
    for ours, theirs in (
        (eb.roc_auc, sk.roc_auc_score),
        (eb.log_loss, sk.log_loss),
        (eb.brier_score, sk.brier_score_loss),
    ):
        assert float(ours(scores, truths)) == pytest.approx(theirs(truths, scores))
    frequencies, confidences = calibration_curve(truths, scores, n_bins=5, strategy="uniform")
    bins = eb.reliability(scores, truths, bins=5)
    assert [float(point.frequency) for point in bins] == pytest.approx(frequencies)
    assert [float(point.gap) for point in bins] == pytest.approx(confidences - frequencies)


def test_edges():
    assert eb.log_loss([1, "0.5"], [0, 1]) == eb.log_loss([1, "0.5"], [0, 1], base=2) == oo
    assert eb.log_loss([1, "0.5"], [0, 1], counts=[0, 3], base=2) == 1
    assert [point.low for point in eb.reliability(["0.5", 1], [1, 1], bins=4)] == [Rational(1, 2), Rational(3, 4)]
    assert eb.calibration_error(["0.1", "-0.3"], [3, 1]) == Rational(3, 20)
    with pytest.raises(eb.Undefined, match="both positive and negative"):
        eb.roc_auc([1, 2], [1, 1])
    with pytest.raises(eb.Undefined, match="class b"):
        eb.ConfusionMatrix.from_labels("ab", "aa").macro("precision")
    with pytest.raises(ValueError, match="outcome"):
        eb.roc_auc([1, 2], ["no", "yes"])
    with pytest.raises(ValueError, match="between 0 and 1"):
        eb.brier_score([2], [1])
