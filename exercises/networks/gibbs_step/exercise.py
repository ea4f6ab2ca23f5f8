"""One step of Gibbs sampling: a node's distribution given its Markov blanket, and the draw."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational, S

import exactbayes as eb
from bayesdrill.authoring import Chance, ListOf, Probability, SetOf, largest, mistake, part, require

from ...shared import networks as nets
from ...shared.networks import State
from ...shared.prediction import Numbers


class GibbsStep(nets.NetworkExercise):
    level = "advanced"
    minutes = 12
    shares_stories = "networks"

    node: str
    state: State
    uniform: Chance

    @classmethod
    def draw(cls, rng: Random) -> Self:
        parents, letter = nets.mirrored(rng, A="", B="", C="A", D="B", G="C", H="CD", J=rng.choice("GH"))
        # One child is false, so that everyone needs a complement.
        children = dict(zip("GH", rng.sample(nets.BOTH, 2), strict=True))
        step = cls(
            story=rng.choice(nets.NETWORK_STORIES),
            parents=parents,
            tables=nets.draw_tables(rng, parents),
            node=letter["C"],
            state={node: rng.choice(nets.BOTH) for node in parents} | children,
            uniform=S.Half,
        )
        percent = int(100 * step.chance)
        require(10 < percent < 90, "the new value would be all but certain")
        # Near enough to the probability that a rough guess at it does not settle the draw.
        return step.pinned({"uniform": Rational(percent + rng.choice((-1, 1)) * rng.randint(4, 10), 100)})

    @cached_property
    def entries(self) -> dict[bool, dict[str, Expr]]:
        return eb.gibbs_factors(self.network, self.node, self.state)

    def factors(self, value: bool) -> Numbers:
        return tuple(self.entries[value].values())

    @part(lambda self: SetOf(tuple(sorted(self.parents))))
    def blanket(self) -> tuple[str, ...]:
        return self.network.dag.markov_blanket(self.node)

    @part(ListOf(Probability()), weight=2)
    def true_factors(self) -> Numbers:
        return self.factors(True)

    @part(ListOf(Probability()), weight=2)
    def false_factors(self) -> Numbers:
        return self.factors(False)

    false_factors.mistakes(all_complemented=lambda s: tuple(1 - factor for factor in s.true_factors))

    @part(ListOf(Probability()), weight=2)
    def scores(self) -> Numbers:
        return eb.product(self.true_factors), eb.product(self.false_factors)

    @part(Probability, weight=2)
    def chance(self) -> Expr:
        return eb.share(*self.scores)

    @part(nets.TRUTH)
    def new_value(self) -> str:
        return largest({"true": self.chance, "false": self.uniform})

    new_value.mistakes(likelier_value=lambda s: "true" if 2 * s.chance > 1 else "false")

    @mistake(blanket)
    def no_co_parents(self) -> tuple[str, ...]:
        return nets.without_co_parents(self.network.dag, self.node)

    @mistake(blanket)
    def blanket_of_parents(self) -> tuple[str, ...]:
        return self.parents[self.node]

    @mistake(factors, must_show_in=[true_factors])
    def complement_forgotten(self, value: bool) -> Numbers:
        return tuple(eb.gibbs_factors(self.network, self.node, self.state | {"G": True, "H": True})[value].values())

    @mistake(scores, must_show_in=())
    def factors_added(self) -> Numbers:
        return eb.total(self.true_factors), eb.total(self.false_factors)

    @mistake(chance, same_as=blanket_of_parents)
    def parents_only(self) -> Expr:
        return self.true_factors[0]

    @mistake(chance)
    def children_only(self) -> Expr:
        return eb.share(eb.product(self.true_factors[1:]), eb.product(self.false_factors[1:]))

    @mistake(chance)
    def unnormalised(self) -> Expr:
        return self.scores[0]
