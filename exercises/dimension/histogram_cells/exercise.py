"""The curse of dimensionality, in cells of a histogram."""

from random import Random
from typing import Self

from sympy import Expr, symbols

import exactbayes as eb
from bayesdrill.authoring import Count, Exercise, Formula, Real, mistake, part, require

M, D = symbols("M d", positive=True)


class HistogramCells(Exercise):
    minutes = 6

    story: str
    bins: int
    dimensions: int
    points: int
    wanted: int

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(
            story=rng.choice(("clinic", "factory", "soil", "music")),
            bins=rng.randint(3, 12),
            dimensions=rng.randint(3, 9),
            points=rng.choice((12, 15, 20, 24, 30, 36, 40, 45, 50, 60, 75, 80, 90)) * rng.choice((100, 1000)),
            wanted=rng.choice((5, 8, 10, 12, 15, 20, 25, 30, 40, 50)),
        )

    def check(self) -> None:
        require(1000 < self.cells < 10**8, "the cells would be too few to teach, or too many for a calculator")
        require(self.occupancy < self.wanted, "the data would already suffice")

    @part(Count, weight=2)
    def cells(self) -> Expr:
        return eb.histogram_cells(self.bins, self.dimensions)

    @part(Real, weight=2)
    def occupancy(self) -> Expr:
        return eb.points_per_cell(self.points, self.cells)

    @part(Count, weight=2)
    def needed(self) -> Expr:
        return eb.points_needed(self.wanted, self.cells)

    @part(Count)
    def marginal(self) -> Expr:
        return eb.marginal_cells(self.bins, self.dimensions)

    @part(Formula(("M", "d")))
    def formula(self) -> Expr:
        return eb.histogram_cells(M, D)

    @mistake(cells)
    def bins_times_axes(self) -> Expr:
        return eb.marginal_cells(self.bins, self.dimensions)

    @mistake(cells)
    def power_swapped(self) -> Expr:
        return eb.histogram_cells(self.dimensions, self.bins)

    @mistake(occupancy)
    def cells_per_point(self) -> Expr:
        return self.cells / self.points

    @mistake(needed, same_as=bins_times_axes)
    def needed_per_bin(self) -> Expr:
        return eb.points_needed(self.wanted, eb.marginal_cells(self.bins, self.dimensions))

    @mistake(marginal)
    def joint_again(self) -> Expr:
        return self.cells

    @mistake(formula, same_as=bins_times_axes)
    def formula_as_product(self) -> Expr:
        return eb.marginal_cells(M, D)

    @mistake(formula, same_as=power_swapped)
    def formula_swapped(self) -> Expr:
        return eb.histogram_cells(D, M)
