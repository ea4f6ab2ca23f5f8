"""Judging scores and probabilities: ROC, log loss, Brier and reliability.

An outcome is true (or 1) for a positive case. `counts`, where given, says how many cases each entry stands for.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct
from sympy import Expr, Rational, S

from exactbayes.arithmetic import Number, exact, integer_ratio, log, ratio, total
from exactbayes.densities import equal_width_cuts
from exactbayes.metrics import Outcomes, accuracy, false_positive_rate, recall, weighted_average

Counts: TypeAlias = Sequence[int] | None


def _tally(scores: Sequence[Number], outcomes: Sequence[Any], counts: Counts) -> dict[Fraction, Counter[bool]]:
    """The positives and negatives at each distinct score, highest first."""
    if not set(outcomes) <= {0, 1}:
        raise ValueError("an outcome is True or False (1 or 0)")
    typed: Counter[tuple[Number, bool]] = Counter()
    for score, outcome, count in zip(scores, outcomes, [1] * len(scores) if counts is None else counts, strict=True):
        typed[score, bool(outcome)] += count
    tally: dict[Fraction, Counter[bool]] = {}
    for (score, outcome), count in (+typed).items():
        tally.setdefault(Fraction(*integer_ratio(score)), Counter())[outcome] += count
    return {score: tally[score] for score in sorted(tally, key=lambda score: (float(score), score), reverse=True)}


def outcomes_at(scores: Sequence[Number], outcomes: Sequence[Any], cut: Number, counts: Counts = None) -> Outcomes:
    """The four counts of the rule "positive when score >= cut"."""
    flagged: Counter[bool] = Counter()
    cleared: Counter[bool] = Counter()
    least = Fraction(*integer_ratio(cut))
    for score, cases in _tally(scores, outcomes, counts).items():
        (flagged if score >= least else cleared).update(cases)
    return Outcomes(flagged[True], flagged[False], cleared[True], cleared[False])


class RocPoint(NamedTuple):
    """The rates of the rule "positive when score >= cut"."""

    false_positive_rate: Expr
    true_positive_rate: Expr
    cut: Expr


def _running(tally: Mapping[Fraction, Counter[bool]]) -> list[tuple[int, int]]:
    """False and true positives as the cut comes down, from (0, 0) to all of both."""
    running = [(0, 0)]
    for cases in tally.values():
        running.append((running[-1][0] + cases[False], running[-1][1] + cases[True]))
    return running


def roc_curve(scores: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None) -> tuple[RocPoint, ...]:
    """From (0, 0), at an infinite cut, through each distinct score to (1, 1)."""
    tally = _tally(scores, outcomes, counts)
    running = _running(tally)
    negatives, positives = running[-1]
    return tuple(
        RocPoint(false_positive_rate(fp, negatives - fp), recall(tp, positives - tp), exact(cut))
        for (fp, tp), cut in zip(running, (S.Infinity, *tally), strict=True)
    )


def trapezoid_area(points: Iterable[Sequence[Number]]) -> Expr:
    """The area under straight lines through (x, y) points, in the order given."""
    corners = [(exact(point[0]), exact(point[1])) for point in points]
    return total((x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(corners)) / 2


def ordered_pairs(scores: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None) -> tuple[Expr, int]:
    """How many (positive, negative) pairs have the positive ahead, a tie counting 1/2; and how many pairs there are."""
    running = _running(_tally(scores, outcomes, counts))
    twice = sum((fp1 - fp0) * (tp0 + tp1) for (fp0, tp0), (fp1, tp1) in pairwise(running))
    return Rational(twice, 2), running[-1][0] * running[-1][1]


def roc_auc(scores: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None) -> Expr:
    """The area under the ROC curve, which is the share of the pairs that are in order."""
    return ratio(*ordered_pairs(scores, outcomes, counts), "the area needs both positive and negative cases")


def case_log_loss(probability: Number, outcome: Any = True, base: Number | None = None) -> Expr:
    """-log of the probability given to what happened. A certainty that fails costs infinity."""
    return -log(probability if outcome else 1 - exact(probability), base)


def case_brier(probability: Number, outcome: Any = True) -> Expr:
    """(probability - outcome)^2."""
    return (exact(probability) - int(bool(outcome))) ** 2


def _cases(
    probabilities: Sequence[Number], outcomes: Sequence[Any], counts: Counts
) -> list[tuple[Fraction, bool, int]]:
    tally = _tally(probabilities, outcomes, counts)
    if not all(0 <= probability <= 1 for probability in tally):
        raise ValueError("a probability lies between 0 and 1")
    return [(p, outcome, count) for p, cases in tally.items() for outcome, count in cases.items()]


def log_loss(
    probabilities: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None, base: Number | None = None
) -> Expr:
    """The mean of `case_log_loss`, where each probability is that of the positive class."""
    cases = _cases(probabilities, outcomes, counts)
    return weighted_average([case_log_loss(p, outcome, base) for p, outcome, _ in cases], [n for *_, n in cases])


def brier_score(probabilities: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None) -> Expr:
    """The mean of `case_brier`: the two-class form, between 0 and 1."""
    cases = _cases(probabilities, outcomes, counts)
    return weighted_average([(p - outcome) ** 2 for p, outcome, _ in cases], [n for *_, n in cases])


def calibration_gap(confidence: Number, frequency: Number) -> Expr:
    """The mean forecast less the observed frequency: positive where the forecasts are too high."""
    return exact(confidence) - exact(frequency)


class ReliabilityBin(Struct, frozen=True):
    """One point of a reliability diagram: the forecasts from `low` up to `high`."""

    low: Expr
    high: Expr
    count: int
    positives: int
    confidence: Expr
    """The mean forecast."""

    @property
    def frequency(self) -> Expr:
        return accuracy(self.positives, self.count)

    @property
    def gap(self) -> Expr:
        return calibration_gap(self.confidence, self.frequency)


def reliability(
    probabilities: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None, bins: int = 10
) -> tuple[ReliabilityBin, ...]:
    """The equal-width bins that hold a forecast. One on an edge goes to the bin above, and 1 to the last."""
    if bins < 1:
        raise ValueError("there must be at least one bin")
    edges = (S.Zero, *equal_width_cuts(0, 1, bins), S.One)
    held: dict[int, list[tuple[Fraction, bool, int]]] = {}
    for case in _cases(probabilities, outcomes, counts):
        held.setdefault(min(int(case[0] * bins), bins - 1), []).append(case)
    points = []
    for place, cases in sorted(held.items()):
        count, positives = sum(n for *_, n in cases), sum(n for _, outcome, n in cases if outcome)
        confidence = exact(sum(p * n for p, _, n in cases)) / count
        points.append(ReliabilityBin(edges[place], edges[place + 1], count, positives, confidence))
    return tuple(points)


def calibration_error(gaps: Sequence[Number], counts: Sequence[Number]) -> Expr:
    """The expected calibration error: the mean size of the bins' gaps, weighted by their counts."""
    return weighted_average([abs(exact(gap)) for gap in gaps], counts)
