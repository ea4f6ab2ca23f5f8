from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

import exactbayes as eb
from bayesdrill.authoring.program import AnyOf, Arguments, Group, Program, Raises, edge_case, function

from ..common import (
    WORDS,
    Array,
    by_class,
    class_labels,
    column_of,
    documents,
    normalised,
    shares,
    softmax,
    text_label_case,
    underflow_case,
)

Documents = list[list[str]]
_unseen_word_case = Group("unseen words", "palavras desconhecidas")


class MultinomialNaiveBayes(Program):
    file = "multinomial_nb.py"
    level = "intermediate"

    @function(([["win", "cash"], ["team", "win"]],))
    def build_vocabulary(self, texts: Documents) -> Any:
        return sorted(eb.vocabulary_of(texts))

    @build_vocabulary.cases
    def corpora(self, rng: Random) -> Iterator[Arguments]:
        first, second = sorted(rng.sample(WORDS, 2))
        yield ([[second, first, second]],)
        yield edge_case([[], *documents(rng, 2, WORDS)])
        yield (documents(rng, 6, WORDS),)

    @build_vocabulary.bug
    def repeats_kept(self, texts: Documents) -> Any:
        return sorted(word for text in texts for word in text)

    @build_vocabulary.bug
    def unsorted(self, texts: Documents) -> Any:
        return eb.vocabulary_of(texts)

    @function(([["win", "cash", "win"], ["team"]], ["cash", "team", "win"]))
    def count_words(self, texts: Documents, vocabulary: list[str]) -> Any:
        return [[eb.term_frequency(word, text) for word in vocabulary] for text in texts]

    @count_words.cases
    def texts(self, rng: Random) -> Iterator[Arguments]:
        known, other, unseen = rng.sample(WORDS, 3)
        yield [[known] * rng.randint(2, 4)], sorted([known, other])
        vocabulary = sorted(rng.sample(WORDS, 6))
        yield documents(rng, 4, vocabulary), vocabulary
        yield _unseen_word_case([[known, unseen]], sorted([known, other]))
        yield _unseen_word_case(documents(rng, 4, WORDS), vocabulary)
        yield edge_case([[known], []], sorted([known, other]))

    @count_words.bug
    def presence_for_count(self, texts: Documents, vocabulary: list[str]) -> Any:
        return [[int(word in text) for word in vocabulary] for text in texts]

    @count_words.bug
    def unseen_word_raises(self, texts: Documents, vocabulary: list[str]) -> Any:
        return _raises_on_unseen(texts, vocabulary)

    @count_words.bug
    def vocabulary_grown(self, texts: Documents, vocabulary: list[str]) -> Any:
        return _counts(texts, sorted({*vocabulary, *eb.vocabulary_of(texts)}))

    @function((np.array([[2, 0, 1], [0, 1, 0], [1, 0, 0]]), np.array(["spam", "ham", "spam"])))
    def fit_multinomial(self, counts: Array, y: Array, alpha: float = 1) -> Any:
        groups = by_class(counts, y)
        theta = [eb.frequencies(rows.sum(axis=0).tolist(), alpha) for rows in groups]
        return np.unique(y), eb.frequencies(list(map(len, groups))), theta

    @fit_multinomial.cases
    def tables(self, rng: Random) -> Iterator[Arguments]:
        def table(classes: list[Any], size: int) -> Arguments:
            y = column_of(rng, classes, least=1)
            return _counts(documents(rng, len(y), WORDS[: size - 1]), WORDS[:size]), y

        yield table(class_labels(rng, 2), 3)
        yield text_label_case(*table(class_labels(rng, 2, text=True), 3))
        yield *table(class_labels(rng, 3), 5), rng.choice([0.1, 0.5])
        yield *table([0, 1], 6), rng.randint(2, 3)

    @fit_multinomial.bug
    def vocabulary_left_out(self, counts: Array, y: Array, alpha: float = 1) -> Any:
        return _fitted(counts, y, alpha, lambda rows: rows.sum() + alpha)

    @fit_multinomial.bug
    def documents_for_words(self, counts: Array, y: Array, alpha: float = 1) -> Any:
        return _fitted(counts, y, alpha, lambda rows: len(rows) + alpha * rows.shape[1])

    @fit_multinomial.bug
    def class_vocabulary(self, counts: Array, y: Array, alpha: float = 1) -> Any:
        return _fitted(counts, y, alpha, lambda rows: rows.sum() + alpha * rows.any(axis=0).sum())

    @fit_multinomial.bug
    def alpha_left_out_below(self, counts: Array, y: Array, alpha: float = 1) -> Any:
        return _fitted(counts, y, alpha, lambda rows: rows.sum() + rows.shape[1])

    @fit_multinomial.bug
    def prior_by_words(self, counts: Array, y: Array, alpha: float = 1) -> Any:
        words = np.array([rows.sum(axis=0) for rows in by_class(counts, y)])
        return np.unique(y), normalised(words.sum(axis=1)), normalised(words + alpha)

    @function((np.array([0.5, 0.5]), np.array([[0.2, 0.8], [0.6, 0.4]]), ["cash", "team"], ["cash", "cash", "team"]))
    def document_posterior(self, prior: Array, theta: Array, vocabulary: list[str], text: list[str]) -> Any:
        factors = [dict(zip(vocabulary, map(eb.exact, row), strict=True)) for row in theta]
        return eb.bayes_rule(list(prior), [eb.likelihood(row[word] for word in text if word in row) for row in factors])

    @document_posterior.cases
    def queries(self, rng: Random) -> Iterator[Arguments]:
        def model(classes: int, size: int) -> Arguments:
            theta = [shares(rng, size) for _ in range(classes)]
            return np.array(shares(rng, classes)), np.array(theta), sorted(known[:size])

        *known, unseen = rng.sample(WORDS, 6)
        yield *model(2, 2), [known[0], known[1], known[0]]
        yield _unseen_word_case(*model(2, 3), [known[1], unseen])
        yield *model(3, 5), rng.choices(known, k=6)
        yield edge_case(*model(2, 2), [])
        rare = np.array([[0.01, 0.99], [0.0101, 0.9899]])
        long_text = [min(known[:2])] * rng.randint(180, 220)
        yield underflow_case(np.array(shares(rng, 2)), rare, sorted(known[:2]), long_text)

    @document_posterior.bug
    def repeats_ignored(self, prior: Array, theta: Array, vocabulary: list[str], text: list[str]) -> Any:
        return softmax(np.log(prior) + np.log(theta) @ (_counts([text], vocabulary)[0] > 0))

    @document_posterior.bug
    def no_prior(self, prior: Array, theta: Array, vocabulary: list[str], text: list[str]) -> Any:
        return softmax(np.log(theta) @ _counts([text], vocabulary)[0])

    @document_posterior.bug
    def underflow(self, prior: Array, theta: Array, vocabulary: list[str], text: list[str]) -> Any:
        return normalised(prior * (theta ** _counts([text], vocabulary)).prod(axis=1))

    @document_posterior.bug
    def unseen_word_looked_up(self, prior: Array, theta: Array, vocabulary: list[str], text: list[str]) -> Any:
        return _raises_on_unseen([text], vocabulary)


def _counts(texts: Documents, vocabulary: Any) -> Array:
    return np.array([[text.count(word) for word in vocabulary] for text in texts])


def _raises_on_unseen(texts: Documents, vocabulary: list[str]) -> Any:
    return AnyOf([Raises("KeyError"), Raises("ValueError")]) if set(eb.vocabulary_of(texts)) - set(vocabulary) else None


def _fitted(counts: Array, y: Array, alpha: float, below: Any) -> Any:
    groups = by_class(counts, y)
    theta = [(rows.sum(axis=0) + alpha) / below(rows) for rows in groups]
    return np.unique(y), [len(rows) / len(y) for rows in groups], theta
