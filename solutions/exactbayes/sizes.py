"""How many cells and parameters a model has. Every count may be a sympy symbol."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from sympy import Expr

from exactbayes.arithmetic import Number, exact, product, ratio, total

Covariance: TypeAlias = Literal["full", "shared", "diagonal"]
Family: TypeAlias = Literal["bernoulli", "categorical", "multinomial", "gaussian"]


def histogram_cells(bins: Number, dimensions: Number) -> Expr:
    """M^d: the cells of a joint histogram."""
    return exact(bins) ** exact(dimensions)


def marginal_cells(bins: Number, dimensions: Number) -> Expr:
    """M d: the cells of one histogram per axis."""
    return exact(bins) * exact(dimensions)


def points_per_cell(points: Number, cells: Number) -> Expr:
    """The mean occupancy of a cell."""
    return ratio(points, cells, "there are no cells")


def points_needed(per_cell: Number, cells: Number) -> Expr:
    """The sample size that gives a mean occupancy."""
    return exact(per_cell) * exact(cells)


def joint_parameters(sizes: Iterable[Number]) -> Expr:
    """The free parameters of a full joint table over variables with these numbers of values."""
    return product(sizes) - 1


def table_parameters(size: Number, parent_sizes: Iterable[Number] = ()) -> Expr:
    """The free parameters of one conditional probability table."""
    return (exact(size) - 1) * product(parent_sizes)


def family_parameters(family: Family, size: Number | None = None) -> Expr:
    """The free parameters of one column in one class. `size` is the number of values, or of words."""
    if family in ("bernoulli", "gaussian"):
        return exact(1 if family == "bernoulli" else 2)
    if family not in ("categorical", "multinomial") or size is None:
        raise ValueError("the family is 'bernoulli', 'gaussian', or else 'categorical' or 'multinomial' with a size")
    return exact(size) - 1


def classifier_parameters(classes: Number, per_class: Number, *, priors: bool = True) -> Expr:
    """K times the parameters of one class, plus the K - 1 free priors unless `priors` is false."""
    return exact(classes) * exact(per_class) + (exact(classes) - 1 if priors else 0)


def naive_bayes_parameters(
    classes: Number, sizes: Iterable[Number] = (), *, gaussian: Number = 0, priors: bool = True
) -> Expr:
    """The free parameters of Naive Bayes with categorical columns of these sizes and `gaussian` Gaussian ones."""
    per_class = total(exact(size) - 1 for size in sizes) + 2 * exact(gaussian)
    return classifier_parameters(classes, per_class, priors=priors)


def covariance_parameters(dimensions: Number, covariance: Covariance = "full") -> Expr:
    """The free entries of one covariance matrix."""
    if covariance not in ("full", "shared", "diagonal"):
        raise ValueError(f"covariance is 'full', 'shared' or 'diagonal', not {covariance!r}")
    d = exact(dimensions)
    return d if covariance == "diagonal" else d * (d + 1) / 2


def gaussian_parameters(dimensions: Number, covariance: Covariance = "full") -> Expr:
    """The free parameters of one Gaussian: its mean and its covariance."""
    return exact(dimensions) + covariance_parameters(dimensions, covariance)


def gaussian_model_parameters(
    classes: Number, dimensions: Number, covariance: Covariance = "full", *, priors: bool = True
) -> Expr:
    """The free parameters of a classifier with one Gaussian per class."""
    matrices = 1 if covariance == "shared" else exact(classes)
    means_and_priors = classifier_parameters(classes, dimensions, priors=priors)
    return means_and_priors + matrices * covariance_parameters(dimensions, covariance)
