"""What lateness costs, and until when work can earn points. Both are derived afresh at every grading."""

from datetime import datetime
from fractions import Fraction
from math import ceil

from bayesdrill.course.assignment import Settings, exactly
from bayesdrill.intake.terms import DAY, last_moment


def penalty(settings: Settings, days_late: int) -> Fraction | None:
    """The share of the score that is lost. None when the assignment does not say."""
    if not days_late:
        return Fraction(0)
    if settings.late_days is None and settings.late_penalty is None:
        return None
    if settings.late_days is not None and days_late > settings.late_days:
        return Fraction(1)
    return min(days_late * exactly(settings.late_penalty or 0.0), Fraction(1))


def most_days_late(settings: Settings) -> int | None:
    """How late work may be and still earn something. None when the assignment sets no end."""
    limits = [] if settings.late_days is None else [settings.late_days]
    if settings.late_penalty:
        limits.append(ceil(1 / exactly(settings.late_penalty)) - 1)
    return min(limits, default=None)


def closing_time(settings: Settings, due: datetime) -> datetime:
    """When a student's keys may go out. With no end to late work that is the deadline: rule 4 holds what follows."""
    return last_moment(due) + (most_days_late(settings) or 0) * DAY
