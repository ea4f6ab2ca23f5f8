"""Three classes and a full loss matrix, where the best action is not the one for the likeliest class."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Chances,
    Label,
    ListOf,
    Probability,
    Real,
    decimal,
    largest,
    mistake,
    part,
    require,
    require_apart,
    smallest,
    split,
)

from ...shared.classifiers import THREE_CLASSES
from ...shared.prediction import Numbers, WithPriors
from ...shared.reasons import AsksWhy, each_for

ACTIONS = ("for_first", "for_second", "for_third")


class PosteriorRisk(WithPriors):
    level = "intermediate"
    minutes = 10

    story: str
    priors: Chances
    likelihoods: tuple[Chance, ...]
    losses: tuple[tuple[int, ...], ...]  # a row per action, a column per class
    reason: AsksWhy = False

    @classmethod
    def draw(cls, rng: Random) -> Self:
        priors = tuple(Rational(share, 20) for share in split(rng, 20, 3, least=4))
        likelihoods = tuple(decimal(rng, "0.25", "0.8", step="0.05") for _ in priors)
        losses = [[rng.randrange(20, 151, 10) * (action != state) for state in range(3)] for action in range(3)]
        # One dear error makes it risky to act on the likeliest class.
        *_, runner_up, likeliest = sorted(range(3), key=lambda state: priors[state] * likelihoods[state])
        losses[likeliest][runner_up] = rng.randrange(200, 601, 20)
        story = rng.choice(("orchard", "garage", "servers", "bakery"))
        return cls(story=story, priors=priors, likelihoods=likelihoods, losses=tuple(map(tuple, losses)))

    def check(self) -> None:
        require_apart(*sorted(self.posterior)[1:])
        require_apart(*sorted(self.risks)[:2])
        require(self.action != self.costs_ignored, "the losses would change nothing")

    @cached_property
    def scores(self) -> Numbers:
        return self.weighed(self.priors, self.likelihoods)

    @property
    def dearest(self) -> int:
        return max(map(max, self.losses))

    @part(ListOf(Probability()), weight=3)
    def posterior(self) -> Numbers:
        return tuple(eb.normalise(self.scores))

    @part(Label(THREE_CLASSES))
    def likeliest(self) -> str:
        return largest(dict(zip(THREE_CLASSES, self.posterior, strict=True)))

    @part(ListOf(Real()), weight=4)
    def risks(self) -> Numbers:
        return tuple(eb.risks(self.losses, self.posterior))

    risks.mistakes(
        transposed=lambda s: tuple(eb.risks(list(zip(*s.losses, strict=True)), s.posterior)),
        prior_for_posterior=lambda s: tuple(eb.risks(s.losses, s.priors)),
    )

    @part(Label(ACTIONS))
    def action(self) -> str:
        return smallest(dict(zip(ACTIONS, self.risks, strict=True)))

    @part(Real, weight=2)
    def saving(self) -> Expr:
        return self.risks[THREE_CLASSES.index(self.likeliest)] - self.risks[ACTIONS.index(self.action)]

    saving.mistakes(nothing_subtracted=lambda s: s.risks[THREE_CLASSES.index(s.likeliest)])

    @mistake(posterior, must_show_in=[posterior, risks], formerly=["scores_for_posterior"])
    def unnormalised(self) -> Numbers:
        return self.scores

    @mistake(likeliest)
    def greatest_likelihood(self) -> str | None:
        first, *tied = eb.maximisers(self.likelihoods)
        return None if tied else THREE_CLASSES[first]

    @mistake(action)
    def greatest_risk(self) -> str:
        return ACTIONS[eb.maximisers(self.risks)[0]]

    @mistake(action)
    def costs_ignored(self) -> str:
        return ACTIONS[THREE_CLASSES.index(self.likeliest)]

    @part(each_for(ACTIONS, "average", "worst_case"))
    def why(self) -> str | None:
        return f"average_{self.action}" if self.reason else None

    why.mistakes(worst_case_as_reason=lambda s: f"worst_case_{s.action}")
