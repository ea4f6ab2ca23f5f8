"""Deadlines: what lateness costs, and when keys may be shown. Both are derived afresh at every grading."""

from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from bayesdrill.course.assignment import Assignment, exactly
from bayesdrill.course.intake import Attempt

_DAY = timedelta(days=1)


class Lateness(NamedTuple):
    days: int = 0
    penalty: Fraction = Fraction(0)  # the share of the score that is lost
    doubt: str | None = None  # why a person must decide


def due(assignment: Assignment, student: str) -> datetime | None:
    """The last moment that is on time. A deadline of 23:59 includes the whole of that minute."""
    moment = assignment.extensions.get(student, assignment.deadline)
    return moment and moment.replace(second=moment.second or 59, microsecond=999_999)


def lateness(assignment: Assignment, student: str, attempt: Attempt, *, vouched: bool) -> Lateness:
    """`vouched` says that the attempt is known to be on time, although nothing gives its hour."""
    if (deadline := due(assignment, student)) is None:
        return Lateness()
    if attempt.sent_at is None:
        flagged_when_late = attempt.sender is not None and attempt.sender.lms == "canvas"
        if not vouched and (attempt.late or not flagged_when_late):
            said = "the LMS says it is late, but not by how much" if attempt.late else "the download gives no time"
            return Lateness(doubt=f"{said}: grade with --times FILE, or with --on-time")
        return Lateness()
    if (days := ceil((attempt.sent_at - deadline) / _DAY)) <= 0:
        return Lateness()
    if assignment.late_days is not None and days > assignment.late_days:
        return Lateness(days, Fraction(1))
    if assignment.late_penalty is None and assignment.late_days is None:
        return Lateness(days, doubt=f"{days} day(s) late: set late_penalty (0 is allowed) or give an extension")
    return Lateness(days, min(days * exactly(assignment.late_penalty or 0.0), Fraction(1)))


def may_still_hand_in(assignment: Assignment, student: str, now: datetime) -> bool:
    """Whether the policy would still give points for work sent now."""
    if (deadline := due(assignment, student)) is None:
        return False
    if assignment.late_days is not None:
        return now <= deadline + assignment.late_days * _DAY
    if assignment.late_penalty is None:
        return now <= deadline
    return not assignment.late_penalty or now <= deadline + (ceil(1 / exactly(assignment.late_penalty)) - 1) * _DAY


def keys_are_held(assignment: Assignment, student: str, now: datetime) -> bool:
    if assignment.feedback == "auto":
        return may_still_hand_in(assignment, student, now)
    return assignment.feedback == "verdicts"
