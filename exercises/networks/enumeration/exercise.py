"""A cause given two signs, by summing the joint over the hidden variables; then with one sign unknown."""

from collections.abc import Collection
from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import ListOf, Probability, mistake, part, require, shown

from ...shared.networks import BOTH, NETWORK_STORIES, NetworkExercise, draw_tables, mirrored
from ...shared.prediction import Numbers

EVIDENCE = {"G": True, "H": True}
ROUNDING = Rational(1, 200)  # the most that three digits can be off by
# The query, A, acts only through the condition. The other cause may also reach the sign that is kept, G, or the other.
SHAPES = (
    {"C": "AB", "G": "C", "H": "C"},
    {"C": "AB", "G": "BC", "H": "C"},
    {"C": "AB", "G": "C", "H": "BC"},
    {"C": "A", "G": "BC", "H": "C"},
)


class Enumeration(NetworkExercise):
    level = "intermediate"
    minutes = 20
    shares_stories = "networks"

    query: str
    kept: str

    @classmethod
    def draw(cls, rng: Random) -> Self:
        parents, letter = mirrored(rng, A="", B="", **rng.choice(SHAPES))
        story, tables = rng.choice(NETWORK_STORIES), draw_tables(rng, parents)
        return cls(story=story, parents=parents, tables=tables, query=letter["A"], kept=letter["G"])

    def check(self) -> None:
        require(list(self.network.dag.children[self.query]) == self.hidden[1:], "the query would reach a sign directly")
        prior = self.tables[self.query][0]
        require(prior < self.partial_posterior < self.posterior, "a sign would not speak for the query")

    @shown
    def hidden(self) -> list[str]:
        """The other cause, and the condition."""
        return sorted(self.parents.keys() - {self.query, *EVIDENCE})

    @cached_property
    def terms(self) -> list[tuple[eb.Term, ...]]:
        return [self.network.terms({self.query: value, **EVIDENCE}) for value in BOTH]

    @cached_property
    def partial_terms(self) -> list[tuple[eb.Term, ...]]:
        return [self.network.terms({self.query: value, self.kept: True}) for value in BOTH]

    def value_of(self, term: eb.Term) -> Expr:
        return term.value

    @part(ListOf(Probability()), weight=3)
    def true_terms(self) -> Numbers:
        return tuple(map(self.value_of, self.terms[0]))

    @part(ListOf(Probability()), weight=3)
    def false_terms(self) -> Numbers:
        return tuple(map(self.value_of, self.terms[1]))

    @part(ListOf(Probability()))
    def scores(self) -> Numbers:
        return eb.total(self.true_terms), eb.total(self.false_terms)

    @part(Probability, weight=2)
    def posterior(self) -> Expr:
        return eb.share(*self.scores)

    @part(ListOf(Probability()), weight=3)
    def partial_scores(self) -> Numbers:
        return tuple(map(self.without_lost_sign, self.terms, self.carried_errors()))

    @part(Probability)
    def partial_posterior(self) -> Expr:
        return eb.share(*self.partial_scores)

    def carried_errors(self) -> list[Numbers]:
        """By what factor each earlier product is off. If none is right, they may be a classmate's, and carry none."""
        sides = zip((self.true_terms, self.false_terms), self.terms, strict=True)
        errors = [tuple(map(eb.ratio, found, map(self.value_of, terms))) for found, terms in sides]
        if any(abs(error - 1) <= ROUNDING for side in errors for error in side):
            return errors
        return [(1,) * len(side) for side in errors]

    def without_lost_sign(self, terms: tuple[eb.Term, ...], errors: Numbers) -> Expr:
        """The sum of the earlier products, each less one factor. So an error in another factor comes along."""
        (lost,) = EVIDENCE.keys() - {self.kept}
        products = (eb.product(pair) for pair in zip(map(self.value_of, terms), errors, strict=True))
        return eb.total(map(eb.ratio, products, [term.factors[lost] for term in terms]))

    def sums(self, groups: list[tuple[eb.Term, ...]], **assumed: bool) -> Numbers:
        return tuple(eb.total(self.value_of(t) for t in terms if eb.agrees(t.assignment, assumed)) for terms in groups)

    def over_priors(self, scores: Numbers) -> Numbers:
        return tuple(map(eb.conditional, scores, self.network[self.query].table[()]))

    def without_complements(self, term: eb.Term, nodes: Collection[str]) -> Expr:
        """A product that takes these tables' entries as printed, also where the variable is false."""
        misread = [node for node in nodes if not term.assignment[node]]
        return eb.product(1 - factor if node in misread else factor for node, factor in term.factors.items())

    @mistake(value_of, must_show_in=())
    def no_complements(self, term: eb.Term) -> Expr:
        return self.without_complements(term, self.parents)

    @mistake(value_of, must_show_in=())
    def no_query_complement(self, term: eb.Term) -> Expr:
        return self.without_complements(term, [self.query])

    @mistake(value_of, must_show_in=())
    def no_cause_complement(self, term: eb.Term) -> Expr:
        return self.without_complements(term, self.hidden[:1])

    @mistake(value_of, must_show_in=())
    def no_condition_complement(self, term: eb.Term) -> Expr:
        return self.without_complements(term, self.hidden[1:])

    @mistake(value_of, must_show_in=())
    def prior_left_out(self, term: eb.Term) -> Expr:
        return eb.conditional(term.value, self.network[self.query].probability(term.assignment))

    @mistake(scores, must_show_in=())
    def terms_averaged(self) -> Numbers:
        return eb.mean(self.true_terms), eb.mean(self.false_terms)

    @mistake(posterior)
    def unnormalised(self) -> Expr:
        return self.scores[0]

    @mistake(posterior)
    def inverted(self) -> Expr:
        return self.over_priors(self.scores)[0]

    @mistake(posterior)
    def other_cause_false(self) -> Expr:
        return eb.share(*self.sums(self.terms, **{self.hidden[0]: False}))

    @mistake(posterior)
    def condition_true(self) -> Expr:
        return eb.share(*self.sums(self.terms, **{self.hidden[1]: True}))

    @mistake(posterior)
    def signs_independent(self) -> Expr:
        other = self.network.enumerate(self.query, {sign: True for sign in EVIDENCE if sign != self.kept})
        return eb.bayes_rule(self.sums(self.partial_terms), self.over_priors(tuple(other.values())))[0]

    @mistake(partial_scores, must_show_in=[partial_scores, partial_posterior], formerly=["scores_unobserved_false"])
    def unobserved_false(self) -> Numbers:
        return tuple(self.network.enumerate(self.query, {sign: sign == self.kept for sign in EVIDENCE}).values())

    @mistake(partial_posterior, same_as=unnormalised, must_show_in=())
    def partial_unnormalised(self) -> Expr:
        return self.partial_scores[0]
