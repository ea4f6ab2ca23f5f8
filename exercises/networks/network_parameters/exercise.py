"""What a graph saves: its factorisation and free parameters, against the full joint table."""

from collections.abc import Iterable
from functools import cached_property
from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Count, Exercise, Factorisation, ListOf, mistake, part

from ...shared.networks import NETWORK_STORIES, Parents, draw_graph
from ...shared.prediction import Numbers

NODES = tuple("ABCDGH")


class NetworkParameters(Exercise):
    minutes = 10
    shares_stories = "networks"

    story: str
    parents: Parents
    sizes: dict[str, int]
    removed: tuple[str, str]

    @classmethod
    def draw(
        cls, rng: Random, *, values: Annotated[Literal[3, 4, 5], "the most values that a variable has"] = 4
    ) -> Self:
        parents = draw_graph(rng, layers=3, arrows=7)
        child = rng.choice([node for node in NODES if len(parents[node]) > 1])
        return cls(
            story=rng.choice(NETWORK_STORIES),
            parents=parents,
            sizes={node: rng.randint(2, values) for node in NODES},
            removed=(rng.choice(parents[child]), child),
        )

    @cached_property
    def dag(self) -> eb.Dag:
        return eb.Dag({node: self.parents[node] for node in NODES})

    def table_size(self, node: str, parents: Iterable[str]) -> Expr:
        return eb.table_parameters(self.sizes[node], map(self.sizes.__getitem__, parents))

    @cached_property
    def smaller_table(self) -> Expr:
        return self.table_size(self.removed[1], self.parents_left)

    @property
    def old_table(self) -> Expr:
        return self.counts[NODES.index(self.removed[1])]

    @property
    def other_tables(self) -> Expr:
        return self.total - self.old_table

    @property
    def parents_left(self) -> list[str]:
        """Those of the child that loses an edge."""
        parent, child = self.removed
        return [node for node in self.parents[child] if node != parent]

    @part(Factorisation(NODES), weight=2)
    def factorisation(self) -> Iterable[tuple[str, Iterable[str]]]:
        return self.parents.items()

    factorisation.mistakes(
        arrows_reversed=lambda s: s.dag.children,
        all_ancestors=lambda s: {node: s.dag.ancestors(node) for node in NODES},
    )

    @part(ListOf(Count()), weight=3)
    def counts(self) -> Numbers:
        above = dict(self.factorisation)
        return tuple(self.table_size(node, above[node]) for node in NODES)

    @part(Count)
    def total(self) -> Expr:
        return eb.total(self.counts)

    total.mistakes(arrows_counted=lambda s: len(s.dag.edges))

    @part(Count, weight=2)
    def joint(self) -> Expr:
        return self.dag.joint_parameters(self.sizes)

    @part(Count, weight=2)
    def after_removal(self) -> Expr:
        return self.other_tables + self.smaller_table

    after_removal.mistakes(
        one_fewer=lambda s: s.total - 1,
        table_dropped=lambda s: s.other_tables,
    )

    def entries(self, node: str, parents: Iterable[str]) -> Expr:
        return eb.product(self.sizes[member] for member in (node, *parents))

    @mistake(table_size, must_show_in=[counts, total], formerly=["total_of_entries"])
    def all_entries(self, node: str, parents: Iterable[str]) -> Expr:
        return self.entries(node, parents)

    @mistake(table_size, must_show_in=[counts])
    def one_constraint(self, node: str, parents: Iterable[str]) -> Expr:
        return self.entries(node, parents) - 1

    @mistake(joint, same_as=all_entries)
    def joint_entries(self) -> Expr:
        return self.joint + 1

    @mistake(joint)
    def independent(self) -> Expr:
        return eb.total(map(eb.table_parameters, self.sizes.values()))
