"""The classifiers agree with scikit-learn and scipy, and say so when there is no answer."""

from random import Random

import numpy as np
import pytest
from scipy import stats
from sklearn import naive_bayes as sk
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.neighbors import KernelDensity
from sympy import Rational, oo

import exactbayes as eb

seeds = pytest.mark.parametrize("seed", range(8))
WORDS = ["aa", "bb", "cc", "dd", "ee", "ff", "gg"]


def floats(by_class):
    return [float(by_class[label]) for label in sorted(by_class)]


def labels_for(rng, count, classes=3):
    return [*list(range(classes)) * 4, *(rng.randrange(classes) for _ in range(count - 4 * classes))]


def points_for(rng, labels, dimensions=2):
    return [[round(rng.gauss(label, 2), 2) for _ in range(dimensions)] for label in labels]


def fit(points, labels, **options):
    rows = [(*point, label) for point, label in zip(points, labels, strict=True)]
    return eb.NaiveBayes.fit(rows, "y", columns=[*range(len(points[0])), "y"], **options)


@seeds
def test_categorical_agrees_with_scikit_learn(seed):
    rng = Random(seed)
    labels, alpha = labels_for(rng, 30), rng.choice([0.5, 1, 2])
    points = [[rng.randrange(3) for _ in range(4)] for _ in labels]
    model = fit(points, labels, alpha=alpha, values=dict.fromkeys(range(4), range(3)))
    oracle = sk.CategoricalNB(alpha=alpha, min_categories=3).fit(points, labels)
    working = model.explain(points[0])
    assert floats(working.posterior) == pytest.approx(oracle.predict_proba(points[:1])[0])
    assert floats(working.log_scores()) == pytest.approx(oracle.predict_joint_log_proba(points[:1])[0])
    assert floats(eb.normalise_logs(working.log_scores(2), 2)) == pytest.approx(floats(working.posterior))
    assert float(eb.log_sum_exp(working.log_scores())) == pytest.approx(np.log(float(working.evidence)))


@seeds
def test_gaussian_columns_agree_with_scikit_learn(seed):
    rng = Random(seed)
    labels = labels_for(rng, 20)
    points = points_for(rng, labels)
    expected = sk.GaussianNB(var_smoothing=0).fit(points, labels).predict_proba([[0.5, 1]])[0]
    assert floats(fit(points, labels, gaussian=[0, 1], variance="mle").posterior([0.5, 1])) == pytest.approx(expected)
    diagonal = eb.GaussianClasses.fit(points, labels, "diagonal", variance="mle")
    assert floats(diagonal.posterior([0.5, 1])) == pytest.approx(expected)


@seeds
def test_full_and_shared_covariance_agree_with_the_oracles(seed):
    rng = Random(seed)
    labels = labels_for(rng, 24, classes=2)
    points, x = points_for(rng, labels, 3), [0.5, 1, -1]
    full = eb.GaussianClasses.fit(points, labels)
    ones = np.array(points)[np.array(labels) == 1]
    assert float(full.density(x, 1)) == pytest.approx(stats.multivariate_normal(ones.mean(0), np.cov(ones.T)).pdf(x))
    assert not full.boundary(1, 0).is_linear
    assert float(eb.sigmoid(full.boundary(1, 0).log_odds(x))) == pytest.approx(float(full.posterior(x)[1]))

    shared = eb.GaussianClasses.fit(points, labels, "shared", variance="mle")
    oracle, line = LinearDiscriminantAnalysis(solver="lsqr").fit(points, labels), shared.boundary(1, 0)
    assert line.is_linear
    assert [*map(float, line.weights), float(line.bias)] == pytest.approx([*oracle.coef_[0], *oracle.intercept_])
    assert eb.linear_weights(shared.means[1], shared.means[0], shared.covariances[0]) == line.weights
    assert eb.compare(eb.linear_bias(line.weights, shared.means[1], shared.means[0], shared.priors[1]), line.bias) == 0


@pytest.mark.parametrize(("variance", "prior", "count"), [(1, "0.5", 1), (4, "0.5", 2), (4, "0.999", 0)])
def test_posteriors_are_equal_where_a_boundary_crosses(variance, prior, count):
    model = eb.GaussianClasses({1: prior, 0: 1 - eb.exact(prior)}, {1: [2], 0: [0]}, {1: [[variance]], 0: [[1]]})
    crossings = model.boundary(1, 0).crossings()
    assert len(crossings) == count
    assert list(crossings) == sorted(crossings)
    assert all(model.explain([x]).best == (1, 0) for x in crossings)


@seeds
@pytest.mark.parametrize(("family", "oracle"), [("multinomial", sk.MultinomialNB), ("bernoulli", sk.BernoulliNB)])
def test_text_models_agree_with_scikit_learn(seed, family, oracle):
    rng = Random(seed)
    labels = labels_for(rng, 12, classes=2)
    texts = [" ".join(rng.choices(WORDS, k=rng.randint(1, 6))) for _ in labels]
    query, examples = "aa bb aa zz gg", list(zip(texts, labels, strict=True))
    counter = CountVectorizer(binary=family == "bernoulli").fit(texts)
    expected = oracle(alpha=0.5).fit(counter.transform(texts), labels).predict_proba(counter.transform([query]))[0]
    model = eb.TextNaiveBayes.fit(examples, family, alpha=0.5)
    assert floats(model.posterior(query)) == pytest.approx(expected)
    assert "zz" in model.explain(query).skipped
    assert eb.TextNaiveBayes.fit(examples[:3], family, alpha=0.5).update(examples[3:]) == model

    weights, bias = model.weights(1)
    x = dict(zip(counter.get_feature_names_out(), counter.transform([query]).toarray()[0], strict=True))
    assert float(eb.sigmoid(eb.linear_score(weights, bias, x))) == pytest.approx(expected[1])

    vector = eb.unit_length(eb.tf_idf_vector(query, texts, "smooth"))
    assert floats(vector) == pytest.approx(TfidfVectorizer().fit(texts).transform([query]).toarray()[0])


def test_a_long_message_does_not_underflow():
    model = eb.TextNaiveBayes.fit([("aa aa bb", "x"), ("aa bb bb", "y")], alpha=1)
    assert model.posterior("aa " * 1001 + "bb " * 1000)["x"] == Rational(3, 5)


def test_words_are_read_as_people_write_them():
    assert eb.tokenise("Don’t e-mail, PROMOC\u0327A\u0303O! a 2") == ["don't", "e-mail", "promoção", "a", "2"]


def test_a_fixed_vocabulary_drops_other_words():
    model = eb.TextNaiveBayes.fit([("aa bb cc", "x")], vocabulary=["aa", "zz"], alpha=1)
    assert model.factor("zz", "x") == Rational(1, 3)
    with pytest.raises(eb.UnseenValue, match="'bb'"):
        model.explain("bb", unknown="error")


ROWS = [("a", 1, "x"), ("a", 2, "x"), (None, 4, "x"), ("b", 5, "y"), ("b", None, "y"), ("a", 8, "y")]


def small(rows=ROWS, **options):
    return eb.NaiveBayes.fit(rows, "y", columns=["f", "g", "y"], **options)


def test_missing_cells_leave_their_own_column_only():
    model = small(gaussian=["g"], alpha=1)
    assert model.priors["x"] == Rational(1, 2)
    assert model.estimate("f", "a", "x") == eb.Estimate(2, 2, 1, 2)
    assert model.mean("g", "y") == Rational(13, 2)
    assert model.posterior({"f": "a", "g": None}) == model.posterior({"f": "a"})


@pytest.mark.parametrize("options", [{"gaussian": ["g"]}, {"bins": {"g": [3]}}, {"kernel": {"g": 1}}, {"m": 2}])
def test_batches_give_the_same_model_as_one_fit(options):
    assert small(ROWS[:2], **options).update(ROWS[2:]) == small(**options)


def test_bins_and_kernels():
    assert small(bins={"g": [2, 5]}).factor("g", "4.9", "x") == Rational(2, 3)
    assert eb.bin_counts([1, 2, 5, 9], eb.equal_width_cuts(0, 6, 3)) == (1, 1, 2)
    assert eb.histogram_density(2, 10, "0.5") == Rational(2, 5)
    names = {"gaussian": "gaussian", "box": "tophat", "triangular": "linear", "epanechnikov": "epanechnikov"}
    for ours, theirs in names.items():
        expected = np.exp(KernelDensity(kernel=theirs, bandwidth=1.5).fit([[1], [2], [4]]).score([[2.2]]))
        assert float(eb.kernel_density(2.2, [1, 2, 4], 1.5, ours)) == pytest.approx(expected)
    assert small(kernel={"g": 1.5}).factor("g", 2.2, "x") == eb.kernel_density(2.2, [1, 2, 4], 1.5)


@pytest.mark.parametrize(("p", "guess"), [("uniform", "1/2"), ("prior", "1/2"), (0.1, 0.1), ({"f": "0.2"}, 0.2)])
def test_m_estimates(p, guess):
    assert small(m=3, p=p).factor("f", "b", "x") == 3 * eb.exact(guess) / 5


def test_new_priors_agree_with_shifting_the_posterior():
    model, new = small(alpha=1), {"y": "0.9", "x": "0.1"}
    assert model.with_priors(new).posterior({"f": "a"}) == eb.shift_prior(
        model.posterior({"f": "a"}), model.priors, new
    )


def test_an_unseen_value_is_never_guessed():
    with pytest.raises(eb.UnseenValue, match="f is never 'c'"):
        small(alpha=1).posterior({"f": "c"})
    assert small().explain({"f": "c"}, unseen="skip").skipped == ("f",)
    assert small(alpha=1, values={"f": "abc"}).factor("f", "c", "x") == Rational(1, 5)


def test_what_has_no_answer_says_why():
    with pytest.raises(eb.AllScoresZero, match="smoothing"):
        small().predict({"f": "b", "g": 1})
    assert small().explain({"f": "b"}).log_scores()["x"] == -oo
    with pytest.raises(eb.ZeroVariance, match="g in class x"):
        small([("a", 1, "x"), ("a", 1, "x")], gaussian=["g"]).posterior({"g": 1})
    with pytest.raises(eb.Undefined, match="too few"):
        small(ROWS[:4], gaussian=["g"]).posterior({"g": 1})
    with pytest.raises(eb.ZeroVariance):
        eb.GaussianClasses.fit([[1, 2], [2, 4], [3, 6]], "xxx").posterior([1, 1])
    with pytest.raises(eb.Tie) as tie:
        small().predict({})
    assert tie.value.tied == ("x", "y")


@pytest.mark.parametrize(
    "call",
    [
        lambda: small(gaussian=["h"]),
        lambda: small(gaussian=["y"]),
        lambda: small(alpha=-1),
        lambda: small(alpha=1, m=1),
        lambda: small([("a", 1)]),
        lambda: small([("a", 1, None)]),
        lambda: small([]),
        lambda: small().posterior({"h": 1}),
        lambda: small().factor("f", "a", "z"),
        lambda: small(kernel={"g": 1}).factor("g", 1, "z"),
        lambda: small(gaussian=["g"], variance="n").posterior({"g": 1}),
        lambda: eb.TextNaiveBayes.fit([]),
    ],
)
def test_bad_arguments_are_value_errors(call):
    with pytest.raises(ValueError, match=r"\w"):
        call()
