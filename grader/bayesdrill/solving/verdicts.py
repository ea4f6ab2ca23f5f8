"""From scores to a posterior and the best classes, in a form that prints at any size."""

from collections.abc import Mapping
from typing import Any, Self

from msgspec import Struct
from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.language import Phrase
from bayesdrill.solving.solution import Note, rounded

MOST_WORKED = 6  # classes whose steps are written out
_MOST_EXACT_BITS = 40_000  # past this nobody reads the fraction, and reducing it would take most of the time

_ALL_ZERO = Phrase(
    "Every class has score 0, so the posterior is 0/0 and there is no prediction. Smooth, as with --alpha 1.",
    "Todas as classes têm escore 0; logo, a posteriori é 0/0 e não há previsão. Suavize, por exemplo com --alpha 1.",
)


class Verdict(Struct, frozen=True, kw_only=True):
    """The classes' scores, and what follows from them. Where every score is 0, `posterior` and `best` are empty."""

    scores: Mapping[str, Expr]
    evidence: Expr
    posterior: Mapping[str, Expr]
    best: tuple[str, ...]

    @classmethod
    def from_scores(cls, scores: Mapping[str, Expr]) -> Self:
        evidence = eb.evidence(scores)
        if evidence == 0:
            return cls(scores=scores, evidence=evidence, posterior={}, best=())
        return cls(scores=scores, evidence=evidence, posterior=eb.normalise(scores), best=eb.maximisers(scores))

    @classmethod
    def from_working(cls, working: eb.Working) -> Self:
        if working.bits <= _MOST_EXACT_BITS:
            return cls.from_scores(working.scores)
        scores = working.approximate_scores()
        evidence = sum(scores.values())
        shown = {label: rounded(score) for label, score in scores.items()}
        if not evidence:
            return cls.from_scores(shown)
        posterior = {label: rounded(score / evidence) for label, score in scores.items()}
        return cls(scores=shown, evidence=rounded(evidence), posterior=posterior, best=eb.maximisers(posterior))

    @property
    def ranked(self) -> list[str]:
        return sorted(self.scores, key=lambda label: eb.approximate(self.scores[label]), reverse=True)

    @property
    def worked(self) -> list[str]:
        """The most probable classes, in their own order."""
        leading = self.ranked[:MOST_WORKED]
        return [label for label in self.scores if label in leading]

    @property
    def addends(self) -> list[Expr]:
        """The denominator of Bayes' rule: each score if they are few, and otherwise their sum."""
        if len(self.scores) > MOST_WORKED:
            return [rounded(self.evidence)]
        return [rounded(score) for score in self.scores.values()]

    @property
    def no_answer(self) -> Note | None:
        return None if self.posterior else Note(_ALL_ZERO)

    @property
    def results(self) -> dict[str, Any]:
        return {"posterior": self.posterior, "best": self.best, "scores": self.scores, "evidence": self.evidence}
