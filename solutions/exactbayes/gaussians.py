"""Gaussian class models in several dimensions, and their boundaries. Matrices are tuples of rows."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Self, TypeAlias

from msgspec import Struct
from sympy import Expr, S, sqrt

from exactbayes.arithmetic import Number, compare, dot, exact, log, product, ratio
from exactbayes.bayes import likelihood_ratio
from exactbayes.densities import Divisor, degrees_of_freedom, density_from_distance, mean, spread
from exactbayes.errors import Undefined, ZeroVariance
from exactbayes.logs import log_odds
from exactbayes.sizes import Covariance
from exactbayes.smoothing import frequencies
from exactbayes.working import Classifier, Working

Vector: TypeAlias = Sequence[Number]
Matrix: TypeAlias = Sequence[Sequence[Number]]
ExactMatrix: TypeAlias = tuple[tuple[Expr, ...], ...]


def _square(matrix: Matrix) -> ExactMatrix:
    if any(len(row) != len(matrix) for row in matrix):
        raise ValueError("the matrix must be square")
    return tuple(tuple(map(exact, row)) for row in matrix)


def _minus(a: Vector, b: Vector) -> tuple[Expr, ...]:
    return tuple(exact(x) - exact(y) for x, y in zip(a, b, strict=True))


def _times(matrix: Matrix, vector: Vector) -> tuple[Expr, ...]:
    return tuple(dot(row, vector) for row in matrix)


@lru_cache(maxsize=256)
def _invert(covariance: ExactMatrix) -> tuple[ExactMatrix, Expr]:
    """The inverse and the determinant, by Gauss-Jordan. A covariance is valid just when every pivot is positive."""
    size = len(covariance)
    if covariance != tuple(zip(*covariance, strict=True)):
        raise ValueError("a covariance matrix is symmetric")
    rows = [[*row, *_unit_vector(i, size)] for i, row in enumerate(covariance)]
    pivots = []
    for i in range(size):
        pivot = rows[i][i]
        if pivot.is_number and compare(pivot, 0) <= 0:
            raise ZeroVariance("the covariance has no spread in some direction; add data, or drop a redundant feature")
        pivots.append(pivot)
        rows[i] = [entry / pivot for entry in rows[i]]
        for j, row in enumerate(rows):
            if j != i:
                rows[j] = [entry - row[i] * scaled for entry, scaled in zip(row, rows[i], strict=True)]
    return tuple(tuple(row[size:]) for row in rows), product(pivots)


def _unit_vector(place: int, size: int) -> list[Expr]:
    return [S.One if other == place else S.Zero for other in range(size)]


def inverse(covariance: Matrix) -> ExactMatrix:
    """The precision matrix."""
    return _invert(_square(covariance))[0]


def determinant(covariance: Matrix) -> Expr:
    """The determinant of a covariance. Raises `ZeroVariance` unless that is positive definite."""
    return _invert(_square(covariance))[1]


def diagonal(covariance: Matrix) -> ExactMatrix:
    """The covariance as Naive Bayes sees it: the variances alone."""
    rows = []
    for i, row in enumerate(_square(covariance)):
        rows.append(tuple(entry if i == j else S.Zero for j, entry in enumerate(row)))
    return tuple(rows)


def mean_vector(points: Sequence[Vector]) -> tuple[Expr, ...]:
    if not points:
        raise Undefined("there are no points to average")
    return tuple(mean(axis) for axis in zip(*points, strict=True))


def pooled_covariance(groups: Sequence[Sequence[Vector]], divisor: Divisor = "sample") -> ExactMatrix:
    """One covariance from every group's deviations about its own mean, over n - K ("sample") or n ("mle")."""
    deviations = []
    for points in groups:
        centre = mean_vector(points)
        deviations += [_minus(point, centre) for point in points]
    degrees = degrees_of_freedom(len(deviations), divisor, means=len(groups))
    axes = list(zip(*deviations, strict=True))
    return tuple(tuple(dot(a, b) / degrees for b in axes) for a in axes)


def covariance_matrix(points: Sequence[Vector], divisor: Divisor = "sample") -> ExactMatrix:
    return pooled_covariance([points], divisor)


def correlation(covariance: Matrix, i: int = 0, j: int = 1) -> Expr:
    """The correlation of two features."""
    return exact(covariance[i][j]) / sqrt(spread(covariance[i][i]) * spread(covariance[j][j]))


def mahalanobis_squared(x: Vector, mean: Vector, covariance: Matrix) -> Expr:
    """(x - mean)' covariance^-1 (x - mean)."""
    gap = _minus(x, mean)
    return dot(gap, _times(inverse(covariance), gap))


def multivariate_density(x: Vector, mean: Vector, covariance: Matrix) -> Expr:
    return density_from_distance(mahalanobis_squared(x, mean, covariance), determinant(covariance), len(mean))


def linear_weights(positive_mean: Vector, negative_mean: Vector, covariance: Matrix) -> tuple[Expr, ...]:
    """w = covariance^-1 (positive mean - negative mean), for classes that share a covariance."""
    return _times(inverse(covariance), _minus(positive_mean, negative_mean))


def linear_bias(weights: Vector, positive_mean: Vector, negative_mean: Vector, prior: Number = S.Half) -> Expr:
    """w0 = log prior odds - w . (the midpoint of the means), where `prior` is P(positive)."""
    return log_odds(prior) - dot(weights, mean_vector([positive_mean, negative_mean]))


def crossing(weight: Number, bias: Number) -> Expr:
    """Where w x + w0 = 0, in one dimension."""
    return ratio(-exact(bias), weight, "the log-odds do not depend on x, so there is no boundary")


class Boundary(Struct, frozen=True):
    """The log-odds of two Gaussian classes: x' quadratic x + weights . x + bias. The boundary is where they are 0."""

    quadratic: ExactMatrix
    weights: tuple[Expr, ...]
    bias: Expr

    @property
    def is_linear(self) -> bool:
        return all(entry == 0 for row in self.quadratic for entry in row)

    def log_odds(self, x: Vector) -> Expr:
        return dot(x, _times(self.quadratic, x)) + dot(self.weights, x) + self.bias

    def crossings(self) -> tuple[Expr, ...]:
        """The points of a one-dimensional boundary, from left to right: none, one or two."""
        if len(self.weights) != 1:
            raise ValueError("a boundary is a set of points only in one dimension")
        a, b = self.quadratic[0][0], self.weights[0]
        if self.is_linear:
            return (crossing(b, self.bias),) if b != 0 else ()
        discriminant = b**2 - 4 * a * self.bias
        sides = {-1: (), 0: (0,), 1: (-1, 1)}[compare(discriminant, 0)]
        return tuple(-b / (2 * a) + side * sqrt(discriminant) / abs(2 * a) for side in sides)


class GaussianClasses(Classifier, frozen=True):
    """One Gaussian per class. Build it from its parameters, each keyed by class, or with `fit`."""

    priors: Mapping[Any, Number]
    means: Mapping[Any, Vector]
    covariances: Mapping[Any, Matrix]

    def __post_init__(self) -> None:
        if not self.priors.keys() == self.means.keys() == self.covariances.keys():
            raise ValueError("every class needs a prior, a mean and a covariance")

    @classmethod
    def fit(
        cls,
        points: Iterable[Vector],
        labels: Iterable[Any],
        covariance: Covariance = "full",
        *,
        variance: Divisor = "sample",
    ) -> Self:
        """Fit a covariance per class ("full"), one for all ("shared"), or Naive Bayes ("diagonal")."""
        if covariance not in ("full", "shared", "diagonal"):
            raise ValueError(f"covariance is 'full', 'shared' or 'diagonal', not {covariance!r}")
        groups: dict[Any, list[Vector]] = {}
        for point, label in zip(points, labels, strict=True):
            groups.setdefault(label, []).append(tuple(map(exact, point)))
        if covariance == "shared":
            matrices = dict.fromkeys(groups, pooled_covariance(list(groups.values()), variance))
        else:
            matrices = {label: covariance_matrix(group, variance) for label, group in groups.items()}
        priors = frequencies({label: len(group) for label, group in groups.items()})
        means = {label: mean_vector(group) for label, group in groups.items()}
        model = cls(priors=priors, means=means, covariances=matrices)
        return model.naive() if covariance == "diagonal" else model

    def naive(self) -> Self:
        """The same model with its correlations ignored."""
        covariances = {label: diagonal(matrix) for label, matrix in self.covariances.items()}
        return type(self)(priors=self.priors, means=self.means, covariances=covariances)

    def density(self, x: Vector, label: Any) -> Expr:
        return multivariate_density(x, self.means[label], self.covariances[label])

    def explain(self, x: Vector) -> Working:
        """Every step for one point. Each class has the one factor "x"."""
        priors = {label: exact(prior) for label, prior in self.priors.items()}
        return Working(priors=priors, factors={label: {"x": self.density(x, label)} for label in priors})

    def boundary(self, positive: Any, negative: Any) -> Boundary:
        """The log-odds of one class against another, as a function of x."""
        # As in the textbooks, 1 is the positive class and 0 the negative one.
        precision1, determinant1 = _invert(_square(self.covariances[positive]))
        precision0, determinant0 = _invert(_square(self.covariances[negative]))
        mean1, mean0 = self.means[positive], self.means[negative]
        weights1, weights0 = _times(precision1, mean1), _times(precision0, mean0)
        prior_odds = likelihood_ratio(self.priors[positive], self.priors[negative])
        quadratic = []
        for row0, row1 in zip(precision0, precision1, strict=True):
            quadratic.append(tuple(gap / 2 for gap in _minus(row0, row1)))
        bias = (dot(mean0, weights0) - dot(mean1, weights1) + log(determinant0 / determinant1)) / 2 + log(prior_odds)
        return Boundary(quadratic=tuple(quadratic), weights=_minus(weights1, weights0), bias=bias)
