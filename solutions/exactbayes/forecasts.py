"""Judging scores and probabilities: ROC, log loss, Brier and reliability.

An outcome is true (or 1) for a positive case. `counts`, where given, says how many cases each entry stands for.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct
from sympy import Expr, Rational, S

from exactbayes.arithmetic import Number, exact, log, over_one_denominator, ratio, total
from exactbayes.densities import equal_width_cuts
from exactbayes.metrics import Outcomes, accuracy, false_positive_rate, recall, weighted_average

Counts: TypeAlias = Sequence[int] | None


class _Tally(NamedTuple):
    """The cases of each distinct score. Scores are held as whole numbers, `scale` times their value."""

    rows: list[tuple[int, int, int]]
    """(score, negatives, positives), the highest score first."""
    scale: int


def _tally(scores: Sequence[Number], outcomes: Sequence[Any], counts: Counts, *, probabilities: bool = False) -> _Tally:
    if not set(outcomes) <= {0, 1}:
        raise ValueError("an outcome is True or False (1 or 0)")
    scaled, scale = over_one_denominator(scores)
    if probabilities and scaled and (min(scaled) < 0 or max(scaled) > scale):
        raise ValueError("a probability lies between 0 and 1")
    if counts is None:
        counts = [1] * len(scaled)
    negatives = dict.fromkeys(scaled, 0)
    positives = dict.fromkeys(scaled, 0)
    for score, outcome, count in zip(scaled, outcomes, counts, strict=True):
        if outcome:
            positives[score] += count
        else:
            negatives[score] += count
    ranked = sorted(positives, reverse=True)
    rows = [(score, negatives[score], positives[score]) for score in ranked if negatives[score] or positives[score]]
    return _Tally(rows=rows, scale=scale)


def outcomes_at(scores: Sequence[Number], outcomes: Sequence[Any], cut: Number, counts: Counts = None) -> Outcomes:
    """The four counts of the rule "positive when score >= cut"."""
    tally = _tally(scores, outcomes, counts)
    least = exact(cut) * tally.scale
    tp = fp = fn = tn = 0
    for score, negatives, positives in tally.rows:
        if score >= least:
            tp += positives
            fp += negatives
        else:
            fn += positives
            tn += negatives
    return Outcomes(tp=tp, fp=fp, fn=fn, tn=tn)


class RocPoint(NamedTuple):
    """The rates of the rule "positive when score >= cut"."""

    false_positive_rate: Expr
    true_positive_rate: Expr
    cut: Expr


def _running(tally: _Tally) -> list[tuple[int, int]]:
    """False and true positives as the cut comes down, from (0, 0) to all of both."""
    fp = tp = 0
    running = [(fp, tp)]
    for _, negatives, positives in tally.rows:
        fp += negatives
        tp += positives
        running.append((fp, tp))
    return running


def roc_curve(scores: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None) -> tuple[RocPoint, ...]:
    """From (0, 0), at an infinite cut, through each distinct score to (1, 1)."""
    tally = _tally(scores, outcomes, counts)
    running = _running(tally)
    negatives, positives = running[-1]
    cuts = (S.Infinity, *(Rational(score, tally.scale) for score, *_ in tally.rows))
    return tuple(
        RocPoint(false_positive_rate(fp, negatives - fp), recall(tp, positives - tp), cut)
        for (fp, tp), cut in zip(running, cuts, strict=True)
    )


def trapezoid_area(points: Iterable[Sequence[Number]]) -> Expr:
    """The area under straight lines through (x, y) points, in the order given."""
    corners = [(exact(point[0]), exact(point[1])) for point in points]
    return total((x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(corners)) / 2


def ordered_pairs(scores: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None) -> tuple[Expr, int]:
    """How many (positive, negative) pairs have the positive ahead, a tie counting 1/2; and how many pairs there are."""
    running = _running(_tally(scores, outcomes, counts))
    twice = sum((fp1 - fp0) * (tp0 + tp1) for (fp0, tp0), (fp1, tp1) in pairwise(running))
    negatives, positives = running[-1]
    return Rational(twice, 2), negatives * positives


def roc_auc(scores: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None) -> Expr:
    """The area under the ROC curve, which is the share of the pairs that are in order."""
    return ratio(*ordered_pairs(scores, outcomes, counts), "the area needs both positive and negative cases")


def case_log_loss(probability: Number, outcome: Any = True, base: Number | None = None) -> Expr:
    """-log of the probability given to what happened. A certainty that fails costs infinity."""
    return -log(probability if outcome else 1 - exact(probability), base)


def case_brier(probability: Number, outcome: Any = True) -> Expr:
    """(probability - outcome)^2."""
    return (exact(probability) - int(bool(outcome))) ** 2


def log_loss(
    probabilities: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None, base: Number | None = None
) -> Expr:
    """The mean of `case_log_loss`, where each probability is that of the positive class."""
    rows, scale = _tally(probabilities, outcomes, counts, probabilities=True)
    losses, weights = [], []
    for p, negatives, positives in rows:
        for outcome, count in ((False, negatives), (True, positives)):
            if count:
                losses.append(case_log_loss(Rational(p, scale), outcome, base))
                weights.append(count)
    return weighted_average(losses, weights)


def brier_score(probabilities: Sequence[Number], outcomes: Sequence[Any], counts: Counts = None) -> Expr:
    """The mean of `case_brier`: the two-class form, between 0 and 1."""
    rows, scale = _tally(probabilities, outcomes, counts, probabilities=True)
    squares = sum(negatives * p**2 + positives * (scale - p) ** 2 for p, negatives, positives in rows)
    cases = sum(negatives + positives for _, negatives, positives in rows)
    return ratio(squares, scale**2 * cases, "there are no cases")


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
    rows, scale = _tally(probabilities, outcomes, counts, probabilities=True)

    def bin_of(row: tuple[int, int, int]) -> int:
        return min(row[0] * bins // scale, bins - 1)

    points = []
    for place, group in groupby(reversed(rows), key=bin_of):
        count = hits = sum_of_forecasts = 0
        for forecast, negatives, positives in group:
            count += negatives + positives
            hits += positives
            sum_of_forecasts += forecast * (negatives + positives)
        confidence = Rational(sum_of_forecasts, scale * count)
        points.append(
            ReliabilityBin(low=edges[place], high=edges[place + 1], count=count, positives=hits, confidence=confidence)
        )
    return tuple(points)


def calibration_error(gaps: Sequence[Number], counts: Sequence[Number]) -> Expr:
    """The expected calibration error: the mean size of the bins' gaps, weighted by their counts."""
    return weighted_average([abs(exact(gap)) for gap in gaps], counts)
