"""Which of a student's files a time is about. A list of times names only the student."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from bayesdrill.course.intake.candidates import Candidate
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
        # A program that the instructor added to an attempt leaves it its time.
        own = [candidate.items[0], *(item for item in candidate.items if not item.ruled)]
        candidate.stamps = _about(candidate.items, stamps) or _about(own, stamps)
    for item in attachments:
        item.sent_at = item.sent_at or min((stamp.time for stamp in _about([item], stamps)), default=None)


def stamped(
    student: str, candidates: list[Candidate], attachments: list[Item], stamps: Sequence[Stamp], telling: Telling
) -> tuple[Stamp, ...]:
    """The student's stamps, with their told time put on the newest work that came with it. `date` them first."""
    time = telling.times.by_student[student]
    pieces = [*candidates, *(Candidate(None, [item], _about([item], stamps)) for item in attachments)]
    given = [piece for piece in pieces if any(item.parcel in telling.origins for item in piece.items)] or pieces
    readable = set(candidates)
    attempts = [piece for piece in given if piece in readable]
    news = [piece for piece in given if piece not in readable and not piece.times]
    targets = _newest(_adding_something(attempts) or given, time)
    if any(target.times and _arrival(new) > _arrival(target) for target in targets for new in news):
        targets = []  # the attachment is what was sent at that time
    latest = max(map(_arrival, attempts), default=(0, False))
    targets += [new for new in news if new not in targets and _arrival(new) >= latest]
    found = list(stamps)
    for target in targets:
        first = target.items[0]
        origin = next((telling.origins[it.parcel] for it in target.items if it.parcel in telling.origins), "")
        files = frozenset(item.sha256 for item in target.items)
        stamp = Stamp(files, first.late, time, origin, telling.rulings, telling.times.zone)
        received_at = target.received_at
        if not target.times and received_at and received_at < time <= telling.now:  # so this was a second sending
            found.append(Stamp(files, first.late, received_at))
        else:
            found = [old for old in found if not _corrects(stamp, old, telling.times.from_the_lms)]
        found.append(stamp)
    return tuple(dict.fromkeys(found))


def _about(items: Sequence[Item], stamps: Iterable[Stamp]) -> list[Stamp]:
    files = {item.sha256 for item in items}
    return [stamp for stamp in stamps if files <= stamp.files and stamp.late == items[0].late]


def _arrival(piece: Candidate) -> tuple[int, bool]:
    return piece.batch, piece.items[0].late


def _adding_something(attempts: list[Candidate]) -> list[Candidate]:
    """Without the blank files and the parts of a whole that lie beside real work."""
    fullest = max(attempts, key=lambda it: (bool(it.typed), len(it.code)), default=None)
    return [it for it in attempts if fullest and (it.substance == fullest.substance or not fullest.covers(it))]


def _newest(pieces: list[Candidate], time: datetime) -> list[Candidate]:
    """Those that take the time: new work, else undated work that a person chose, else the last that was dated."""
    last = max(map(_arrival, pieces))
    if undated := [piece for piece in pieces if _arrival(piece) == last and not piece.times]:
        return undated
    if any(time in piece.times for piece in pieces):
        return []
    chosen = [piece for piece in pieces if not piece.times and any(item.ruled for item in piece.items)]
    return chosen or [max((piece for piece in pieces if piece.times), key=lambda it: (it.sent_at, _arrival(it)))]


def _corrects(new: Stamp, old: Stamp, from_the_lms: bool) -> bool:
    """The same files in another folder are another sending. So is any new time of the LMS's, read in the same zone."""
    if (new.files, new.late) != (old.files, old.late):
        return False
    return old.zone not in ("", new.zone) if from_the_lms else new.origin in ("", old.origin) or not old.origin
