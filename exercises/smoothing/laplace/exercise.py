"""Add-alpha smoothing of a binary, categorical or multinomial estimate."""

from random import Random
from typing import Annotated, Literal, Self, get_args

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Exercise, ListOf, Probability, Real, mistake, part, require, split

Form = Literal["binary", "categorical", "multinomial"]


class Laplace(Exercise):
    minutes = 8

    story: str
    form: Form
    alpha: Rational
    counts: tuple[int, ...]  # of the value asked about first, then of the others that the class shows
    documents: int
    vocabulary: int
    class_vocabulary: int

    @classmethod
    def draw(
        cls,
        rng: Random,
        *,
        form: Annotated[Form | None, "a random one by default"] = None,
        alpha: Annotated[Rational | None, "the pseudo-count; 1/2, 1, 2 or 3 by default"] = None,
    ) -> Self:
        form = form or rng.choice(get_args(Form))
        alpha = rng.choice((Rational(1, 2), *map(Rational, (1, 1, 2, 3)))) if alpha is None else alpha
        require(alpha > 0, "alpha must be positive")
        scale = 1 + int(alpha) // 5  # so that the data still matter beside a large alpha
        if form == "multinomial":
            counts: tuple[int, ...] = (rng.randint(2, 9), rng.randint(40, 110))
        else:
            counts = split(rng, rng.randint(11, 30), 2 if form == "binary" else rng.randint(2, 5), least=2)
        vocabulary = rng.randint(24, 60)
        return cls(
            story=rng.choice(("mail", "reviews", "support")),
            form=form,
            alpha=alpha,
            counts=tuple(scale * count for count in counts),
            documents=rng.randint(6, 15),
            vocabulary=vocabulary,
            class_vocabulary=rng.randint(12, min(vocabulary - 6, 35)),
        )

    @property
    def outcomes(self) -> int:
        if self.form == "multinomial":
            return self.vocabulary
        return 2 if self.form == "binary" else len(self.counts) + 1

    def smoothed(self, count: int) -> Expr:
        return eb.frequency(count + self.alpha, sum(self.counts) + self.added)

    @part(Real)
    def added(self) -> Expr:
        return self.alpha * self.outcomes

    @part(Probability, weight=2)
    def estimate(self) -> Expr:
        return self.smoothed(self.counts[0])

    estimate.mistakes(
        unsmoothed=lambda s: eb.frequency(s.counts[0], sum(s.counts)) if 2 * s.alpha >= 1 else None,
        nothing_added_above=lambda s: s.estimate - s.smoothed(0) if 2 * s.alpha >= 1 else None,
    )

    @part(Probability, weight=2)
    def unseen(self) -> Expr:
        return self.smoothed(0)

    unseen.mistakes(left_at_zero=lambda s: 0)

    @part(Probability)
    def combined(self) -> Expr:
        if self.form == "categorical":
            return 1 - self.estimate - self.unseen
        seen = [1 - self.estimate] if self.form == "binary" else [self.estimate, self.estimate]
        return eb.likelihood([*seen, self.unseen])

    combined.mistakes(both_once=lambda s: None if s.form == "categorical" else eb.likelihood([s.estimate, s.unseen]))

    @part(ListOf(Real()), weight=2)
    def beta(self) -> tuple[Expr, ...]:
        return eb.beta_update(self.counts[0], sum(self.counts), self.alpha, self.added - self.alpha)

    beta.mistakes(all_as_failures=lambda s: (s.beta[0], s.beta[1] + s.counts[0]))

    @mistake(added)
    def one_pseudo_count(self) -> Expr:
        return self.alpha

    @mistake(added)
    def as_if_binary(self) -> Expr | None:
        return None if self.form == "binary" else 2 * self.alpha

    @mistake(added)
    def vocabulary_for_two(self) -> Expr | None:
        return self.alpha * self.vocabulary if self.form == "binary" else None

    @mistake(added)
    def seen_values_only(self) -> Expr | None:
        seen = self.class_vocabulary if self.form == "multinomial" else len(self.counts)
        return None if self.form == "binary" else self.alpha * seen

    @mistake(added)
    def alpha_left_out(self) -> int | None:
        return None if self.alpha == 1 else self.outcomes

    @mistake(smoothed, must_show_in=[estimate])
    def nothing_added_below(self, count: int) -> Expr | None:
        return (count + self.alpha) / sum(self.counts) if 2 * self.alpha >= 1 else None

    @mistake(smoothed, must_show_in=[estimate])
    def documents_for_tokens(self, count: int) -> Expr | None:
        return (count + self.alpha) / (self.documents + self.added) if self.form == "multinomial" else None
