"""One continuous variable: its moments, densities and tail areas."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from math import comb, gcd
from typing import Literal, NamedTuple, Self, TypeAlias

from msgspec import Struct
from sympy import Expr, Mul, Pow, Rational, S, erfc, exp, pi, sqrt

from exactbayes.arithmetic import (
    Number,
    compare,
    difference,
    exact,
    fraction,
    integer_ratio,
    product,
    ratio,
    total,
)
from exactbayes.errors import Undefined, ZeroVariance

Divisor: TypeAlias = Literal["sample", "mle"]
"""A variance over n - 1 ("sample") or over n ("mle")."""
Kernel: TypeAlias = Literal["gaussian", "box", "triangular", "epanechnikov"]
_INVERSE_ROOT = -S.Half
_NO_VALUES = "there are no values to average"


def degrees_of_freedom(count: Number, divisor: Divisor, means: int = 1) -> Expr:
    """What a sum of squared deviations from so many `means` is divided by."""
    if divisor not in ("sample", "mle"):
        raise ValueError(f"a variance is 'sample' (over n - 1) or 'mle' (over n), not {divisor!r}")
    degrees = difference(count, means) if divisor == "sample" else exact(count)
    if degrees.is_Rational and degrees.p <= 0:
        raise Undefined(f"{count} value(s) are too few for a variance; more data would help")
    return degrees


class Moments(Struct, frozen=True):
    """All that a Gaussian needs to remember of its data. Add two to join their batches."""

    count: int
    total: Expr
    total_of_squares: Expr

    @classmethod
    def of(cls, values: Iterable[Number]) -> Self:
        # Summed over a denominator that grows when it must, so that no list of the values is made.
        count = numerators = squares = 0
        common = 1
        for above, below in map(integer_ratio, values):
            if common % below:
                growth = below // gcd(common, below)
                common *= growth
                numerators *= growth
                squares *= growth * growth
            numerator = above * (common // below)
            count += 1
            numerators += numerator
            squares += numerator * numerator
        return cls(count=count, total=fraction(numerators, common), total_of_squares=fraction(squares, common * common))

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            count=self.count + other.count,
            total=self.total + other.total,
            total_of_squares=self.total_of_squares + other.total_of_squares,
        )

    @property
    def mean(self) -> Expr:
        return ratio(self.total, self.count, _NO_VALUES)

    @property
    def squared_deviations(self) -> Expr:
        return difference(self.total_of_squares, product((self.total, self.mean)))

    def variance(self, divisor: Divisor = "sample") -> Expr:
        return ratio(self.squared_deviations, degrees_of_freedom(self.count, divisor))


def mean(values: Iterable[Number]) -> Expr:
    """The arithmetic mean."""
    terms = list(values)
    return ratio(total(terms), len(terms), _NO_VALUES)


def squared_deviations(values: Sequence[Number], about: Number | None = None) -> Expr:
    """The sum of squared distances from the mean, or from `about`."""
    centre = mean(values) if about is None else exact(about)
    gaps = [exact(value) - centre for value in values]
    return total(gap * gap for gap in gaps)


def variance(values: Sequence[Number], divisor: Divisor = "sample", *, about: Number | None = None) -> Expr:
    """The variance, over n - 1 ("sample") or n ("mle"), around the mean or a given `about`."""
    return squared_deviations(values, about) / degrees_of_freedom(len(values), divisor)


def spread(variance: Number) -> Expr:
    """A variance that a Gaussian can have."""
    value = exact(variance)
    if value.is_Rational and value.p <= 0:
        raise ZeroVariance(f"a Gaussian with variance {value} has no density; add data, or treat it as categorical")
    return value


def density_from_distance(distance_squared: Number, determinant: Number, dimensions: int) -> Expr:
    """exp(-distance^2 / 2) / sqrt((2 pi)^d determinant): a Gaussian density, from the Mahalanobis distance."""
    # Left as written: tidying a root means factorising what is under it.
    scale = product((spread(determinant), 2**dimensions))
    power_of_pi = pi if dimensions == 1 else pi**dimensions
    if scale.is_Rational and scale is not S.One:
        under_root = Mul(scale, power_of_pi, evaluate=False)
    else:
        under_root = scale * power_of_pi
    height = Pow(under_root, _INVERSE_ROOT, evaluate=False)
    exponent = ratio(distance_squared, -2)
    if exponent is S.Zero:
        return height
    return Mul(exp(exponent, evaluate=False), height, evaluate=False)


def normal_density(x: Number, mean: Number, variance: Number) -> Expr:
    """exp(-(x - mean)^2 / (2 variance)) / sqrt(2 pi variance)."""
    gap = difference(x, mean)
    return density_from_distance(ratio(product((gap, gap)), spread(variance)), variance, 1)


def z_score(x: Number, mean: Number, variance: Number) -> Expr:
    """How many standard deviations x lies above the mean."""
    return (exact(x) - exact(mean)) / sqrt(spread(variance))


def normal_cdf(x: Number, mean: Number = 0, variance: Number = 1) -> Expr:
    """P(X <= x) for a Gaussian X."""
    gap = exact(x) - exact(mean)
    is_below = gap.could_extract_minus_sign()
    scale = Pow(2 * spread(variance), _INVERSE_ROOT, evaluate=False)
    if gap is S.Zero:
        return S.Half
    # Written on the small tail, whose digits would cancel in 1 + erf.
    distance = Mul(-gap if is_below else gap, scale, evaluate=False)
    tail = erfc(distance, evaluate=False) / 2
    return tail if is_below else 1 - tail


def _beta_shape(a: Number, b: Number) -> tuple[int, int]:
    if not all(exact(shape).is_Integer and exact(shape) > 0 for shape in (a, b)):
        raise ValueError("an exact Beta distribution needs whole, positive a and b")
    return int(exact(a)), int(exact(b))


def beta_density(x: Number, a: Number, b: Number) -> Expr:
    """The Beta(a, b) density, for whole a and b. `x` may be a symbol."""
    a, b = _beta_shape(a, b)
    t = exact(x)
    if t.is_number and not 0 <= t <= 1:
        return S.Zero
    return a * comb(a + b - 1, a) * t ** (a - 1) * (1 - t) ** (b - 1)


def beta_cdf(x: Number, a: Number, b: Number) -> Expr:
    """P(X <= x) for X ~ Beta(a, b), for whole a and b. `x` may be a symbol."""
    a, b = _beta_shape(a, b)
    t = exact(x)
    if t.is_number:
        t = min(max(t, S.Zero), S.One)
    n = a + b - 1
    return total(comb(n, k) * t**k * (1 - t) ** (n - k) for k in range(a, n + 1))


class Normal(Struct, frozen=True):
    """A Gaussian class density."""

    mean: Number
    variance: Number

    def density(self, x: Number) -> Expr:
        return normal_density(x, self.mean, self.variance)

    def cdf(self, x: Number) -> Expr:
        return normal_cdf(x, self.mean, self.variance)


class Beta(Struct, frozen=True):
    """A class density on [0, 1], with whole a and b."""

    a: Number
    b: Number

    def density(self, x: Number) -> Expr:
        return beta_density(x, self.a, self.b)

    def cdf(self, x: Number) -> Expr:
        return beta_cdf(x, self.a, self.b)


class ErrorRates(NamedTuple):
    miss: Expr
    false_alarm: Expr


def error_rates(cut: Number, *, positive: Normal | Beta, negative: Normal | Beta) -> ErrorRates:
    """Both error rates of the rule "positive when x > cut"."""
    return ErrorRates(miss=positive.cdf(cut), false_alarm=1 - negative.cdf(cut))


def bin_index(x: Number, cuts: Sequence[Number]) -> int:
    """Which bin holds x: 0 below the first cut, and so on. A value on a cut goes to the bin above."""
    return bisect_right([exact(cut) for cut in cuts], exact(x))


def bin_counts(values: Iterable[Number], cuts: Sequence[Number]) -> tuple[int, ...]:
    """How many values fall in each of the len(cuts) + 1 bins."""
    places = [bin_index(value, cuts) for value in values]
    return tuple(places.count(place) for place in range(len(cuts) + 1))


def equal_width_cuts(low: Number, high: Number, bins: int) -> tuple[Expr, ...]:
    """The inner cuts that part [low, high] into equal bins."""
    return tuple(exact(low) + (exact(high) - exact(low)) * Rational(step, bins) for step in range(1, bins))


def histogram_density(count: Number, total: Number, width: Number) -> Expr:
    """A bin's share of the data over its width, which can be set beside a density."""
    return ratio(count, exact(total) * exact(width), "a histogram needs data and bins of some width")


def kernel_weight(u: Number, kernel: Kernel = "gaussian") -> Expr:
    """K(u). The box is 1/2 on [-1, 1], ends included; the other two finite kernels have the same reach."""
    if kernel == "gaussian":
        return normal_density(u, 0, 1)
    distance = abs(exact(u))
    heights = {"box": S.Half, "triangular": 1 - distance, "epanechnikov": 3 * (1 - distance**2) / 4}
    if kernel not in heights:
        raise ValueError(f"the kernel is 'gaussian' or one of {list(heights)}, not {kernel!r}")
    return heights[kernel] if compare(distance, 1) <= 0 else S.Zero


def kernel_density(x: Number, values: Sequence[Number], bandwidth: Number, kernel: Kernel = "gaussian") -> Expr:
    """The mean of K((x - value) / h) / h over the values."""
    h = exact(bandwidth)
    if compare(h, 0) <= 0:
        raise ValueError("the bandwidth must be positive")
    return mean(kernel_weight((exact(x) - exact(value)) / h, kernel) for value in values) / h
