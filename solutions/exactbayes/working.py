"""What every classifier shares: one prediction with all of its steps."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from math import prod
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace
from sympy import Expr

from exactbayes import bayes
from exactbayes.arithmetic import Number, approximate, exact, log, maximisers, total
from exactbayes.smoothing import Smoothing, frequencies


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
        return {label: bayes.likelihood(self._repeated_factors(label)) for label in self.factors}

    def _repeated_factors(self, label: Any) -> Iterator[Expr]:
        for name, factor in self.factors[label].items():
            yield factor ** self.repeats[name] if name in self.repeats else factor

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

    @cached_property
    def _powers(self) -> dict[Any, Counter[Expr]]:
        """How often each distinct number stands in each score."""
        powers = {}
        for label, factors in self.factors.items():
            powers[label] = Counter([self.priors[label], *factors.values()])
            for name, count in self.repeats.items():
                powers[label][factors[name]] += count - 1
        return powers

    @property
    def bits(self) -> int:
        """Roughly how long the exact evidence is. With hundreds of thousands, use `approximate_scores`."""
        bits = 0
        for powers in self._powers.values():
            bits += sum(count * factor.q.bit_length() for factor, count in powers.items() if factor.is_Rational)
        return bits

    def approximate_scores(self) -> dict[Any, Any]:
        """The scores as mpmath numbers of about 60 digits: quick for any number of factors, and free of underflow."""
        scores = {}
        for label, powers in self._powers.items():
            scores[label] = prod(approximate(factor) ** count for factor, count in powers.items())
        return scores

    def log_scores(self, base: Number | None = None) -> dict[Any, Expr]:
        """Each score as a sum of logarithms."""
        scores = {}
        for label, powers in self._powers.items():
            scores[label] = total(count * log(factor, base) for factor, count in powers.items())
        return scores


class Classifier(Struct, frozen=True, dict=True):
    """A model that can show its working for a query."""

    def explain(self, query: Any, /) -> Working:
        raise NotImplementedError

    def posterior(self, query: Any) -> dict[Any, Expr]:
        return self.explain(query).posterior

    def predict(self, query: Any) -> Any:
        """The MAP class. Raises `Tie` or `AllScoresZero` when there is none."""
        return self.explain(query).prediction


class CountingModel(Classifier, frozen=True):
    """A classifier whose priors come from counting its classes."""

    class_counts: Mapping[Any, int]
    smoothing: Smoothing
    prior_alpha: Number
    fixed_priors: Mapping[Any, Expr] | None

    @property
    def classes(self) -> tuple[Any, ...]:
        return tuple(self.class_counts)

    @cached_property
    def priors(self) -> dict[Any, Expr]:
        return dict(self.fixed_priors or frequencies(self.class_counts, self.prior_alpha))

    def with_priors(self, priors: Mapping[Any, Number]) -> Self:
        """The same likelihoods under other priors."""
        if priors.keys() != self.class_counts.keys():
            raise ValueError(f"give a prior for each of {list(self.classes)}")
        return replace(self, fixed_priors={label: exact(priors[label]) for label in self.classes})

    def _check_class(self, label: Any) -> None:
        if label not in self.class_counts:
            raise ValueError(f"{label!r} is not a class; the classes are {list(self.classes)}")
