"""Naive Bayes on a table whose columns are categorical, Gaussian, binned or kernel estimates."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Literal, Self, TypeAlias

from msgspec.structs import replace
from sympy import Expr

from exactbayes.arithmetic import Number
from exactbayes.densities import Divisor, Moments, bin_index, kernel_density, normal_density
from exactbayes.errors import Undefined, UnseenValue, ZeroVariance
from exactbayes.smoothing import Estimate, Guess, Smoothing
from exactbayes.working import CountingModel, Working

Row: TypeAlias = Mapping[Any, Any] | Sequence[Any]

_BATCH = 1000  # rows; a large table is not held both by row and by column


def by_column(rows: Iterable[Row], columns: Sequence[Any] | None = None) -> dict[Any, list[Any]]:
    """Turn rows (mappings, or sequences in the order of `columns`) into columns. A missing cell is None."""
    remaining: Iterator[Any] = iter(rows)
    batch = list(islice(remaining, _BATCH))
    if batch and isinstance(batch[0], Mapping):
        mappings = [*batch, *remaining]
        names = columns or dict.fromkeys(name for row in mappings for name in row)
        return {name: [row.get(name) for row in mappings] for name in names}
    if columns is None:
        raise ValueError("rows that are not mappings need `columns`, their names" if batch else "there are no rows")
    misfit = f"every row needs one cell for each of {list(columns)}, and those names must differ"
    table: dict[Any, list[Any]] = {name: [] for name in columns}
    if len(table) < len(columns):
        raise ValueError(misfit)
    while batch:
        if set(map(len, batch)) != {len(columns)}:
            raise ValueError(misfit)
        for column, cells in zip(table.values(), zip(*batch, strict=True), strict=True):
            column.extend(cells)
        batch = list(islice(remaining, _BATCH))
    return table


class NaiveBayes(CountingModel, frozen=True):
    """A fitted model: counts and conventions, all open to inspection. Make one with `fit`."""

    target: Any
    columns: tuple[Any, ...]
    """The table's columns, the target among them."""
    divisor: Divisor
    bins: Mapping[Any, Sequence[Number]]
    bandwidths: Mapping[Any, Number]
    values: Mapping[Any, tuple[Any, ...]]
    """The values that each categorical column can take. Those of a binned column are 0, 1, 2, ..."""
    counts: Mapping[Any, Counter[tuple[Any, Any]]]
    """`counts[column][value, label]`, for categorical columns."""
    samples: Mapping[Any, Mapping[Any, tuple[Number, ...]]]
    """`samples[column][label]`, for Gaussian and kernel columns."""

    @classmethod
    def fit(
        cls,
        rows: Iterable[Row],
        target: Any,
        *,
        columns: Sequence[Any] | None = None,
        alpha: Number = 0,
        m: Number = 0,
        p: Guess = "uniform",
        prior_alpha: Number = 0,
        gaussian: Collection[Any] = (),
        variance: Divisor = "sample",
        bins: Mapping[Any, Sequence[Number]] | None = None,
        kernel: Mapping[Any, Number] | None = None,
        values: Mapping[Any, Iterable[Any]] | None = None,
    ) -> Self:
        """Count a table. A cell that is None is missing, and is left out of its own column's counts only.

        `alpha`, or `m` and `p`, smooth the categorical factors; only `prior_alpha` smooths the priors.
        `bins` gives a column's cuts, and `kernel` its bandwidth. `values` declares what a column (or the target) can
        hold, in order, whether or not the rows show it.
        """
        table = by_column(rows, columns)
        bins, kernel, values = bins or {}, kernel or {}, values or {}
        continuous = (*gaussian, *kernel)
        roles = (target, *continuous, *bins)
        if unknown := [name for name in (*roles, *values) if name not in table]:
            raise ValueError(f"there is no column {unknown[0]!r}; the columns are {list(table)}")
        if len(set(roles)) < len(roles):
            raise ValueError("a column can be only one of: the target, Gaussian, binned, a kernel estimate")
        categorical = [name for name in table if name != target and name not in continuous]
        declared = {name: tuple(values.get(name, ())) for name in categorical}
        for name, cuts in bins.items():
            declared[name] = tuple(range(len(cuts) + 1))
        empty = cls(
            class_counts=dict.fromkeys(values.get(target, ()), 0),
            smoothing=Smoothing(alpha, m, p),
            prior_alpha=prior_alpha,
            fixed_priors=None,
            target=target,
            columns=tuple(table),
            divisor=variance,
            bins=bins,
            bandwidths=kernel,
            values=declared,
            counts={name: Counter() for name in categorical},
            samples={name: {} for name in continuous},
        )
        return empty._with(table)

    def update(self, rows: Iterable[Row]) -> Self:
        """The model after one more batch: the same as fitting all the rows at once."""
        return self._with(by_column(rows, self.columns))

    def _with(self, table: Mapping[Any, Sequence[Any]]) -> Self:
        labels = table[self.target]
        class_counts = Counter(self.class_counts)
        class_counts.update(labels)
        if not class_counts or None in class_counts:
            raise ValueError(f"there must be rows, each with its class in column {self.target!r}")
        counts, values, samples = {}, {}, {}
        for name, old in self.counts.items():
            cells = table[name]
            if name in self.bins:
                cells = [self._category(name, cell) for cell in cells]
            counts[name] = old + Counter(zip(cells, labels, strict=True))
            seen = (value for value, _ in counts[name] if value is not None)
            values[name] = tuple(dict.fromkeys((*self.values[name], *seen)))
        for name, kept in self.samples.items():
            grouped = {label: list(kept.get(label, ())) for label in class_counts}
            for cell, label in zip(table[name], labels, strict=True):
                if cell is not None:
                    grouped[label].append(cell)
            samples[name] = {label: tuple(cells) for label, cells in grouped.items()}
        return replace(self, class_counts=dict(class_counts), counts=counts, values=values, samples=samples)

    @property
    def features(self) -> tuple[Any, ...]:
        return tuple(name for name in self.columns if name != self.target)

    @cached_property
    def moments(self) -> dict[Any, dict[Any, Moments]]:
        """`moments[column][label]`, for Gaussian and kernel columns."""
        moments = {}
        for name, by_class in self.samples.items():
            moments[name] = {label: Moments.of(cells) for label, cells in by_class.items()}
        return moments

    def _category(self, column: Any, value: Any) -> Any:
        return bin_index(value, self.bins[column]) if column in self.bins and value is not None else value

    def _check(self, column: Any, label: Any, among: Collection[Any], kind: str) -> None:
        if column not in among:
            raise ValueError(f"{column!r} is not a {kind} column; those are {list(among)}")
        self._check_class(label)

    def count(self, column: Any, value: Any, label: Any) -> int:
        """How many rows of a class have this value."""
        self._check(column, label, self.counts, "categorical")
        return self.counts[column][self._category(column, value), label]

    def estimate(self, column: Any, value: Any, label: Any) -> Estimate:
        """A categorical factor as its counts and what smoothing adds to them."""
        count = self.count(column, value, label)
        if self._is_unseen(column, value):
            raise UnseenValue(
                f"{column} is never {value!r} in the data; declare it in `values`, or pass unseen='skip' to ignore it"
            )
        present = self.class_counts[label] - self.counts[column][None, label]
        return self.smoothing.estimate(count, present, len(self.values[column]), column, self.priors[label])

    def mean(self, column: Any, label: Any) -> Expr:
        self._check(column, label, self.samples, "continuous")
        return self.moments[column][label].mean

    def variance(self, column: Any, label: Any) -> Expr:
        self._check(column, label, self.samples, "continuous")
        return self.moments[column][label].variance(self.divisor)

    def factor(self, column: Any, value: Any, label: Any) -> Expr:
        """P(column = value | label), or the density there."""
        try:
            if column in self.bandwidths:
                self._check_class(label)
                return kernel_density(value, self.samples[column][label], self.bandwidths[column])
            if column in self.samples:
                return normal_density(value, self.mean(column, label), self.variance(column, label))
            return self.estimate(column, value, label).value
        except (Undefined, ZeroVariance) as error:
            raise type(error)(f"{column} in class {label}: {error}") from None

    def _is_unseen(self, column: Any, value: Any) -> bool:
        return column in self.values and self._category(column, value) not in self.values[column]

    def explain(self, query: Row, *, unseen: Literal["error", "skip"] = "error") -> Working:
        """Every step for one query: a mapping, or a value per feature. What it leaves out or None is summed out."""
        asked = dict(query if isinstance(query, Mapping) else zip(self.features, query, strict=True))
        used, skipped = {}, []
        for name, value in asked.items():
            if name not in self.counts and name not in self.samples:
                raise ValueError(f"there is no feature {name!r}; the features are {list(self.features)}")
            if value is None or (unseen == "skip" and self._is_unseen(name, value)):
                skipped.append(name)
            else:
                used[name] = value
        factors = {}
        for label in self.classes:
            factors[label] = {name: self.factor(name, value, label) for name, value in used.items()}
        return Working(priors=self.priors, factors=factors, skipped=tuple(skipped))
