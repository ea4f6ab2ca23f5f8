"""Bernoulli Naive Bayes on a tiny corpus: absent words count, and repeats do not."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, S

import exactbayes as eb
from bayesdrill.authoring import Label, ListOf, Probability, mistake, part, require, require_apart

from ...shared.prediction import CLASSES, Numbers, likelier
from ...shared.texts import TEXT_STORIES, Alpha, SmoothPriors, TextExercise, draw_corpus, words_in

VOCABULARY = 4


class BernoulliText(TextExercise):
    family = "bernoulli"
    minutes = 14

    @classmethod
    def draw(cls, rng: Random, *, alpha: Alpha = S.One, smooth_priors: SmoothPriors = False) -> Self:
        corpus = draw_corpus(rng, rng.choice(((3, 5), (3, 6), (4, 5), (4, 6), (3, 7))), VOCABULARY, (2, 3))
        require(len(words_in(corpus)) == VOCABULARY, "a word never occurs")
        repeated, single = rng.sample(words_in(corpus), 2)
        query = (repeated, single, repeated)
        require(all(sorted(document) != sorted(query) for document, _ in corpus), "the new text would not be new")
        return cls(story=rng.choice(TEXT_STORIES), corpus=corpus, query=query, alpha=alpha, smooth_priors=smooth_priors)

    def check(self) -> None:
        require(all(self.scores), "a score would be 0")
        require_apart(*self.scores)

    @part(ListOf(Probability()), weight=3)
    def first_words(self) -> Numbers:
        return tuple(estimate.value for estimate in self.estimates(self.vocabulary, 0))

    @part(ListOf(Probability()), weight=3)
    def second_words(self) -> Numbers:
        return tuple(estimate.value for estimate in self.estimates(self.vocabulary, 1))

    @cached_property
    def factors(self) -> list[Numbers]:
        present = [word in self.query for word in self.vocabulary]
        return [tuple(map(eb.bernoulli_factor, own, present)) for own in (self.first_words, self.second_words)]

    @part(ListOf(Probability()), weight=4)
    def scores(self) -> Numbers:
        return tuple(map(eb.score, self.priors, self.factors))

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.share(*self.scores)

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    def over_vocabulary(self, label: int) -> Numbers | None:
        counted = self.estimates(self.vocabulary, label)
        return tuple(eb.lidstone(e.count, e.total, VOCABULARY, self.alpha) for e in counted) if self.alpha else None

    def other_smoothing(self, label: int) -> Numbers:
        alpha = 0 if self.alpha else 1
        return tuple(eb.lidstone(e.count, e.total, 2, alpha) for e in self.estimates(self.vocabulary, label))

    @mistake(first_words)
    def first_over_vocabulary(self) -> Numbers | None:
        return self.over_vocabulary(0)

    @mistake(second_words)
    def second_over_vocabulary(self) -> Numbers | None:
        return self.over_vocabulary(1)

    @mistake(first_words)
    def first_other_smoothing(self) -> Numbers:
        return self.other_smoothing(0)

    @mistake(second_words)
    def second_other_smoothing(self) -> Numbers:
        return self.other_smoothing(1)

    @mistake(scores)
    def scores_present_only(self) -> Numbers:
        kept = ([p for word, p in zip(self.vocabulary, own, strict=True) if word in self.query] for own in self.factors)
        return tuple(map(eb.score, self.priors, kept))

    @mistake(scores)
    def no_complement(self) -> Numbers:
        return tuple(map(eb.score, self.priors, (self.first_words, self.second_words)))

    @mistake(scores)
    def scores_without_prior(self) -> Numbers:
        return tuple(map(eb.likelihood, self.factors))

    @mistake(posterior)
    def present_only(self) -> Expr:
        return eb.share(*self.scores_present_only)

    @mistake(posterior)
    def multinomial(self) -> Expr:
        return self.fitted("multinomial").posterior(list(map(str, self.query)))[0]

    @mistake(posterior)
    def full_joint(self) -> Expr | None:
        alike = [label for document, label in self.corpus if set(document) == set(self.query)]
        return eb.frequency(alike.count(0), len(alike)) if alike else None

    @mistake(posterior)
    def no_prior(self) -> Expr:
        return eb.share(*self.scores_without_prior)
