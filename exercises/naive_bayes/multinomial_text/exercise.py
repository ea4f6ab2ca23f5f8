"""Multinomial Naive Bayes on a tiny corpus: repeats, the vocabulary's size and an unknown word."""

from collections.abc import Sequence
from random import Random
from typing import Self

from sympy import Expr, S

import exactbayes as eb
from bayesdrill.authoring import Count, Label, ListOf, Probability, mistake, part, require, require_apart, shown

from ...shared.prediction import CLASSES, Numbers, WithPriors, commoner, likelier
from ...shared.texts import TEXT_STORIES, WORDS, Alpha, SmoothPriors, TextExercise, draw_corpus, words_in

KNOWN = 3  # distinct words of the query that are in the vocabulary
Sizes = Sequence[Expr | int]


class MultinomialText(TextExercise, WithPriors):
    family = "multinomial"
    minutes = 15
    shares_stories = "texts"

    @classmethod
    def draw(cls, rng: Random, *, alpha: Alpha = S.One, smooth_priors: SmoothPriors = False) -> Self:
        corpus = draw_corpus(rng, rng.choice(((2, 3), (2, 4), (3, 4))), rng.randint(6, 9), (3, 5))
        vocabulary = words_in(corpus)
        own = [words_in(tuple(example for example in corpus if example[1] == label)) for label in (0, 1)]
        usable = [word for word in vocabulary if alpha or all(word in words for words in own)]
        require(len(usable) >= KNOWN, "a score would be 0")
        known = rng.sample(usable, KNOWN)
        unknown = rng.choice([word for word in range(WORDS) if word not in vocabulary])
        query = tuple(rng.sample([*known, known[0], unknown], KNOWN + 2))
        return cls(story=rng.choice(TEXT_STORIES), corpus=corpus, query=query, alpha=alpha, smooth_priors=smooth_priors)

    def check(self) -> None:
        require_apart(*self.scores)

    @shown
    def known(self) -> list[int]:
        return [word for word in dict.fromkeys(self.query) if word in self.vocabulary]

    @shown
    def repeats(self) -> list[int]:
        return [self.query.count(word) for word in self.known]

    @shown
    def repeated(self) -> list[int]:
        return [word for word in self.known if self.query.count(word) > 1]

    @property
    def unknown(self) -> list[int]:
        return [word for word in self.query if word not in self.vocabulary]

    @part(ListOf(Count()), weight=3)
    def sizes(self) -> Sizes:
        return len(self.vocabulary), *self.model.totals.values()

    sizes.mistakes(unknown_in_vocabulary=lambda s: (s.sizes[0] + 1, *s.sizes[1:]))

    def counted(self, model: eb.TextNaiveBayes) -> list[int]:
        return [model.counts[label][str(word)] for label in (0, 1) for word in self.known]

    @part(ListOf(Probability()), weight=6)
    def factors(self) -> Numbers:
        return self.smoothed(self.alpha, self.alpha * self.sizes[0])

    @part(ListOf(Probability()), weight=2)
    def scores(self) -> Numbers:
        return self.scores_with(self.repeats)

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.share(*self.scores)

    @part(Label(CLASSES))
    def decision(self) -> str:
        return likelier(self.posterior)

    decision.mistakes(prior_decides=lambda s: commoner(s.priors[0]))

    def smoothed(self, above: Expr | int, below: Expr | int, totals: Sizes = (), counts: Sizes = ()) -> Numbers:
        totals, counts = totals or self.sizes[1:], counts or self.counted(self.model)
        return tuple(eb.frequency(count + above, totals[i // KNOWN] + below) for i, count in enumerate(counts))

    def scores_with(self, powers: Sizes) -> Numbers:
        halves = self.factors[:KNOWN], self.factors[KNOWN:]
        return self.weighed(self.priors, (eb.likelihood(map(pow, own, powers)) for own in halves))

    @mistake(factors)
    def documents_counted(self) -> Numbers | None:
        holding = self.counted(self.fitted("bernoulli"))
        differ = holding != self.counted(self.model)
        return self.smoothed(self.alpha, self.alpha * self.sizes[0], counts=holding) if differ else None

    @mistake(factors)
    def vocabulary_left_out(self) -> Numbers | None:
        return self.smoothed(self.alpha, 0) if self.alpha else None

    @mistake(factors)
    def alpha_below(self) -> Numbers | None:
        return self.smoothed(self.alpha, self.alpha) if self.alpha else None

    @mistake(factors)
    def two_below(self) -> Numbers | None:
        return self.smoothed(self.alpha, 2 * self.alpha) if self.alpha else None

    @mistake(factors)
    def nothing_above(self) -> Numbers | None:
        return self.smoothed(0, self.alpha * self.sizes[0]) if self.alpha else None

    @mistake(factors)
    def other_smoothing(self) -> Numbers:
        return self.smoothed(0, 0) if self.alpha else self.smoothed(1, self.sizes[0])

    @mistake(factors)
    def documents_for_tokens(self) -> Numbers:
        return self.smoothed(self.alpha, self.alpha * self.sizes[0], list(self.model.class_counts.values()))

    @mistake(factors)
    def class_vocabulary(self) -> Numbers | None:
        totals = [self.sizes[1 + label] + self.alpha * len(self.model.counts[label]) for label in (0, 1)]
        return self.smoothed(self.alpha, 0, totals) if self.alpha else None

    @mistake(scores, must_show_in=[scores, posterior], formerly=["scores_repeats_ignored"])
    def repeats_ignored(self) -> Numbers:
        return self.scores_with([1] * KNOWN)

    @mistake(scores)
    def unknown_smoothed(self) -> Numbers:
        unseen = [eb.lidstone(0, total, self.sizes[0], self.alpha) for total in self.sizes[1:]]
        return tuple(eb.class_scores(self.scores, unseen))

    no_prior = WithPriors.no_prior.must_show_in(scores, posterior)
