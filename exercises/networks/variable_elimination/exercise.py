"""Variable elimination factor by factor, and what the order does to the factors' size."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Count, ListOf, Probability, SetOf, mistake, part, require, shown

from ...shared.networks import (
    BOTH,
    NETWORK_STORIES,
    NetworkExercise,
    draw_tables,
    mirrored,
    settings,
    without_co_parents,
)
from ...shared.prediction import Numbers

Order = tuple[str, ...]


class VariableElimination(NetworkExercise):
    level = "advanced"
    minutes = 25
    shares_stories = "networks"

    query: str
    sign: str
    seen: bool
    order: Order
    other_orders: tuple[Order, Order]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        parents, letter = mirrored(rng, A="", B="", C="A", D="AB", G="CD")
        # The query, then an order that leaves factors of two, two and one variables.
        query, *order = (letter[node] for node in rng.choice(("ABDC", "BCAD")))
        # Two orders whose first factors differ in size.
        starts = rng.sample((letter["B"], letter["D"], letter[rng.choice("AC")]), 2)
        first, second = ((start, *rng.sample("ABCD".replace(start, ""), 3)) for start in starts)
        return cls(
            story=rng.choice(NETWORK_STORIES),
            parents=parents,
            tables=draw_tables(rng, parents),
            query=query,
            sign=letter["G"],
            seen=rng.choice(BOTH),
            order=tuple(order),
            other_orders=(first, second),
        )

    def check(self) -> None:
        require(len({plan.width for plan in self.plans}) > 1, "the two orders would be equally good")

    @shown
    def scopes(self) -> list[Order]:
        plan = self.network.dag.elimination_plan(self.query, self.sign, self.order)
        return [scope[1:] for scope in plan.scopes]

    @cached_property
    def plans(self) -> list[eb.EliminationPlan]:
        return [self.network.dag.elimination_plan(self.sign, order=order) for order in self.other_orders]

    @cached_property
    def used(self) -> list[dict[str, eb.Factor]]:
        """The tables that each step takes up, by node."""
        left = {node: self.network.factor(node).restrict({self.sign: self.seen}) for node in self.network.dag.nodes}
        return [{node: left.pop(node) for node in list(left) if out in left[node].domains} for out in self.order]

    def multiplied(self, step: int, previous: Numbers = ()) -> list[eb.Factor]:
        earlier = [eb.Factor.from_entries(dict.fromkeys(self.scopes[step - 1], BOTH), previous)] if step else []
        return [*self.used[step].values(), *earlier]

    def summed(self, step: int, factors: list[eb.Factor]) -> Numbers:
        return tuple(eb.multiply(factors).keep(*self.scopes[step]).table.values())

    def tables_with(self, variable: str) -> dict[str, tuple[str, ...]]:
        """The parents of each node in whose table the variable stands."""
        return {node: above for node, above in sorted(self.parents.items()) if variable in (node, *above)}

    def products_by_row(self, step: int, previous: Numbers) -> dict[tuple[bool, ...], list[list[Expr]]]:
        """For each entry of the factor that a step leaves, the numbers multiplied in each term of its sum."""
        factors = self.multiplied(step, previous)
        variables = (*self.scopes[step], self.order[step])
        products: dict[tuple[bool, ...], list[list[Expr]]] = {}
        for values in settings(variables):
            state = dict(zip(variables, values, strict=True))
            products.setdefault(values[:-1], []).append([factor[state] for factor in factors])
        return products

    @property
    def largest_factors(self) -> list[int]:
        """Their numbers of entries, under each of the other orders."""
        return [2**width for width in self.widths]

    @part(ListOf(Probability()), weight=3)
    def first(self) -> Numbers:
        return self.summed(0, self.multiplied(0))

    @part(ListOf(Probability()), weight=3)
    def second(self) -> Numbers:
        return self.summed(1, self.multiplied(1, self.first))

    @part(ListOf(Probability()), weight=2)
    def third(self) -> Numbers:
        return self.summed(2, self.multiplied(2, self.second))

    third.mistakes(factor_normalised=lambda s: tuple(eb.normalise(s.third)))

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.bayes_rule(self.network[self.query].table[()], self.third)[0]

    posterior.mistakes(
        prior_left_out=lambda s: eb.share(*s.third),
        unnormalised=lambda s: eb.score(s.tables[s.query][0], s.third[:1]),
    )

    @part(lambda self: SetOf(tuple(sorted(self.parents))))
    def scope(self) -> Order:
        return self.plans[0].scopes[0][1:]

    scope.mistakes(
        variable_kept=lambda s: s.plans[0].scopes[0],
        neighbours_only=lambda s: without_co_parents(s.network.dag, s.other_orders[0][0]),
    )

    @part(ListOf(Count()))
    def widths(self) -> list[int]:
        return [plan.width for plan in self.plans]

    widths.mistakes(products_measured=lambda s: [plan.width + 1 for plan in s.plans])

    @mistake(summed, must_show_in=[first])
    def one_value_only(self, step: int, factors: list[eb.Factor]) -> Numbers:
        return self.summed(step, [factor.restrict({self.order[step]: True}) for factor in factors])
