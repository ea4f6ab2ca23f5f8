"""Building a network from an account of what acts on what."""

from itertools import combinations
from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import (
    Count,
    Label,
    Network,
    Reason,
    Sample,
    distractor,
    mistake,
    network,
    part,
    possible_independences,
    require,
)

from ...shared.structures import BuiltNetwork, Claim, Edge, has_unmarried_parents, reversed_edges

LETTERS = "VWXYZ"
# Each story lists its five events from causes to effects, and any of these may act directly on the other.
BELIEVABLE = ((0, 2), (1, 2), (0, 3), (1, 3), (2, 3), (1, 4), (2, 4), (3, 4))
PHRASINGS = 3


class NetworkFromStory(BuiltNetwork):
    level = "intermediate"
    shares_stories = "networks"

    phrasings: tuple[int, ...]  # of each edge's sentence
    associated: Edge  # two variables that go together with no edge between them
    claim: Claim

    @classmethod
    def draw(cls, rng: Random) -> Self:
        letters = tuple(rng.sample(LETTERS, len(LETTERS)))
        edges = tuple((letters[cause], letters[effect]) for cause, effect in rng.sample(BELIEVABLE, rng.randint(4, 6)))
        dag = eb.Dag.from_edges(edges, letters)
        require(all(dag.paths(letters[0], other) for other in letters[1:]), "the story falls into pieces")
        require(has_unmarried_parents(dag), "the directions would not matter")
        apart = [pair for pair in combinations(letters, 2) if pair not in edges]
        associated = [pair for pair in apart if not dag.d_separated(*pair)]
        require(associated, "no two variables are linked only through others")
        separated = rng.random() < 0.5
        claims = [claim for claim in possible_independences(letters) if claim[:2] in apart and 1 <= len(claim[2]) <= 2]
        claims = [claim for claim in claims if dag.d_separated(*claim) == separated]
        require(claims, "no question has that answer")
        return cls(
            story=rng.choice(("farm", "commute", "website")),
            letters=letters,
            edges=edges,
            phrasings=tuple(rng.randrange(PHRASINGS) for _ in edges),
            associated=rng.choice(associated),
            claim=rng.choice(claims),
        )

    @part(lambda self: Network(self.variables), weight=9)
    def structure(self) -> Sample:
        return network(self.dag_of(self.edges).parents)

    @part(Count)
    def parameters(self) -> Expr:
        return self.dag_of(self.structure).parameters()

    @part(Label(("yes", "no")))
    def separated(self) -> str:
        return "yes" if self.dag_of(self.structure).d_separated(*self.claim) else "no"

    @part(Reason(("all_blocked", "one_open", "no_edge", "one_blocked", "some_path")))
    def why(self) -> str:
        return "all_blocked" if self.separated == "yes" else "one_open"

    @mistake(structure)
    def effects_to_causes(self) -> Sample:
        return network(self.dag_of(reversed_edges(self.edges)).parents)

    @mistake(structure)
    def edge_for_association(self) -> Sample:
        return network(self.dag_of((*self.edges, self.associated)).parents)

    @mistake(parameters)
    def all_entries(self) -> Expr:
        return 2 * self.parameters

    @mistake(separated)
    def colliders_as_chains(self) -> str:
        a, b, observed = self.claim
        paths = self.dag_of(self.structure).paths(a, b)
        return "yes" if all({*path} & {*observed} for path in paths) else "no"

    no_edge = distractor(why)
    one_blocked = distractor(why)
    some_path = distractor(why)
