"""The nine programs: right answers against scikit-learn, and bugs as students would really write them."""

from collections import defaultdict
from functools import cache
from random import Random

import numpy as np
import pytest

from bayesdrill.authoring.bank import built_in
from bayesdrill.authoring.variant import Recipe
from bayesdrill.coding.groups import credit_for
from bayesdrill.coding.patterns import as_pattern, fits, instance
from bayesdrill.coding.sandbox.machine import run_job
from bayesdrill.coding.trial import Trial, matches_model_solution
from bayesdrill.render.sheets.text import variant_text
from bayesdrill.rounds.verifying import sweep

PROGRAMS = [entry.id for entry in built_in().values() if entry.topic == "programs"]


@cache
def variant(name):
    return Recipe(built_in()[f"code-{name}"]).draw(Random(7), "en")


def marks(name, code):
    trial = Trial(variant(name).exercise, {"work.py": code.encode()}, "en")
    return trial.marks(run_job(trial.job(unconfined=True)))


def solution(name):
    return variant(name).exercise.model_solution().read_text("utf-8")


@pytest.mark.parametrize("exercise", PROGRAMS)
def test_verify_finds_no_defect(exercise):
    assert built_in()[exercise].languages == ("en", "pt")
    assert sweep(exercise, {}, variants=2).defects == []


def test_no_two_programs_share_a_file_or_a_function():
    classes = [built_in()[name].exercise for name in PROGRAMS]
    names = [name for program in classes for name in (program.file, *program.functions())]
    assert (len(classes), len(set(names))) == (9, len(names))
    assert sum(len(variant("bernoulli-nb").exercise.hidden_cases(name)) for name in classes[0].functions()) >= 20


@pytest.mark.parametrize("exercise", PROGRAMS)
def test_nothing_that_students_see_holds_the_solution_or_a_hidden_case(exercise):
    drawn = variant(name := exercise.removeprefix("code-"))
    other = Recipe(drawn.entry).draw(Random(8), "en")
    seen = [(variant_text(each, solution=True), each.exercise.handout_files("en")) for each in (drawn, other)]
    assert seen[0] == seen[1]
    assert drawn.exercise.hidden != other.exercise.hidden
    returns = [line.strip() for line in solution(name).splitlines() if line.startswith("    return ") and "(" in line]
    assert not [line for line in returns if line in str(seen[0])]
    assert not matches_model_solution(drawn.entry, {name: text.encode() for name, text in seen[0][1].items()})


@pytest.mark.parametrize(
    ("name", "right", "wrong", "function", "bug"),
    [
        ("bernoulli-nb", "k * alpha", "k", "laplace", "alpha_left_out_below"),
        ("bernoulli-nb", " + k * alpha", "", "laplace", "denominator_unsmoothed"),
        ("bernoulli-nb", "alpha < 0", "False", "laplace", "negative_alpha_accepted"),
        ("bernoulli-nb", "np.logaddexp.reduce(scores)", "np.log(np.exp(scores).sum())", "posterior", "underflow"),
        ("bernoulli-nb", "np.logaddexp.reduce(scores)", "scores.max()", "posterior", "unnormalised"),
        ("bernoulli-nb", "2 * alpha", "X.shape[1] * alpha", "fit", "features_for_values"),
        ("bernoulli-nb", "theta, 1 - theta", "theta, 1", "predict", "absent_features_skipped"),
        ("bernoulli-nb", "classes[np.argmax(scores, axis=1)]", "scores.argmax(1)", "predict", "index_for_label"),
        (
            "bernoulli-nb",
            "np.log(prior) + np.log(factors).sum",
            "prior * factors.prod",
            "predict",
            "product_underflows",
        ),
        ("multinomial-nb", " if word in vocabulary", "", "document_posterior", "unseen_word_looked_up"),
        ("multinomial-nb", "in document if", "in set(document) if", "document_posterior", "repeats_ignored"),
        ("gaussian-nb", ", ddof=1", "", "fit_gaussian", "variance_over_n"),
        ("gaussian-nb", "value is not None", "value", "mixed_posterior", "zero_taken_for_missing"),
        ("minimum-risk", "loss @ posterior)", "posterior @ loss)", "conditional_risks", "transposed"),
        ("minimum-risk", "> reject_cost", "< reject_cost", "decide_or_reject", "comparison_reversed"),
        (
            "metrics",
            "np.log(np.where(y == 1, p, 1 - p))",
            "(y*np.log(p) + (1-y)*np.log(1-p))",
            "log_loss",
            "zero_times_log_zero",
        ),
        ("metrics", "hits == 0", "False", "precision_recall_f1", "zero_over_zero"),
        ("enumeration", "score / total", "score", "query", "unnormalised"),
        ("likelihood-weighting", "if name not in evidence", "if True", "draw_samples", "evidence_sampled"),
        ("two-step-sampling", "np.sqrt(variances[y])", "variances[y]", "sample_mixture", "variance_as_deviation"),
        ("two-step-sampling", "(n, theta.shape[1])", "(n, 1)", "sample_bernoulli", "one_number_for_all"),
        (
            "cross-validation",
            "for i in training for",
            "for i in range(len(labels)) for",
            "held_out_probabilities",
            "vocabulary_leaks",
        ),
    ],
)
def test_a_real_bug_costs_its_function_and_is_named(name, right, wrong, function, bug):
    assert right in solution(name)
    found = marks(name, solution(name).replace(right, wrong))
    assert {each: mark.mistakes for each, mark in found.items() if mark.credit < 1} == {function: (bug,)}
    assert f">>> {function}(" in found[function].detail


@pytest.mark.parametrize("exercise", PROGRAMS)
def test_a_known_bug_costs_every_student_the_same(exercise):
    credits = defaultdict(set)
    for seed in range(12):
        program = Recipe(built_in()[exercise]).draw(Random(seed), "en").exercise
        for name in program.functions():
            cases = program.hidden_cases(name)
            for bug in program.bugs(name):
                answers = [program.answer_of(bug, case.arguments) for case in cases]
                failed = [
                    place
                    for place, wrong in enumerate(answers)
                    if wrong is not None and not fits(cases[place].expected, instance(wrong))
                ]
                credits[bug.name].add(credit_for(program.hidden_groups[name], failed))
    assert [name for name, found in credits.items() if len(found) > 1 or 1 in found] == []


def test_plain_python_and_the_other_side_of_each_tie_pass():
    code = """
def conditional_risks(loss, posterior):
    return (sum(cost * p for cost, p in zip(row, posterior)) for row in loss)
def bayes_actions(loss, posteriors):
    return tuple(max((-risk, a) for a, risk in enumerate(conditional_risks(loss, p)))[1] for p in posteriors)
def decide_or_reject(loss, posteriors, cost):
    pairs = zip(posteriors, bayes_actions(loss, posteriors))
    return [-1 if min(conditional_risks(loss, p)) >= cost else action for p, action in pairs]
"""
    assert [mark.verdict for mark in marks("minimum-risk", code).values()] == ["right"] * 3


def test_a_sampler_may_use_any_generator():
    code = """
import random
def sample_mixture(prior, means, variances, n, rng):
    y = random.choices(range(len(prior)), prior, k=n)
    return y, [random.gauss(means[c], variances[c] ** 0.5) for c in y]
"""
    assert [mark.verdict for mark in marks("two-step-sampling", code).values()] == ["blank", "blank", "right"]


def test_a_constant_is_not_taken_for_a_bug():
    mark = marks("bernoulli-nb", "def predict(model, X): return [model[0][0]] * len(X)")["predict"]
    assert (mark.verdict, mark.mistakes) == ("wrong", ())


def test_a_disguised_model_solution_is_a_copy_and_own_work_is_not():
    entry, code = variant("bernoulli-nb").entry, solution("bernoulli-nb")
    disguised = code.replace("scores", "z").replace("    classes =", '    """Mine."""\n\n    # so\n    classes  =')
    assert matches_model_solution(entry, {"mine.py": disguised.replace("\n", "\r\n").encode()})
    own = code.replace("np.sum(log_lik, axis=1)", "log_lik.sum(1)").replace(
        "np.argmax(scores, axis=1)", "scores.argmax(1)"
    )
    assert not matches_model_solution(entry, {"mine.py": own.encode()})


def agree(name, function, oracle):
    for arguments, expected in variant(name).exercise.hidden_cases(function):
        assert fits(expected, as_pattern(oracle(*arguments))), arguments


def test_fitted_models_agree_with_scikit_learn():
    from sklearn.naive_bayes import BernoulliNB, MultinomialNB

    def fitted_by(family):
        def fit(x, y, alpha=1):
            model = family(alpha=alpha).fit(x, y)
            return model.classes_, np.exp(model.class_log_prior_), np.exp(model.feature_log_prob_)

        return fit

    agree("bernoulli-nb", "fit", fitted_by(BernoulliNB))
    agree("multinomial-nb", "fit_multinomial", fitted_by(MultinomialNB))


def test_metrics_and_cross_validation_agree_with_scikit_learn():
    from sklearn import metrics
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.model_selection import KFold, cross_val_predict
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    def held_out(texts, labels, folds, alpha):
        splits = [([i for i in range(len(texts)) if i not in fold], fold) for fold in folds]
        model = make_pipeline(CountVectorizer(analyzer=list), MultinomialNB(alpha=alpha))
        table = cross_val_predict(model, texts, labels, cv=splits, method="predict_proba")
        return table[range(len(texts)), np.unique(labels, return_inverse=True)[1]]

    agree("metrics", "confusion_matrix", lambda y, p, labels: metrics.confusion_matrix(y, p, labels=labels))
    agree("metrics", "macro_f1", lambda y, p: metrics.f1_score(y, p, average="macro"))
    agree("metrics", "log_loss", metrics.log_loss)
    agree("metrics", "brier_score", metrics.brier_score_loss)
    agree("cross-validation", "make_folds", lambda n, k: [fold for _, fold in KFold(k).split(range(n))])
    agree("cross-validation", "held_out_probabilities", held_out)


def test_cases_that_a_constant_would_pass_are_drawn_again():
    program = Recipe(built_in()["code-two-step-sampling"]).draw(Random(266), "en").exercise
    assert len({case.expected for case in program.hidden_cases("pick")}) > 1
