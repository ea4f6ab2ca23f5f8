"""From everything received to one whole attempt per student, with every file accounted for."""

from collections.abc import Iterable, Mapping, Sequence

from bayesdrill.course.intake.candidates import Candidate, assemble
from bayesdrill.course.intake.choosing import finalists, first_sent, settled_up_to
from bayesdrill.course.intake.concerns import about, in_attachment, in_attempt, is_handout, left_behind
from bayesdrill.course.intake.contents import program_name
from bayesdrill.course.intake.dating import Telling, date, stamped
from bayesdrill.course.intake.owners import Item, Sorter
from bayesdrill.course.intake.records import Attempt, Attribution, Concern, Expected, Parcel, Ruling, Stamp


def attribute(
    parcels: Iterable[Parcel],
    expected: Expected,
    rulings: Iterable[Ruling] = (),
    stamps: Mapping[str, Sequence[Stamp]] | None = None,
    telling: Telling | None = None,
) -> Attribution:
    """Decide whose each file is and which attempt counts. The order of the parcels makes no difference.

    `rulings` are in the order in which they were made. `stamps` are the times told before, by student, and `telling`
    those told now.
    """
    sorter = Sorter(expected, rulings)
    items = [item for number, parcel in enumerate(parcels) for item in sorter.sort(parcel, number)]
    owned: dict[str, list[Item]] = {}
    for item in items:
        if item.owner:
            owned.setdefault(item.owner, []).append(item)
    attempts: dict[str, Attempt] = {}
    raised: list[tuple[str, Concern]] = []
    restamped = {}
    for student, own in owned.items():
        own.sort(key=lambda item: (item.path, item.sha256))
        candidates, attachments = assemble(own), [item for item in own if item.contents.kind in ("text", "opaque")]
        known = tuple(stamps.get(student, ())) if stamps else ()
        if telling and student in telling.times.by_student:
            known = restamped[student] = stamped(student, candidates, attachments, known, telling)
        date(candidates, attachments, known)
        attempt, found = _choose(candidates, attachments, expected.own.get(student, expected))
        raised += [(student, concern) for concern in found]
        if attempt:
            attempts[student] = attempt
    decided = {
        student: settled_up_to([it for it in own if it.contents.kind == "answers"]) for student, own in owned.items()
    }
    for item in items:
        if item.outcome != "superseded":
            raised += [(student, doubt) for student, doubt in item.doubts if item.batch > decided.get(student, -1)]
        raised += [mention for mention in item.mentions if mention[0] not in attempts]
    raised += _near_unowned_programs(items, attempts)
    concerns: dict[str, dict[tuple[object, ...], Concern]] = {}
    for student, concern in raised:
        concerns.setdefault(student, {}).setdefault((concern.code, concern.keys, concern.message[-80:]), concern)
    listed = {student: list(distinct.values()) for student, distinct in concerns.items()}
    return Attribution(attempts, listed, [item.fate() for item in items], restamped)


def _choose(
    candidates: list[Candidate], attachments: list[Item], expected: Expected
) -> tuple[Attempt | None, list[Concern]]:
    markable = [candidate for candidate in candidates if not candidate.items[0].barred]
    left = finalists(markable)
    winner = left[0] if len(left) == 1 else None
    concerns = list(in_attempt(winner, expected)) if winner else []
    if winner:
        _settle(winner, candidates)
        concerns += left_behind(winner, markable, expected)
    elif left:
        differing = [item for candidate in left for item in candidate.items]
        concerns.append(about(differing, "several_attempts", "there are different attempts, and no times to choose by"))
        for item in differing:
            item.note = "is one of several different attempts"
    settled = settled_up_to(winner.items) if winner else -1
    last_batch = max((candidate.batch for candidate in candidates), default=0)
    for item in attachments:
        overruled, came_later = item.batch <= settled, item.batch > last_batch
        concern = None if item.ruled or overruled else in_attachment(item, next(iter(left), None), expected, came_later)
        item.settle("review" if concern else "ignored", item.contents.description)
        if concern:
            concerns.append(concern)
        elif item.presumed and item.contents.kind == "opaque" and not is_handout(item):
            item.owner, item.outcome = None, "unmatched"  # it may be the whole work of somebody else
    if winner:
        return _attempt(winner, markable), concerns
    ruled = next((item for item in attachments if item.ruled), None)
    if ruled and not left:
        ruled.settle("used", "is marked by the instructor")
        postmark = (ruled.sent_at, ruled.late, ruled.sender)
        return Attempt(None, ruled.path, {}, *postmark, batch=ruled.batch, received_at=ruled.received_at), concerns
    return None, concerns


def _settle(winner: Candidate, candidates: list[Candidate]) -> None:
    """Record what became of the winner's files and the others'."""
    used, settled = {item.sha256 for item in winner.items}, settled_up_to(winner.items)
    for item in winner.items:
        item.settle("used", "was chosen by the instructor" if item.ruled else "")
    for candidate in candidates:
        earlier = bool(candidate.sent_at and winner.sent_at and candidate.sent_at < winner.sent_at)
        for item in (*candidate.items, *candidate.passed_over):
            weighed = earlier or candidate.batch <= settled
            if item.outcome or (candidate.items[0].barred and not weighed):
                continue
            if item.sha256 in used or (candidate.substance == winner.substance and item not in candidate.passed_over):
                item.settle("duplicate", f"says the same as {winner.items[0].path}")
            else:
                item.settle("superseded", f"gave way to {winner.items[0].path}")


def _attempt(winner: Candidate, candidates: list[Candidate]) -> Attempt:
    programs = {
        name if len(versions) == 1 else program_name(version.name): version.program
        for name, versions in winner.programs_by_name().items()
        for version in versions
    }
    first = winner.items[0]
    path = first.path if winner.answer_file else None
    original = min((it for it in candidates if it.substance == winner.substance), key=lambda it: it.batch)
    postmark = (*first_sent(winner, candidates), first.sender)
    arrival = (original.batch, original.received_at)
    return Attempt(first.contents.answers, path, programs, *postmark, first.contents.text, *arrival)


def _near_unowned_programs(items: list[Item], attempts: dict[str, Attempt]) -> list[tuple[str, Concern]]:
    """In a folder of many students' answers, a program with no id may be that of any who has none."""
    unowned = {
        item.folder: item for item in items if item.contents.kind == "program" and not item.owner and not item.outcome
    }
    return [
        (item.owner, unowned[item.folder].concern("unowned_program", "lies beside this student's answers, with no id"))
        for item in items
        if item.owner and item.outcome == "used" and item.folder in unowned and not attempts[item.owner].programs
    ]
