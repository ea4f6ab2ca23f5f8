"""Bernoulli Naive Bayes on a tiny corpus: absent words count, and repeats do not."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, S

import exactbayes as eb
from bayesdrill.authoring import Label, ListOf, Probability, mistake, part, require, require_apart

from ...shared.prediction import CLASSES, Numbers, WithPriors, commoner, likelier, smoothed_short
from ...shared.texts import TEXT_STORIES, Alpha, SmoothPriors, TextExercise, draw_corpus, words_in

VOCABULARY = 4


class BernoulliText(TextExercise, WithPriors):
    family = "bernoulli"
    minutes = 14
    shares_stories = "texts"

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

    def word_chances(self, label: int) -> Numbers:
        return tuple(estimate.value for estimate in self.estimates(self.vocabulary, label))

    @property
    def missing(self) -> list[int]:
        return [word for word in self.vocabulary if word not in self.query]

    @part(ListOf(Probability()), weight=3)
    def first_words(self) -> Numbers:
        return self.word_chances(0)

    @part(ListOf(Probability()), weight=3)
    def second_words(self) -> Numbers:
        return self.word_chances(1)

    @cached_property
    def factors(self) -> list[Numbers]:
        present = [word in self.query for word in self.vocabulary]
        return [tuple(map(eb.bernoulli_factor, own, present)) for own in (self.first_words, self.second_words)]

    @part(ListOf(Probability()), weight=4)
    def scores(self) -> Numbers:
        return self.scored(self.priors, *self.factors)

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.share(*self.scores)

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    decision.mistakes(prior_decides=lambda s: commoner(s.priors[0]))

    @mistake(word_chances, formerly=("first_over_vocabulary", "second_over_vocabulary"))
    def over_vocabulary(self, label: int) -> Numbers | None:
        counted = self.estimates(self.vocabulary, label)
        return tuple(eb.lidstone(e.count, e.total, VOCABULARY, self.alpha) for e in counted) if self.alpha else None

    @mistake(word_chances, formerly=("first_other_smoothing", "second_other_smoothing"))
    def other_smoothing(self, label: int) -> Numbers:
        alpha = 0 if self.alpha else 1
        return tuple(eb.lidstone(e.count, e.total, 2, alpha) for e in self.estimates(self.vocabulary, label))

    @mistake(word_chances, must_show_in=())
    def one_pseudo_count(self, label: int) -> Numbers | None:
        return smoothed_short(self.estimates(self.vocabulary, label), self.alpha)

    @mistake(word_chances, must_show_in=())
    def nothing_added_below(self, label: int) -> Numbers | None:
        return smoothed_short(self.estimates(self.vocabulary, label), 0)

    @mistake(scores, must_show_in=[scores, posterior], formerly=["scores_present_only"])
    def present_only(self) -> Numbers:
        kept = ([p for word, p in zip(self.vocabulary, own, strict=True) if word in self.query] for own in self.factors)
        return tuple(map(eb.score, self.priors, kept))

    @mistake(scores)
    def no_complement(self) -> Numbers:
        return tuple(map(eb.score, self.priors, (self.first_words, self.second_words)))

    @mistake(posterior)
    def multinomial(self) -> Expr:
        return self.fitted("multinomial").posterior(list(map(str, self.query)))[0]

    @mistake(posterior)
    def full_joint(self) -> Expr | None:
        alike = [label for document, label in self.corpus if set(document) == set(self.query)]
        return eb.frequency(alike.count(0), len(alike)) if alike else None

    no_prior = WithPriors.no_prior.must_show_in(scores, posterior)
