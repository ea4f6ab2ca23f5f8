"""Choosing among one student's attempts."""

from datetime import datetime

from bayesdrill.course.intake.candidates import Candidate
from bayesdrill.course.intake.owners import Item


def finalists(candidates: list[Candidate]) -> list[Candidate]:
    """The attempt that counts, or the different ones between which only a person can choose."""
    if len(candidates) < 2:
        return candidates
    best = max(map(_rulings, candidates))
    chosen = [candidate for candidate in candidates if _rulings(candidate) == best]
    answer_file = chosen[0].answer_file  # a later choice of a program says nothing about other answers
    if (known := settled_up_to([answer_file] if answer_file and answer_file.ruled else chosen[0].items)) >= 0:
        weighed = {candidate.substance for candidate in candidates if candidate.batch <= known}
        unseen = (new for new in candidates if new.substance not in weighed or _sent_again_since(chosen, new))
        candidates = chosen + [new for new in unseen if new not in chosen]
    times = [candidate.sent_at for candidate in candidates if candidate.sent_at]
    timed = {candidate.substance for candidate in candidates if candidate.sent_at}
    latest = max(times, default=None)
    standing = [
        candidate
        for candidate in candidates
        if candidate.sent_at == latest or (candidate.sent_at is None and candidate.substance not in timed)
    ]
    distinct: dict[tuple[object, ...], Candidate] = {}
    for candidate in sorted(standing, key=_preference):
        distinct.setdefault(candidate.substance, candidate)
    left = list(distinct.values())
    if len(left) > 50:  # comparing each pair would be slow, and a person has to look anyway
        return left
    return [one for one in left if not any(other is not one and other.covers(one) for other in left)]


def first_sent(winner: Candidate, candidates: list[Candidate]) -> tuple[datetime | None, bool]:
    """The time, and the LMS's late flag. Sending the same work again is no later, unless other work came in between."""
    others = [candidate for candidate in candidates if candidate.substance != winner.substance]
    copies = [candidate for candidate in candidates if candidate.substance == winner.substance]
    if any(map(_is_on_time_by_canvas, copies)) and all(map(_is_on_time_by_canvas, others)):
        return None, False
    own = [time for copy in copies for time in copy.times]
    last = max(own, default=None)
    between = [time for other in others for time in other.times if last and time <= last]
    since = [time for time in own if not between or time > max(between)]
    return min(since, default=last), winner.late


def _is_on_time_by_canvas(candidate: Candidate) -> bool:
    first = candidate.items[0]
    return first.sender is not None and first.sender.lms == "canvas" and not candidate.late and not candidate.times


def _sent_again_since(chosen: list[Candidate], other: Candidate) -> bool:
    """Whether work that a person passed over was handed in once more after that."""
    first, place = other.items[0], max(item.ruled for item in chosen[0].items)
    is_apart = all(first.parcel != candidate.items[0].parcel for candidate in chosen)
    if first.sender and is_apart and first.parcel_batch > settled_up_to(chosen[0].items):
        return True
    return any(stamp.rulings >= place and stamp.time > min(other.times, default=stamp.time) for stamp in other.stamps)


def settled_up_to(items: list[Item]) -> int:
    """The last batch that a person had before them when they chose any of these files; -1 if they chose none."""
    return max((item.settles for item in items), default=-1)


def _rulings(candidate: Candidate) -> tuple[int, ...]:
    """Of two choices of an answer file the newer holds; then the attempt with more chosen files."""
    ruled = {item.sha256: item.ruled for item in candidate.items if item.ruled}
    return candidate.answer_file.ruled if candidate.answer_file else 0, len(ruled), max(ruled.values(), default=0)


def _preference(candidate: Candidate) -> tuple[object, ...]:
    """Of copies, the one that the LMS vouches for."""
    first = candidate.items[0]
    return candidate.answer_file is None, not first.vouched, first.sender is None, bool(first.doubts), candidate.late
