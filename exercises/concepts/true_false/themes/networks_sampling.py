"""The computed claims of networks_sampling.toml."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Claim, decimal

from .comparison import Comparison


class Paths(Claim):
    arrows: tuple[tuple[str, str], ...]
    observed: str

    @classmethod
    def draw(cls, rng: Random) -> Self:
        path = [(a, b) if rng.random() < 0.5 else (b, a) for a, b in (("A", "B"), ("B", "C"), ("C", "D"))]
        return cls(arrows=(*path, ("B", "E")), observed=rng.choice("BCE"))

    @cached_property
    def graph(self) -> eb.Dag:
        return eb.Dag.from_edges(self.arrows)

    @cached_property
    def colliders(self) -> list[str]:
        return [node for node in "BC" if len(self.graph.parents[node]) == 2]

    @cached_property
    def blockers(self) -> tuple[str, ...]:
        return self.graph.blockers(tuple("ABCD"), [self.observed])

    def holds(self) -> bool:
        return self.graph.d_separated("A", "D", [self.observed])


class ArrowsReversed(Comparison):
    leaves: int
    values: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(leaves=rng.randint(4, 6), values=rng.randint(3, 10))

    @cached_property
    def converging(self) -> Expr:
        return eb.Dag.from_edges((leaf, "hub") for leaf in range(self.leaves)).parameters()

    @cached_property
    def diverging(self) -> Expr:
        return eb.naive_bayes_parameters(self.values, [2] * self.leaves)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.converging, self.diverging


class SamplesKept(Comparison):
    storm: Rational
    outage: tuple[Rational, ...]
    samples: int
    wanted: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            storm=decimal(rng, "0.02", "0.1", step="0.02"),
            outage=(decimal(rng, "0.3", "0.8", step="0.1"), decimal(rng, "0.01", "0.05")),
            samples=rng.choice([1000, 2000, 5000]),
            wanted=rng.choice([100, 150, 200]),
        )

    @cached_property
    def chance(self) -> Expr:
        return eb.total_probability((self.storm, 1 - self.storm), self.outage)

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.samples, eb.samples_needed(self.wanted, self.chance)


class WeightedVote(Comparison):
    counts: tuple[int, ...]
    wet: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            counts=(rng.randint(2, 5), rng.randint(7, 15)),
            wet=(decimal(rng, "0.6", "0.9", step="0.1"), decimal(rng, "0.1", "0.4", step="0.1")),
        )

    @cached_property
    def weights(self) -> tuple[Expr, ...]:
        return tuple(eb.class_scores(self.counts, self.wet))

    @cached_property
    def estimate(self) -> Expr:
        return eb.sample_share(self.weights[0], sum(self.weights))

    def sides(self) -> tuple[eb.Number, eb.Number]:
        return self.weights[0], self.weights[1]
