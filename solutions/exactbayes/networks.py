"""Discrete Bayesian networks, and exact inference by enumeration and by variable elimination."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product as combinations
from math import prod
from typing import Any, Self

from msgspec import Struct
from sympy import Expr, S

from exactbayes.arithmetic import Number, exact, keyed, product, total
from exactbayes.bayes import normalise
from exactbayes.errors import ImpossibleEvidence, TooWide
from exactbayes.factors import Assignment, Factor, JointTable, check_assignment, contradict, multiply
from exactbayes.graphs import Dag, EliminationPlan

MOST_ENTRIES = 3_000_000
"""Inference that would fill more table entries than this raises `TooWide` before it starts."""


def _is_distribution(numbers: Sequence[Expr]) -> bool:
    return total(numbers) == 1 and all(number.p >= 0 for number in numbers)


class Node(Struct, frozen=True):
    """A variable, with `table[parents' values]` = its probabilities in the order of `values`. Make one with `of`."""

    name: Any
    values: tuple[Any, ...]
    parents: tuple[Any, ...]
    table: Mapping[tuple[Any, ...], tuple[Expr, ...]]

    @classmethod
    def of(
        cls,
        name: Any,
        values: Iterable[Any],
        table: Mapping[Any, Sequence[Number]] | Sequence[Number],
        parents: Iterable[Any] = (),
    ) -> Self:
        """A root's table is one row. Other rows are keyed by a tuple of the parents' values, or by one value."""
        states = tuple(values)
        if len(set(states)) < len(states):
            raise ValueError(f"{name} lists a value twice")
        written = table if isinstance(table, Mapping) else {(): table}
        rows = {}
        for key, row in written.items():
            numbers = tuple(map(exact, row))
            if len(numbers) != len(states) or not _is_distribution(numbers):
                message = f"each row of {name} needs {len(states)} probabilities that sum to 1, unlike {numbers}"
                raise ValueError(message)
            rows[key if isinstance(key, tuple) else (key,)] = numbers
        return cls(name=name, values=states, parents=tuple(parents), table=rows)

    @classmethod
    def binary(
        cls,
        name: Any,
        table: Mapping[Any, Number] | Number,
        parents: Iterable[Any] = (),
        values: Sequence[Any] = (True, False),
    ) -> Self:
        """A node with two values, from the probabilities of the first."""
        firsts = table if isinstance(table, Mapping) else {(): table}
        return cls.of(name, values, {key: (p, 1 - p) for key, p in keyed(firsts).items()}, parents)

    def distribution(self, assignment: Assignment) -> dict[Any, Expr]:
        """The row for the parents' values in an assignment."""
        if missing := [parent for parent in self.parents if parent not in assignment]:
            raise ValueError(f"{self.name} needs a value for its parent {missing[0]}")
        key = tuple(assignment[parent] for parent in self.parents)
        return dict(zip(self.values, self.table[key], strict=True))

    def probability(self, assignment: Assignment) -> Expr:
        """P(this node's value | its parents' values), all read from the assignment."""
        return self.distribution(assignment)[assignment[self.name]]


class Term(Struct, frozen=True):
    """One product in an enumeration: a full assignment, and each node's table entry for it."""

    assignment: Assignment
    factors: Mapping[Any, Expr]

    @property
    def value(self) -> Expr:
        return product(self.factors)


class EliminationStep(Struct, frozen=True):
    """The factors that mention a variable, and what is left when it is summed out of their product."""

    variable: Any
    used: tuple[Factor, ...]
    result: Factor


class Elimination(Struct, frozen=True):
    """Variable elimination with all of its factors."""

    plan: EliminationPlan
    initial: Mapping[Any, Factor]
    """Each node's table, restricted to the evidence."""
    steps: tuple[EliminationStep, ...]
    remaining: tuple[Factor, ...]
    scores: Mapping[Any, Expr]
    """P(query = value, evidence): the product of the remaining factors."""

    @property
    def evidence(self) -> Expr:
        return total(self.scores)

    @property
    def posterior(self) -> dict[Any, Expr]:
        return condition(self.scores)


def condition(scores: Mapping[Any, Number]) -> dict[Any, Expr]:
    """P(query | evidence) from P(query, evidence), value by value."""
    if total(scores) is S.Zero:
        raise ImpossibleEvidence("the evidence has probability 0 in this network, so nothing follows from it")
    return dict(normalise(scores))


class Network(Struct, frozen=True, dict=True):
    """A Bayesian network. `network[name]` is a node, and `network.dag` answers questions about the graph."""

    nodes: Sequence[Node]

    def __post_init__(self) -> None:
        if len(self.dag.nodes) < len(self.nodes):
            raise ValueError("two nodes have the same name")
        for node in self.nodes:
            for key in combinations(*(self.domains[parent] for parent in node.parents)):
                if key not in node.table:
                    raise ValueError(f"{node.name} has no row for {dict(zip(node.parents, key, strict=True))}")
            if len(node.table) > prod(self.sizes[parent] for parent in node.parents):
                raise ValueError(f"{node.name} has a row for values that its parents do not have")

    @cached_property
    def dag(self) -> Dag:
        return Dag({node.name: node.parents for node in self.nodes})

    @cached_property
    def domains(self) -> dict[Any, tuple[Any, ...]]:
        return {node.name: node.values for node in self.nodes}

    @cached_property
    def sizes(self) -> dict[Any, int]:
        return {node.name: len(node.values) for node in self.nodes}

    @cached_property
    def _by_name(self) -> dict[Any, Node]:
        return {node.name: node for node in self.nodes}

    def __getitem__(self, name: Any) -> Node:
        if name not in self._by_name:
            raise ValueError(f"there is no node {name!r}; the nodes are {list(self._by_name)}")
        return self._by_name[name]

    def parameters(self) -> Expr:
        """The free parameters of all the tables."""
        return self.dag.parameters(self.sizes)

    def factor(self, name: Any) -> Factor:
        """A node's table, as a factor over its parents and itself."""
        node = self[name]
        above = {parent: self.domains[parent] for parent in node.parents}
        entries = (p for key in combinations(*above.values()) for p in node.table[key])
        return Factor.from_entries({**above, name: node.values}, entries)

    def _refuse_if_large(self, names: Sequence[Any], cost: int = 1) -> None:
        """`cost` is the work for each combination of values, where an entry of a factor costs 1."""
        entries = prod(self.sizes[name] for name in names)
        if entries * cost > MOST_ENTRIES:
            raise TooWide(len(names) - 1, entries)

    def joint_table(self) -> JointTable:
        """The full joint distribution."""
        self._refuse_if_large(self.dag.nodes)
        joint = multiply(map(self.factor, self.dag.nodes)).keep(*self.dag.nodes)
        return JointTable(domains=joint.domains, numerators=joint.numerators, denominator=joint.denominator)

    def terms(self, event: Assignment, *, prune: bool = True) -> tuple[Term, ...]:
        """The products that sum to P(event): one for each setting of the hidden variables.

        With `prune`, nodes that are not ancestors of the event are left out, since their tables sum to 1.
        """
        check_assignment(self.domains, event)
        names = self.dag.relevant(event) if prune else self.dag.nodes
        self._refuse_if_large([name for name in names if name not in event], cost=10 * len(names))
        choices = ((event[name],) if name in event else self.domains[name] for name in names)
        terms = []
        for values in combinations(*choices):
            assignment = dict(zip(names, values, strict=True))
            factors = {name: self[name].probability(assignment) for name in names}
            terms.append(Term(assignment=assignment, factors=factors))
        return tuple(terms)

    def enumerate(self, query: Any, given: Assignment | None = None) -> dict[Any, Expr]:
        """P(query = value, given) for each value, by summing the joint. `condition` makes this the posterior."""
        given = self._evidence(query, given)
        scores = {}
        for value in self[query].values:
            scores[value] = total(term.value for term in self.terms({**given, query: value}))
        return scores

    def _evidence(self, query: Any, given: Assignment | None) -> Assignment:
        if given and query in given:
            raise ValueError(f"{query} is both asked for and given")
        return given or {}

    def _eliminate(
        self, asked: tuple[Any, ...], given: Assignment, order: Sequence[Any] | None = None, prune: bool = True
    ) -> Elimination:
        check_assignment(self.domains, given)
        plan = self.dag.elimination_plan(asked, given, order, sizes=self.sizes, prune=prune, most_entries=MOST_ENTRIES)
        names = self.dag.relevant((*asked, *given)) if prune else self.dag.nodes
        initial = {name: self.factor(name).restrict(given) for name in names}
        factors = list(initial.values())
        steps = []
        for variable, *rest in plan.scopes:
            used = tuple(factor for factor in factors if variable in factor.domains)
            others = [factor for factor in factors if variable not in factor.domains]
            result = multiply(used).keep(*rest)
            steps.append(EliminationStep(variable=variable, used=used, result=result))
            factors = [*others, result]
        scores = {key[0] if asked else (): value for key, value in multiply(factors).table.items()}
        return Elimination(plan=plan, initial=initial, steps=tuple(steps), remaining=tuple(factors), scores=scores)

    def eliminate(
        self, query: Any, given: Assignment | None = None, order: Sequence[Any] | None = None, *, prune: bool = True
    ) -> Elimination:
        """Variable elimination, step by step. See `Dag.elimination_plan` for `order` and `prune`."""
        return self._eliminate((query,), self._evidence(query, given), order, prune)

    def posterior(self, query: Any, given: Assignment | None = None) -> dict[Any, Expr]:
        """P(query | given), value by value."""
        return self.eliminate(query, given).posterior

    def probability(self, event: Assignment, given: Assignment | None = None) -> Expr:
        """P(event | given). Any variable that neither names is summed out."""
        given = given or {}
        both = self._eliminate((), {**given, **event}).evidence
        if contradict(event, given):
            both = S.Zero
        if not given:
            return both
        evidence = self._eliminate((), given).evidence
        return condition({True: both, False: evidence - both})[True]
