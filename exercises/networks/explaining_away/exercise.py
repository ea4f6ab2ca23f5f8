"""Two independent causes of one effect, and how seeing the effect makes them compete."""

from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import (
    Label,
    ListOf,
    Probability,
    Reason,
    decimal,
    distractor,
    largest,
    mistake,
    part,
    require_apart,
    shown,
)

from ...shared.networks import BOTH, NETWORK_STORIES, NetworkExercise, Parents, draw_tables
from ...shared.prediction import Numbers, WithPriors
from ...shared.reasons import AsksWhy

# Either cause alone is usually enough, and the effect is rare without them.
EFFECT = (("0.9", "0.99"), ("0.55", "0.85"), ("0.55", "0.85"), ("0.01", "0.08"))
# The causes, the layer of their effect, and the layer below that.
LAYERS = (("AB", "CD", "GH"), ("AB", "GH", "JK"), ("CD", "GH", "JK"))


def draw_parents(rng: Random) -> Parents:
    """Two causes, their effect, and a fourth variable that nobody observes, so that no shape costs more arithmetic."""
    causes, effects, below = rng.choice(LAYERS)
    effect, beside = rng.sample(effects, 2)
    parents: Parents = {**dict.fromkeys(causes, ()), effect: tuple(causes)}
    fourth_depends_on = rng.choice((causes[0], causes[1], causes, effect))
    fourth = rng.choice(below) if fourth_depends_on == effect else beside
    return dict(sorted({**parents, fourth: tuple(fourth_depends_on)}.items()))


def common_effect(parents: Parents) -> str:
    """The effect that the questions are about: of two that both causes have, the first."""
    return min(node for node, above in parents.items() if len(above) == 2)


class ExplainingAway(NetworkExercise, WithPriors):
    level = "intermediate"
    minutes = 12
    shares_stories = "networks"

    query: str
    news: bool
    reason: AsksWhy = False

    @classmethod
    def draw(cls, rng: Random) -> Self:
        parents = draw_parents(rng)
        effect = common_effect(parents)
        tables = draw_tables(rng, parents)
        tables |= {cause: (decimal(rng, "0.08", "0.3"),) for cause in parents[effect]}
        tables[effect] = tuple(decimal(rng, *span) for span in EFFECT)
        return cls(
            story=rng.choice(NETWORK_STORIES),
            parents=parents,
            tables=tables,
            query=rng.choice(parents[effect]),
            news=rng.choice(BOTH),
        )

    def check(self) -> None:
        require_apart(self.posterior, self.with_other)
        require_apart(self.posterior, self.without_other)

    @shown
    def others(self) -> list[str]:
        """The other cause, and the effect."""
        effect = common_effect(self.parents)
        (rival,) = set(self.parents[effect]) - {self.query}
        return [rival, effect]

    @shown
    def bystanders(self) -> list[str]:
        """The variables that are never observed."""
        return sorted(self.parents.keys() - {self.query, *self.others})

    def priors(self, cause: str) -> Numbers:
        return self.network[cause].table[()]

    def chance(self, cause: bool, other: bool) -> Expr:
        rival, effect = self.others
        return self.network[effect].probability({self.query: cause, rival: other, effect: True})

    def updated(self, likelihoods: Numbers) -> Expr:
        return self.first_posterior(self.priors(self.query), likelihoods)

    def knowing(self, other: bool) -> Expr:
        return self.updated(tuple(self.chance(cause, other) for cause in BOTH))

    @part(ListOf(Probability()), weight=3)
    def likelihoods(self) -> Numbers:
        rows = ([self.chance(cause, other) for other in BOTH] for cause in BOTH)
        return tuple(eb.total_probability(self.priors(self.others[0]), row) for row in rows)

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return self.updated(self.likelihoods)

    @part(Probability, weight=3)
    def with_other(self) -> Expr:
        return self.knowing(True)

    @part(Probability, weight=2)
    def without_other(self) -> Expr:
        return self.knowing(False)

    @part(Label(("rises", "falls", "stays")))
    def change(self) -> str:
        return largest({"rises": self.with_other if self.news else self.without_other, "falls": self.posterior})

    @part(Probability)
    def effect_unseen(self) -> Expr:
        return self.network.probability({self.query: True}, {self.others[0]: True})

    effect_unseen.mistakes(effect_assumed=lambda s: s.with_other)

    @mistake(likelihoods)
    def unweighted(self) -> Numbers:
        return tuple(eb.mean([self.chance(cause, other) for other in BOTH]) for cause in BOTH)

    @mistake(likelihoods)
    def other_absent(self) -> Numbers:
        return tuple(self.chance(cause, False) for cause in BOTH)

    no_prior = WithPriors.no_prior.must_show_in()

    @mistake(updated, must_show_in=[posterior])
    def inverted(self, likelihoods: Numbers) -> Expr:
        return likelihoods[0]

    @mistake(updated, must_show_in=[posterior])
    def unnormalised(self, likelihoods: Numbers) -> Expr:
        return eb.score(self.priors(self.query)[0], likelihoods[:1])

    @mistake(with_other)
    def other_ignored(self) -> Expr:
        return self.posterior

    @mistake(with_other)
    def back_to_prior(self) -> Expr:
        return self.priors(self.query)[0]

    @mistake(without_other, same_as=other_ignored, must_show_in=())
    def absence_ignored(self) -> Expr:
        return self.posterior

    @mistake(change, same_as=other_ignored)
    def still_independent(self) -> str:
        return "stays"

    @part(Reason(("rival_found", "rival_gone", "causes_independent", "rival_prevents", "rival_promotes")))
    def why(self) -> str | None:
        reasons = {"falls": "rival_found", "rises": "rival_gone", "stays": "causes_independent"}
        return reasons[self.change] if self.reason else None

    rival_prevents = distractor(why)
    rival_promotes = distractor(why)
