from collections.abc import Iterator
from itertools import accumulate, pairwise
from random import Random
from typing import Any

import numpy as np

import exactbayes as eb
from bayesdrill.authoring import require
from bayesdrill.authoring.program import Arguments, Group, Program, edge_case, function

from ..common import WORDS, Array, class_labels, documents, numbers, softmax

Documents = list[list[str]]
_TEXTS = [["win", "cash"], ["team", "lunch"], ["cash", "prize"], ["team", "win"]]
_three_class_case = Group("more than two classes", "mais de duas classes")


class CrossValidation(Program):
    file = "cross_validation.py"
    level = "advanced"

    @function((7, 3))
    def make_folds(self, n: int, k: int) -> Any:
        return _folds(n, k)

    @make_folds.cases
    def sizes(self, rng: Random) -> Iterator[Arguments]:
        for k, spare in ((2, 0), (3, 2), (rng.randint(4, 6), 1), (5, 3)):
            yield k * rng.randint(2, 4) + spare, k
        yield edge_case(*[rng.randint(3, 6)] * 2)

    @make_folds.bug
    def remainder_dropped(self, n: int, k: int) -> Any:
        return np.arange(n - n % k).reshape(k, -1)

    @make_folds.bug
    def remainder_in_last(self, n: int, k: int) -> Any:
        return [range(*ends) for ends in pairwise([*range(0, n // k * k, n // k), n])]

    @make_folds.bug
    def dealt_in_turn(self, n: int, k: int) -> Any:
        return [range(start, n, k) for start in range(k)]

    @function((np.array([[1.0], [3.0]]), np.array([[5.0], [2.0]])))
    def standardise(self, train: Array, test: Array) -> Any:
        moments = [(float(eb.mean(column)), float(eb.variance(column, "mle"))) for column in train.T.tolist()]
        means, variances = np.transpose(moments)
        return (test - means) / np.sqrt(variances)

    @standardise.cases
    def tables(self, rng: Random) -> Iterator[Arguments]:
        def table(rows: int, held_out: int, features: int) -> Arguments:
            train = np.transpose([rng.sample(range(20), rows) for _ in range(features)]).astype(float)
            return train, numbers(rng, 0, 30, held_out, features, digits=1)

        yield from (table(3, 2, 1), table(4, 3, 2), table(6, 2, 3))
        yield edge_case(*table(4, 1, 2))

    @standardise.bug
    def fitted_on_test(self, train: Array, test: Array) -> Any:
        return (test - test.mean(axis=0)) / test.std(axis=0)

    @standardise.bug
    def fitted_on_both(self, train: Array, test: Array) -> Any:
        both = np.vstack([train, test])
        return (test - both.mean(axis=0)) / both.std(axis=0)

    @standardise.bug
    def columns_pooled(self, train: Array, test: Array) -> Any:
        return (test - train.mean()) / train.std()

    @standardise.bug
    def over_n_minus_one(self, train: Array, test: Array) -> Any:
        return (test - train.mean(axis=0)) / train.std(axis=0, ddof=1)

    @function((_TEXTS, ["spam", "ham", "spam", "ham"], [[0, 1], [2, 3]], 1.0), weight=3)
    def held_out_probabilities(self, texts: Documents, labels: list[Any], folds: list[list[int]], alpha: float) -> Any:
        found: dict[int, Any] = {}
        for fold in folds:
            training = [(texts[i], labels[i]) for i in range(len(texts)) if i not in fold]
            model = eb.TextNaiveBayes.fit(training, alpha=alpha)
            found |= {i: model.posterior(texts[i])[labels[i]] for i in fold}
        return [found[i] for i in range(len(texts))]

    @held_out_probabilities.cases
    def corpora(self, rng: Random) -> Iterator[Arguments]:
        def corpus(size: int, k: int, alpha: float) -> Arguments:
            classes = class_labels(rng, size, text=k == 3)
            labels = classes * k + [rng.choice(classes)]
            # Every fold has every class, and the last document has a word of its own.
            folds = [list(range(start, start + size)) for start in range(0, size * k, size)]
            folds[0].append(size * k)
            texts = documents(rng, len(labels), WORDS[:6])
            texts[-1].append(rng.choice(WORDS[6:]))
            return texts, labels, folds, alpha

        def shows_a_leak(texts: Documents, labels: list[Any], folds: list[list[int]], alpha: float) -> bool:
            honest, leaky = (_validated(texts, labels, folds, alpha, leaks) for leaks in ("", "vocabulary"))
            return not np.allclose(honest, leaky)

        main_job = [corpus(2, 2, 1.0), corpus(2, 3, 0.5)]
        require(any(shows_a_leak(*case) for case in main_job), "a leaked vocabulary would pass the main job")
        yield from main_job
        yield _three_class_case(*corpus(3, 3, 2.0))

    @held_out_probabilities.bug
    def trained_on_everything(self, texts: Documents, labels: list[Any], folds: list[list[int]], alpha: float) -> Any:
        return _validated(texts, labels, folds, alpha, leaks="vocabulary prior counts")

    @held_out_probabilities.bug
    def vocabulary_leaks(self, texts: Documents, labels: list[Any], folds: list[list[int]], alpha: float) -> Any:
        return _validated(texts, labels, folds, alpha, leaks="vocabulary")

    @held_out_probabilities.bug
    def prior_leaks(self, texts: Documents, labels: list[Any], folds: list[list[int]], alpha: float) -> Any:
        return _validated(texts, labels, folds, alpha, leaks="prior")

    @held_out_probabilities.bug
    def in_fold_order(self, texts: Documents, labels: list[Any], folds: list[list[int]], alpha: float) -> Any:
        return _validated(texts, labels, folds, alpha, leaks="")[np.concatenate(folds)]


def _folds(n: int, k: int) -> list[range]:
    sizes = (n // k + (place < n % k) for place in range(k))
    return [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def _validated(texts: Documents, labels: list[Any], folds: list[list[int]], alpha: float, leaks: str) -> Array:
    counts = np.array([[text.count(word) for word in eb.vocabulary_of(texts)] for text in texts])
    members = np.unique(labels)[:, None] == labels
    found = np.zeros(len(texts))
    for fold in folds:
        training = ~np.isin(range(len(texts)), fold)
        seen = {name: training | (name in leaks) for name in ("vocabulary", "prior", "counts")}
        known = counts[:, counts[seen["vocabulary"]].any(axis=0)]
        words = (members & seen["counts"]) @ known + alpha
        log_theta = np.log(words / words.sum(axis=1, keepdims=True))
        posteriors = softmax(np.log((members & seen["prior"]).sum(axis=1)) + known[fold] @ log_theta.T)
        found[fold] = (posteriors * members.T[fold]).sum(axis=1)
    return found
