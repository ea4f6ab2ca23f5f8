"""Why a joint histogram fails in many dimensions, and whether a proposed remedy helps."""

from functools import cached_property

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import OpenQuestion, between, drawn, one_of, require


class WhyHistogramsFail(OpenQuestion):
    minutes = 12

    story: str = one_of("wine", "credit", "birds", "satellite")
    proposal: str = one_of("more_data", "fewer_bins", "sparse_table")
    bins: int = one_of(6, 8, 10, 12)
    dimensions: int = between(8, 14)
    points: int = drawn(lambda rng: rng.randrange(2000, 9501, 500))

    def check(self) -> None:
        require(self.per_cell_afterwards * 20 < 1, "the proposal would nearly fill the histogram")

    @cached_property
    def cells(self) -> Expr:
        return eb.histogram_cells(self.bins, self.dimensions)

    @cached_property
    def per_cell(self) -> Expr:
        return eb.points_per_cell(self.points, self.cells)

    @cached_property
    def per_cell_afterwards(self) -> Expr:
        points = self.points * (100 if self.proposal == "more_data" else 1)
        bins = self.bins // (2 if self.proposal == "fewer_bins" else 1)
        return eb.points_per_cell(points, eb.histogram_cells(bins, self.dimensions))

    @cached_property
    def marginal_cells(self) -> Expr:
        return eb.marginal_cells(self.bins, self.dimensions)

    @cached_property
    def per_marginal_cell(self) -> Expr:
        return eb.points_per_cell(self.points, self.bins)
