"""What became of every file that a run has received."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.results import Grade
from bayesdrill.intake.attempts import hashes_of, holds_work, unread_among
from bayesdrill.intake.histories import Arrival, OwnFile
from bayesdrill.platforms.paper.entries import standing as standing_workbooks

Outcome = Literal["used", "duplicate", "superseded", "review", "unmatched", "set_aside", "ignored"]


@dataclass(frozen=True, kw_only=True)
class LedgerLine:
    path: str
    sha256: str
    student: str | None
    outcome: Outcome
    note: str = ""
    key: str = ""  # for a decision on these bytes from this sender alone; one on `sha256` holds for every sender
    serial: int = 0  # of the hand-in that first brought it


def ledger(classwork: Classwork, grades: Mapping[str, Grade]) -> list[LedgerLine]:
    """A line for each file, in the order in which they came."""
    lines = list(_of_nobody(classwork))
    for student, grade in grades.items():
        lines += _of_student(classwork, student, grade)
    first: dict[tuple[str, str], LedgerLine] = {}
    # A file that was set aside may have been given again, and then its later line is the one that holds.
    for line in sorted(lines, key=lambda line: (line.outcome == "set_aside", line.serial)):
        first.setdefault((line.path, line.key), line)
    workbooks = standing_workbooks(classwork.issued.run.workbooks.values())
    return sorted(first.values(), key=lambda line: line.serial) + [
        LedgerLine(
            path=workbook.source,
            sha256=sha256(workbook.content).hexdigest(),
            student=None,
            outcome="used",
            note=f"holds {len(workbook.entries)} paper(s)",
        )
        for workbook in workbooks
    ]


def _of_nobody(classwork: Classwork) -> Iterator[LedgerLine]:
    for unowned in classwork.routing.unowned:
        file = unowned.file
        if file.file.litter:
            yield _line(file, None, "ignored", unowned.note, unowned.serial)
        elif file.set_aside:
            yield _line(file, None, "set_aside", "was set aside by the instructor", unowned.serial)
        elif file.file.page and file.file.page.is_blank:
            yield _line(file, None, "ignored", "is a page that nobody filled in", unowned.serial)
        else:
            note = " and ".join(filter(None, (file.contents.description, unowned.note)))
            yield _line(file, None, "unmatched", note, unowned.serial)


def _of_student(classwork: Classwork, student: str, grade: Grade) -> Iterator[LedgerLine]:
    first_used: dict[str, str] = {}
    for arrival in classwork.routing.histories[student]:
        if not isinstance(arrival, Arrival):
            continue
        for file in arrival.files:
            if file.contents.transcript:
                continue  # its workbook has a line
            if file.file.page and not file.set_aside:
                outcome, note = _fate_of_a_page(classwork, grade, file)
            elif file.sha256 in grade.used and not file.set_aside:
                path = first_used.setdefault(file.sha256, file.path)
                outcome = "used" if path == file.path else "duplicate"
                note = "" if path == file.path else f"says the same as {path}"
            else:
                outcome, note = _fate_of_unused(classwork, grade, file, arrival)
            owner = None if outcome == "unmatched" else student
            yield _line(file, owner, outcome, note, arrival.received.serial)


def _fate_of_a_page(classwork: Classwork, grade: Grade, file: OwnFile) -> tuple[Outcome, str]:
    for doubt in classwork.standing(grade.student).doubts:
        is_open = doubt.code in ("other_paper", "blank_paper") and doubt.message in grade.concerns
        if is_open and file.sha256 in doubt.files:
            return "unmatched", f"is taken as {grade.student}'s, but {doubt.message.partition(':')[0]}"
    if file.contents.kind == "answers":
        return ("used", "") if file.sha256 in grade.used else ("superseded", "gave way to another scan or paper")
    if file.sha256 in grade.to_see:
        return "review", file.contents.description
    return "ignored", f"{file.contents.description}, and every part is answered or decided"


def _fate_of_unused(classwork: Classwork, grade: Grade, file: OwnFile, arrival: Arrival) -> tuple[Outcome, str]:
    standing, terms = classwork.standing(grade.student), classwork.terms(grade.student)
    if file.set_aside:
        return "set_aside", "was set aside by the instructor"
    if grade.status == "excused":
        return "ignored", "is the work of a student who was excused"
    if file.sha256 in grade.to_see:
        return "review", file.contents.description
    if holds_work(file):
        used = [other for other in standing.files if other.sha256 in grade.used]
        if not used:
            return "review", ""
        if any(other.contents.answers and other.contents.answers == file.contents.answers for other in used):
            return "duplicate", f"says the same as {used[0].path}"
        return "superseded", f"gave way to {used[0].path}"
    if not unread_among([file], terms):
        return "ignored", "is empty" if file.contents.kind == "empty" else "is as it was handed out"
    is_theirs_by_place_alone = not arrival.received.hand_in.sender and not file.key.partition("@")[2]
    if is_theirs_by_place_alone and not classwork.routing.is_assigned(file):
        return "unmatched", f"{file.contents.description} and has no id: it may be the whole work of somebody else"
    if file.sha256 in hashes_of(standing.unread):
        return "ignored", f"{file.contents.description}, and every part is answered or decided"
    return "superseded", file.contents.description


def _line(file: OwnFile, student: str | None, outcome: Outcome, note: str, serial: int) -> LedgerLine:
    return LedgerLine(
        path=file.path, sha256=file.sha256, student=student, outcome=outcome, note=note, key=file.key, serial=serial
    )
