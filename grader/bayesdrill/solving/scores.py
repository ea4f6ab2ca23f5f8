"""Judging a user's scores: the ROC curve and, where they are probabilities, log loss, Brier and reliability."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from math import ceil, fsum, log
from typing import Any, NamedTuple

from sympy import Expr, S

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.solving.quantities import Quantity
from bayesdrill.solving.solution import rounded

MOST_ROC_POINTS = 40
_MOST_EXACT_LOGS = 100
_MOST_GROUPS_SHOWN = 6

Cases = Counter[tuple[Quantity, bool]]
"""How many cases there are of each score and outcome, which is true for the positive class."""


class Judged(NamedTuple):
    results: dict[str, Any]
    working: dict[str, Any]  # what else the page shows
    are_probabilities: bool


def judge_scores(cases: Cases, bins: int) -> Judged:
    scores = [score for score, _ in cases]
    outcomes = [outcome for _, outcome in cases]
    counts = list(cases.values())
    ordered, pairs = eb.ordered_pairs(scores, outcomes, counts)
    if not pairs:
        raise UserError("scores need both positive and negative cases")
    positives = sum(count for (_, outcome), count in cases.items() if outcome)
    results = {"auc": eb.ratio(ordered, pairs)}
    working = {
        "curve": _roc_curve(scores, outcomes, counts),
        "ordered": ordered,
        "positives": positives,
        "negatives": cases.total() - positives,
    }
    if min(scores) < 0 or max(scores) > 1:
        return Judged(results=results, working=working, are_probabilities=False)

    points = eb.reliability(scores, outcomes, counts, bins)
    if len(cases) <= _MOST_EXACT_LOGS:
        results["log_loss"] = eb.log_loss(scores, outcomes, counts)
    else:
        results["log_loss"] = _approximate_log_loss(cases)
    results["brier"] = eb.brier_score(scores, outcomes, counts)
    gaps = [point.gap for point in points]
    results["calibration_error"] = eb.calibration_error(gaps, [point.count for point in points])
    given = []  # to what happened
    if len(cases) <= _MOST_GROUPS_SHOWN:
        given = [eb.exact(score) if outcome else 1 - eb.exact(score) for score, outcome in cases]
    working |= {"bins": points, "given": given, "counts": counts}
    return Judged(results=results, working=working, are_probabilities=True)


def _roc_curve(scores: Sequence[Quantity], outcomes: Sequence[bool], counts: Sequence[int]) -> Sequence[eb.RocPoint]:
    """The curve, at no more cuts than a figure can show."""
    distinct = sorted(set(scores))
    if len(distinct) <= MOST_ROC_POINTS:
        return eb.roc_curve(scores, outcomes, counts)
    # Rounding each score down to one of a few cuts keeps those cuts' points of the curve exact.
    cuts = distinct[:: ceil(len(distinct) / MOST_ROC_POINTS)]
    rounded_down = [cuts[bisect_right(cuts, score) - 1] for score in scores]
    return [
        eb.RocPoint(
            false_positive_rate=point.false_positive_rate.evalf(),
            true_positive_rate=point.true_positive_rate.evalf(),
            cut=point.cut,
        )
        for point in eb.roc_curve(rounded_down, outcomes, counts)
    ]


def _approximate_log_loss(cases: Cases) -> Expr:
    """In floats, since a sum of thousands of different logarithms has no exact form of any use."""
    losses = []
    for (score, outcome), count in cases.items():
        given = score if outcome else 1 - score
        if not given:
            return S.Infinity
        above, below = given.as_integer_ratio()  # as a float, a tiny probability would be 0
        losses.append(count * (log(below) - log(above)))
    return rounded(fsum(losses) / cases.total())
