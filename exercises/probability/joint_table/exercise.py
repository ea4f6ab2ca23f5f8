"""Marginals and conditionals, read from a joint table."""

from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Chance, Exercise, ListOf, Probability, mistake, part, require, split

from ...shared.prediction import Numbers


class JointTable(Exercise):
    minutes = 7

    story: str
    cells: tuple[tuple[Chance, ...], ...]  # a row for each value of Y, a column for each value of X
    row: int
    column: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        cells = tuple(Rational(hundredths, 100) for hundredths in split(rng, 100, 6, least=4))
        return cls(
            story=rng.choice(("commute", "shop", "nursery", "clinic")),
            cells=(cells[:3], cells[3:]),
            row=rng.randrange(2),
            column=rng.randrange(3),
        )

    def check(self) -> None:
        require(sum(map(sum, self.cells)) == 1, "the cells do not add up to 1")

    @property
    def cell(self) -> Expr:
        return self.cells[self.row][self.column]

    def marginal(self, cells: Numbers) -> Expr:
        return eb.total(cells)

    @part(ListOf(Probability()), weight=2)
    def x_marginal(self) -> Numbers:
        return tuple(map(self.marginal, zip(*self.cells, strict=True)))

    @part(ListOf(Probability()), weight=2)
    def y_marginal(self) -> Numbers:
        return tuple(map(self.marginal, self.cells))

    @part(Probability, weight=2)
    def y_given_x(self) -> Expr:
        return eb.conditional(self.cell, self.x_marginal[self.column])

    @part(ListOf(Probability()), weight=3)
    def x_given_y(self) -> Numbers:
        return tuple(eb.conditional(cell, self.y_marginal[self.row]) for cell in self.cells[self.row])

    @part(Probability, weight=2)
    def either(self) -> Expr:
        return self.x_marginal[self.column] + self.y_marginal[self.row] - self.cell

    either.mistakes(overlap_twice=lambda s: s.x_marginal[s.column] + s.y_marginal[s.row])

    @part(Probability, weight=2)
    def y_given_rest(self) -> Expr:
        return eb.conditional(self.y_marginal[self.row] - self.cell, 1 - self.x_marginal[self.column])

    @mistake(marginal, must_show_in=())
    def cells_averaged(self, cells: Numbers) -> Expr:
        return eb.mean(cells)

    @mistake(y_given_x)
    def joint_for_conditional(self) -> Expr:
        return self.cell

    @mistake(y_given_x)
    def inverted_conditional(self) -> Expr:
        return eb.conditional(self.cell, self.y_marginal[self.row])

    @mistake(x_given_y, same_as=joint_for_conditional)
    def row_as_it_stands(self) -> Numbers:
        return self.cells[self.row]

    @mistake(x_given_y, same_as=inverted_conditional)
    def over_column_totals(self) -> Numbers:
        return tuple(map(eb.conditional, self.cells[self.row], self.x_marginal))

    @mistake(y_given_rest)
    def complement_of_condition(self) -> Expr:
        return 1 - self.y_given_x

    @mistake(y_given_rest, same_as=joint_for_conditional)
    def rest_not_divided(self) -> Expr:
        return self.y_marginal[self.row] - self.cell
