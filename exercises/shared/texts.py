"""Tiny labelled corpora. Their words, in each language, are in texts.en.j2 and texts.pt.j2."""

from functools import cached_property
from random import Random
from typing import Annotated, ClassVar

from sympy import Rational

import exactbayes as eb
from bayesdrill.authoring import Exercise, ListOf, Probability, mistake, part, shown

from .prediction import Numbers

TEXT_STORIES = ("mail", "reviews", "news", "support")
WORDS = 10  # in every story; those at even places lean to the first class

Document = tuple[int, ...]  # each word as its place in the story's list
Corpus = tuple[tuple[Document, int], ...]  # each document with its class, 0 or 1
Alpha = Annotated[Rational, "the pseudo-count of the word probabilities"]
SmoothPriors = Annotated[bool, "whether the pseudo-count is also added to each class's number of documents"]


def draw_corpus(rng: Random, sizes: tuple[int, int], vocabulary: int, lengths: tuple[int, int]) -> Corpus:
    """Classes of these sizes, in either order, over at most `vocabulary` words."""
    words = rng.sample(range(0, WORDS, 2), vocabulary // 2) + rng.sample(range(1, WORDS, 2), (vocabulary + 1) // 2)
    corpus = []
    for label, size in enumerate(rng.sample(sizes, 2)):
        leaning = [5 if word % 2 == label else 2 for word in words]
        corpus += [(tuple(rng.choices(words, leaning, k=rng.randint(*lengths))), label) for _ in range(size)]
    rng.shuffle(corpus)
    return tuple(corpus)


def words_in(corpus: Corpus) -> list[int]:
    return sorted({word for document, _ in corpus for word in document})


class TextExercise(Exercise):
    """A corpus, a new document, and the priors with which both text models begin."""

    family: ClassVar[eb.TextFamily]

    story: str
    corpus: Corpus
    query: Document
    alpha: Rational
    smooth_priors: bool

    @shown
    def vocabulary(self) -> list[int]:
        return words_in(self.corpus)

    def fitted(self, family: eb.TextFamily) -> eb.TextNaiveBayes:
        examples = [(list(map(str, document)), label) for document, label in self.corpus]
        prior_alpha = self.alpha if self.smooth_priors else 0
        return eb.TextNaiveBayes.fit(examples, family, alpha=self.alpha, prior_alpha=prior_alpha, classes=(0, 1))

    @cached_property
    def model(self) -> eb.TextNaiveBayes:
        return self.fitted(self.family)

    def estimates(self, words: list[int], label: int) -> list[eb.Estimate]:
        return [self.model.estimate(str(word), label) for word in words]

    @part(ListOf(Probability()))
    def priors(self) -> Numbers:
        return tuple(self.model.priors.values())

    @mistake(priors)
    def equal_priors(self) -> Numbers:
        return tuple(eb.normalise((1, 1)))
