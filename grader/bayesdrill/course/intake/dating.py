"""Which of a student's files a time is about. A list of times names only the student."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from bayesdrill.course.intake.candidates import Arrival, Candidate
from bayesdrill.course.intake.owners import Item
from bayesdrill.course.intake.records import Stamp
from bayesdrill.course.intake.times import Times


class Telling(NamedTuple):
    """A list of times, and the download that it was given with."""

    times: Times
    origins: Mapping[str, str]  # the folder in which each parcel lay this time, by fingerprint
    now: datetime
    rulings: int = 0


def date(candidates: Iterable[Candidate], attachments: Iterable[Item], stamps: Sequence[Stamp]) -> None:
    for candidate in candidates:
        _date(candidate, stamps)
    for item in attachments:
        item.sent_at = min(_date(Candidate(None, [item]), stamps).times, default=None)


def stamped(
    student: str, candidates: list[Candidate], attachments: list[Item], stamps: Sequence[Stamp], telling: Telling
) -> tuple[Stamp, ...]:
    """The student's stamps, with their told time put on the newest work that came with it."""
    time = telling.times.by_student[student]
    date(candidates, [], stamps)
    others = [_date(Candidate(None, [item]), stamps) for item in attachments]
    attempts, attached = ([piece for piece in some if _is_given(piece, telling)] for some in (candidates, others))
    if not attempts and not attached:
        attempts, attached = candidates, others
    known = {(stamp.batch, stamp.late) for stamp in stamps if stamp.time == time}
    news = [piece for piece in attached if not piece.times and known <= {piece.arrival}]
    targets = _newest(_adding_something(attempts) or attached, time, known)
    if any(target.times and new.arrival > target.arrival for target in targets for new in news):
        targets = []  # the attachment is what was sent at that time
    latest = max((piece.arrival for piece in attempts), default=(0, False))
    targets += [new for new in news if attempts and new.arrival >= latest]
    found = dict.fromkeys(stamps)
    for target in targets:
        origin = next((telling.origins[it.parcel] for it in target.items if it.parcel in telling.origins), "")
        about = (frozenset(item.sha256 for item in target.items), *target.arrival)
        stamp = Stamp(*about, time, origin, telling.rulings, telling.times.zone)
        if not target.times and target.received_at and target.received_at < time <= telling.now:
            found[Stamp(*about, target.received_at)] = None  # it had come by then, so this was a second sending
        for old in target.stamps:
            is_anothers = any(old in other.stamps and not target.covers(other) for other in candidates)
            if not is_anothers and _corrects(stamp, old, telling.times.from_the_lms):
                found.pop(old, None)
        found[stamp] = None
    return tuple(found)


def _date(piece: Candidate, stamps: Sequence[Stamp]) -> Candidate:
    files = {item.sha256 for item in piece.items}
    piece.stamps = [stamp for stamp in stamps if files <= stamp.files and stamp.late == piece.late]
    if piece.stamps:
        piece.times = [stamp.time for stamp in piece.stamps]
    elif piece.added:
        own = Candidate(piece.answer_file, [item for item in piece.programs if item not in piece.added])
        piece.times = _completed_at([_date(it, stamps) for it in (own, *(Candidate(None, [it]) for it in piece.added))])
    else:
        piece.times = [time] if (time := piece.items[0].sent_at) else []
    return piece


def _completed_at(parts: list[Candidate]) -> list[datetime]:
    """An attempt that a person put together is as late as its last part."""
    last_dated = max((part.arrival for part in parts if part.times), default=None)
    if last_dated is None or any(part.arrival > last_dated for part in parts):
        return []
    complete = max(min(part.times) for part in parts if part.times)
    return [max(time, complete) for time in parts[0].times] or [complete]


def _is_given(piece: Candidate, telling: Telling) -> bool:
    return any(item.parcel in telling.origins for item in piece.items if item not in piece.added)


def _adding_something(attempts: list[Candidate]) -> list[Candidate]:
    """Without the blank files and the parts of a whole that lie beside real work."""
    fullest = max(attempts, key=lambda it: (bool(it.typed), len(it.code)), default=None)
    return [it for it in attempts if fullest and (it.substance == fullest.substance or not fullest.covers(it))]


def _newest(pieces: list[Candidate], time: datetime, known: set[Arrival]) -> list[Candidate]:
    """Those that take the time: new work, else the work that a person chose, else the last that was dated.

    `known` are the arrivals that have this time already. For any other work it is a stale time.
    """
    last = max(piece.arrival for piece in pieces)
    chosen = [piece for piece in pieces if any(item.ruled for item in piece.items)]
    if undated := [piece for piece in pieces if piece.arrival == last and not piece.times]:
        return [piece for piece in undated if known <= {last} or (piece in chosen and max(known) <= last)]
    latest = max((piece for piece in pieces if piece.times), key=lambda piece: (max(piece.times), piece.arrival))
    if known or time in latest.times:
        return []
    return [piece for piece in chosen if not piece.times or time < max(latest.times)] or [latest]


def _corrects(new: Stamp, old: Stamp, from_the_lms: bool) -> bool:
    """The same files in another folder are another sending. So is any new time of the LMS's, read in the same zone."""
    return old.zone not in ("", new.zone) if from_the_lms else new.origin in ("", old.origin) or not old.origin
