"""Forward samples, the estimate from those that agree with the evidence, and the cost of the rest."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Chance, Count, ListOf, Probability, Real, mistake, part, require, shown

from ...shared import networks as nets
from ...shared.networks import State


class RejectionSampling(nets.NetworkExercise):
    minutes = 15
    shares_stories = "networks"

    query: str
    evidence: State
    uniforms: tuple[Chance, ...]
    later_samples: tuple[State, ...]
    wanted: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        parents, letter = nets.mirrored(rng, A="", B="", C="AB", G="C")
        tables = nets.draw_tables(rng, parents)
        return cls(
            story=rng.choice(nets.NETWORK_STORIES),
            parents=parents,
            tables=tables,
            query=letter["A"],
            evidence={letter["G"]: True},
            uniforms=nets.draw_uniforms(rng, parents, tables, fixed={}),
            later_samples=tuple(nets.simulate(rng, parents, tables, 15, fixed={})),
            wanted=rng.randrange(100, 501, 50),
        )

    def check(self) -> None:
        kept, favourable = self.counts
        require(kept > 3 and 0 < favourable < kept, "too few samples would be kept, or all alike")

    @property
    def samples(self) -> list[State]:
        first = {node: value == "true" for node, value in zip(sorted(self.parents), self.sample, strict=True)}
        return [first, *self.later_samples]

    @cached_property
    def condition(self) -> str:
        return sorted(self.parents)[2]

    @shown
    def size(self) -> int:
        return len(self.later_samples) + 1

    @property
    def exact(self) -> Expr:
        return self.network.probability({self.query: True}, self.evidence)

    def numbers_with(self, event: State) -> list[int]:
        """The numbers of the samples that agree with an event."""
        return [number for number, sample in enumerate(self.samples, 1) if event.items() <= sample.items()]

    @part(ListOf(nets.TRUTH))
    def sample(self) -> tuple[str, ...]:
        return nets.as_labels(eb.forward_sample(self.network, self.uniforms).values())

    sample.mistakes(rule_reversed=lambda s: s.sampled_in_reverse(s.uniforms, fixed={}))

    @part(ListOf(Count()), weight=2)
    def counts(self) -> tuple[int, int]:
        kept = eb.accepted(self.samples, self.evidence)
        return len(kept), len(eb.accepted(kept, {self.query: True}))

    @part(Probability, weight=2)
    def estimate(self) -> Expr:
        return eb.sample_share(self.counts[1], self.counts[0])

    estimate.mistakes(
        over_all_samples=lambda s: eb.sample_share(s.counts[1], s.size),
        nothing_rejected=lambda s: eb.rejection_estimate(s.samples, {s.query: True}),
    )

    @part(Probability, weight=3)
    def condition_chance(self) -> Expr:
        return eb.total(term.value for term in self.network.terms({self.condition: True}))

    @part(Probability, weight=3)
    def acceptance(self) -> Expr:
        (sign,) = self.evidence
        return eb.total_probability((self.condition_chance, 1 - self.condition_chance), self.tables[sign])

    acceptance.mistakes(observed_share=lambda s: eb.sample_share(s.counts[0], s.size))

    @part(Real, weight=3)
    def waste(self) -> Expr:
        return eb.samples_needed(self.wanted, self.acceptance) - self.wanted

    waste.mistakes(
        all_drawn=lambda s: eb.samples_needed(s.wanted, s.acceptance),
        share_of_wanted=lambda s: s.wanted * (1 - s.acceptance),
    )

    @mistake(counts, must_show_in=())
    def rejected_counted(self) -> tuple[int, int]:
        return self.counts[0], len(eb.accepted(self.samples, {self.query: True}))

    @mistake(condition_chance, must_show_in=())
    def rows_unweighted(self) -> Expr:
        return eb.mean(self.tables[self.condition])
