"""Tables over several discrete variables: factors, and joint distributions."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product as combinations
from math import gcd, prod
from typing import Any, Self, TypeAlias

from msgspec import Struct
from sympy import Expr, Rational

from exactbayes.arithmetic import Number, over_one_denominator, product
from exactbayes.errors import ImpossibleEvidence
from exactbayes.naive_bayes import Row, by_column

Assignment: TypeAlias = Mapping[Any, Any]
"""A value for each of some variables."""
Domains: TypeAlias = Mapping[Any, tuple[Any, ...]]


def check_assignment(domains: Domains, assignment: Assignment) -> None:
    for variable, value in assignment.items():
        if variable not in domains:
            raise ValueError(f"there is no variable {variable!r}; the variables are {list(domains)}")
        if value not in domains[variable]:
            raise ValueError(f"{variable} has no value {value!r}; its values are {list(domains[variable])}")


def contradict(first: Assignment, second: Assignment) -> bool:
    """Whether they give some variable two different values."""
    return any(first[variable] != second[variable] for variable in first if variable in second)


class Factor(Struct, frozen=True):
    """A rational number for each combination of values. Read one as `factor[value, ...]`, or all as `table`.

    The entries are whole numbers over one denominator, with the last variable varying fastest, so that multiplying
    and summing need no fractions.
    """

    domains: Domains
    numerators: tuple[int, ...]
    denominator: int = 1

    @classmethod
    def of(cls, variables: Sequence[Any] | Mapping[Any, Sequence[Any]], table: Mapping[Any, Number]) -> Self:
        """From `{(value, ...): number}`; what is not listed is 0. `variables` may map each name to its values."""
        cells = {key if isinstance(key, tuple) else (key,): number for key, number in table.items()}
        if any(len(key) != len(variables) for key in cells):
            raise ValueError(f"each key needs one value for each of {list(variables)}")
        if isinstance(variables, Mapping):
            domains = {name: tuple(values) for name, values in variables.items()}
            for key in cells:
                check_assignment(domains, dict(zip(domains, key, strict=True)))
        else:
            domains = {}
            for place, name in enumerate(variables):
                domains[name] = tuple(dict.fromkeys(key[place] for key in cells))
        return cls.from_entries(domains, (cells.get(key, 0) for key in combinations(*domains.values())))

    @classmethod
    def from_entries(cls, domains: Domains, entries: Iterable[Number]) -> Self:
        """From all the entries, with the last variable varying fastest."""
        numerators, common = over_one_denominator(entries)
        if len(numerators) != prod(map(len, domains.values())):
            raise ValueError("a factor needs one entry for each combination of values")
        return cls(domains, tuple(numerators), common)

    @property
    def variables(self) -> tuple[Any, ...]:
        return tuple(self.domains)

    @property
    def size(self) -> int:
        return len(self.numerators)

    @property
    def table(self) -> dict[tuple[Any, ...], Expr]:
        keys = combinations(*self.domains.values())
        return {key: Rational(above, self.denominator) for key, above in zip(keys, self.numerators, strict=True)}

    @property
    def total(self) -> Expr:
        return Rational(sum(self.numerators), self.denominator)

    def __getitem__(self, key: Any) -> Expr:
        """One entry, by its values in order or by an assignment that covers the variables."""
        if isinstance(key, Mapping):
            asked = {name: key[name] for name in self.domains}
        else:
            values = key if isinstance(key, tuple | list) else [key]
            asked = dict(zip(self.domains, values, strict=True))
        check_assignment(self.domains, asked)
        return Rational(self._spread({}, asked)[0], self.denominator)

    def _spread(self, domains: Domains, fixed: Assignment) -> list[int]:
        """The entries laid out over `domains`, repeated along the variables that this factor lacks."""
        if list(domains.items()) == list(self.domains.items()):
            return list(self.numerators)
        strides = {}  # how far apart two entries lie that differ by one value of a variable
        stride = self.size
        for name, values in self.domains.items():
            stride //= len(values)
            strides[name] = stride
        places = [sum(strides[name] * self.domains[name].index(value) for name, value in fixed.items())]
        for name, values in domains.items():
            if name in strides:
                step_to = {value: strides[name] * place for place, value in enumerate(self.domains[name])}
                steps = [step_to[value] for value in values]
            else:
                steps = [0] * len(values)
            places = [place + step for place in places for step in steps]
        return [self.numerators[place] for place in places]

    def __mul__(self, other: "Factor") -> "Factor":
        """The pointwise product, over the variables of both."""
        domains = {**self.domains, **other.domains}
        pairs = zip(self._spread(domains, {}), other._spread(domains, {}), strict=True)
        return Factor(domains, tuple(a * b for a, b in pairs), self.denominator * other.denominator)

    def restrict(self, evidence: Assignment) -> "Factor":
        """Keep the entries that agree with the evidence, and drop its variables."""
        fixed = {name: value for name, value in evidence.items() if name in self.domains}
        if not fixed:
            return self
        check_assignment(self.domains, fixed)
        rest = {name: values for name, values in self.domains.items() if name not in fixed}
        return Factor(rest, tuple(self._spread(rest, fixed)), self.denominator)

    def keep(self, *variables: Any) -> "Factor":
        """Sum out every other variable, and put these in this order."""
        if unknown := [name for name in variables if name not in self.domains]:
            raise ValueError(f"there is no variable {unknown[0]!r}; the variables are {list(self.domains)}")
        kept = {name: self.domains[name] for name in variables}
        entries = self._spread({**kept, **self.domains}, {})
        run = self.size // prod(map(len, kept.values()))
        sums = [sum(entries[start : start + run]) for start in range(0, self.size, run)]
        common = gcd(self.denominator, *sums)
        return Factor(kept, tuple(entry // common for entry in sums), self.denominator // common)

    def sum_out(self, *variables: Any) -> "Factor":
        return self.keep(*(name for name in self.domains if name not in variables))


def multiply(factors: Iterable[Factor]) -> Factor:
    """The pointwise product of any number of factors."""
    first, *rest = sorted(factors, key=lambda factor: factor.size) or [Factor({}, (1,))]
    return prod(rest, start=first)


class JointTable(Factor, frozen=True):
    """A joint distribution. Its entries may be probabilities or counts: questions are asked of their shares."""

    @classmethod
    def from_rows(cls, rows: Iterable[Row], columns: Sequence[Any] | None = None) -> Self:
        """Count the rows of a data table."""
        table = by_column(rows, columns)
        return cls.of(list(table), Counter(zip(*table.values(), strict=True)))

    def mass(self, event: Assignment) -> Expr:
        """The sum of the entries that agree with the event: for counts, the number of rows."""
        check_assignment(self.domains, event)
        return self.restrict(event).total

    def probability(self, event: Assignment, given: Assignment | None = None) -> Expr:
        """P(event | given)."""
        given = given or {}
        condition = self.mass(given)
        both = self.mass({**given, **event})
        if not condition:
            raise ImpossibleEvidence(f"{dict(given)} never happens, so a probability given it is 0/0")
        return Rational(0) if contradict(event, given) else both / condition

    def distribution(self, variable: Any, given: Assignment | None = None) -> dict[Any, Expr]:
        """P(variable | given), value by value."""
        values = self.keep(variable).domains[variable]
        return {value: self.probability({variable: value}, given) for value in values}

    def chain_rule(self, event: Assignment, given: Assignment | None = None) -> tuple[Expr, ...]:
        """P(a | given), P(b | a, given), ... in the event's order. It stops at a 0, after which each would be 0/0."""
        known = dict(given or {})
        factors = []
        for variable, value in event.items():
            factors.append(self.probability({variable: value}, known))
            if not factors[-1]:
                break
            known[variable] = value
        return tuple(factors)

    def product_of_marginals(self, event: Assignment, given: Assignment | None = None) -> Expr:
        """What P(event | given) would be if its variables were independent."""
        return product(self.probability({variable: value}, given) for variable, value in event.items())

    def independent(self, a: Any, b: Any, given: Collection[Any] | Assignment = ()) -> bool:
        """Whether a and b are independent given some variables (at all their values), or given an assignment."""
        if isinstance(given, Mapping):
            self.probability({}, given)  # raises if what is given never happens
            table = self.restrict(given)
            others = []
        else:
            table = self
            others = [given] if isinstance(given, str) else list(given)
        if len({a, b, *others}) < len(others) + 2:
            raise ValueError("the two variables and those given must all differ")
        together = table.keep(a, b, *others) * table.keep(*others)
        apart = table.keep(a, *others) * table.keep(b, *others)
        return together.table == apart.keep(*together.variables).table
