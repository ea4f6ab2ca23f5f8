"""The built-in quads: their keys agree with plain arithmetic, and nothing but the subject gives a key away."""

import re
from collections import Counter
from functools import cache
from itertools import product
from math import exp, log, prod
from random import Random
from statistics import NormalDist
from types import SimpleNamespace
from typing import get_args

import numpy as np
import pytest
from scipy.stats import chisquare
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sympy import Rational

from bayesdrill.basics.language import LANGUAGES
from bayesdrill.exercises.concepts.true_false.exercise import ThemeName, TrueFalse
from bayesdrill.render.markup import to_html, to_typst

THEMES = get_args(ThemeName)
STATEMENTS = [(theme, name) for theme in THEMES for name in TrueFalse.theme_named(theme).statements]
CLAIMS = [(theme, name) for theme in THEMES for name in TrueFalse.theme_named(theme).claims]
AMBIGUOUS_NUMBER = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?!\d)")
FOREIGN_DECIMAL = {"en": re.compile(r"\d,\d"), "pt": re.compile(r"\d\.\d")}
TELL_TALES = {
    "en": "always|never|only|since|must|cannot|can|sure|still|but",
    "pt": "sempre|nunca|só|apenas|pois|pode|podem|certamente|ainda|mas",
}


def close(a, b):
    return abs(a - b) < 1e-9


def mix(weight, first, second):
    return weight * first + (1 - weight) * second


def covariance_sign(first, second):
    """Of two events that are independent within each of two equally likely classes."""
    return np.sign(round((first[0] - first[1]) * (second[0] - second[1]), 9))


def independent_in_a_random_network(g):
    """Whether A and D are independent given the observed node, by brute force over arbitrary tables."""
    rng, tables, joint = Random(0), {}, np.zeros((2, 2, 2))
    for values in product((0, 1), repeat=5):
        state = dict(zip("ABCDE", values, strict=True))
        rows = {node: (node, *(state[a] for a, b in g.arrows if b == node)) for node in state}
        chances = {node: tables.setdefault(row, rng.uniform(0.05, 0.95)) for node, row in rows.items()}
        joint[state[g.observed], state["A"], state["D"]] += prod(abs(state[n] - chances[n]) for n in state)
    return all(abs(np.linalg.det(table)) < 1e-13 for table in joint)


def log_odds_is_affine(g):
    def log_odds(x):
        axes = zip(x, g.first, g.centre, g.second, strict=True)
        return sum(log(NormalDist(0, a**0.5).pdf(t) / NormalDist(mean, b**0.5).pdf(t)) for t, a, mean, b in axes)

    return all(close(log_odds(x) + log_odds(-x), 2 * log_odds(0 * x)) for x in np.eye(2))


def weight_of(p, q):
    return log(p / q) - log((1 - p) / (1 - q))


# What each `true` wording says, worked out in floats and without the engine.
ORACLES = {
    "cells-and-points": lambda g: g.points / g.bins**g.attributes < 1,
    "finer-or-wider": lambda g: (2 * g.bins) ** g.attributes > g.bins ** (g.attributes + g.extra),
    "extreme-somewhere": lambda g: (1 - g.tail) ** g.tests < 0.5,
    "neighbourhood": lambda g: g.points * g.side**g.dimensions > g.wanted,
    "cover-the-crop": lambda g: g.cover < g.frost * (g.damage - g.remaining),
    "ask-an-expert": lambda g: g.best < 1 - g.fee / g.error,
    "middle-grade": lambda g: g.chances[0] < 0.5 < g.chances[0] + g.chances[1],
    "better-than-nothing": lambda g: g.prior * (1 - g.missed) * g.cost > (1 - g.prior) * g.alarms,
    "which-supplier": lambda g: np.argmax(np.multiply(g.shares, g.faults)) == np.argmax(g.shares),
    "up-or-down": lambda g: g.rates[1] > np.dot(g.priors, g.rates),
    "ruled-out": lambda g: g.chances[0] > g.chances[1] + g.chances[2],
    "many-rivals": lambda g: g.advantage > g.authors - 1,
    "share-of-red": lambda g: mix(g.prior, g.first, g.second) > 0.5,
    "keep-the-matches": lambda g: g.prior * g.spam / mix(g.prior, g.spam, g.ham) > 0.5,
    "class-left-out": lambda g: g.draws < log(0.5) / log(1 - g.prior),
    "uniform-numbers": lambda g: g.second < g.rates[g.first >= g.prior],
    "new-clinic": lambda g: g.output + g.prevalence > 1,
    "greedy-decoding": lambda g: g.first * g.after_a > (1 - g.first) * g.after_b,
    "two-language-models": lambda g: g.prior * prod(g.poet) > (1 - g.prior) * prod(g.reporter),
    "unmeasured": lambda g: mix(g.smokers, *g.chances) > 0.5,
    "second-word": lambda g: mix(g.prior, g.spam**2, g.ham**2) / mix(g.prior, g.spam, g.ham) > 0.5,
    "sign-of-the-link": lambda g: covariance_sign(g.first, g.second) > 0,
    "biased-switch": lambda g: g.other < 0.5,
    "noisy-parity": lambda g: g.rate > g.noise,
    "product-test": lambda g: close(g.first - g.only_first, g.first * g.second),
    "counts-in-a-class": lambda g: g.coughs[0] * g.without_fever == g.coughs[1] * g.with_fever,
    "two-hospitals": lambda g: mix(g.loads[0], g.severe[0], g.mild[0]) > mix(g.loads[1], g.severe[1], g.mild[1]),
    "one-is-irrelevant": lambda g: covariance_sign(g.first, g.second) == 0,
    "two-words": lambda g: g.prior * prod(g.spam) > (1 - g.prior) * prod(g.ham),
    "weak-clues": lambda g: g.clues * log(g.strength) > log(g.against),
    "absent-sign": lambda g: g.fever[0] / g.fever[1] > (1 - g.cough[1]) / (1 - g.cough[0]),
    "log-gap": lambda g: 100 / (1 + exp(-g.gap)) > g.bound,
    "which-stores-more": lambda g: g.values - 1 > 2 * g.continuous + g.binary,
    "mixed-factors": lambda g: g.densities[0] / g.densities[1] > g.rates[1] / g.rates[0],
    "repeated-word": lambda g: g.repeats * log(g.goal) > log(g.vote),
    "unequal-bins": lambda g: g.counts[0] / g.widths[0] > g.counts[1] / g.widths[1],
    "act-or-not": lambda g: (1 - g.chance) * g.alarm < g.chance * g.miss,
    "ratio-enough": lambda g: g.prior * g.observed * g.times_worse > 1 - g.prior,
    "two-changes": lambda g: (1 / g.after - 1) / g.dearer > 1 / g.before - 1,
    "implied-costs": lambda g: g.cut < 1 / (1 + g.bound),
    "same-side": lambda g: (g.truth * g.miss > 1 - g.truth) == (g.believed * g.miss > 1 - g.believed),
    "where-it-hurts": lambda g: g.masses[0] * (g.truths[0] - 0.5) > g.masses[1] * (g.truths[1] - 0.5),
    "assumed-balance": lambda g: g.reliability < 1 - g.prior,
    "is-it-attainable": lambda g: any(
        mix(g.mass, abs(a - g.truths[0]), abs(b - g.truths[1])) < g.target for a, b in product((0, 1), repeat=2)
    ),
    "copies-outvote": lambda g: g.weak < g.strong < g.weak**g.copies,
    "inflated-posterior": lambda g: 100 / (1 + (1 / g.single - 1) ** g.copies) > g.bound,
    "over-or-under": lambda g: g.both / g.first < g.second,
    "same-winner": lambda g: (
        (mix(g.prior, g.each[0] ** 2, -(g.each[1] ** 2)) > 0) == (mix(g.prior, g.both[0], -g.both[1]) > 0)
    ),
    "paths": independent_in_a_random_network,
    "arrows-reversed": lambda g: g.leaves + 2**g.leaves > g.values - 1 + g.leaves * g.values,
    "samples-kept": lambda g: g.samples * mix(g.storm, *g.outage) > g.wanted,
    "weighted-vote": lambda g: np.average(np.repeat([1, 0], g.counts), weights=np.repeat(g.wet, g.counts)) > 0.5,
    "beats-the-majority": lambda g: g.found > g.alarms,
    "lopsided-f1": lambda g: 2 / (1 / g.high + 1 / g.low) > g.even,
    "bold-or-timid": lambda g: (g.bold / g.timid) ** g.right < ((1 - g.timid) / (1 - g.bold)) ** (10 - g.right),
    "precision-in-the-field": lambda g: g.prevalence * g.caught > (1 - g.prevalence) * g.alarms,
    "laplace-direction": lambda g: g.count / g.rows < 1 / g.values,
    "unseen-against-seen": lambda g: 1 / (g.small + 2) > (g.count + 1) / (g.large + 2),
    "nearer-the-guess": lambda g: g.m > g.rows,
    "unseen-mass": lambda g: g.vocabulary - g.distinct > g.tokens + g.distinct,
    "narrow-or-wide": lambda g: NormalDist(0, g.narrow).pdf(g.offset) > NormalDist(0, g.wide).pdf(g.offset),
    "peak-above-one": lambda g: NormalDist(0, g.spread).pdf(0) > 1,
    "nearer-but-rarer": lambda g: NormalDist(g.gap, g.spread).pdf(g.x) > g.against * NormalDist(0, g.spread).pdf(g.x),
    "two-scales": lambda g: np.hypot(*np.divide(g.to_a, g.spreads)) < np.hypot(*np.divide(g.to_b, g.spreads)),
    "heavier-word": lambda g: weight_of(*g.first) > weight_of(*g.second),
    "sign-of-the-bias": lambda g: mix(g.prior, prod(1 - np.array(g.positive)), -prod(1 - np.array(g.negative))) > 0,
    "beyond-the-mean": lambda g: g.against * exp(-(g.gap**2) / (2 * g.common_variance)) > 1,
    "straight-or-curved": log_odds_is_affine,
}


def in_floats(value):
    if isinstance(value, tuple):
        return tuple(map(in_floats, value))
    return float(value) if isinstance(value, Rational) else value


@cache
def items(theme, name, truth, count):
    rng = Random(f"{name} {truth}")
    return [TrueFalse.theme_named(theme).draw_item(rng, name, truth) for _ in range(count)]


@cache
def corpus(lang):
    """Wordings as students meet them: as many true as false ones of every statement."""
    rows = [
        (TrueFalse.theme_named(theme).wording(item, lang), truth, group)
        for group, (theme, name) in enumerate(STATEMENTS)
        for truth in (True, False)
        for item in items(theme, name, truth, 4)
    ]
    return tuple(map(np.array, zip(*rows, strict=True)))


def accuracy_on_unseen_statements(model, features, lang):
    _, truths, groups = corpus(lang)
    return cross_val_score(model, features, truths, groups=groups, cv=GroupKFold(5)).mean()


@pytest.mark.parametrize("theme", THEMES)
def test_a_theme_is_full_and_in_both_languages(theme):
    pool = TrueFalse.theme_named(theme)
    assert len(pool.statements) >= 12
    assert 3 * len(pool.claims) >= len(pool.statements)
    assert set(pool.title) == set(LANGUAGES)
    for statement in pool.statements.values():
        texts = [text[lang] for text in (statement.true, statement.false, statement.why) for lang in LANGUAGES]
        assert statement.id
        assert len(set(texts)) == 6


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("theme", THEMES)
def test_every_text_renders_with_its_languages_numbers(theme, lang):
    pool = TrueFalse.theme_named(theme)
    texts = {
        text
        for name in pool.statements
        for truth in (True, False)
        for item in items(theme, name, truth, 4)
        for text in (pool.wording(item, lang), pool.why(item, lang))
    }
    for text in texts:
        assert not AMBIGUOUS_NUMBER.search(text), text
        assert not FOREIGN_DECIMAL[lang].search(text), text
        assert "{{" not in text
        assert to_html(text).count("<p>") == 1, text
        assert to_typst(text)


@pytest.mark.parametrize(("theme", "name"), CLAIMS)
def test_a_computed_key_is_right_and_depends_on_the_numbers(theme, name):
    drawn = items(theme, name, True, 60)
    for item in drawn:
        claim = TrueFalse.theme_named(theme).claims[name].load(item.numbers)
        givens = SimpleNamespace(**{field: in_floats(claim.given(field)) for field in claim.fields})
        assert ORACLES[name](givens) == item.affirms, givens
    assert 0.25 <= np.mean([item.affirms for item in drawn]) <= 0.75


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("model", [LogisticRegression(), BernoulliNB()], ids=["logistic", "bayes"])
def test_words_do_not_tell_the_key(model, lang):
    words = CountVectorizer(binary=True, ngram_range=(1, 2))
    assert abs(accuracy_on_unseen_statements(make_pipeline(words, model), corpus(lang)[0], lang) - 0.5) < 0.06


@pytest.mark.parametrize("lang", LANGUAGES)
def test_length_does_not_tell_the_key(lang):
    lengths = [[len(text)] for text in corpus(lang)[0]]
    assert abs(accuracy_on_unseen_statements(DecisionTreeClassifier(max_depth=2), lengths, lang) - 0.5) < 0.04


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_tell_tale_word_leans_one_way(lang):
    texts, truths, groups = corpus(lang)
    for word in TELL_TALES[lang].split("|"):
        having = np.array([bool(re.search(rf"\b{word}\b", text, re.IGNORECASE)) for text in texts])
        true, false = (len(set(groups[having & (truths == truth)])) for truth in (True, False))
        assert abs(true - false) <= 2 + (true + false) / 5, (word, true, false)


def test_the_sixteen_patterns_are_equally_likely():
    rng = Random(0)
    patterns = Counter(TrueFalse.draw(rng).pattern for _ in range(1600))
    assert len(patterns) == 16
    assert chisquare(list(patterns.values())).pvalue > 0.01
