"""Samples with the evidence fixed, their weights, and the weighted estimate."""

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Self, TypeVar

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Chance, ListOf, Probability, Real, part, require, shown

from ...shared import networks as nets
from ...shared.networks import State
from ...shared.prediction import Numbers

T = TypeVar("T")


class LikelihoodWeighting(nets.NetworkExercise):
    level = "intermediate"
    minutes = 15
    shares_stories = "networks"

    query: str
    evidence: State
    uniforms: tuple[Chance, ...]
    counts: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        parents, letter = nets.mirrored(rng, A="", C="A", D="A", G="CD")
        tables = nets.draw_tables(rng, parents)
        evidence = {letter["C"]: rng.choice(nets.BOTH), letter["G"]: rng.choice(nets.BOTH)}
        free = (letter["A"], letter["D"])
        samples = nets.simulate(rng, parents, tables, rng.choice((40, 50, 60)), evidence)
        seen = Counter(tuple(sample[node] for node in free) for sample in samples)
        require(len(seen) == 4, "a kind of sample would not occur")
        return cls(
            story=rng.choice(nets.NETWORK_STORIES),
            parents=parents,
            tables=tables,
            query=rng.choice(free),
            evidence=evidence,
            uniforms=nets.draw_uniforms(rng, parents, tables, evidence),
            counts=tuple(seen[row] for row in nets.settings(free)),
        )

    @shown
    def free(self) -> list[str]:
        return sorted(self.parents.keys() - self.evidence.keys())

    @shown
    def kinds(self) -> list[State]:
        return [dict(zip(self.free, row, strict=True)) | self.evidence for row in nets.settings(self.free)]

    @property
    def drawn(self) -> State:
        return eb.forward_sample(self.network, self.uniforms, fixed=self.evidence)

    def sums(self, values: Numbers) -> Numbers:
        """The sum over the kinds of sample in which the query is true, and over all."""
        return eb.total(self.favourable(values)), eb.total(values)

    @property
    def exact(self) -> Expr:
        return self.network.probability({self.query: True}, self.evidence)

    def favourable(self, values: Iterable[T]) -> list[T]:
        """Those of the kinds of sample in which the query is true."""
        return [value for kind, value in zip(self.kinds, values, strict=True) if kind[self.query]]

    @part(ListOf(nets.TRUTH))
    def sample(self) -> tuple[str, ...]:
        return nets.as_labels(map(self.drawn.__getitem__, self.free))

    sample.mistakes(rule_reversed=lambda s: s.sampled_in_reverse(s.uniforms, s.evidence))

    @part(ListOf(Probability()), weight=4)
    def weights(self) -> Numbers:
        return tuple(eb.sample_weight(self.network, kind, self.evidence) for kind in self.kinds)

    weights.mistakes(
        sampled_nodes_included=lambda s: tuple(eb.sample_weight(s.network, kind, kind) for kind in s.kinds),
        last_evidence_only=lambda s: tuple(s.network[max(s.evidence)].probability(kind) for kind in s.kinds),
    )

    @part(ListOf(Real()), weight=2)
    def totals(self) -> Numbers:
        return self.sums(tuple(map(eb.product, zip(self.counts, self.weights, strict=True))))

    totals.mistakes(counts_ignored=lambda s: s.sums(s.weights))

    @part(Probability, weight=2)
    def estimate(self) -> Expr:
        return eb.sample_share(*self.totals)

    estimate.mistakes(
        weights_ignored=lambda s: eb.sample_share(*s.sums(s.counts)),
        over_sample_count=lambda s: eb.sample_share(s.totals[0], sum(s.counts)),
    )

    @part(Probability)
    def evidence_estimate(self) -> Expr:
        return eb.sample_share(self.totals[1], sum(self.counts))

    evidence_estimate.mistakes(kinds_averaged=lambda s: eb.mean(s.weights))
