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


class Verdict(Struct, frozen=True):
    """Where every score is 0, `posterior` and `best` are empty."""

    scores: Mapping[str, Expr]
    evidence: Expr
    posterior: Mapping[str, Expr]
    best: tuple[str, ...]

    @classmethod
    def from_scores(cls, scores: Mapping[str, Expr]) -> Self:
        evidence = eb.evidence(scores)
        posterior = eb.normalise(scores) if evidence != 0 else {}
        return cls(scores, evidence, posterior, eb.maximisers(scores) if posterior else ())

    @classmethod
    def from_working(cls, working: eb.Working) -> Self:
        if working.bits <= _MOST_EXACT_BITS:
            return cls.from_scores(working.scores)
        scores = working.approximate_scores()
        evidence = sum(scores.values())
        posterior = {label: rounded(score / evidence) for label, score in scores.items() if evidence}
        best = eb.maximisers(posterior) if posterior else ()
        return cls({label: rounded(score) for label, score in scores.items()}, rounded(evidence), posterior, best)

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
        return list(map(rounded, self.scores.values() if len(self.scores) <= MOST_WORKED else [self.evidence]))

    @property
    def no_answer(self) -> Note | None:
        return None if self.posterior else Note(_ALL_ZERO)

    @property
    def results(self) -> dict[str, Any]:
        return {"posterior": self.posterior, "best": self.best, "scores": self.scores, "evidence": self.evidence}
