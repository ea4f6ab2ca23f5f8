"""Judging predicted classes: the confusion matrix and what is read from it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from msgspec import Struct
from sympy import Expr, S

from exactbayes.arithmetic import Keyed, Number, dot, exact, keyed, ratio, total
from exactbayes.densities import mean
from exactbayes.errors import Undefined

Metric: TypeAlias = Literal["precision", "recall", "f1"]

_NO_CASES = "there are no cases"


def accuracy(correct: Number, cases: Number) -> Expr:
    return ratio(correct, cases, _NO_CASES)


def precision(tp: Number, fp: Number) -> Expr:
    """The share of the alarms that are right."""
    return ratio(tp, exact(tp) + exact(fp), "nothing is predicted positive, so precision is 0/0")


def recall(tp: Number, fn: Number) -> Expr:
    """The share of the positives that are found: the sensitivity, or true-positive rate."""
    return ratio(tp, exact(tp) + exact(fn), "no case is positive, so recall is 0/0")


def false_positive_rate(fp: Number, tn: Number) -> Expr:
    """The share of the negatives that raise an alarm."""
    return ratio(fp, exact(fp) + exact(tn), "no case is negative, so a rate among the negatives is 0/0")


def specificity(tn: Number, fp: Number) -> Expr:
    """The share of the negatives that are cleared."""
    return 1 - false_positive_rate(fp, tn)


def f_beta(precision: Number, recall: Number, beta: Number) -> Expr:
    """The weighted harmonic mean in which recall counts beta times as much. It is 0 when both are."""
    p, r, weight = exact(precision), exact(recall), exact(beta) ** 2
    return S.Zero if p == r == 0 else ratio((1 + weight) * p * r, weight * p + r)


def f1(precision: Number, recall: Number) -> Expr:
    """The harmonic mean of the two."""
    return f_beta(precision, recall, 1)


def macro_average(values: Keyed) -> Expr:
    """The plain mean of a metric over the classes."""
    return mean(keyed(values).values())


def weighted_average(values: Keyed, weights: Keyed) -> Expr:
    """The mean of a metric with each class counted by its weight, usually its number of cases."""
    return ratio(dot(values, weights), total(weights), _NO_CASES)


def majority_baseline(class_counts: Keyed) -> Expr:
    """The accuracy of always predicting the commonest class."""
    return accuracy(max(keyed(class_counts).values()), total(class_counts))


class Outcomes(NamedTuple):
    """The four counts of one class against the rest."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def accuracy(self) -> Expr:
        return accuracy(self.tp + self.tn, sum(self))

    @property
    def precision(self) -> Expr:
        return precision(self.tp, self.fp)

    @property
    def recall(self) -> Expr:
        return recall(self.tp, self.fn)

    @property
    def specificity(self) -> Expr:
        return specificity(self.tn, self.fp)

    @property
    def false_positive_rate(self) -> Expr:
        return false_positive_rate(self.fp, self.tn)

    @property
    def f1(self) -> Expr:
        """2 TP / (2 TP + FP + FN), which has a value even where precision has none."""
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn, "the class is never true nor predicted: F1 is 0/0")


class ConfusionMatrix(Struct, frozen=True):
    """Counts of cases, read as `matrix[truth, prediction]`."""

    classes: tuple[Any, ...]
    counts: Counter[tuple[Any, Any]]

    @classmethod
    def from_counts(cls, counts: Mapping[tuple[Any, Any], int], classes: Iterable[Any] = ()) -> Self:
        """From `{(truth, prediction): count}`."""
        if any(count < 0 for count in counts.values()):
            raise ValueError("a count cannot be negative")
        truths = [truth for truth, _ in counts]
        predictions = [prediction for _, prediction in counts]
        return cls(classes=tuple(dict.fromkeys((*classes, *truths, *predictions))), counts=Counter(counts))

    @classmethod
    def from_labels(cls, truths: Iterable[Any], predictions: Iterable[Any], classes: Iterable[Any] = ()) -> Self:
        return cls.from_counts(Counter(zip(truths, predictions, strict=True)), classes)

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[int]], classes: Iterable[Any] | None = None) -> Self:
        """From a square table with a row per true class and a column per predicted one."""
        names = tuple(range(len(rows)) if classes is None else classes)
        counts = {}
        for truth, row in zip(names, rows, strict=True):
            for prediction, count in zip(names, row, strict=True):
                counts[truth, prediction] = count
        return cls.from_counts(counts)

    def __getitem__(self, pair: tuple[Any, Any]) -> int:
        if unknown := [label for label in pair if label not in self.classes]:
            raise ValueError(f"{unknown[0]!r} is not a class; the classes are {list(self.classes)}")
        return self.counts[pair]

    @property
    def cases(self) -> int:
        return self.counts.total()

    @property
    def correct(self) -> int:
        return sum(self.counts[label, label] for label in self.classes)

    @property
    def support(self) -> dict[Any, int]:
        """How many cases truly belong to each class."""
        return {truth: sum(self.counts[truth, other] for other in self.classes) for truth in self.classes}

    @property
    def accuracy(self) -> Expr:
        return accuracy(self.correct, self.cases)

    @property
    def baseline(self) -> Expr:
        return majority_baseline(self.support)

    def outcomes(self, positive: Any) -> Outcomes:
        """One class against the rest: `matrix.outcomes("spam").precision`."""
        tp = self[positive, positive]
        fp = sum(self.counts[truth, positive] for truth in self.classes) - tp
        fn = sum(self.counts[positive, prediction] for prediction in self.classes) - tp
        return Outcomes(tp=tp, fp=fp, fn=fn, tn=self.cases - tp - fp - fn)

    @property
    def pooled(self) -> Outcomes:
        """Every class's four counts, added up."""
        each = [self.outcomes(label) for label in self.classes]
        return Outcomes(
            tp=sum(outcomes.tp for outcomes in each),
            fp=sum(outcomes.fp for outcomes in each),
            fn=sum(outcomes.fn for outcomes in each),
            tn=sum(outcomes.tn for outcomes in each),
        )

    def per_class(self, metric: Metric) -> dict[Any, Expr]:
        values = {}
        for label in self.classes:
            try:
                values[label] = _read(self.outcomes(label), metric)
            except Undefined as error:
                raise Undefined(f"class {label}: {error}") from None
        return values

    def macro(self, metric: Metric) -> Expr:
        return macro_average(self.per_class(metric))

    def weighted(self, metric: Metric) -> Expr:
        return weighted_average(self.per_class(metric), self.support)

    def micro(self, metric: Metric) -> Expr:
        """The metric of the pooled counts. With one label per case, it equals the accuracy."""
        return _read(self.pooled, metric)


def _read(outcomes: Outcomes, metric: Metric) -> Expr:
    if metric not in ("precision", "recall", "f1"):
        raise ValueError(f"the metric is 'precision', 'recall' or 'f1', not {metric!r}")
    return getattr(outcomes, metric)
