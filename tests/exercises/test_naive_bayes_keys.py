"""The keys of the Naive Bayes exercises, against scikit-learn, scipy and plain floats."""

from fractions import Fraction
from itertools import count, product

import numpy as np
import pytest
from pytest import approx
from scipy.special import logsumexp, softmax
from scipy.stats import norm
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KernelDensity

from drawn_exercises import drawn, floats

DDOF = {"sample": 1, "mle": 0}


def first_share(scores):
    return scores[0] / sum(scores)


def predicted(posterior):
    return "first" if posterior > 0.5 else "second"


def joint_of_signs(exercise):
    """P(class, signs), with the class as the first axis."""
    rates, prior = floats(exercise.rates), float(exercise.prior)
    joint = np.zeros((2,) * (len(rates) + 1))
    for label, *signs in product((0, 1), repeat=joint.ndim):
        joint[label, *signs] = (prior, 1 - prior)[label] * np.where(signs, rates[:, label], 1 - rates[:, label]).prod()
    return joint


def test_posterior_given():
    for exercise in drawn("posterior-given"):
        joint, signs = joint_of_signs(exercise), [int(place != exercise.absent) for place in range(3)]
        assert floats(exercise.scores) == approx(joint[:, *signs])
        assert float(exercise.posterior) == approx(first_share(joint[:, *signs]))
        assert exercise.decision == predicted(first_share(joint[:, *signs]))
        del signs[exercise.unchecked]
        assert float(exercise.partial) == approx(first_share(joint.sum(axis=exercise.unchecked + 1)[:, *signs]))


def test_duplicated_feature():
    for exercise in drawn("duplicated-feature"):
        scores = joint_of_signs(exercise)[:, 1, 0]
        doubled = scores * floats(exercise.rates[0])
        assert float(exercise.posterior) == float(exercise.truth) == approx(first_share(scores))
        assert float(exercise.doubled) == float(exercise.with_irrelevant) == approx(first_share(doubled))
        assert (exercise.changes == "yes") == (scores.argmax() != doubled.argmax())


def test_prior_shift():
    for exercise in drawn("prior-shift"):
        old, new = (floats([prior, 1 - prior]) for prior in (exercise.old_prior, exercise.new_prior))
        here, at_threshold, at_half = (
            floats([q, 1 - q]) / old * new for q in (exercise.output, exercise.threshold, 0.5)
        )
        assert float(exercise.posterior) == approx(first_share(here))
        assert float(exercise.ratio) == approx(np.divide(*(here / new)))
        assert exercise.decision == predicted(first_share(here))
        assert first_share(at_threshold) == approx(0.5)
        assert float(exercise.factor) == approx(at_half[0] / at_half[1])
        assert float(exercise.cost_ratio) * at_half[0] == approx(at_half[1])


@pytest.mark.parametrize("options", [{}, {"alpha": "0.5", "smooth_priors": True}])
@pytest.mark.parametrize(("name", "family"), [("bernoulli-text", BernoulliNB), ("multinomial-text", MultinomialNB)])
def test_texts(name, family, options):
    for exercise in drawn(name, **options):
        documents, labels = zip(*exercise.corpus, strict=True)
        vocabulary = sorted(set().union(*documents))
        *counts, query = [[document.count(word) for word in vocabulary] for document in (*documents, exercise.query)]
        sizes = np.bincount(labels) + (0.5 if options else 0)
        model = family(alpha=float(exercise.alpha), class_prior=sizes / sizes.sum()).fit(counts, labels)
        assert floats(exercise.scores) == approx(np.exp(model.predict_joint_log_proba([query])[0]))
        assert float(exercise.posterior) == approx(model.predict_proba([query])[0, 0])
        assert exercise.decision == predicted(model.predict_proba([query])[0, 0])


def gaussian_densities(exercise):
    return floats([norm.pdf(exercise.x, np.mean(s), np.std(s, ddof=DDOF[exercise.divisor])) for s in exercise.samples])


@pytest.mark.parametrize("variance", DDOF)
def test_gaussian_fit(variance):
    for exercise in drawn("gaussian-fit", variance=variance):
        assert floats(exercise.variances) == approx([np.var(own, ddof=DDOF[variance]) for own in exercise.samples])
        assert floats(exercise.densities) == approx(gaussian_densities(exercise))
        assert float(exercise.posterior) == approx(first_share(gaussian_densities(exercise)))


def test_gaussian_fit_predicts_as_scikit_learn_does():
    for exercise in drawn("gaussian-fit", variance="mle"):
        values, labels = zip(*(([v], label) for label, own in enumerate(exercise.samples) for v in own), strict=True)
        model = GaussianNB(priors=[0.5, 0.5]).fit(values, labels)
        assert exercise.decision == predicted(model.predict_proba([[exercise.x]])[0, 0])


@pytest.mark.parametrize("options", [{}, {"m": 3}, {"m": 2, "p": "prior", "variance": "mle"}])
def test_mixed_posterior(options):
    m = options.get("m", 0)
    for exercise in drawn("mixed-posterior", **options):
        rows, scores = np.array(exercise.rows), gaussian_densities(exercise)
        for label in (0, 1):
            own = rows[rows[:, -1] == label, :-1]
            assert len(own) == len(exercise.samples[label])
            prior = len(own) / len(rows)
            p = prior if "p" in options else 1 / floats([3, 2])
            scores[label] *= prior * (((own == exercise.query).sum(axis=0) + m * p) / (len(own) + m)).prod()
        assert floats(exercise.scores) == approx(scores)
        assert float(exercise.posterior) == approx(first_share(scores))


@pytest.mark.parametrize("closed", ["left", "right"])
def test_discretise_with_bins(closed):
    for exercise in drawn("discretise", closed=closed):
        cuts, priors = range(20 + exercise.width, 80, exercise.width), floats([exercise.prior, 1 - exercise.prior])
        *places, query = np.digitize([*sum(exercise.samples, ()), exercise.x], cuts, right=closed == "right")[:, None]
        labels = np.repeat((0, 1), list(map(len, exercise.samples)))
        model = CategoricalNB(class_prior=priors, min_categories=len(cuts) + 1).fit(places, labels)
        assert floats(exercise.factors) == approx(np.exp(model.feature_log_prob_[0][:, query[0]]))
        assert float(exercise.posterior) == approx(model.predict_proba([query])[0, 0])
        means, variances = floats(exercise.fits).T
        assert means == approx([np.mean(own) for own in exercise.samples], abs=0.0501)
        assert variances == approx([np.var(own, ddof=1) for own in exercise.samples], abs=0.501)
        gaussian = first_share(priors * norm.pdf(exercise.x, means, np.sqrt(variances)))
        assert float(exercise.gaussian_posterior) == approx(gaussian)


def test_discretise_with_a_kernel():
    for exercise in drawn("discretise", method="kernel"):
        # A hair wider, since scikit-learn's box leaves out its ends.
        box = KernelDensity(kernel="tophat", bandwidth=exercise.width / 2 + 1e-9)
        logs = [box.fit(floats(own)[:, None]).score([[exercise.x]]) for own in exercise.samples]
        assert floats(exercise.factors) == approx(np.exp(logs))


@pytest.mark.parametrize("priors", [True, False])
def test_choose_family(priors):
    for exercise in drawn("choose-family", priors=priors):
        stored = [2 if "measure" in sort else 1 if "flag" in sort else size - 1 for sort, size in exercise.columns]
        assert list(exercise.parameters) == stored
        assert exercise.total == exercise.classes * sum(stored) + priors * (exercise.classes - 1)


@pytest.mark.parametrize(("base", "unit"), [("e", 1), (2, np.log(2)), (10, np.log(10))])
def test_log_scores(base, unit):
    for exercise in drawn("log-scores", base=base):
        assert float(exercise.short) == approx(np.log(floats([exercise.prior, *exercise.factors])).sum() / unit)
        typical = Fraction(str(exercise.typical))
        assert exercise.length == next(n for n in count(100) if typical**n * 10**324 < 1)
        logs = floats(exercise.long_scores) * unit
        assert not np.exp(logs).any()
        assert floats(exercise.posteriors) == approx(softmax(logs))
        assert float(exercise.excess) == approx((logsumexp(logs) - logs.max()) / unit)


@pytest.mark.parametrize("variance", DDOF)
def test_incremental_fit_equals_fitting_everything_at_once(variance):
    for exercise in drawn("incremental-fit", variance=variance):
        old = [(v, label) for label, own in enumerate(exercise.old_counts) for v, n in enumerate(own) for _ in range(n)]
        rows = np.array([*old, *exercise.rows])
        model = CategoricalNB().fit(rows[:, :1], rows[:, 1])
        assert floats(exercise.sizes) == approx(model.class_count_)
        assert float(exercise.posterior) == approx(model.predict_proba([[exercise.query]])[0, 0])
        # Any values with the stored count and sums will do for the deleted ones.
        size, (total, squares) = sum(exercise.old_counts[0]), exercise.old_sums[0]
        gap = np.sqrt((squares - total**2 / size) / 2)
        values = [*(total / size + floats([gap, -gap, *[0] * (size - 2)])), *exercise.samples[0]]
        assert float(exercise.mean) == approx(np.mean(values))
        assert float(exercise.variance) == approx(np.var(values, ddof=DDOF[variance]))
