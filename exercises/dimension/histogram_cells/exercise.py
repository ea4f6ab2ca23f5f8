"""The curse of dimensionality, in cells of a histogram."""

from sympy import Expr, symbols

import exactbayes as eb
from bayesdrill.authoring import Count, Exercise, Formula, Real, between, drawn, mistake, one_of, part, require

M, D = symbols("M d", positive=True)
ROUND_NUMBERS = (12, 15, 20, 24, 30, 36, 40, 45, 50, 60, 75, 80, 90)


class HistogramCells(Exercise):
    minutes = 6

    story: str = one_of("clinic", "factory", "soil", "music")
    bins: int = between(3, 12)
    dimensions: int = between(3, 9)
    points: int = drawn(lambda rng: rng.choice(ROUND_NUMBERS) * rng.choice((100, 1000)))
    wanted: int = one_of(5, 8, 10, 12, 15, 20, 25, 30, 40, 50)

    def check(self) -> None:
        require(1000 < self.cells < 10**8, "the cells would be too few to teach, or too many for a calculator")
        require(self.occupancy < self.wanted, "the data would already suffice")

    @property
    def shortfall(self) -> Expr:
        """How many times the data at hand would be needed."""
        return eb.ratio(self.needed, self.points)

    @part(Count, weight=2)
    def cells(self) -> Expr:
        return eb.histogram_cells(self.bins, self.dimensions)

    @part(Real, weight=2)
    def occupancy(self) -> Expr:
        return eb.points_per_cell(self.points, self.cells)

    occupancy.mistakes(cells_per_point=lambda s: s.cells / s.points)

    @part(Count, weight=2)
    def needed(self) -> Expr:
        return eb.points_needed(self.wanted, self.cells)

    @part(Count)
    def marginal(self) -> Expr:
        return eb.marginal_cells(self.bins, self.dimensions)

    marginal.mistakes(joint_again=lambda s: s.cells)

    @part(Formula(("M", "d")))
    def formula(self) -> Expr:
        return eb.histogram_cells(M, D)

    @mistake(cells)
    def bins_times_axes(self) -> Expr:
        return eb.marginal_cells(self.bins, self.dimensions)

    @mistake(cells)
    def power_swapped(self) -> Expr:
        return eb.histogram_cells(self.dimensions, self.bins)

    @mistake(needed, same_as=bins_times_axes)
    def needed_per_bin(self) -> Expr:
        return eb.points_needed(self.wanted, eb.marginal_cells(self.bins, self.dimensions))

    @mistake(formula, same_as=bins_times_axes)
    def formula_as_product(self) -> Expr:
        return eb.marginal_cells(M, D)

    @mistake(formula, same_as=power_swapped)
    def formula_swapped(self) -> Expr:
        return eb.histogram_cells(D, M)
