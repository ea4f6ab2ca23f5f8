"""A model of the six rules. It knows what really happened, and says what one student deserves.

It shares no code with the product. Work is a string with a letter for each part: R is right, W is wrong, - is blank.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil

PENALTY = Fraction(1, 10)  # for each day begun
MOST_DAYS_LATE = 3
MUST_WAIT = "must wait"
MISSING = "missing"


@dataclass(frozen=True, kw_only=True)
class Sent:
    at: datetime
    work: str
    edition: int = 1  # of the sheet that it answers
    with_a_photo: bool = False


@dataclass(kw_only=True)
class Truth:
    due: datetime  # with any extension
    best_counts: bool = False
    sent: list[Sent] = field(default_factory=list)  # in the order of time
    edition: int = 1
    keys_out: dict[int, datetime] = field(default_factory=dict)  # by edition, the first time
    never_fetched: set[Sent] = field(default_factory=set)  # a list named them, and no download had them
    chosen: set[Sent] = field(default_factory=set)  # by a person: each time that this work was sent
    passed_over: set[Sent] = field(default_factory=set)  # by that person
    before_the_reissue: set[Sent] = field(default_factory=set)  # what the person who reissued had seen


def earned(work, days_late):
    if days_late > MOST_DAYS_LATE:
        return Fraction(0)
    return work.count("R") * (1 - PENALTY * days_late)


def days_late(sent, truth):
    return max(0, ceil((sent.at - truth.due) / timedelta(days=1)))


def deserved(truth):
    """The only final result that the rules allow. To wait is always allowed."""
    attempts = [sent for sent in truth.sent if sent not in truth.passed_over]
    if any(sent.edition == truth.edition for sent in attempts):
        attempts = [sent for sent in attempts if sent in truth.chosen or sent not in truth.before_the_reissue]
    last_filled = max((sent.at for sent in attempts if sent.work.strip("-")), default=None)
    attempts = [sent for sent in attempts if sent.work.strip("-") or not last_filled or sent.at > last_filled]
    if not attempts:
        return MISSING

    def worth(sent):
        return earned(sent.work, days_late(sent, truth))

    # Rule 3.
    on_time = [sent for sent in attempts if not days_late(sent, truth)]
    late = [sent for sent in attempts if days_late(sent, truth)]
    contenders = attempts if truth.best_counts else on_time[-1:] + late
    best = max(map(worth, contenders))
    counting = [sent for sent in contenders if worth(sent) == best]
    # Rule 1: a photo may answer what is blank.
    for sent in contenders:
        may_earn = earned(sent.work.replace("-", "R"), days_late(sent, truth))
        if (
            sent.with_a_photo
            and sent.work.strip("-")
            and may_earn > best
            and sent not in truth.never_fetched | truth.chosen
        ):
            return MUST_WAIT
    approved = {(sent.work, sent.edition) for sent in truth.chosen}
    if any((sent.work, sent.edition) in approved or _may_be_final(sent, attempts, truth) for sent in counting):
        return best
    return MUST_WAIT


def _may_be_final(sent, attempts, truth):
    if sent in truth.never_fetched:  # rule 5
        return any(other.work == sent.work for other in attempts if other not in truth.never_fetched)
    # Rule 1.
    if set(sent.work) == {"-"} or (sent.with_a_photo and "-" in sent.work):
        return False
    # Rule 3. Where the best counts, a blank takes nothing away.
    earlier = [other for other in attempts if other.at < sent.at and other.edition == sent.edition]
    fetched = [other for other in earlier if other not in truth.never_fetched]
    if not truth.best_counts and any(_leaves_blank(sent, other) for other in fetched):
        return False
    # Rule 4.
    if sent.edition in truth.keys_out and sent.at > truth.keys_out[sent.edition]:
        return any(other.work == sent.work and other.at < truth.keys_out[sent.edition] for other in earlier)
    # Rule 6, and `reissue`.
    return sent.edition == truth.edition


def _leaves_blank(sent, earlier):
    return any(now == "-" != before for now, before in zip(sent.work, earlier.work, strict=True))
