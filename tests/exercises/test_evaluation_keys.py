"""The keys of the exercises on evaluation, against scikit-learn and plain floats."""

import math

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from drawn_exercises import drawn, floats


def labels(counts):
    """The true and the predicted class of every case of a confusion matrix."""
    return np.array([cell for cell, count in np.ndenumerate(counts) for _ in range(count)]).T


def test_confusion_matrix():
    for ex in drawn("confusion-matrix"):
        truth, predicted = labels([[ex.tn, ex.fp], [ex.fn, ex.tp]])
        accuracy, baseline = (truth == predicted).mean(), np.bincount(truth).max() / len(truth)
        scores = metrics.precision_recall_fscore_support(truth, predicted, average="binary")[:3]
        assert floats([ex.precision, ex.recall, ex.f1]) == approx(scores)
        assert floats([ex.accuracy, ex.baseline]) == approx([accuracy, baseline])
        assert float(ex.false_positive_rate) == approx(predicted[truth == 0].mean())
        assert ex.winner == ("classifier" if accuracy > baseline else "baseline")


@pytest.mark.parametrize("form", ["mean", "harmonic"])
def test_macro_average(form):
    for ex in drawn("macro-average", macro_form=form):
        truth, predicted = labels(ex.counts)
        precisions, recalls, f1s, _ = metrics.precision_recall_fscore_support(truth, predicted, average=None)
        macro = f1s.mean() if form == "mean" else 2 / (1 / precisions.mean() + 1 / recalls.mean())
        assert floats([ex.precisions, ex.recalls, ex.f1s]) == approx(np.array([precisions, recalls, f1s]))
        assert floats([ex.macro_f1, ex.micro_f1]) == approx(
            [macro, metrics.f1_score(truth, predicted, average="micro")]
        )
        assert ex.weakest == ("first", "second", "third")[f1s.argmin()]


@pytest.mark.parametrize(("inclusive", "alarm"), [(True, np.greater_equal), (False, np.greater)])
def test_roc_auc(inclusive, alarm):
    for ex in drawn("roc-auc", inclusive=inclusive):
        positives, negatives = floats(ex.positives), floats(ex.negatives)
        truth, scores = [1] * len(positives) + [0] * len(negatives), [*positives, *negatives]
        for cut, point in zip(floats(ex.cuts), (ex.high_point, ex.low_point), strict=True):
            assert floats(point) == approx([alarm(negatives, cut).mean(), alarm(positives, cut).mean()])
        area = metrics.roc_auc_score(truth, scores)
        across, up, _ = metrics.roc_curve(truth, scores)
        assert ex.ordered == int(np.greater.outer(positives, negatives).sum())
        assert float(ex.auc) == approx(area)
        assert float(ex.full_recall) == approx(across[up == 1].min())


@pytest.mark.parametrize(("base", "form", "classes"), [("e", "positive", 1), (2, "summed", 2), (10, "positive", 1)])
def test_log_loss_and_brier(base, form, classes):
    for ex in drawn("log-loss-brier", base=base, brier_form=form):
        models, unit = floats(ex.forecasts), 1 if base == "e" else math.log(base)
        losses = [metrics.log_loss(ex.outcomes, model) / unit for model in models]
        assert [metrics.accuracy_score(ex.outcomes, model > 0.5) for model in models] == approx(
            [float(ex.accuracy)] * 2
        )
        assert floats(ex.log_losses) == approx(losses)
        assert floats(ex.briers) == approx([classes * metrics.brier_score_loss(ex.outcomes, model) for model in models])
        assert ex.better == "AB"[np.argmin(losses)]


def test_reliability():
    for ex in drawn("reliability"):
        forecasts = np.repeat(floats(ex.forecasts), ex.counts)
        truth = [case < hits for count, hits in zip(ex.counts, ex.positives, strict=True) for case in range(count)]
        observed, predicted = calibration_curve(truth, forecasts, n_bins=4, strategy="uniform")
        assert floats([ex.frequencies, ex.gaps]) == approx(np.array([observed, predicted - observed]))
        assert float(ex.error) == approx(abs(forecasts - np.repeat(observed, ex.counts)).mean())
        assert float(ex.expected) == approx(forecasts.sum())
        assert set(np.where(abs(predicted - 0.5) > abs(observed - 0.5), "over", "under")) == {ex.verdict}


@pytest.mark.parametrize("form", ["plain", "smooth"])
def test_tf_idf(form):
    for ex in drawn("tf-idf", form=form):
        words = {"analyzer": list, "lowercase": False, "vocabulary": ex.terms}
        # Unsmoothed, scikit-learn still adds 1 to the logarithm.
        honest, leaked = (
            TfidfVectorizer(**words, smooth_idf=form == "smooth").fit(documents).idf_ - (form == "plain")
            for documents in (ex.training, ex.training + ex.test)
        )
        table = CountVectorizer(**words).transform(ex.test + ex.training).toarray()
        assert (ex.counts, ex.presence) == (tuple(table[0]), tuple(np.sign(table[0])))
        assert ex.holding == tuple(np.sign(table[len(ex.test) :]).sum(axis=0))
        assert floats([ex.idfs, ex.weights]) == approx(np.array([honest, table[0] * honest]))
        assert float(ex.leaked_weight) == approx((table[0] * leaked)[ex.watched])
        assert float(ex.leaked_weight) != approx(float(ex.weights[ex.watched]))


def test_tf_idf_with_relative_frequencies_in_base_ten():
    for ex in drawn("tf-idf", base=10, relative=True):
        idfs = np.log10(len(ex.training) / floats(ex.holding))
        assert floats(ex.weights) == approx(floats(ex.counts) / len(ex.test[0]) * idfs)
