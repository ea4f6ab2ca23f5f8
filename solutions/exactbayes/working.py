"""One Naive Bayes prediction with all of its steps, whatever the model."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct
from sympy import Expr

from exactbayes import bayes
from exactbayes.arithmetic import Number, log, maximisers, total


class Working(Struct, frozen=True, dict=True):
    """Priors and `factors[label][feature]`, and all that follows from them. Each step is computed when read."""

    priors: Mapping[Any, Expr]
    factors: Mapping[Any, Mapping[Any, Expr]]
    repeats: Mapping[Any, int] = {}
    """How often a feature's factor counts, where that is not once: a word's count in a multinomial query."""
    skipped: tuple[Any, ...] = ()
    """Features of the query that give no factor: missing values, unknown words."""

    @cached_property
    def likelihoods(self) -> dict[Any, Expr]:
        return {
            label: bayes.likelihood(
                factor ** self.repeats[name] if name in self.repeats else factor for name, factor in factors.items()
            )
            for label, factors in self.factors.items()
        }

    @cached_property
    def scores(self) -> dict[Any, Expr]:
        return dict(bayes.class_scores(self.priors, self.likelihoods))

    @cached_property
    def evidence(self) -> Expr:
        return bayes.evidence(self.scores)

    @cached_property
    def posterior(self) -> dict[Any, Expr]:
        """Raises `AllScoresZero` when it is 0/0."""
        return {label: bayes.posterior(score, self.evidence) for label, score in self.scores.items()}

    @property
    def best(self) -> tuple[Any, ...]:
        """Every class of greatest posterior."""
        return maximisers(self.posterior)

    @property
    def prediction(self) -> Any:
        """The MAP class. Raises `Tie` or `AllScoresZero` when there is none."""
        return bayes.map_class(self.scores)

    def log_scores(self, base: Number | None = None) -> dict[Any, Expr]:
        """Each score as a sum of logarithms."""
        return {
            label: log(self.priors[label], base)
            + total(self.repeats.get(name, 1) * log(factor, base) for name, factor in factors.items())
            for label, factors in self.factors.items()
        }
