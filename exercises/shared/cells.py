"""Tables that a student invents over three binary variables: Z (or the class) by X by Y."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from sympy import Expr, Rational

from bayesdrill.authoring import Condition, Count, Example, Exercise, Probability

Table = Sequence[Expr]

CELLS = tuple(product((1, 0), repeat=3))  # the values of Z, X and Y, in the order in which they are asked
JOINT_TABLE = Example(tuple(f"p{place}" for place in range(1, 9)), Probability())
COUNT_TABLE = Example(tuple(f"n{place}" for place in range(1, 9)), Count())


def total(table: Table, *, z: int | None = None, x: int | None = None, y: int | None = None) -> Expr:
    """The sum of the cells that have these values."""
    cells = zip(CELLS, table, strict=True)
    return sum(
        entry for (at_z, at_x, at_y), entry in cells if z in (None, at_z) and x in (None, at_x) and y in (None, at_y)
    )


def x_given_each_y(table: Table, z: int | None = None) -> tuple[Expr, Expr]:
    """P(X = 1 | Y = 1) and P(X = 1 | Y = 0), also given Z if it has a value."""
    with_y, without_y = (total(table, z=z, x=1, y=y) / total(table, z=z, y=y) for y in (1, 0))
    return with_y, without_y


def y_given_each_x(table: Table, z: int | None = None) -> tuple[Expr, Expr]:
    """P(Y = 1 | X = 1) and P(Y = 1 | X = 0), also given Z if it has a value."""
    with_x, without_x = (total(table, z=z, x=x, y=1) / total(table, z=z, x=x) for x in (1, 0))
    return with_x, without_x


def each_y_given_x(table: Table, z: int | None = None) -> tuple[Expr, Expr]:
    """P(Y = 1 | X = 1) and P(Y = 0 | X = 1), also given Z if it has a value."""
    with_x, _ = y_given_each_x(table, z)
    return with_x, 1 - with_x


def chance_of(value: int, chance_of_one: Expr) -> Expr:
    return chance_of_one if value else 1 - chance_of_one


def is_a_distribution(table: Table) -> Iterator[Condition]:
    yield Condition("positive", all(table))
    yield Condition("adds_up", sum(table) == 1, found=sum(table))


class InventedSample(Exercise):
    """Training data of the student's own making, on which Naive Bayes and the full table are compared at one point."""

    level = "advanced"
    minutes = 15
    shares_stories = "counts"

    story: str
    sizes: tuple[int, int]  # of class 0 and of class 1
    point: tuple[int, int]  # the values of X and Y
    majority: int  # the class that most cases at the point must have

    @staticmethod
    def drawn_setting(rng: Random) -> dict[str, Any]:
        first, second = rng.sample(range(20, 51), 2)
        return {
            "story": rng.choice(("mail", "clinic", "loans")),
            "sizes": (first, second),
            "point": (rng.randrange(2), rng.randrange(2)),
            "majority": rng.randrange(2),
        }

    @property
    def classes(self) -> tuple[int, int]:
        """The majority's first."""
        return self.majority, 1 - self.majority

    def at_point(self, counts: Table, label: int) -> Expr:
        return total(counts, z=label, x=self.point[0], y=self.point[1])

    def factors(self, counts: Table, label: int) -> list[tuple[Expr, Expr]]:
        """Naive Bayes' prior and two likelihoods at the point, each as its numerator and denominator."""
        size = total(counts, z=label)
        x, y = self.point
        return [(size, sum(counts)), (total(counts, z=label, x=x), size), (total(counts, z=label, y=y), size)]

    def score(self, counts: Table, label: int) -> Expr:
        prior, first, second = (above / below for above, below in self.factors(counts, label))
        return prior * first * second

    def laid_out(self, at_point: tuple[int, int], beside: tuple[int, int]) -> list[Rational]:
        """For the majority's class and the other: so many cases at the point, so many in each of the two cells
        that share one value with it, and the rest in the last cell."""
        counts = []
        for label, *values in CELLS:
            here, near = at_point[label != self.majority], beside[label != self.majority]
            shared = sum(value == wanted for value, wanted in zip(values, self.point, strict=True))
            counts.append(Rational((self.sizes[label] - here - 2 * near, near, here)[shared]))
        return counts

    def is_a_sample(self, counts: Table) -> Iterator[Condition]:
        yield Condition("positive", all(count > 0 for count in counts))
        for label in (1, 0):
            size = total(counts, z=label)
            yield Condition("size", size == self.sizes[label], label=label, found=size, wanted=self.sizes[label])
        more, fewer = (self.at_point(counts, label) for label in self.classes)
        yield Condition("majority", more > fewer, more=more, fewer=fewer)
