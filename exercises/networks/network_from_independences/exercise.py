"""Building a network that has some stated independences and dependences."""

from itertools import combinations
from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Count, Network, Sample, mistake, network, part, possible_independences, require

from ...shared.structures import BuiltNetwork, Claim, has_unmarried_parents, reversed_edges

LETTERS = "WXYZ"


class NetworkFromIndependences(BuiltNetwork):
    level = "advanced"
    shares_stories = "binary variables"

    independent: tuple[Claim, ...]
    dependent: tuple[Claim, ...]  # besides the pairs that are dependent whatever is observed

    @classmethod
    def draw(cls, rng: Random) -> Self:
        letters = tuple(rng.sample(LETTERS, len(LETTERS)))
        edges = tuple(rng.sample(list(combinations(letters, 2)), rng.randint(3, 4)))
        dag = eb.Dag.from_edges(edges, letters)
        require(all(dag.paths(letters[0], other) for other in letters[1:]), "the network falls into pieces")
        require(has_unmarried_parents(dag), "the directions would not matter")
        independent, dependent = [], []
        for pair in combinations(LETTERS, 2):
            claims = [claim for claim in possible_independences(LETTERS) if claim[:2] == pair]
            holding = [claim for claim in claims if dag.d_separated(*claim)]
            if holding:
                independent.append(rng.choice(holding))
                dependent.append(rng.choice([claim for claim in claims if claim not in holding]))
        return cls(
            story=rng.choice(("genes", "sensors", "survey")),
            letters=letters,
            edges=edges,
            independent=tuple(independent),
            dependent=tuple(dependent),
        )

    @property
    def inseparable(self) -> list[Claim]:
        """Every claim on the pairs that have no independence."""
        separable = {claim[:2] for claim in self.independent}
        return [claim for claim in possible_independences(self.variables) if claim[:2] not in separable]

    @part(lambda self: Network(self.variables), weight=7)
    def structure(self) -> Sample:
        dependent = [*self.dependent, *self.inseparable]
        return network(self.dag_of(self.edges).parents, independent=self.independent, dependent=dependent)

    @part(Count)
    def parameters(self) -> Expr:
        return self.dag_of(self.structure).parameters()

    @mistake(structure)
    def colliders_as_forks(self) -> Sample:
        return network(self.dag_of(reversed_edges(self.edges)).parents)

    @mistake(parameters)
    def all_entries(self) -> Expr:
        return 2 * self.parameters

    @mistake(parameters)
    def edges_counted(self) -> int:
        return len(self.structure)
